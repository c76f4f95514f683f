#include "workflows/tensile/necking.h"

#include "calibration/cards/card.h"
#include "calibration/fit.h"
#include "core/table.h"
#include "fem/tensile/material.h"
#include "workflows/tensile/material_file.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

constexpr std::size_t free_knots = 5;

/// The spline that follows the material up to `found.reach`, and then has free knots up to `last`, where `stress` gives
/// their values.
Candidate continued(const Identification& found, double last, const std::function<double(double)>& stress) {
  const Material material(found.material);
  calibration::Card table;
  table.modulus = material.elastic_modulus();
  calibration::tabulate({[&](double strain) { return material.yield_stress(strain).stress; }}, found.reach, table);
  std::vector<double> strains(table.strains.begin(), std::ranges::upper_bound(table.strains, found.reach * (1 + 1e-9)));
  std::vector<double> stresses(table.stresses.front().begin(), table.stresses.front().begin() + std::ssize(strains));
  const double top = stresses.back();
  Candidate candidate{with_law(found.material, "spline"), {}};
  for (std::size_t k = 1; k <= free_knots; ++k) {
    const double share = std::pow(static_cast<double>(k) / free_knots, 2);
    strains.push_back(std::stod(fmt::format("{:.4g}", std::lerp(found.reach, last, share))));
    stresses.push_back(std::clamp(stress(strains.back()), 0.21 * top, 19 * top));
    candidate.ranges.push_back({fmt::format("{}.{}", keys::stresses.name, stresses.size()), 0.2 * top, 20 * top});
  }
  candidate.input = candidate.input.with(keys::plastic_strains.name, strains).with(keys::stresses.name, stresses);
  return candidate;
}

/// Finds a start without slopes: it scales the yield stress at each strain by measured over simulated force, at the
/// travel where the neck reaches that strain. Its first guess is a power law with the exponent `hardening`.
Candidate corrected(const Bench& bench, const Tests& tests, double hardening, double& error, Identification& found) {
  const Curve& measured =
      std::ranges::max_element(tests, {}, [](const PreparedTest& t) { return t.curve.strain.back(); })->curve;
  const std::vector<double> strains = model_strains(tests, measured.strain.back(), 70);
  const double top = Material(found.material).yield_stress(found.reach).stress;
  Candidate current = continued(found, found.reach + 1, [&](double strain) {
    return top * std::pow(1 + (strain - found.reach) / hardening, hardening);
  });
  Candidate best = current;
  error = std::numeric_limits<double>::infinity();
  for (int round = 0; round < 8; ++round) {
    Bench loaded = bench;
    loaded.input = bench.input.with_section("material", current.input);
    const Simulated curve = finite_elements(loaded, strains)({});
    ++found.simulations;
    if (!curve.failure.empty()) break;
    if (const double own = rms_error(curve, tests, true); own < error) {
      error = own;
      best = current;
    }
    const Material material(current.input);
    const double reach = std::clamp(interpolate(curve.strain, curve.plastic_strain, measured.strain.back()),
                                    1.2 * found.reach + 0.01, found.reach + 2);
    current = continued(found, reach, [&](double strain) {
      const double travel = interpolate(curve.plastic_strain, curve.strain, strain);
      const double ratio =
          interpolate(measured.strain, measured.stress, travel) / interpolate(curve.strain, curve.stress, travel);
      return material.yield_stress(strain).stress * std::pow(std::clamp(ratio, 0.7, 1.4), 0.5);
    });
  }
  return best;
}

}  // namespace

void fit_through_neck(const Bench& bench, const Tests& tests, bool keeps_law, const Job& job, Identification& found) {
  if (keeps_law) {
    std::vector<Range> ranges = found.material.ranges(keys::fitted);
    if (ranges.empty()) ranges = guess(found.material, found.law, 0, tests, targets_of(tests, false)).ranges;
    found.band = {};
    fit_on_bench({found.material, ranges}, bench, tests, job, found);
    return;
  }
  double error = 0;
  Candidate start = corrected(bench, tests, 0.3, error, found);
  // A neck that runs away tells the correction nothing, and one that hardens strongly cannot.
  if (double other_error = 0; error > 0.01) {
    const Candidate other = corrected(bench, tests, 1.5, other_error, found);
    if (other_error < error) start = other;
  }
  if (found.law != "spline") found.law += ", then spline";
  fit_on_bench(start, bench, tests, job, found);
}

}  // namespace lamina::tensile
