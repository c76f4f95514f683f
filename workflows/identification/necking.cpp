#include "workflows/identification/necking.h"

#include "calibration/fitting/fit.h"
#include "core/table.h"
#include "fem/tensile/material.h"
#include "workflows/tensile/material_file.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

constexpr std::size_t free_knots = 5;

/// A metal's tail, as a blend of Swift's and Voce's with two open shares.
Candidate blended(const Identification& found) {
  std::vector<double> strains = evenly_spaced(0, 1, 31);
  for (double& strain : strains) strain = found.uniform_reach + 2 * strain * strain;
  const calibration::Extrapolations tail = *found.tail;
  Candidate candidate{
      with_spline(found.material, yield_curve_of(found.material), found.uniform_reach,
                  {strains.begin() + 1, strains.end()}, [&](double strain) { return tail.mean(strain); }),
      {{"swift_share_at_peak", 0, 1}, {"swift_share_in_neck", 0, 1}}};
  candidate.is_tail = true;
  candidate.own_values = {{candidate.ranges[0].name, 1}, {candidate.ranges[1].name, 1}};
  const std::size_t fixed = candidate.input.numbers(keys::stresses).size() - (strains.size() - 1);
  candidate.keys_of = [=](const Parameters& shares) {
    Parameters stresses;
    const std::vector<double> blend = tail.blend(strains, shares[0].value, shares[1].value);
    for (std::size_t i = 1; i < blend.size(); ++i)
      stresses.push_back({fmt::format("{}.{}", keys::stresses.name, fixed + i), blend[i]});
    return stresses;
  };
  return candidate;
}

/// A neck answers too abruptly to its hardening for Gauss-Newton steps to find their way from afar. So this first
/// bisects for one share throughout, at which the simulated force is right on average.
void bracket(const VirtualSpecimen& virtual_specimen, const MeasuredTests& tests, Candidate& candidate,
             Identification& found) {
  std::vector<Curve> targets = targets_of(tests, true);
  const Simulator simulator =
      finite_elements(loaded_with(coarsened(virtual_specimen).value_or(virtual_specimen), candidate.input),
                      model_strains(tests, last_strain(targets), 4, 60));
  keep_from(std::ranges::min(tests, {}, &PreparedTest::peak_strain).peak_strain, targets);
  Misfit misfit([&](const Parameters& shares) { return simulator(candidate.keys_of(shares)); }, targets);
  double least_cost = std::numeric_limits<double>::infinity();
  Parameters shares = candidate.own_values;
  for (double share = 0.5, step = 0.25; step > 0.02; step /= 2) {
    for (Parameter& each : shares) each.value = share;
    const Response gaps = misfit.run(shares, Communicator::self());
    ++found.simulations;
    if (const double cost = calibration::Fit{{}, gaps.values, {}}.cost(); cost < least_cost) {
      least_cost = cost;
      candidate.own_values = shares;
    }
    // A neck that finds no equilibrium was too soft.
    share += gaps.ok() && std::accumulate(gaps.values.begin(), gaps.values.end(), 0.0) > 0 ? -step : step;
  }
}

void fit_tail(const VirtualSpecimen& virtual_specimen, const MeasuredTests& tests, const Job& job,
              Identification& found) {
  found.law += ", then between Swift and Voce";
  Candidate start = blended(found);
  bracket(virtual_specimen, tests, start, found);
  const Identification to_peak = found;
  fit_on_specimen(start, virtual_specimen, tests, job, found);
  // The coarse mesh was corrected where the fit started, which may be far from where it ended.
  const double error = rms_error(found.curve, tests, true);
  if (!coarsened(virtual_specimen) || error < 0.007 + rms_error(found.curve, tests, false)) return;
  for (Parameter& share : start.own_values)
    share.value = std::ranges::find(found.estimates, share.name, &Estimate::name)->value;
  Identification again = to_peak;
  again.simulations = found.simulations;
  fit_on_specimen(start, virtual_specimen, tests, job, again);
  found.simulations = again.simulations;
  if (rms_error(again.curve, tests, true) < error) found = again;
}

/// A polymer's tail: free knots up to `last`, where `stress` gives their values. It may soften to half of the stress at
/// the peak, and harden to half as much again as would carry the peak force.
Candidate continued(const Identification& found, double last, const calibration::YieldCurve& stress) {
  const calibration::YieldCurve curve = yield_curve_of(found.material);
  const auto bounds = [top = curve(found.reach), start = found.reach](double strain) {
    return std::pair(0.5 * top, 1.5 * top * std::exp(strain - start));
  };
  std::vector<double> strains;
  for (std::size_t k = 1; k <= free_knots; ++k) {
    const double share = std::pow(static_cast<double>(k) / free_knots, 2);
    strains.push_back(std::stod(fmt::format("{:.4g}", std::lerp(found.reach, last, share))));
  }
  Candidate candidate{with_spline(found.material, curve, found.reach, strains,
                                  [&](double strain) {
                                    return std::clamp(stress(strain), 1.02 * bounds(strain).first,
                                                      0.98 * bounds(strain).second);
                                  }),
                      {}};
  std::size_t knot = candidate.input.numbers(keys::stresses).size() - free_knots;
  for (const double strain : strains)
    candidate.ranges.push_back(
        {fmt::format("{}.{}", keys::stresses.name, ++knot), bounds(strain).first, bounds(strain).second});
  return candidate;
}

/// Finds a start without slopes: it scales the yield stress at each strain by measured over simulated force, at the
/// travel where the neck reaches that strain. Its first guess is a power law with the exponent `hardening`.
Candidate corrected(const VirtualSpecimen& virtual_specimen, const MeasuredTests& tests, double hardening,
                    double& error, Identification& found) {
  const Curve measured = std::ranges::max(targets_of(tests, true), {}, [](const Curve& c) { return c.strain.back(); });
  const std::vector<double> strains = model_strains(tests, measured.strain.back(), 35, 35);
  const double top = Material(found.material).yield_stress(found.reach).stress;
  Candidate current = continued(found, found.reach + 1, [&](double strain) {
    return top * std::pow(1 + (strain - found.reach) / hardening, hardening);
  });
  Candidate best = current;
  error = std::numeric_limits<double>::infinity();
  for (int round = 0; round < 8; ++round) {
    const StressCurve curve = finite_elements(loaded_with(virtual_specimen, current.input), strains)({});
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

void fit_through_neck(const VirtualSpecimen& virtual_specimen, const MeasuredTests& tests, bool keeps_law,
                      const Job& job, Identification& found) {
  if (keeps_law) {
    std::vector<Range> ranges = found.material.ranges(keys::fitted);
    if (ranges.empty()) ranges = guess(found.material, found.law, 0, tests, targets_of(tests, false)).ranges;
    found.band = {};
    fit_on_specimen({found.material, ranges}, virtual_specimen, tests, job, found);
    return;
  }
  if (found.tail) {
    fit_tail(virtual_specimen, tests, job, found);
    return;
  }
  double error = 0;
  Candidate start = corrected(virtual_specimen, tests, 0.3, error, found);
  // A neck that runs away tells the correction nothing, and one that hardens strongly cannot.
  if (double other_error = 0; error > 0.01) {
    const Candidate other = corrected(virtual_specimen, tests, 1.5, other_error, found);
    if (other_error < error) start = other;
  }
  if (found.law != "spline") found.law += ", then spline";
  fit_on_specimen(start, virtual_specimen, tests, job, found);
}

}  // namespace lamina::tensile
