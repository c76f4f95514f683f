#include "core/forward_model.h"
#include "core/memory.h"
#include "core/text.h"
#include "workflows/thermal/adaptive.h"
#include "workflows/thermal/commands.h"
#include "workflows/thermal/features.h"
#include "workflows/thermal/harvest.h"
#include "workflows/thermal/schema.h"
#include "workflows/thermal/side_by_side.h"
#include "workflows/thermal/validation.h"

namespace lamina::thermal {
namespace {

/// The errors at the probes over all times, with the feed temperature for the truth while there is no material.
Json errors_with_unborn(const Case& input, Table truth, FieldModel model) {
  const Process process(input);
  const std::vector<Point> places = probe_places(input, process.dimension);
  Table guess = truth;
  for (std::size_t i = 1; i < truth.size(); ++i) {
    std::ranges::replace_if(truth[i].values, [](double value) { return std::isnan(value); }, process.feed_temperature);
    for (const double time : truth[0].values) model.ask(places[i - 1], time);
    guess[i].values = model.answer();
  }
  return probe_errors(truth, guess);
}

/// Runs solver and surrogate on up to eight validation runs, for the errors of melt-pool depth and peak temperature.
/// The one of `training.shown_run` goes into the report.
void judge_runs(const Harvest& harvest, const surrogate::Model& model, const Job& job, Result& result) {
  std::vector<double> worst(2);
  std::vector<double> sums(2);
  const auto judge = [&](std::size_t run, const Job& where, bool is_shown) {
    const Case input = harvest.case_of(run);
    const Process process(input);
    const Mesh mesh = make_mesh(process, where.ranks);
    const SideBySide both(input, process, mesh, {model, harvest.dimension, harvest.settings_of(run)},
                          harvest.largest_pool, where);
    const DepthError error(both.solver.melt_pool_table(), both.surrogate.melt_pool_table(),
                           harvest.validation_start(process));
    if (where.ranks.is_root()) sums = {sums[0] + error.gap, sums[1] + error.depth};
    worst = {std::max(worst[0], error.percent()),
             std::max(worst[1], std::abs(both.hottest / both.hottest_in_solver - 1))};
    both.surrogate.close(result);
    if (!is_shown) return;
    compare(both.solver, both.surrogate, result.report);
    result.summary["probes"] = probe_errors(both.solver.probe_table(), both.surrogate.probe_table());
    if (input.flag(keys::unborn_nodes))
      result.summary["with_unborn_nodes"]["probes"] =
          errors_with_unborn(input, both.solver.probe_table(), {model, harvest.dimension, harvest.settings_of(run)});
  };
  const std::size_t count = harvest.validation_runs;
  const std::size_t shown = result.input.integer(keys::shown_run) - 1;
  judge(harvest.first_validation_run + shown, job, true);
  Progress progress = job.progress("judging the validation runs");
  share_jobs(std::min<std::size_t>(count, 8) - 1, job.ranks, progress,
             [&](std::size_t i) { judge(harvest.first_validation_run + (shown + 1 + i) % count, {}, false); });
  result.report.notes.push_back(fmt::format("The fields and histories are those of validation run {}.", shown + 1));
  for (const auto& [name, value] : harvest.runs[harvest.first_validation_run + shown]) {
    result.report.notes.push_back(fmt::format("  - {} = {}", name, result.input.dimension(name).format(value)));
  }
  job.ranks.max(worst);
  job.ranks.sum(sums);
  result.summary["validation"].update({{"melt_pool_depth_error_percent", sums[0] == 0 ? 0 : 100 * sums[0] / sums[1]},
                                       {"peak_temperature_error_percent", 100 * worst[1]},
                                       {"worst_run_depth_error_percent", worst[0]}});
}

/// Permutation importance: how far the temperatures move when one input is shuffled among the rows.
void add_importance(const surrogate::Model& network, const surrogate::Dataset& data,
                    const std::vector<std::string>& names, const Job& job, Result& result) {
  const std::vector<double> rows(data.x.begin(), data.x.end());
  const std::vector<double> usual = network(rows);
  const auto order = random_for(result.input, "importance").permutation(usual.size());
  const double all_rows = job.ranks.sum(static_cast<double>(usual.size()));
  post::Series bars{"importance", {}, std::vector<double>(data.inputs), post::Series::Style::bars};
  for (std::size_t input = 0; input < data.inputs; ++input) {
    std::vector<double> shuffled = rows;
    for (std::size_t row = 0; row < order.size(); ++row)
      shuffled[row * data.inputs + input] = rows[order[row] * data.inputs + input];
    const std::vector<double> moved = network(shuffled);
    for (std::size_t row = 0; row < order.size(); ++row) bars.y[input] += std::abs(moved[row] - usual[row]) / all_rows;
  }
  job.ranks.sum(bars.y);
  for (std::size_t input = 0; input < data.inputs; ++input)
    result.summary["importance_K"][names.at(input)] = bars.y[input];
  result.report.parts.emplace_back(post::Plot{"Which inputs matter",
                                              {"input"},
                                              {"mean change", units::temperature},
                                              {bars},
                                              "The change in temperature when one input is shuffled among validation "
                                              "rows. Related inputs share their importance.",
                                              names});
}

Json description_of(const Harvest& harvest, const Case& input) {
  std::vector<Range> learned = harvest.ranges;
  const double share = input.number(lamina::keys::training_range);
  for (Range& range : learned) range = {range.name, range.at(0.5 - share / 2), range.at(0.5 + share / 2)};
  return {{"arguments", fmt::format("{} in m, the time in s, then the settings",
                                    harvest.dimension == 2 ? "x and height" : "x, y and height")},
          {"result", "the temperature in K, where there is material"},
          {"dimension", harvest.dimension},
          {"settings", json_of(learned, input)},
          {"largest_pool_m", harvest.largest_pool},
          {"geometry_files", input.file_checksums("path") + input.file_checksums("substrate")},
          {"held_out", harvest.held_out}};
}

void add_answer(const Harvest& harvest, Result& result) {
  const Json& errors = result.summary["validation"];
  const auto figure = [&](const char* name) { return errors[name].get<double>(); };
  const std::string hot = std::isnan(figure("hot_mape_percent"))
                              ? ""
                              : fmt::format(", and {:.2g} % above {:g} K", figure("hot_mape_percent"), hot_above);
  result.report.answer = {
      fmt::format("On held-out {}: MAPE {:.2g} %{}; at worst {:.3g} K off.", harvest.held_out, figure("mape_percent"),
                  hot, figure("max_error_K")),
      fmt::format("Melt-pool depth within {:.2g} % ({:.2g} % in the worst run), peak temperature within {:.2g} %.",
                  figure("melt_pool_depth_error_percent"), figure("worst_run_depth_error_percent"),
                  figure("peak_temperature_error_percent")),
      fmt::format("{} simulation(s) took {}, and the training {}.", harvest.runs.size(),
                  duration_text(result.summary["seconds"]["simulate"]),
                  duration_text(result.summary["seconds"]["train"]))};
  if (harvest.held_out == "rows")
    result.report.cautions.emplace_back(
        "Held-out rows test only interpolation within runs that the network has seen. To test other settings, hold out "
        "runs over training.vary.");
  if (!harvest.ranges.empty()) result.report.parts.emplace_back(table_of(harvest.ranges, result.input));
}

}  // namespace

Result train(const Case& input, const Job& job) {
  const Case prepared = surrogate::with_preset(input, presets());
  surrogate::Recipe recipe = surrogate::read_recipe(prepared);
  recipe.hidden.front().steps = input.integer(keys::recurrent_steps);
  if (recipe.hidden.front().steps > 1 && recipe.scaling == "whitened")
    throw input.error(keys::recurrent_steps, "whitening would mix the times; use another training.scaling");
  Harvest harvest(prepared);
  // A window of settings is more to learn than one run.
  if (!harvest.ranges.empty() && !input.has_value("training.steps")) recipe.steps *= 4;
  // `predict` starts from this case, so its settings must lie in the ranges.
  Result result(input);
  for (const Range& range : harvest.ranges) {
    if (!input.has_value(range.name) || std::abs(range.fraction(input.value(range.name)) - 0.5) > 0.5)
      result.input = result.input.with({{range.name, range.at(0.5)}});
  }
  if (input.integer(keys::shown_run) > static_cast<long>(harvest.validation_runs))
    throw input.error(keys::shown_run, "there are fewer validation runs");
  require_memory(input.number(keys::most_rows) * (150 + 150 * input.number(keys::recurrent_steps)) / job.ranks.size(),
                 "this training", "lower training.rows");
  result.report.title = "Thermal surrogate";
  result.report.notes.push_back(fmt::format("{} run(s) over {} varied key(s); at most {} rows to train on.",
                                            harvest.runs.size(), harvest.ranges.size(),
                                            input.integer(keys::most_rows)));
  {
    const Process process(harvest.case_of(harvest.first_validation_run));
    (void)Recording(harvest.case_of(harvest.first_validation_run), process, make_mesh(process, job.ranks), {});
  }
  const surrogate::Wrapping wrapping = wrapping_for(prepared, harvest.ranges);
  if (job.only_checks) {
    result.report.answer = {"The case is sound."};
    return result;
  }

  const Stopwatch watch;
  harvest.gather(job);
  if (const long more = input.integer(keys::adaptive_runs); more > 0)
    harvest.add_runs(least_sure_settings(harvest, more, wrapping, recipe, input, job), job);
  if (exports(input, job))
    post::write_hdf5(
        job.folder / "data.h5",
        {harvest.matrix_of("training", harvest.training), harvest.matrix_of("validation", harvest.validation)},
        job.ranks);
  result.summary = {{"seconds", {{"simulate", seconds_of(watch, job)}}},
                    {"simulations", harvest.runs.size()},
                    {"held_out", harvest.held_out},
                    {"training", {{"rows", job.ranks.sum(static_cast<double>(harvest.training.size()))}}}};
  const surrogate::Model features(wrapping, harvest.argument_count());
  surrogate::Dataset training = harvest.dataset_of(features, std::exchange(harvest.training, {}), 1);
  const surrogate::Dataset some =
      harvest.dataset_of(features, harvest.validation, harvest.validation.size() / 4096 + 1);
  const surrogate::TrainedNetwork network = learn(input, recipe, std::move(training), some, job, result);
  const surrogate::Model model(wrapping, harvest.argument_count(), network);
  add_importance(surrogate::Model({.result = wrapping.result}, some.inputs, network), some, wrapping.names, job,
                 result);

  if (input.flag(keys::unborn_nodes)) {
    result.summary["with_unborn_nodes"] =
        errors_of(harvest.validation, harvest.apply(model, harvest.validation), job.ranks);
    std::erase_if(harvest.validation, [](const Sample& sample) { return sample.is_unborn; });
  }
  const std::vector<double> predicted = harvest.apply(model, harvest.validation);
  result.summary["validation"] = errors_of(harvest.validation, predicted, job.ranks);
  result.report.parts.emplace_back(parity_plot(harvest.validation, predicted));
  judge_runs(harvest, model, job, result);
  Json description = description_of(harvest, input);
  description["validation"] = result.summary["validation"];
  description["error_estimate"] = result.summary["error_estimate"] =
      error_estimate(harvest.validation, predicted, job.ranks);
  save_model(model, "thermal", description, result.input, job);
  add_answer(harvest, result);
  return result;
}

}  // namespace lamina::thermal
