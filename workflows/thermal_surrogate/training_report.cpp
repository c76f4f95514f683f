#include "workflows/thermal_surrogate/training_report.h"

#include "core/text.h"
#include "workflows/thermal/wording.h"
#include "workflows/thermal_surrogate/stored_surrogate.h"
#include "workflows/thermal_surrogate/validation.h"

namespace lamina::thermal {

Json model_description(const FieldTrainingSet& training_set, const Result& result) {
  const Case& input = result.input;
  const PoolSize& pool = training_set.largest_pool;
  std::vector<Range> learned = training_set.ranges;
  const double share = input.number(lamina::keys::training_range);
  for (Range& range : learned) range = {range.name, range.at(0.5 - share / 2), range.at(0.5 + share / 2)};
  return {{"arguments", fmt::format("{} in m, the time in s, then the settings",
                                    training_set.dimension == 2 ? "x and height" : "x, y and height")},
          {"result", "the temperature in K, where there is material"},
          {"dimension", training_set.dimension},
          {"settings", json_of(learned, input)},
          {"spill", Beam(input, training_set.dimension).spills ? "passes" : "absorbed"},
          {"largest_pool_m", std::array{pool.length, pool.width, pool.depth}},
          {"geometry_files", geometry_checksums(input)},
          {"held_out", name_of(training_set.held_out)},
          {"validation", result.summary.at("validation")},
          {"error_estimate", result.summary.at("error_estimate")}};
}

Json replaced_settings(const Case& given, const Case& stored, const std::vector<Range>& ranges) {
  Json sentences = Json::object();
  for (const Range& range : ranges) {
    if (!given.has_value(range.name) || given.value(range.name) == stored.value(range.name)) continue;
    const Dimension& unit = given.dimension(range.name);
    sentences[range.name] = fmt::format(
        "The case has {} for {}, outside the learned range of {} to {}. The model uses {} unless you set that key.",
        unit.format(given.value(range.name)), range.name, unit.format(range.low), unit.format(range.high),
        unit.format(stored.value(range.name)));
  }
  return sentences;
}

void describe_training(const FieldTrainingSet& training_set, Result& result) {
  const Json& errors = result.summary["validation"];
  const auto figure = [&](const char* name) { return errors[name].get<double>(); };
  const std::string hot =
      std::isnan(figure("hot_mape_percent"))
          ? ""
          : fmt::format(", and {} above {:g} K", percent_text(figure("hot_mape_percent")), hot_above);
  result.report.answer = {
      fmt::format("On held-out {}: MAPE {}{}; at worst {:.3g} K off.", name_of(training_set.held_out),
                  percent_text(figure("mape_percent")), hot, figure("max_error_K")),
      fmt::format("Melt-pool depth within {} ({} in the worst run), peak temperature within {}.",
                  percent_text(figure("melt_pool_depth_error_percent")),
                  percent_text(figure("worst_run_depth_error_percent")),
                  percent_text(figure("peak_temperature_error_percent"))),
      fmt::format("{} took {}, and the training {}.", counted(training_set.runs.size(), "simulation", "simulations"),
                  duration_text(result.summary["seconds"]["simulate"]),
                  duration_text(result.summary["seconds"]["train"]))};
  if (training_set.held_out == HoldOut::rows)
    result.report.cautions.emplace_back(
        "Held-out rows test only interpolation within runs that the network has seen. To test other settings, hold out "
        "runs over training.vary.");
  if (!training_set.ranges.empty()) result.report.parts.emplace_back(table_of(training_set.ranges, result.input));
}

}  // namespace lamina::thermal
