// LS-DYNA's materials with directions, pressure or temperature.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "calibration/cards/dyna.h"

namespace lamina::calibration::dyna {
namespace {

constexpr double never = 1e6;  ///< a failure strain

std::string kelvin_remark(const Card& card) {
  return card.temperatures.empty() ? "" : fmt::format("$ {}\n", kelvin_comment);
}

/// The yield curves as a table over temperature with the id 100 N, or a single one.
std::string isotherm_blocks(const Card& card, const UnitSystem& units) {
  std::string text;
  const Points places = with_level_ends(card.temperatures, card.temperatures);
  if (!card.temperatures.empty()) {
    text += fmt::format("*DEFINE_TABLE\n$#    tbid\n{:10}\n$#       temperature\n", 100 * card.id);
    for (const double temperature : places.x) text += fixed_width(temperature, 20) + "\n";
  }
  const std::size_t count = std::max<std::size_t>(places.x.size(), 1);
  for (std::size_t k = 0; k < count; ++k)
    text += yield_block(curve_id(card, k, count), card, card.stresses_at(count > 1 ? places.x[k] : 0), units);
  return text;
}

/// A modulus, or minus the id of its curve over temperature, which is added to `curves`.
std::string modulus_field(double modulus, long number, const Card& card, const UnitSystem& units, std::string& curves) {
  if (card.modulus_factors.empty()) return real(modulus / units.stress);
  const long id = extra_id(card, ExtraCurve::moduli) + number;
  curves += curve_block(id, "temperature, modulus",
                        with_level_ends(card.temperatures, scaled(card.modulus_factors, modulus / units.stress)));
  return fmt::format("{:10}", -id);
}

/// Material axes 1 and 2 are the model's x and y (AOPT = 2).
std::string hill_blocks(const Card& card, const UnitSystem& units) {
  const auto [r22, r33, r12, r23, r31] = card.ratios.value_or(Card::isotropic_ratios);
  const double y = 1 / (r22 * r22);
  const double z = 1 / (r33 * r33);
  const auto [e2, e3, g12, g23, g13, nu23, nu13] = card.elastic_constants();
  std::string curves;
  std::vector<std::string> moduli;
  for (const double value : {card.modulus, e2, e3, g12, g23, g13})
    moduli.push_back(modulus_field(value, std::ssize(moduli), card, units, curves));
  const long hardening = card.id * (card.temperatures.empty() ? 1 : 100);
  std::string text = material_head(
      "*MAT_HILL_3R_3D",
      "$ For solids. Material axes 1 and 2 are x and y; set A and D to turn them.\n" + kelvin_remark(card),
      "        ex        ey        ez      prxy      pryz      prxz", card, units);
  text += moduli[0] + moduli[1] + moduli[2] + real(card.poisson_ratio) + real(nu23) + real(nu13) + "\n";
  text += "$#     gxy       gyz       gxz         f         g         h         l         m\n";
  text += moduli[3] + moduli[4] + moduli[5] + real((y + z - 1) / 2) + real((z + 1 - y) / 2) + real((1 + y - z) / 2) +
          real(1.5 / (r23 * r23)) + real(1.5 / (r31 * r31)) + "\n";
  text += fmt::format("$#       n        hr        p1\n{}{:10}{:10}\n$#    aopt\n{:10}\n", real(1.5 / (r12 * r12)), 1,
                      hardening, 2);
  text += fmt::format("$#{:38}        a2        a3\n{:30}{}{}{}\n", fmt::format("{:>38}", "a1"), "", real(1), real(0),
                      real(0));
  text += fmt::format("$#{:38}        d2        d3\n{:30}{}{}{}\n", fmt::format("{:>38}", "d1"), "", real(0), real(1),
                      real(0));
  return text + isotherm_blocks(card, units) + curves;
}

/// With curves for tension and compression alone, SAMP-1 is Drucker and Prager's cone. NUEP = 0.5 keeps the volume.
std::string cone_blocks(const Card& card, const UnitSystem& units) {
  const long compression = extra_id(card, ExtraCurve::compression);
  std::string text = material_head("*MAT_SAMP-1", "", "      bulk      gmod      emod       nue", card, units);
  text += real(card.modulus / (3 - 6 * card.poisson_ratio) / units.stress) +
          real(card.modulus / (2 + 2 * card.poisson_ratio) / units.stress) + real(card.modulus / units.stress) +
          real(card.poisson_ratio) + "\n";
  text += fmt::format("$#  lcid-t    lcid-c    lcid-s    lcid-b      nuep\n{:10}{:10}{:10}{:10}{}\n", card.id,
                      compression, 0, 0, real(0.5));
  text += fmt::format("$#  lcid-d    epfail\n{0:10}{1}\n$#   miter\n{0:10}\n", 0, real(1e15));
  return text + isotherm_blocks(card, units) +
         yield_block(compression, card, scaled(card.stresses.front(), card.compression_ratio()), units);
}

/// The stress is that of LCK1, times that of LCKT at the temperature over that at TR. BETA = 0 leaves out heating.
/// OpenRadioss's converter needs an LCF, even one that is never reached.
std::string thermal_blocks(const Card& card, const UnitSystem& units) {
  std::string curves;
  const long rates = extra_id(card, ExtraCurve::rates);
  const long no_failure = extra_id(card, ExtraCurve::no_failure);
  std::string text =
      material_head("*MAT_TABULATED_JOHNSON_COOK",
                    kelvin_remark(card) + "$ Plastic work does not heat it; give CP and BETA for that.\n",
                    "         e        pr        cp        tr      beta", card, units);
  text += modulus_field(card.modulus, 0, card, units, curves) + real(card.poisson_ratio) + real(1e20) +
          real(card.temperature) + real(0) + "\n";
  text += fmt::format("$#    lck1      lckt       lcf\n{:10}{:10}{:10}\n", rates, 100 * card.id, no_failure);
  curves += curve_block(no_failure, "triaxiality, failure strain", {{-1, 1}, {never, never}});
  text += fmt::format("*DEFINE_TABLE\n$#    tbid\n{:10}\n$#       strain rate\n{}\n{}\n", rates, fixed_width(0, 20),
                      fixed_width(1e9, 20));
  for (const long id : {rates + 1, rates + 2}) text += yield_block(id, card, card.stresses_at(card.temperature), units);
  return text + isotherm_blocks(card, units) + curves;
}

void read_isotherms(const std::vector<Keyword>& deck, const Keyword& material, double id, const UnitSystem& units,
                    Card& card) {
  if (const auto temperatures = read_table(deck, id, units, card)) {
    require_kelvin(deck, material.line);
    card.temperatures = *temperatures;
    return;
  }
  const Points curve = read_curve(deck, id, units.stress);
  card.add_curve(curve.x, curve.y);
}

/// The moduli of a material must all follow one curve over its temperatures.
double read_modulus(const std::vector<Keyword>& deck, double field, std::size_t line, const UnitSystem& units,
                    Card& card) {
  if (field >= 0 && card.modulus_factors.empty()) return field * units.stress;
  if (card.temperatures.empty() || field >= 0)
    throw input_error("line {}: all moduli and the yield curve must depend on temperature, or no modulus", line);
  const std::vector<double> moduli = card.at_temperatures(read_curve(deck, -field, units.stress));
  const std::vector<double> factors = scaled(moduli, 1 / moduli.front());
  if (card.modulus == 0) card.modulus_factors = factors;
  if (!proportion_of(factors, card.modulus_factors))
    throw input_error("line {}: the moduli must all change with temperature in one proportion", line);
  return moduli.front();
}

void read_hill(const std::vector<Keyword>& deck, const Keyword& material, const UnitSystem& units, Card& card) {
  const Fields fields(material);
  if (fields.factor(2, 1, "HR") != 1) throw input_error("line {}: only HR = 1 is supported", fields.number_of(2));
  read_isotherms(deck, material, fields(2, 2, "P1"), units, card);
  const auto modulus = [&](std::size_t line, std::size_t index) {
    return read_modulus(deck, fields(line, index, "a modulus"), fields.number_of(line), units, card);
  };
  card.modulus = modulus(0, 2);
  card.poisson_ratio = fields(0, 5, "PRXY");
  card.orthotropy = {modulus(0, 3), modulus(0, 4),        modulus(1, 0),       modulus(1, 1),
                     modulus(1, 2), fields(0, 6, "PRYZ"), fields(0, 7, "PRXZ")};
  const double f = fields(1, 3, "F");
  const double g = fields(1, 4, "G");
  const double h = fields(1, 5, "H");
  if (std::abs(g + h - 1) > 1e-5)
    throw input_error("line {}: G + H must be 1, so that the curve is that of tension along x", fields.number_of(1));
  card.ratios = {1 / std::sqrt(f + h), 1 / std::sqrt(f + g), std::sqrt(1.5 / fields(2, 0, "N")),
                 std::sqrt(1.5 / fields(1, 6, "L")), std::sqrt(1.5 / fields(1, 7, "M"))};
}

void read_cone(const std::vector<Keyword>& deck, const Keyword& material, const UnitSystem& units, Card& card) {
  const Fields fields(material);
  require_unused(fields, {{1, 2, "LCID-S", 10},
                          {1, 3, "LCID-B", 10},
                          {1, 5, "LCID-P", 10},
                          {2, 0, "LCID-D", 10},
                          {2, 1, "EPFAIL", 10},
                          {3, 3, "IQUAD", 10}});
  card.modulus = fields(0, 4, "EMOD") * units.stress;
  card.poisson_ratio = fields(0, 5, "NUE");
  set_cone(read_curve(deck, fields(1, 0, "LCID-T"), units.stress),
           read_curve(deck, fields(1, 1, "LCID-C"), units.stress), fields(1, 4, "NUEP"), fields.number_of(1), card);
}

void read_thermal(const std::vector<Keyword>& deck, const Keyword& material, const UnitSystem& units, Card& card) {
  const Fields fields(material);
  require_unused(fields, {{0, 6, "BETA", 10}});
  if (const double id = fields(1, 2, "LCF");
      id != 0 && std::ranges::any_of(read_curve(deck, id, 1).y, [](double strain) { return strain < never; }))
    throw unsupported(fields.number_of(1), "LCF", true);
  read_isotherms(deck, material, fields(1, 1, "LCKT"), units, card);
  card.modulus = read_modulus(deck, fields(0, 2, "E"), fields.number_of(0), units, card);
  card.poisson_ratio = fields(0, 3, "PR");
  Card over_rate;
  if (!read_table(deck, fields(1, 0, "LCK1"), units, over_rate))
    throw input_error("line {}: LCK1 must be a table", fields.number_of(1));
  require_reference_curve(over_rate, fields(0, 5, "TR"), fields.number_of(1), card);
}

bool is_hill(const Keyword& keyword) { return is_named(keyword, {"*mat_hill_3r_3d", "*mat_122_3d"}); }
bool is_cone(const Keyword& keyword) { return is_named(keyword, {"*mat_samp-1", "*mat_187"}); }

}  // namespace

std::string model_blocks(const Card& card, const UnitSystem& units) {
  return (card.has_directions() ? hill_blocks : (card.friction > 0 ? cone_blocks : thermal_blocks))(card, units);
}

bool is_model(const Keyword& keyword) {
  return is_hill(keyword) || is_cone(keyword) || is_named(keyword, {"*mat_tabulated_johnson_cook", "*mat_224"});
}

void read_model(const std::vector<Keyword>& deck, const Keyword& material, const UnitSystem& units, Card& card) {
  (is_hill(material) ? read_hill : (is_cone(material) ? read_cone : read_thermal))(deck, material, units, card);
}

}  // namespace lamina::calibration::dyna
