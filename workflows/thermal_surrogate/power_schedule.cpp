#include "workflows/thermal_surrogate/power_schedule.h"

#include <numeric>

#include "fem/thermal/heat_solver.h"
#include "workflows/thermal/schema.h"
#include "workflows/thermal_surrogate/indicators.h"
#include "workflows/thermal_surrogate/surrogate_run.h"

namespace lamina::thermal {
namespace {

using Depths = std::vector<double>;

/// The mean and the standard deviation of all layers but the first, which the substrate chills.
std::array<double, 2> spread_of(const Depths& depths) {
  const auto count = static_cast<double>(depths.size() - 1);
  const double mean = std::accumulate(depths.begin() + 1, depths.end(), 0.0) / count;
  return {mean, std::sqrt(std::accumulate(depths.begin() + 1, depths.end(), 0.0,
                                          [&](double sum, double d) { return sum + (d - mean) * (d - mean); }) /
                          count)};
}

Depths solved_depths(const Case& input, const Mesh& mesh, const Job& job) {
  const Process process(input);
  MeltPool pool(mesh, process);
  Progress progress = job.progress("confirming with the solver");
  simulate(mesh, process, {&pool}, {}, progress);
  return layer_depths(pool.history(), process);
}

Depths predicted_depths(const Case& input, const StoredSurrogate& surrogate, const Mesh& mesh) {
  const Process process(input);
  MeltPool pool(mesh, process);
  Progress silent;
  SurrogateRun(surrogate.at(input), mesh, process).run({&pool}, {}, surrogate.pool, {}, silent);
  return layer_depths(pool.history(), process);
}

/// How much deeper each layer's pool gets for one more watt, by the surrogate.
Depths gains_of(const Case& input, const StoredSurrogate& surrogate, const Range& powers, const Mesh& mesh) {
  Depths gains = predicted_depths(input.with({{keys::power.name, powers.high}}), surrogate, mesh);
  const Depths low = predicted_depths(input.with({{keys::power.name, powers.low}}), surrogate, mesh);
  for (std::size_t layer = 0; layer < gains.size(); ++layer) {
    gains[layer] = (gains[layer] - low[layer]) / (powers.high - powers.low);
    if (layer > 0 && !(gains[layer] > 0))
      throw failure("in layer {} more power gives no deeper pool, so no schedule was made", layer + 1);
  }
  return gains;
}

}  // namespace

Range scheduled_range(const Case& input, const Process& process, const StoredSurrogate& surrogate) {
  const auto powers = std::ranges::find(surrogate.ranges, keys::power.name, &Range::name);
  const auto& passes = process.path.passes();
  if (powers == surrogate.ranges.end())
    throw input.error(keys::model, "a schedule needs a model that learned beam.power; give it in training.vary");
  if (!process.path.is_wall()) throw input.error(keys::model, "a schedule is for a wall of one straight bead a layer");
  if (input.has(keys::power_factors))
    throw input.error(keys::power_factors, "a schedule starts from constant power; train the model without this key");
  if (passes.size() < 3 || process.end_time < passes.back().end_time)
    throw input.error(keys::model, "a schedule needs runs of at least three layers that go to their end");
  return *powers;
}

// The chord method for each layer but the first: P ← P + (target - depth) / gain, with the depth from the solver and
// the gain from the surrogate.
PowerSchedule find_schedule(const Case& input, const StoredSurrogate& surrogate, const Range& powers, const Mesh& mesh,
                            const Job& job) {
  const Depths gains = gains_of(input, surrogate, powers, mesh);
  const Depths before = solved_depths(input, mesh, job);
  const double target = input.number_or(keys::schedule_depth, spread_of(before)[0]);
  const double base = input.number(keys::power);
  PowerSchedule schedule{input, target, std::vector(before.size(), base), before, before, 1};
  const auto is_off = [&](double depth) { return std::abs(depth - target) > 0.003 * target; };
  for (; schedule.simulations <= 6 && std::any_of(schedule.depths.begin() + 1, schedule.depths.end(), is_off);
       ++schedule.simulations) {
    std::vector<double> factors{1};
    for (std::size_t layer = 1; layer < before.size(); ++layer) {
      double& power = schedule.powers[layer];
      power = std::clamp(power + (target - schedule.depths[layer]) / gains[layer], 0.25 * powers.low, 2 * powers.high);
      factors.push_back(std::round(power / base * 1e4) / 1e4);
    }
    schedule.input = input.with(keys::power_factors.name, factors);
    schedule.depths = solved_depths(schedule.input, mesh, job);
  }
  return schedule;
}

void describe_schedule(const PowerSchedule& schedule, Result& result) {
  const auto& [scheduled, target, power, before, depths, simulations] = schedule;
  const auto [mean_before, deviation_before] = spread_of(before);
  const auto [mean, deviation] = spread_of(depths);
  const std::vector<double> layers = evenly_spaced(1, static_cast<double>(power.size()), power.size());
  const auto mm = [](double value) { return units::length.show(value); };
  result.summary.update({{"simulations", simulations},
                         {"target_depth_mm", mm(target)},
                         {"before", {{"mean_depth_mm", mm(mean_before)}, {"deviation_mm", mm(deviation_before)}}},
                         {"after", {{"mean_depth_mm", mm(mean)}, {"deviation_mm", mm(deviation)}}}});
  result.files["schedule.csv"] = to_csv({{"layer", units::number, layers},
                                         {"power", units::power, power},
                                         {"depth_before", units::length, before},
                                         {"depth", units::length, depths}});
  result.files["scheduled.toml"] = scheduled.without("surrogate").to_toml();
  result.report.answer = {
      fmt::format("In the solver, the layers' melt-pool depth goes from {:.3g} ± {:.2g} mm to {:.3g} ± {:.2g} mm.",
                  mm(mean_before), mm(deviation_before), mm(mean), mm(deviation)),
      "The powers are in schedule.csv, and scheduled.toml runs them with `lamina thermal simulate`."};
  if (std::abs(mean / target - 1) > 0.02 || deviation > 0.02 * target)
    result.report.cautions.emplace_back("The schedule does not hold the wanted depth in every layer.");
  result.report.parts = {post::Plot{"Mean melt-pool depth, by the solver",
                                    {"layer"},
                                    {"depth", units::length},
                                    {{"constant power", layers, before}, {"scheduled", layers, depths}}},
                         post::Plot{"Power", {"layer"}, {"power", units::power}, {{"power", layers, power}}}};
}

}  // namespace lamina::thermal
