#include "fem/mechanics/input/hardening_laws.h"

#include <algorithm>
#include <cmath>

#include "fem/materials/hardening_formulas.h"
#include "fem/materials/hardening_points.h"
#include "fem/materials/temperature.h"

namespace lamina::mechanics {
namespace {

using namespace materials;
using Guess = HardeningLaw::Guess;
using Guesses = std::vector<Guess>;

Key parameter(const std::string& section, const std::string& name, const Dimension& dimension, std::string help) {
  return Key::quantity(section + "." + name, dimension, std::move(help));
}

/// The row of a formula whose members are these keys' values, in this order.
template <class Formula, class... Keys>
HardeningLaw row_of(std::string_view name, std::string_view text, Guesses (*guess)(const CurveSketch&),
                    const Keys&... keys) {
  const auto make = [keys...](const Case& input) {
    return std::make_unique<FormulaHardening<Formula>>(Formula{input.number(keys)...});
  };
  return {name, text, {keys...}, make, guess};
}

double gain(const CurveSketch& s) { return std::max(s.strength - s.yield, 0.01 * s.strength); }
Guess guess_yield(const CurveSketch& s) { return {s.yield, 0.05 * s.yield, 2 * s.strength}; }
Guess guess_gain(const CurveSketch& s) { return {gain(s), -s.strength, 20 * s.strength}; }
Guess guess_rate(const CurveSketch& s) { return {4 / s.strain, 0.01 / s.strain, 1e4 / s.strain}; }
Guess either_sign(double value, double size) { return {value, -size, size}; }

Guesses guess_linear(const CurveSketch& s) {
  return {guess_yield(s), either_sign(gain(s) / s.strain, 10 * s.strength / s.strain)};
}

Guesses guess_ludwik(const CurveSketch& s) {
  return {guess_yield(s), {gain(s) / std::pow(s.strain, 0.4), 1e-3 * gain(s), 1e3 * s.strength}, {0.4, 0.05, 1.5}};
}

Guesses guess_swift(const CurveSketch& s) {
  const double n = std::clamp(std::log(s.strength / s.yield) / std::log(30), 0.01, 0.9);
  return {{s.strength / std::pow(s.strain, n), 0.1 * s.strength, 1e3 * s.strength},
          {s.strain / 30, 1e-6 * s.strain, 10 * s.strain},
          {n, 1e-3, 1}};
}

Guesses guess_voce(const CurveSketch& s) { return {guess_yield(s), guess_gain(s), guess_rate(s)}; }

Guesses guess_voce_linear(const CurveSketch& s) {
  return {guess_yield(s), guess_gain(s), guess_rate(s),
          either_sign(0.1 * gain(s) / s.strain, 10 * s.strength / s.strain)};
}

Guesses guess_quadratic_root(const CurveSketch& s) {
  const double size = 20 * s.strength;
  const double root = std::sqrt(s.strain);
  return {either_sign(0, size / (s.strain * s.strain)),
          either_sign(-gain(s) / s.strain, size / s.strain),
          guess_yield(s),
          {2 * gain(s) / root, 0, size / root}};
}

Guesses guess_hockett_sherby(const CurveSketch& s) {
  return {guess_yield(s), guess_gain(s), {3 / std::pow(s.strain, 0.7), 0.01, 1e4 / s.strain}, {0.7, 0.1, 2}};
}

Guesses guess_gsell_jonas(const CurveSketch& s) {
  return {guess_yield(s), {gain(s), 1e-3 * gain(s), 20 * s.strength}, guess_rate(s), either_sign(0.3, 10)};
}

Guesses guess_swift_voce(const CurveSketch& s) {
  Guesses guesses = guess_swift(s);
  guesses.insert(guesses.end(), {guess_yield(s), guess_gain(s), guess_rate(s), {0.5, 0, 1}});
  return guesses;
}

const std::vector<double>& read_strains(const Case& input, const PointKeys& keys, std::size_t fewest) {
  const auto& strains = rising(input, keys.plastic_strains);
  if (strains.size() < fewest || strains.front() != 0)
    throw input.error(keys.plastic_strains, "give at least {} strains, the first of them 0", fewest);
  return strains;
}

std::unique_ptr<Hardening> read_isotherms(const Case& input, const PointKeys& keys,
                                          const std::vector<double>& strains) {
  const auto& temperatures = rising(input, keys.temperatures);
  auto next = input.numbers(keys.stresses, strains.size() * temperatures.size()).begin();
  std::vector<Isotherm> isotherms;
  for (const double temperature : temperatures) {
    isotherms.push_back({temperature, make_table({strains, {next, next + std::ssize(strains)}, {}})});
    next += std::ssize(strains);
  }
  return over_temperature(std::move(isotherms));
}

std::unique_ptr<Hardening> read_table(const Case& input, const PointKeys& keys) {
  const auto& strains = read_strains(input, keys, 2);
  if (input.has(keys.temperatures) && !input.has(keys.rates) && input.numbers(keys.stresses).size() > strains.size())
    return read_isotherms(input, keys, strains);
  const auto rates = input.has(keys.rates) ? rising(input, keys.rates) : std::vector<double>{};
  const bool is_logarithmic =
      input.has(keys.rate_interpolation) && input.text(keys.rate_interpolation) == "logarithmic";
  if (is_logarithmic && !rates.empty() && rates.front() == 0)
    throw input.error(keys.rates, "logarithmic interpolation needs rates above 0");
  const auto& stresses = input.numbers(keys.stresses, strains.size() * std::max<std::size_t>(rates.size(), 1));
  return make_table({strains, stresses, rates, is_logarithmic});
}

std::unique_ptr<Hardening> read_spline(const Case& input, const PointKeys& keys) {
  const auto& strains = read_strains(input, keys, 4);
  return make_spline(strains, input.numbers(keys.stresses, strains.size()));
}

}  // namespace

const std::vector<double>& rising(const Case& input, const Key& key) {
  const auto& values = input.numbers(key);
  const auto fall = std::ranges::adjacent_find(values, std::greater_equal{});
  if (fall != values.end()) throw input.error(key, "the values must rise, but {:g} follows {:g}", fall[1], fall[0]);
  return values;
}

PointKeys::PointKeys(const std::string& section)
    : plastic_strains(parameter(section, "plastic_strains", units::number, "Plastic strains of the points, from 0.")
                          .not_negative()
                          .list()),
      stresses(parameter(section, "stresses", units::stress,
                         "One stress for each strain; one list of them for each rate, or for each temperature.")
                   .positive()
                   .list()),
      rates(
          parameter(section, "rates", units::rate, "Plastic strain rates of a table's curves.").not_negative().list()),
      rate_interpolation(Key::choice(section + ".rate_interpolation",
                                     {{"linear", "in the rate (the default)"}, {"logarithmic", "in its logarithm"}},
                                     "How a table is read between its rates.")),
      temperatures(parameter(section.substr(0, section.rfind('.')), "temperatures", units::temperature,
                             "The temperatures of the factors, and of a table's curves if it has one for each.")
                       .positive()
                       .list()) {}

std::vector<HardeningLaw> hardening_laws(const std::string& section) {
  const auto stress = [&](const char* name, const char* help) { return parameter(section, name, units::stress, help); };
  const auto number = [&](const char* name, const char* help) { return parameter(section, name, units::number, help); };
  const Key a = stress("a", "Factor of p².");
  const Key b = stress("b", "Factor of p.");
  const Key c = stress("c", "Stress at first yield.").positive();
  const Key d = stress("d", "Factor of √p.");
  const Key yield = stress("yield", "Stress at first yield.").positive();
  const Key slope = stress("slope", "Slope of the linear term.");
  const Key strength = stress("strength", "Strength coefficient.").positive();
  const Key exponent = number("exponent", "Hardening exponent.").positive(10);
  const Key prestrain = number("prestrain", "Strain offset of Swift's law.").positive();
  const Key saturation = stress("saturation", "Stress gained at saturation; negative to soften.");
  const Key rate = number("rate", "How fast the stress saturates with strain.").positive();
  const Key weight = number("weight", "Share of Swift's law in the blend.").within(0, 1);
  const Key stiffening = number("stiffening", "Hardening at large strain.");
  const PointKeys points(section);
  return {
      row_of<Linear>("linear", "yield + slope p", guess_linear, yield, slope),
      row_of<Ludwik>("ludwik", "yield + strength p^exponent", guess_ludwik, yield, strength, exponent),
      row_of<Swift>("swift", "strength (prestrain + p)^exponent", guess_swift, strength, prestrain, exponent),
      row_of<Voce>("voce", "yield + saturation (1 - exp(-rate p))", guess_voce, yield, saturation, rate),
      row_of<VoceLinear>("voce-linear", "Voce's law + slope p", guess_voce_linear, yield, saturation, rate, slope),
      row_of<QuadraticRoot>("quadratic-root", "a p² + b p + c + d √p", guess_quadratic_root, a, b, c, d),
      row_of<HockettSherby>("hockett-sherby", "yield + saturation (1 - exp(-rate p^exponent))", guess_hockett_sherby,
                            yield, saturation, rate, exponent),
      row_of<GsellJonas>("gsell-jonas", "yield + strength (1 - exp(-rate p)) exp(stiffening p²)", guess_gsell_jonas,
                         yield, strength, rate, stiffening),
      row_of<SwiftVoce>("swift-voce", "weight × Swift's law + (1 - weight) × Voce's law", guess_swift_voce, strength,
                        prestrain, exponent, yield, saturation, rate, weight),
      {"spline",
       "a smooth curve through `plastic_strains` and `stresses`; it may soften and harden again",
       {points.plastic_strains, points.stresses},
       [points](const Case& input) { return read_spline(input, points); },
       nullptr},
      {"table",
       "straight lines through those points, with one curve for each of `rates` if they are given",
       {points.plastic_strains, points.stresses, points.rates, points.rate_interpolation},
       [points](const Case& input) { return read_table(input, points); },
       nullptr},
  };
}

}  // namespace lamina::mechanics
