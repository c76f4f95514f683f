#include "workflows/tensile/direct.h"

#include "calibration/fit.h"
#include "core/table.h"
#include "fem/tensile/material.h"
#include "workflows/tensile/material_file.h"

namespace lamina::tensile {
namespace {

/// The curve as Cauchy stress against a plastic strain that never falls, as if strain were uniform.
struct YieldPoints {
  YieldPoints(const Curve& curve, double modulus, double poisson_ratio, double flowing_share) {
    for (std::size_t i = 0; i < curve.strain.size(); ++i) {
      const double own_strain = std::lerp(curve.stress[i] / modulus, curve.strain[i], 1 / flowing_share);
      const double kirchhoff = curve.stress[i] * (1 + own_strain);
      strain.push_back(std::max(std::log1p(own_strain) - kirchhoff / modulus, strain.empty() ? 0 : strain.back()));
      stress.push_back(kirchhoff * std::exp((2 * poisson_ratio - 1) * kirchhoff / modulus));
    }
    last = std::max(strain.back(), 0.02 * stress.back() / modulus);
  }

  [[nodiscard]] double at(double plastic_strain) const { return interpolate(strain, stress, plastic_strain); }

  std::vector<double> strain, stress;
  double last;
};

void open_spline(const YieldPoints& points, std::vector<double> strains, double elastic_strain, Candidate& candidate) {
  std::vector<double> stresses;
  const double top = std::ranges::max(points.stress);
  for (const double strain : strains) {
    // Noise hides where plastic strain begins.
    const double stress = strain > 0 ? points.at(strain) : 0.9 * points.at(std::min(0.03 * elastic_strain, strains[1]));
    stresses.push_back(std::max(stress, 0.06 * top));
    candidate.ranges.push_back({fmt::format("{}.{}", keys::stresses.name, stresses.size()), 0.05 * top, 2 * top});
  }
  candidate.input = candidate.input.with(keys::plastic_strains.name, strains).with(keys::stresses.name, stresses);
}

/// Knots that are evenly spaced in the logarithm of the strain, but for the first few.
std::vector<double> spline_knots(std::size_t count, double last, double elastic_strain) {
  const double knee = std::min(0.05 * elastic_strain, 0.1 * last);
  std::vector<double> strains = evenly_spaced(0, std::log1p(last / knee), count);
  for (double& strain : strains) strain = std::stod(fmt::format("{:.3g}", knee * std::expm1(strain)));
  return strains;
}

}  // namespace

Parameters Candidate::values() const {
  Parameters parameters;
  for (const Range& range : ranges)
    parameters.push_back({range.name, std::clamp(input.value(range.name), range.low, range.high)});
  return parameters;
}

Simulator conversion_of(const Case& input, const Tests& tests, const std::vector<Curve>& targets) {
  const double flowing_share = tests.front().record.flowing_share;
  // Only the material is kept, which makes the case quicker to copy.
  return [base = input.without("training").without("measurement").without("calibration"),
          last = last_strain(targets) / flowing_share, flowing_share](const Parameters& parameters) {
    const Case filled = base.with(parameters);
    const Material material(filled);
    const double modulus = material.elastic_modulus();
    const double swelling = 1 - 2 * filled.number(keys::poisson_ratio);
    Simulated curve{{0}, {0}, {0}, 0, ""};
    const auto add = [&](double plastic_strain, double stress) {
      double elastic = stress / modulus;  // solves modulus × elastic = stress × J
      for (int i = 0; i < 3; ++i) elastic = stress / modulus * std::exp(swelling * std::min(elastic, 1.0));
      const double stretch = std::exp(elastic + plastic_strain);
      const double strain = std::lerp(std::expm1(elastic), stretch - 1, flowing_share);
      if (!(strain > curve.strain.back() && stretch < 1e3)) return;
      curve.strain.push_back(strain);
      curve.stress.push_back(modulus * elastic / stretch);
      curve.plastic_strain.push_back(plastic_strain);
    };
    for (const double share : {0.2, 0.4, 0.6, 0.8, 0.95, 0.99}) add(0, share * material.yield_stress(0).stress);
    for (const double share : evenly_spaced(0, 1.05, 100)) {
      const double plastic_strain = std::log1p(last) * share * share * share;
      add(plastic_strain, material.yield_stress(plastic_strain).stress);
    }
    return curve;
  };
}

bool modulus_is_known(const Case& input, const Tests& tests) {
  return input.has(calibration::keys::modulus) ||
         std::abs(input.number_or(keys::elastic_modulus, 0) / mean_of(tests, &PreparedTest::modulus) - 1) < 0.05;
}

Candidate guess(const Case& input, std::string_view law, std::size_t knots, const Tests& tests,
                const std::vector<Curve>& targets) {
  const bool is_known = modulus_is_known(input, tests);
  const double modulus = is_known && !input.has(calibration::keys::modulus) ? input.number(keys::elastic_modulus)
                                                                            : mean_of(tests, &PreparedTest::modulus);
  Candidate candidate{
      with_law(input, law).without("material.cowper_symonds").with({{keys::elastic_modulus.name, modulus}}), {}};
  const double room = std::min(0.04 + 4 * mean_of(tests, &PreparedTest::modulus_error), 0.3);
  if (!is_known) candidate.ranges.push_back({keys::elastic_modulus.name, (1 - room) * modulus, (1 + room) * modulus});

  const YieldPoints points(*std::ranges::max_element(targets, {}, [](const Curve& c) { return c.strain.back(); }),
                           modulus, input.number(keys::poisson_ratio), tests.front().record.flowing_share);
  const double top = std::ranges::max(points.stress);
  const HardeningLaw& row = choose(hardening_laws(), law);
  if (row.guess == nullptr) {
    const bool has_knots = input.has(keys::plastic_strains) && input.text(keys::law) == "spline";
    open_spline(points,
                has_knots ? input.numbers(keys::plastic_strains) : spline_knots(knots, points.last, top / modulus),
                top / modulus, candidate);
    return candidate;
  }
  const auto guesses = row.guess({std::min(points.at(0.02 * points.last), 0.95 * top), top, points.last});
  for (std::size_t i = 0; i < guesses.size(); ++i) {
    candidate.ranges.push_back({row.parameters[i].name, guesses[i].low, guesses[i].high});
    candidate.input =
        candidate.input.with({{row.parameters[i].name, std::clamp(guesses[i].value, guesses[i].low, guesses[i].high)}});
  }
  return candidate;
}

Candidate fit_directly(const Case& input, std::string_view law, std::size_t most_parameters, const Tests& tests,
                       const std::vector<Curve>& targets) {
  // Shoulders concentrate strain past the range of a direct conversion, where only the spline is sure not to soften.
  const std::string_view wanted = law == "auto" && tests.front().record.flowing_share < 1 ? "spline" : law;
  std::optional<Candidate> best;
  double least_score = std::numeric_limits<double>::infinity();
  for (const HardeningLaw& row : hardening_laws()) {
    if ((wanted != "auto" && row.name != wanted) || row.name == "table") continue;
    for (const std::size_t count :
         row.guess == nullptr ? std::vector<std::size_t>{5, 7, 10, 14} : std::vector{row.parameters.size()}) {
      const bool is_too_free = count > most_parameters || 3 * count > targets.front().strain.size();
      if (best && is_too_free) continue;
      Candidate candidate = guess(input, row.name, count, tests, targets);
      Misfit misfit(conversion_of(candidate.input, tests, targets), targets);
      const calibration::Fit fit = calibration::least_squares({.residuals = misfit,
                                                               .ranges = candidate.ranges,
                                                               .start = candidate.values(),
                                                               .tolerance = law == "auto" ? 1e-3 : 1e-7});
      // Each parameter must lower the error by 4 %, and errors under 0.04 % of the peak count as none.
      const double score = std::hypot(std::sqrt(fit.cost()), 4e-4) * std::pow(1.04, static_cast<double>(count));
      if (!(score < least_score)) continue;
      least_score = score;
      best = {candidate.input.with(fit.parameters), candidate.ranges};
    }
  }
  if (!best) throw input_error("the law {} cannot be fitted; use spline", law);
  return *best;
}

}  // namespace lamina::tensile
