#include "workflows/campaign/residuals.h"

#include "calibration/data/series.h"
#include "workflows/campaign/parameters.h"

namespace lamina::tensile {
namespace {

/// A contraction that is off by 0.05 counts as a force that is off by 1 %.
constexpr double contraction_weight = 0.2;
/// How far past the measured peak, in travel, a model may find its own.
constexpr double past_peak = 1.4;

/// A polymer's curve is fitted to its peak force: past it the neck runs along the specimen in jumps, which have no
/// derivative.
double fitted_travel(const Experiment& test, Stage stage) {
  const bool goes_on = stage == Stage::whole && needs_mesh(test) ? test.is_metal() : test.quick_holds_throughout;
  return goes_on ? test.mean.travel.back() : test.peak_travel;
}

void add(double value, const auto& derivative, Residuals& residuals) {
  residuals.values.push_back(value);
  for (std::size_t i = 0; i < residuals.jacobian.size(); ++i) residuals.jacobian[i].push_back(derivative(i));
}

/// The gaps at the simulated points, weighted by the travel between them. A point also moves along the measured curve
/// as its reading changes.
void add_curve(const Experiment& test, Stage stage, const SimulatedCurve& curve, Residuals& residuals) {
  const std::vector<double>& grips = curve.displacement;
  const double end = counts_strength(test) ? fitted_travel(test, stage) : grips.back();
  const double reach = 0.005 * test.mean.travel.back();
  for (std::size_t k = 1; k < grips.size() && grips[k] < 1.001 * end; ++k) {
    const double share = (grips[std::min(k + 1, grips.size() - 1)] - grips[k - 1]) / (2 * end);
    const double weight = std::sqrt(share) / test.peak_force;
    const double reading = curve.readings()[k];
    const double slope = (test.mean.at(reading + reach) - test.mean.at(reading - reach)) / (2 * reach);
    const auto derivative = [&](std::size_t i) {
      return weight * (curve.force_derivatives[i][k] - slope * curve.reading_derivatives[i][k]);
    };
    add(weight * (curve.force[k] - test.mean.at(reading)), derivative, residuals);
  }
}

}  // namespace

bool needs_mesh(const Experiment& test) { return !test.quick || (test.is_metal() && !test.quick_holds_throughout); }

Case loaded_for_fit(const Experiment& test, Stage stage) {
  const bool is_meshed = stage == Stage::whole && needs_mesh(test);
  const bool ends_about_peak =
      (test.break_travel > 0 || test.is_cut_at_peak) && test.mean.travel.back() < past_peak * test.peak_travel;
  const double last =
      counts_strength(test) && ends_about_peak ? past_peak * test.peak_travel : fitted_travel(test, stage);
  return test.loaded_to(is_meshed ? test.specimen : test.quick.value(), last, is_meshed ? 20 : 60);
}

Residuals residuals_of(const Experiment& test, Stage stage, const SimulatedCurve& curve,
                       const materials::Material& material, const std::vector<mechanics::MaterialChange>& changes) {
  Residuals residuals;
  residuals.jacobian.resize(changes.size());
  if (counts_strength(test)) {
    const std::size_t peak = calibration::highest(curve.force);
    const auto derivative = [&](std::size_t i) { return curve.force_derivatives[i][peak] / test.strength; };
    add(curve.force[peak] / test.strength - 1, derivative, residuals);
  }
  add_curve(test, stage, curve, residuals);
  if (test.contraction) {
    const double own = contraction_of(material, test);
    const auto derivative = [&](std::size_t i) {
      return contraction_weight * (contraction_of(changes[i].material, test) - own) / changes[i].step;
    };
    add(contraction_weight * (own - *test.contraction), derivative, residuals);
  }
  return residuals;
}

}  // namespace lamina::tensile
