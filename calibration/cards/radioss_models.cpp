// OpenRadioss's materials with directions, pressure or temperature.

#include <fmt/format.h>

#include "calibration/cards/radioss.h"
#include "core/table.h"

namespace lamina::calibration::radioss {
namespace {

constexpr std::string_view yield_title = "yield stress against plastic strain";

Points yield_points(const Card& card, const std::vector<double>& stresses, const UnitSystem& units) {
  return {card.strains, scaled(stresses, 1 / units.stress)};
}

std::string isotropic_line(double modulus, const Card& card, const UnitSystem& units) {
  return fmt::format("#                  E                  Nu\n{}{}\n", real(modulus / units.stress),
                     real(card.poisson_ratio));
}

std::string law93_lines(const Card& card, const UnitSystem& units) {
  const auto [r22, r33, r12, r23, r31] = card.ratios.value_or(Card::isotropic_ratios);
  const auto [e2, e3, g12, g23, g13, nu23, nu13] = card.elastic_constants();
  const auto stress = [&](double value) { return real(value / units.stress); };
  std::string text =
      "# It needs an orthotropic property, such as /PROP/SOL_ORTH or /PROP/SH_ORTH, which gives its axes.\n";
  text += "#                E11                 E22                 E33                 G12                Nu12\n";
  text += stress(card.modulus) + stress(e2) + stress(e3) + stress(g12) + real(card.poisson_ratio) + "\n";
  text += "#                G13                 G23                Nu13                Nu23\n";
  text += stress(g13) + stress(g23) + real(nu13) + real(nu23) + "\n";
  text += fmt::format("#       NL\n{:10}\n#   fct_ID                        Fscale\n{:10}{:10}{}\n", 1, card.id, "",
                      real(1));
  text += fmt::format("#            sigma_y\n{}\n", real(0));
  text += "#                R11                 R22                 R12\n" + real(1) + real(r22) + real(r12) + "\n";
  text += "#                R33                 R13                 R23\n" + real(r33) + real(r31) + real(r23) + "\n";
  return text + function_block(card.id, yield_title, yield_points(card, card.stresses.front(), units));
}

/// With tables for tension and compression alone, and IQUAD = 0, it is Drucker and Prager's cone. Nu_p = 0.5 keeps the
/// volume.
std::string law76_lines(const Card& card, const UnitSystem& units) {
  const long compression = extra_id(card, ExtraCurve::compression);
  std::string text = isotropic_line(card.modulus, card, units);
  text += fmt::format("#  tab_IDt   tab_IDc\n{:10}{:10}\n#           Fscale_t            Fscale_c\n{}{}\n", card.id,
                      compression, real(1), real(1));
  text += fmt::format(
      "#               Nu_p\n{0}\n#            Eps_p_f\n{1}\n#  fct_ID1\n{2:10}\n#    IFORM     IQUAD\n{2:10}{2:10}\n",
      real(0.5), real(0), 0);
  return text + table_block(card.id, "tension", yield_points(card, card.stresses.front(), units)) +
         table_block(compression, "compression",
                     yield_points(card, scaled(card.stresses.front(), card.compression_ratio()), units));
}

/// The stress is that of tab_ID_h, times that of tab_ID_t at the temperature over that at T_ref.
std::string law109_lines(const Card& card, const UnitSystem& units) {
  const long rates = extra_id(card, ExtraCurve::rates);
  const std::size_t count = card.temperatures.size();
  std::string text = fmt::format("# {}\n# Plastic work does not heat it; give C_p and ETA for that.\n", kelvin_comment);
  double modulus = card.modulus;
  if (!card.modulus_factors.empty()) {
    text += fmt::format("# At every temperature it has the modulus of {:g} K.\n", card.temperature);
    modulus *= interpolate(card.temperatures, card.modulus_factors, card.temperature);
  }
  text += isotropic_line(modulus, card, units);
  text += "#                C_p                 ETA               T_ref               T_ini\n";
  text += real(1e20) + real(0) + real(card.temperatures.front()) + real(card.temperature) + "\n";
  text +=
      fmt::format("# tab_ID_h  tab_ID_t            Xscale_h            Yscale_h\n{:10}{:10}{}{}\n#  TAB_ETA\n{:10}\n",
                  rates, 100 * card.id, real(1), real(1), 0);
  const auto head = [](long id, std::string_view title) {
    return fmt::format("/TABLE/1/{}\n{}\n{:10}\n", id, title, 2);
  };
  const auto row = [&](std::size_t curve, double place) {
    return fmt::format("{:10}{:10}{}{:40}{}\n", curve_id(card, curve, count), "", real(place), "", real(1));
  };
  text += head(rates, "over strain rate") + row(0, 0) + row(0, 1e9) + head(100 * card.id, "over temperature");
  const Points curves = with_level_ends(card.temperatures, evenly_spaced(0.5, static_cast<double>(count) - 0.5, count));
  for (std::size_t i = 0; i < curves.x.size(); ++i) text += row(static_cast<std::size_t>(curves.y[i]), curves.x[i]);
  for (std::size_t k = 0; k < count; ++k)
    text += function_block(curve_id(card, k, count), yield_title, yield_points(card, card.stresses[k], units));
  return text;
}

void read_law93(const std::vector<Keyword>& deck, const Fields& fields, const UnitSystem& units, Card& card) {
  if (fields(3, 0, "NL") != 1 || fields.factor(6, 0, "R11", 20) != 1)
    throw input_error("line {}: /MAT/LAW93 is read only with one yield function, and R11 = 1", fields.number_of(3));
  const auto stress = [&](std::size_t line, std::size_t index) {
    return fields(line, index, "a modulus", 20) * units.stress;
  };
  const auto ratio = [&](std::size_t line, std::size_t index) { return fields.factor(line, index, "a ratio", 20); };
  card.modulus = stress(1, 0);
  card.poisson_ratio = fields(1, 4, "Nu12", 20);
  card.orthotropy = {stress(1, 1),
                     stress(1, 2),
                     stress(1, 3),
                     stress(2, 1),
                     stress(2, 0),
                     fields(2, 3, "Nu23", 20),
                     fields(2, 2, "Nu13", 20)};
  card.ratios = {ratio(6, 1), ratio(7, 0), ratio(6, 2), ratio(7, 2), ratio(7, 1)};
  const Points curve = read_function(deck, fields.text(4, 0), fields.factor(4, 1, "Fscale", 20) * units.stress);
  card.add_curve(curve.x, curve.y);
}

void read_law76(const std::vector<Keyword>& deck, const Fields& fields, const UnitSystem& units, Card& card) {
  require_unused(fields, {{2, 2, "tab_IDs", 10},
                          {4, 2, "fct_IDpr", 10},
                          {5, 0, "Eps_p_f"},
                          {6, 0, "fct_ID1", 10},
                          {7, 0, "IFORM", 10},
                          {7, 1, "IQUAD", 10}});
  const auto curve = [&](std::size_t index) {
    return read_function(deck, fields.text(2, index), fields.factor(3, index, "Fscale", 20) * units.stress);
  };
  set_cone(curve(0), curve(1), fields(4, 0, "Nu_p", 20), fields.number_of(2), card);
}

/// Adds the functions of a table of two dimensions to the card, and returns their places.
std::vector<double> read_table(const std::vector<Keyword>& deck, std::string_view id, double stress_unit, Card& card) {
  const Keyword* table = find_table(deck, id);
  if (table == nullptr || Fields(*table)(0, 0, "the dimension") != 2)
    throw input_error("there is no /TABLE/1/{} of two dimensions in this file", id);
  const Fields fields(*table);
  std::vector<double> places;
  for (std::size_t line = 1; line < fields.lines() && !fields.text(line, 0).empty(); ++line) {
    places.push_back(fields(line, 1, "A", 20));
    const Points curve = read_function(deck, fields.text(line, 0), fields.factor(line, 4, "Scale_y", 20) * stress_unit);
    card.add_curve(curve.x, curve.y);
  }
  return places;
}

void read_law109(const std::vector<Keyword>& deck, const Fields& fields, const UnitSystem& units, Card& card) {
  require_unused(fields, {{2, 1, "ETA"}});
  require_kelvin(deck, fields.number_of(2));
  const double unit = fields.factor(3, 2, "Yscale_h", 20) * units.stress;
  card.temperatures = read_table(deck, fields.text(3, 1), unit, card);
  Card over_rate;
  (void)read_table(deck, fields.text(3, 0), unit, over_rate);
  require_reference_curve(over_rate, fields(2, 2, "T_ref", 20), fields.number_of(3), card);
}

bool is_law(const Keyword& material, std::string_view number, std::string_view name) {
  return word_of(material, 2) == number || word_of(material, 2) == name;
}

}  // namespace

int law_of_model(const Card& card) { return card.has_directions() ? 93 : (card.friction > 0 ? 76 : 109); }

std::string model_lines(const Card& card, const UnitSystem& units) {
  return (card.has_directions() ? law93_lines : (card.friction > 0 ? law76_lines : law109_lines))(card, units);
}

bool is_model(const Keyword& material) {
  return is_law(material, "law93", "orth_hill") || is_law(material, "law76", "samp") ||
         word_of(material, 2) == "law109";
}

void read_model(const std::vector<Keyword>& deck, const Keyword& material, const UnitSystem& units, Card& card) {
  const auto read = is_law(material, "law93", "orth_hill")
                        ? read_law93
                        : (is_law(material, "law76", "samp") ? read_law76 : read_law109);
  read(deck, Fields(material), units, card);
}

}  // namespace lamina::calibration::radioss
