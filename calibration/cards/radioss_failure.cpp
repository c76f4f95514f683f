// OpenRadioss's /FAIL/GENE1 and /FAIL/TAB2.

#include <fmt/format.h>

#include "calibration/cards/radioss.h"

namespace lamina::calibration::radioss {
namespace {

std::string gene1_block(const Card& card, const UnitSystem& units) {
  std::string text =
      fmt::format("/FAIL/GENE1/{0}/{0}\n#               Pmin                Pmax           SigP1_max\n{1}{1}{2}\n",
                  card.id, real(0), real(deletion_stress(card) / units.stress));
  for (const std::string_view first_field : {"fct_IDsm", "fct_IDps", "Eps_min", "tab_IDfld", "Volfrac", "fct_IDel"})
    text += fmt::format("#{:>9}\n{:10}\n", first_field, 0);
  return text;
}

/// Functions have no units, so EL_REF = 1 is what converts the sizes.
std::string tab2_blocks(const Card& card, const UnitSystem& units) {
  const Card::Damage& damage = card.damage;
  const long strains = extra_id(card, ExtraCurve::failure_strain);
  const long sizes = damage.cell_sizes.empty() ? 0 : extra_id(card, ExtraCurve::size_factor);
  const long temperatures = damage.temperature_factors.empty() ? 0 : extra_id(card, ExtraCurve::temperature_factor);
  std::string text =
      fmt::format("/FAIL/TAB2/{0}/{0}\n#  EPSF_ID               FCRIT\n{1:10}{2}\n", card.id, strains, real(1));
  text += "#                  N               DCRIT\n" + real(damage.exponent) + real(damage.fading_from) + "\n";
  text += "#  FCT_EXP             EXP_REF                 EXP  FCT_TEMP            TEMP_REF\n";
  text += fmt::format("{:10}{}{}{:10}{}\n", 0, real(0), real(damage.fading_exponent), temperatures, real(1));
  text += fmt::format("#   TAB_EL      IREG              EL_REF\n{:10}{:10}{}\n", sizes, 1, real(1));
  text += fmt::format("#               SHRF\n{0}\n#   FCT_SR\n{1:10}\n# FCT_DLIM\n{1:10}\n", real(0), 0);
  text +=
      table_block(strains, "failure strain against triaxiality", with_level_ends(damage.triaxialities, damage.strains));
  if (sizes != 0) {
    text += table_block(sizes, "its factor against element size",
                        with_level_ends(scaled(damage.cell_sizes, 1 / units.length), damage.size_factors));
  }
  if (temperatures == 0) return text;
  return text + function_block(temperatures, "its factor against temperature",
                               with_level_ends(card.temperatures, damage.temperature_factors));
}

/// The strength, if SigP1_max is the only criterion; else 0.
double read_gene1(const Fields& fields) {
  for (std::size_t line = 0; line < fields.lines(); ++line) {
    for (std::size_t index = 0; index < 10; ++index) {
      const bool is_strength = line == 0 && (index == 4 || index == 5);
      if (!is_strength && fields.text(line, index).find_first_of("123456789") != std::string_view::npos) return 0;
    }
  }
  return fields(0, 2, "SigP1_max", 20);
}

void read_tab2(const std::vector<Keyword>& deck, const Fields& fields, const UnitSystem& units, Card& card) {
  require_unused(fields, {{1, 4, "INST_ID", 10},
                          {1, 6, "ECRIT", 10},
                          {2, 0, "FCT_EXP", 10},
                          {4, 0, "SHRF"},
                          {4, 1, "BIAXF"},
                          {5, 0, "FCT_SR", 10},
                          {5, 3, "C_JCOOK"},
                          {6, 0, "FCT_DLIM", 10}});
  // These fields of 20 columns start at an odd multiple of 10.
  const auto wide = [&](std::size_t line, std::size_t index, std::string_view name) {
    const double value = deck_number(fields.columns(line, 10 * index, 20), name, fields.number_of(line));
    return value == 0 ? 1 : value;
  };
  Card::Damage& damage = card.damage;
  const Points strains = fields(0, 0, "EPSF_ID") == 0 ? Points{{0}, {wide(0, 1, "FCRIT")}}
                                                      : read_function(deck, fields.text(0, 0), wide(0, 1, "FCRIT"));
  damage.triaxialities = strains.x;
  damage.strains = strains.y;
  damage.exponent = wide(1, 0, "N");
  damage.fading_from = fields(1, 1, "DCRIT", 20);
  damage.fading_exponent = wide(2, 3, "EXP");
  if (fields(3, 0, "TAB_EL") != 0) {
    const Points sizes = read_function(deck, fields.text(3, 0), wide(3, 6, "FSCALE_EL"));
    damage.cell_sizes = scaled(sizes.x, wide(3, 2, "EL_REF") * units.length);
    damage.size_factors = sizes.y;
  }
  if (fields(2, 5, "FCT_TEMP") == 0) return;
  if (card.temperatures.empty()) throw input_error("line {}: FCT_TEMP needs a /MAT/LAW109", fields.number_of(2));
  const Points factors = read_function(deck, fields.text(2, 5), wide(2, 8, "FSCALE_TEMP"));
  damage.temperature_factors = card.at_temperatures({scaled(factors.x, wide(2, 6, "TEMP_REF")), factors.y});
}

}  // namespace

std::string failure_blocks(const Card& card, const UnitSystem& units) {
  return (card.failure_stress > 0 ? gene1_block(card, units) : "") +
         (card.damage.strains.empty() ? "" : tab2_blocks(card, units));
}

void read_failure(const std::vector<Keyword>& deck, const Keyword& failure, const UnitSystem& units, Card& card) {
  const Fields fields(failure);
  if (word_of(failure, 2) == "tab2") {
    read_tab2(deck, fields, units, card);
    return;
  }
  card.failure_stress = word_of(failure, 2) == "gene1" ? read_gene1(fields) * units.stress : 0;
  if (!(card.failure_stress > 0)) throw unsupported(failure.line, failure.name, true);
}

}  // namespace lamina::calibration::radioss
