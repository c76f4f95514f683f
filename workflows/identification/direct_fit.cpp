#include "workflows/identification/direct_fit.h"

#include "calibration/fitting/fit.h"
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

/// Below this stress the card must not yield, as its tests do not. A polymer bends from the start, and gets more room.
double least_first_yield(const MeasuredTests& tests) {
  const double share = are_metal(tests) ? 0.85 : 0.35;
  return share * std::ranges::min(tests, {}, &PreparedTest::elastic_limit).elastic_limit;
}

void keep_elastic(const MeasuredTests& tests, Candidate& candidate) {
  for (Range& range : candidate.ranges) {
    if (is_yield_stress(range.name)) range.low = std::clamp(least_first_yield(tests), range.low, 0.5 * range.high);
  }
  candidate.input = candidate.input.with(candidate.values());
}

/// Each parameter must lower the error by 4 %, and errors under 0.04 % of the peak count as none. A metal's law must
/// also meet the knee, which has few rows.
double score_of(const Case& material, const StressCurve& model, double error, std::size_t parameters,
                const MeasuredTests& tests) {
  const double score = std::hypot(error, 4e-4) * std::pow(1.04, static_cast<double>(parameters));
  if (Material(material).yield_stress(0).stress < 0.99 * least_first_yield(tests)) return 100 * score;
  if (!are_metal(tests)) return score;
  return score * (1 + 100 * std::max(0.0, proof_stress_gap(model, tests) - 0.004));
}

/// Knots that are evenly spaced in the logarithm of the strain, but for the first few.
std::vector<double> spline_knots(std::size_t count, const std::vector<double>& measured, double last,
                                 double elastic_strain) {
  const double knee = std::min(0.05 * elastic_strain, 0.1 * last);
  std::vector<double> strains = evenly_spaced(0, std::log1p(last / knee), count);
  for (double& strain : strains) strain = knee * std::expm1(strain);
  // The slope at the end decides when a neck starts.
  if (count > 7) strains.insert(strains.end() - 1, std::lerp(strains[count - 2], last, 0.6));
  for (double& strain : strains) strain = std::stod(fmt::format("{:.3g}", strain));
  // A knot that no points lie before would be free to go anywhere.
  const auto points_below = [&](double strain) {
    return std::ranges::lower_bound(measured, strain) - measured.begin();
  };
  const auto is_close = [&](double kept, double strain) {
    return strain < strains.back() &&
           points_below(strain) < points_below(std::max(kept, 0.5 * knee)) + (kept > 0 ? 2 : 1);
  };
  std::vector<double> kept{0};
  for (const double strain : std::span(strains).subspan(1)) {
    if (!is_close(kept.back(), strain)) kept.push_back(strain);
  }
  return kept.size() < 4 ? strains : kept;
}

}  // namespace

Parameters Candidate::values() const {
  if (!own_values.empty()) return own_values;
  Parameters parameters;
  for (const Range& range : ranges)
    parameters.push_back({range.name, std::clamp(input.value(range.name), range.low, range.high)});
  return parameters;
}

Simulator conversion_of(const Case& input, const MeasuredTests& tests, const std::vector<Curve>& targets) {
  const double flowing_share = tests.front().record.flowing_share;
  // Only the material is kept, which makes the case quicker to copy.
  return [base = input.without("training").without("measurement").without("calibration"),
          last = last_strain(targets) / flowing_share, flowing_share](const Parameters& parameters) {
    const Case filled = base.with(parameters);
    const Material material(filled);
    const double modulus = material.elastic_modulus();
    const double swelling = 1 - 2 * filled.number(keys::poisson_ratio);
    StressCurve curve{{0}, {0}, {0}, 0, ""};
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
    if (curve.strain.size() < 4) curve.failure = "the law gives no curve within the tests' strains";
    return curve;
  };
}

bool is_yield_stress(std::string_view key) {
  return key.starts_with(keys::stresses.name) || key == "material.hardening.yield" || key == "material.hardening.c";
}

void open_modulus(const Case& input, const MeasuredTests& tests, Candidate& candidate) {
  const std::string& name = keys::elastic_modulus.name;
  const double measured = mean_of(tests, &PreparedTest::modulus);
  const bool is_given = input.has(calibration::keys::modulus);
  const bool is_in_case = !is_given && std::abs(input.number_or(keys::elastic_modulus, 0) / measured - 1) < 0.05;
  candidate.input = candidate.input.with({{name, is_in_case ? input.number(keys::elastic_modulus) : measured}});
  std::erase_if(candidate.ranges, [&](const Range& range) { return range.name == name; });
  if (is_given || is_in_case || (are_metal(tests) && mean_of(tests, &PreparedTest::modulus_spread) > 0.01)) return;
  // A polymer's modulus by the standard is a secant of a curve that already bends.
  const double room = std::min((are_metal(tests) ? 0.015 : 0.04) + 4 * mean_of(tests, &PreparedTest::modulus_error),
                               are_metal(tests) ? 0.05 : 0.3);
  candidate.ranges.insert(candidate.ranges.begin(), {name, (1 - room) * measured, (1 + room) * measured});
}

Case with_usual_poisson_ratio(const Case& input, const MeasuredTests& tests) {
  if (input.given(keys::poisson_ratio) || are_metal(tests)) return input;
  return input.with({{keys::poisson_ratio.name, 0.38}});
}

double proof_stress_gap(const StressCurve& model, const MeasuredTests& tests) {
  if (!std::ranges::all_of(tests, [](const PreparedTest& test) { return test.proof_stress.has_value(); })) return 0;
  const double measured = mean_of(tests, [](const PreparedTest& test) { return *test.proof_stress; });
  const double strain = measured / mean_of(tests, &PreparedTest::modulus) + 0.002 * tests.front().record.flowing_share;
  const double margin = mean_of(tests, &PreparedTest::proof_margin);
  return std::max(0.0, std::abs(interpolate(model.strain, model.stress, strain) - measured) - margin) / measured;
}

Candidate guess(const Case& input, std::string_view law, std::size_t knots, const MeasuredTests& tests,
                const std::vector<Curve>& targets) {
  Candidate candidate{with_law(input, law).without("material.cowper_symonds"), {}};
  open_modulus(input, tests, candidate);
  const double modulus = candidate.input.number(keys::elastic_modulus);
  const YieldPoints points(*std::ranges::max_element(targets, {}, [](const Curve& c) { return c.strain.back(); }),
                           modulus, input.number(keys::poisson_ratio), tests.front().record.flowing_share);
  const double top = std::ranges::max(points.stress);
  const HardeningLaw& row = choose(hardening_laws(), law);
  if (row.guess == nullptr) {
    const bool has_knots = input.has(keys::plastic_strains) && input.text(keys::law) == "spline";
    open_spline(points,
                has_knots ? input.numbers(keys::plastic_strains)
                          : spline_knots(knots, points.strain, points.last, top / modulus),
                top / modulus, candidate);
    keep_elastic(tests, candidate);
    return candidate;
  }
  const auto guesses = row.guess({std::min(points.at(0.02 * points.last), 0.95 * top), top, points.last});
  for (std::size_t i = 0; i < guesses.size(); ++i) {
    candidate.ranges.push_back({row.parameters[i].name, guesses[i].low, guesses[i].high});
    candidate.input =
        candidate.input.with({{row.parameters[i].name, std::clamp(guesses[i].value, guesses[i].low, guesses[i].high)}});
  }
  keep_elastic(tests, candidate);
  return candidate;
}

Candidate fit_directly(const Case& input, const std::optional<std::string>& law, std::size_t most_parameters,
                       const MeasuredTests& tests, const std::vector<Curve>& targets) {
  // Shoulders concentrate strain past the range of a direct conversion, where only the spline is sure not to soften.
  const std::optional<std::string> wanted = !law && tests.front().record.flowing_share < 1 ? "spline" : law;
  struct Entry {
    Candidate candidate;
    double score;
  };
  std::vector<Entry> entries;
  const auto best = [&] { return std::ranges::min_element(entries, {}, &Entry::score); };
  for (const HardeningLaw& row : hardening_laws()) {
    if ((wanted && row.name != *wanted) || row.name == "table") continue;
    for (const std::size_t count :
         row.guess == nullptr ? std::vector<std::size_t>{5, 7, 10, 14, 22} : std::vector{row.parameters.size()}) {
      const bool is_too_free = count > most_parameters || 3 * count > targets.front().strain.size();
      if (!entries.empty() && (is_too_free || (count > 14 && best()->score < 0.004))) continue;
      const Candidate start = guess(input, row.name, count, tests, targets);
      const Simulator conversion = conversion_of(start.input, tests, targets);
      Misfit misfit(conversion, targets);
      const calibration::Fit fit = calibration::least_squares(
          {.residuals = misfit, .ranges = start.ranges, .start = start.values(), .tolerance = law ? 1e-7 : 1e-3});
      const Case fitted = start.input.with(fit.parameters);
      entries.push_back(
          {{fitted, start.ranges}, score_of(fitted, conversion(fit.parameters), std::sqrt(fit.cost()), count, tests)});
    }
  }
  if (entries.empty()) throw input_error("the law {} cannot be fitted; use spline", law.value());
  Candidate chosen = best()->candidate;
  for (const Entry& entry : entries) {
    if (entry.score < 1.25 * best()->score) chosen.rivals.push_back(entry.candidate.input);
  }
  return chosen;
}

}  // namespace lamina::tensile
