// LS-DYNA's *MAT_ADD_EROSION and *MAT_ADD_DAMAGE_GISSMO.

#include <fmt/format.h>

#include "calibration/cards/dyna.h"

namespace lamina::calibration::dyna {
namespace {

std::string gissmo_blocks(const Card& card, const UnitSystem& units) {
  const Card::Damage& damage = card.damage;
  const long strains = extra_id(card, ExtraCurve::failure_strain);
  const long sizes = damage.cell_sizes.empty() ? 0 : extra_id(card, ExtraCurve::size_factor);
  const double factor = card.failure_factor_at(card.temperature);
  std::string text = "*MAT_ADD_DAMAGE_GISSMO\n";
  if (!damage.temperature_factors.empty())
    text += fmt::format("$ At every temperature it fails as at {:g} K.\n", card.temperature);
  text +=
      fmt::format("$#     mid                dtyp     refsz    numfip\n{:10}{:20}{}{}\n", card.id, 1, real(0), real(1));
  text += "$#   lcsdg     ecrit    dmgexp     dcrit    fadexp    lcregd\n";
  text += fmt::format("{:10}{}{}{}{}{:10}\n$#   lcsrs\n{:10}\n", strains, real(0), real(damage.exponent),
                      real(damage.fading_from), real(damage.fading_exponent), sizes, 0);
  text += curve_block(strains, "triaxiality, failure strain",
                      with_level_ends(damage.triaxialities, scaled(damage.strains, factor)));
  if (sizes == 0) return text;
  return text + curve_block(sizes, "element size, factor",
                            with_level_ends(scaled(damage.cell_sizes, 1 / units.length), damage.size_factors), 10'001);
}

void read_gissmo(const std::vector<Keyword>& deck, const Fields& fields, const UnitSystem& units,
                 Card::Damage& damage) {
  if (fields(0, 2, "DTYP") != 1) throw input_error("line {}: only DTYP = 1 is supported", fields.number_of(0));
  require_unused(
      fields,
      {{1, 1, "ECRIT", 10}, {2, 0, "LCSRS", 10}, {2, 1, "SHRF", 10}, {2, 2, "BIAXF", 10}, {2, 3, "LCDLIM", 10}});
  const Points strains = read_curve(deck, fields(1, 0, "LCSDG"), 1);
  damage.triaxialities = strains.x;
  damage.strains = strains.y;
  damage.exponent = fields.factor(1, 2, "DMGEXP");
  damage.fading_from = fields(1, 3, "DCRIT");
  damage.fading_exponent = fields.factor(1, 4, "FADEXP");
  if (fields(1, 5, "LCREGD") == 0) return;
  const Points sizes = read_curve(deck, fields(1, 5, "LCREGD"), 1);
  damage.cell_sizes = scaled(sizes.x, units.length);
  damage.size_factors = sizes.y;
}

/// The strength, if SIGP1 is the only criterion; else 0.
double read_erosion(const Fields& fields) {
  for (std::size_t line = 0; line < fields.lines(); ++line) {
    for (std::size_t index = 0; index < 8; ++index) {
      if (index != line && fields(line, index, "a criterion") != 0) return 0;
    }
  }
  return fields.lines() == 2 ? fields(1, 1, "SIGP1") : 0;
}

}  // namespace

std::string failure_blocks(const Card& card, const UnitSystem& units) {
  std::string text = card.damage.strains.empty() ? "" : gissmo_blocks(card, units);
  if (card.failure_stress == 0) return text;
  return text + fmt::format("*MAT_ADD_EROSION\n$#     mid\n{:10}\n$#  mnpres     sigp1\n{:10}{}\n", card.id, "",
                            real(deletion_stress(card) / units.stress));
}

void read_additions(const std::vector<Keyword>& deck, std::string_view id, const UnitSystem& units, Card& card) {
  for (const Keyword& keyword : deck) {
    if (!keyword.name.starts_with("*mat_add_") || keyword.name.starts_with("*mat_add_thermal")) continue;
    const Fields fields(keyword);
    if (fields.text(0, 0) != id) continue;
    if (is_named(keyword, {"*mat_add_damage_gissmo"})) {
      read_gissmo(deck, fields, units, card.damage);
      continue;
    }
    const bool is_erosion = keyword.name.starts_with("*mat_add_erosion");
    card.failure_stress = is_erosion ? read_erosion(fields) * units.stress : 0;
    if (!(card.failure_stress > 0)) throw unsupported(keyword.line, keyword.name, is_erosion);
  }
}

}  // namespace lamina::calibration::dyna
