#include "fem/tensile/hardening.h"

#include <algorithm>
#include <cmath>

#include "fem/tensile/hardening_points.h"

namespace lamina::tensile {
namespace {

using Point = Hardening::Point;
using Guesses = std::vector<HardeningLaw::Guess>;

Key parameter(const std::string& name, const Dimension& dimension, std::string help) {
  return Key::quantity("material.hardening." + name, dimension, std::move(help));
}

const Key a = parameter("a", units::stress, "Factor of p².");
const Key b = parameter("b", units::stress, "Factor of p.");
const Key c = parameter("c", units::stress, "Stress at first yield.").positive();
const Key d = parameter("d", units::stress, "Factor of √p.");
const Key yield = parameter("yield", units::stress, "Stress at first yield.").positive();
const Key slope = parameter("slope", units::stress, "Slope of the linear term.");
const Key strength = parameter("strength", units::stress, "Strength coefficient.").positive();
const Key exponent = parameter("exponent", units::number, "Hardening exponent.").positive(10);
const Key prestrain = parameter("prestrain", units::number, "Strain offset of Swift's law.").positive();
const Key saturation = parameter("saturation", units::stress, "Stress gained at saturation; negative to soften.");
const Key rate = parameter("rate", units::number, "How fast the stress saturates with strain.").positive();
const Key weight = parameter("weight", units::number, "Share of Swift's law in the blend.").within(0, 1);
const Key stiffening = parameter("stiffening", units::number, "Hardening at large strain.");

template <class Formula>
std::unique_ptr<Hardening> from_formula(Formula formula) {
  struct Law final : Hardening {
    explicit Law(Formula f) : formula(f) {}
    [[nodiscard]] Point at(double plastic_strain, double /*rate*/) const override { return formula(plastic_strain); }
    Formula formula;
  };
  return std::make_unique<Law>(formula);
}

/// factor x^n
Point power(double factor, double x, double n) { return {factor * std::pow(x, n), factor * n * std::pow(x, n - 1)}; }

auto swift(const Case& in) {
  return [k = in.number(strength), p0 = in.number(prestrain), n = in.number(exponent)](double p) -> Point {
    const double stress = k * std::pow(p0 + p, n);
    return {stress, n * stress / (p0 + p)};
  };
}

auto voce(const Case& in) {
  return [y = in.number(yield), q = in.number(saturation), r = in.number(rate)](double p) -> Point {
    const double rest = q * std::exp(-r * p);
    return {y + q - rest, r * rest};
  };
}

HardeningLaw::Guess guess_yield(const CurveSketch& s) { return {s.yield, 0.05 * s.yield, 2 * s.strength}; }
double gain(const CurveSketch& s) { return std::max(s.strength - s.yield, 0.01 * s.strength); }
HardeningLaw::Guess guess_gain(const CurveSketch& s) { return {gain(s), -s.strength, 20 * s.strength}; }
HardeningLaw::Guess guess_rate(const CurveSketch& s) { return {4 / s.strain, 0.01 / s.strain, 1e4 / s.strain}; }
HardeningLaw::Guess either_sign(double value, double size) { return {value, -size, size}; }

Guesses guess_swift(const CurveSketch& s) {
  const double n = std::clamp(std::log(s.strength / s.yield) / std::log(30), 0.01, 0.9);
  return {{s.strength / std::pow(s.strain, n), 0.1 * s.strength, 1e3 * s.strength},
          {s.strain / 30, 1e-6 * s.strain, 10 * s.strain},
          {n, 1e-3, 1}};
}

/// The stress times 1 + (rate / C)^(1/P); or with only the first yield stress scaled so.
class CowperSymonds final : public Hardening {
public:
  CowperSymonds(std::unique_ptr<Hardening> law, const Case& input)
      : law_(std::move(law)),
        c_(input.number(keys::cowper_symonds_c)),
        exponent_(1 / input.number(keys::cowper_symonds_p)),
        scales_curve_(!input.has(keys::cowper_symonds_scales) || input.text(keys::cowper_symonds_scales) == "curve"),
        first_yield_(law_->at(0, 0).stress) {}

  [[nodiscard]] Point at(double plastic_strain, double plastic_rate) const override {
    const Point slow = law_->at(plastic_strain, 0);
    if (plastic_rate <= 0) return slow;
    const double excess = std::pow(plastic_rate / c_, exponent_);
    const double scaled = scales_curve_ ? slow.stress : first_yield_;
    return {slow.stress + scaled * excess, slow.slope * (scales_curve_ ? 1 + excess : 1),
            scaled * excess * exponent_ / plastic_rate};
  }

private:
  std::unique_ptr<Hardening> law_;
  double c_;
  double exponent_;
  bool scales_curve_;
  double first_yield_;
};

}  // namespace

namespace keys {
const Key plastic_strains =
    parameter("plastic_strains", units::number, "Plastic strains of the points, from 0.").not_negative().list();
const Key stresses = parameter("stresses", units::stress, "One stress for each strain; one list of them for each rate.")
                         .positive()
                         .list();
const Key rates = parameter("rates", units::rate, "Plastic strain rates of a table's curves.").not_negative().list();
const Key rate_interpolation =
    Key::choice("material.hardening.rate_interpolation",
                {{"linear", "in the rate (the default)"}, {"logarithmic", "in its logarithm"}},
                "How a table is read between its rates.");
const Key cowper_symonds_c =
    Key::quantity("material.cowper_symonds.c", units::rate, "C of the factor 1 + (plastic strain rate / C)^(1/P).")
        .positive();
const Key cowper_symonds_p = Key::quantity("material.cowper_symonds.p", units::number, "P of that factor.").positive();
const Key cowper_symonds_scales =
    Key::choice("material.cowper_symonds.scales",
                {{"curve", "the whole yield curve (the default)"}, {"yield", "the stress at first yield only"}},
                "What that factor scales.");
const Key law = Key::choice("material.hardening.law", choices_of(hardening_laws()),
                            "Cauchy yield stress against logarithmic plastic strain p.");
}  // namespace keys

const std::vector<HardeningLaw>& hardening_laws() {
  static const std::vector<HardeningLaw> table{
      {"linear",
       "yield + slope p",
       {yield, slope},
       [](const Case& in) {
         return from_formula([y = in.number(yield), h = in.number(slope)](double p) { return Point{y + h * p, h}; });
       },
       [](const CurveSketch& s) {
         return Guesses{guess_yield(s), either_sign(gain(s) / s.strain, 10 * s.strength / s.strain)};
       }},
      {"ludwik",
       "yield + strength p^exponent",
       {yield, strength, exponent},
       [](const Case& in) {
         return from_formula([y = in.number(yield), k = in.number(strength), n = in.number(exponent)](double p) {
           const Point term = power(k, p, n);
           return Point{y + term.stress, term.slope};
         });
       },
       [](const CurveSketch& s) {
         return Guesses{
             guess_yield(s), {gain(s) / std::pow(s.strain, 0.4), 1e-3 * gain(s), 1e3 * s.strength}, {0.4, 0.05, 1.5}};
       }},
      {"swift",
       "strength (prestrain + p)^exponent",
       {strength, prestrain, exponent},
       [](const Case& in) { return from_formula(swift(in)); },
       guess_swift},
      {"voce",
       "yield + saturation (1 - exp(-rate p))",
       {yield, saturation, rate},
       [](const Case& in) { return from_formula(voce(in)); },
       [](const CurveSketch& s) { return Guesses{guess_yield(s), guess_gain(s), guess_rate(s)}; }},
      {"voce-linear",
       "Voce's law + slope p",
       {yield, saturation, rate, slope},
       [](const Case& in) {
         return from_formula([base = voce(in), h = in.number(slope)](double p) {
           const Point term = base(p);
           return Point{term.stress + h * p, term.slope + h};
         });
       },
       [](const CurveSketch& s) {
         return Guesses{guess_yield(s), guess_gain(s), guess_rate(s),
                        either_sign(0.1 * gain(s) / s.strain, 10 * s.strength / s.strain)};
       }},
      {"quadratic-root",
       "a p² + b p + c + d √p",
       {a, b, c, d},
       [](const Case& in) {
         return from_formula([a2 = in.number(a), a1 = in.number(b), a0 = in.number(c), root = in.number(d)](double p) {
           const double r = std::sqrt(p);
           return Point{(a2 * p + a1) * p + a0 + root * r, 2 * a2 * p + a1 + (root == 0 ? 0 : root / (2 * r))};
         });
       },
       [](const CurveSketch& s) {
         const double size = 20 * s.strength;
         const double root = std::sqrt(s.strain);
         return Guesses{either_sign(0, size / (s.strain * s.strain)),
                        either_sign(-gain(s) / s.strain, size / s.strain),
                        guess_yield(s),
                        {2 * gain(s) / root, 0, size / root}};
       }},
      {"hockett-sherby",
       "yield + saturation (1 - exp(-rate p^exponent))",
       {yield, saturation, rate, exponent},
       [](const Case& in) {
         return from_formula(
             [y = in.number(yield), q = in.number(saturation), r = in.number(rate), n = in.number(exponent)](double p) {
               const Point inner = power(r, p, n);
               const double rest = q * std::exp(-inner.stress);
               return Point{y + q - rest, rest == 0 ? 0 : rest * inner.slope};
             });
       },
       [](const CurveSketch& s) {
         return Guesses{
             guess_yield(s), guess_gain(s), {3 / std::pow(s.strain, 0.7), 0.01, 1e4 / s.strain}, {0.7, 0.1, 2}};
       }},
      {"gsell-jonas",
       "yield + strength (1 - exp(-rate p)) exp(stiffening p²)",
       {yield, strength, rate, stiffening},
       [](const Case& in) {
         return from_formula(
             [y = in.number(yield), k = in.number(strength), r = in.number(rate), h = in.number(stiffening)](double p) {
               const double rest = std::exp(-r * p);
               const double outer = k * std::exp(h * p * p);
               return Point{y + (1 - rest) * outer, outer * (r * rest + 2 * h * p * (1 - rest))};
             });
       },
       [](const CurveSketch& s) {
         return Guesses{
             guess_yield(s), {gain(s), 1e-3 * gain(s), 20 * s.strength}, guess_rate(s), either_sign(0.3, 10)};
       }},
      {"swift-voce",
       "weight × Swift's law + (1 - weight) × Voce's law",
       {strength, prestrain, exponent, yield, saturation, rate, weight},
       [](const Case& in) {
         return from_formula([first = swift(in), second = voce(in), w = in.number(weight)](double p) {
           const Point one = first(p);
           const Point two = second(p);
           return Point{std::lerp(two.stress, one.stress, w), std::lerp(two.slope, one.slope, w)};
         });
       },
       [](const CurveSketch& s) {
         Guesses guesses = guess_swift(s);
         guesses.insert(guesses.end(), {guess_yield(s), guess_gain(s), guess_rate(s), {0.5, 0, 1}});
         return guesses;
       }},
      {"spline",
       "a smooth curve through `plastic_strains` and `stresses`; it may soften and harden again",
       {keys::plastic_strains, keys::stresses},
       make_spline,
       nullptr},
      {"table",
       "straight lines through those points, with one curve for each of `rates` if they are given",
       {keys::plastic_strains, keys::stresses, keys::rates, keys::rate_interpolation},
       make_table,
       nullptr},
  };
  return table;
}

std::vector<Key> hardening_keys() {
  std::vector<Key> all{keys::law};
  for (const HardeningLaw& row : hardening_laws()) {
    for (const Key& key : row.parameters) {
      if (std::ranges::find(all, key.name, &Key::name) == all.end()) all.push_back(key);
    }
  }
  all.insert(all.end(), {keys::cowper_symonds_c, keys::cowper_symonds_p, keys::cowper_symonds_scales});
  return all;
}

std::unique_ptr<Hardening> make_hardening(const Case& input) {
  const HardeningLaw& row = choose(hardening_laws(), input.text(keys::law));
  static const Key family = parameter("*", units::number, "");
  for (const Key& key : input.members(family)) {
    if (key.name != keys::law.name && std::ranges::find(row.parameters, key.name, &Key::name) == row.parameters.end()) {
      throw input.error(key, "the law {} ({}) has no such parameter; remove it", row.name, row.text);
    }
  }
  auto law = row.make(input);
  if (!input.has(keys::cowper_symonds_c) && !input.has(keys::cowper_symonds_p)) return law;
  if (input.has(keys::rates))
    throw input.error(keys::rates, "give either these rates or material.cowper_symonds, not both");
  return std::make_unique<CowperSymonds>(std::move(law), input);
}

}  // namespace lamina::tensile
