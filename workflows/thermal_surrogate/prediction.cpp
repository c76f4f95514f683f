#include "workflows/thermal_surrogate/prediction.h"

#include "core/text.h"
#include "workflows/thermal/wording.h"
#include "workflows/thermal_surrogate/solver_comparison.h"
#include "workflows/thermal_surrogate/validation.h"

namespace lamina::thermal {
namespace {

void add_error_estimate(const Json& description, Result& result) {
  const Json& estimate = result.summary["error_estimate"] = description.at("error_estimate");
  std::vector<std::string> parts;
  for (const auto& [band, figures] : estimate.items()) {
    parts.push_back(fmt::format(
        "{} {} {:g} K (true of {:.0f} % in a check)", percent_text(figures.at("within_percent").get<double>()),
        band == "hot" ? "above" : "below", hot_above, figures.at("held_on_other_half_percent").get<double>()));
  }
  if (parts.empty()) return;
  result.report.answer.push_back(fmt::format("By held-out {}, 95 % of temperatures are within {}.",
                                             description.at("held_out").get<std::string>(), fmt::join(parts, " and ")));
}

/// Times the network alone: on the case's probes at all output times, and on the last whole field.
void add_costs(const Case& input, const Process& process, FieldModel model, SurrogateRun& prediction, Result& result) {
  const std::vector<double> times = process.output_times();
  const Stopwatch for_probes;
  for (const Point& place : probe_places(input, process.dimension)) {
    for (const double time : times) model.ask(place, time);
  }
  (void)model.answer();
  result.summary["seconds"]["probes"] = for_probes.seconds();
  const Stopwatch for_field;
  (void)prediction.whole_field(process.end_time);
  result.summary["seconds"]["whole_field"] = for_field.seconds();
  result.summary["output_times"] = times.size();
}

Json verification_of(const SolverComparison& both) {
  return {{"melt_pool_depth_error_percent",
           DepthError(both.solver.pool_history(), both.surrogate.pool_history(), 0).percent()},
          {"peak_temperature_error_percent", 100 * std::abs(both.hottest / both.hottest_in_solver - 1)},
          {"probes", probe_errors(both.solver.probe_table(), both.surrogate.probe_table())}};
}

void describe(const RunOutput& output, const StoredSurrogate& surrogate, const Mesh& mesh, double coldest,
              double hottest, Result& result) {
  result.summary.update({{"nodes", mesh.all_nodes}, {"min_temperature_K", coldest}, {"max_temperature_K", hottest}});
  result.report.answer.push_back(
      fmt::format("Temperatures from {:.0f} to {:.0f} K, at the output times.", coldest, hottest));
  output.describe(result);
  add_error_estimate(surrogate.stored.description, result);
}

}  // namespace

void predict_alone(const StoredSurrogate& surrogate, const Process& process, const Mesh& mesh, const Stopwatch& watch,
                   const Job& job, Result& result) {
  const Case& input = result.input;
  RunOutput output(input, process, mesh, job);
  SurrogateRun prediction(surrogate.at(input), mesh, process);
  Progress progress = job.progress("predicting");
  prediction.run(output.monitors(), output.probed_nodes(), surrogate.pool, output.pictures(), progress);
  result.summary["seconds"]["predict"] = seconds_of(watch, job);
  const double coldest = job.ranks.min(prediction.coldest());
  describe(output, surrogate, mesh, coldest, job.ranks.max(prediction.hottest()), result);
  add_costs(input, process, surrogate.at(input), prediction, result);
}

void predict_and_verify(const StoredSurrogate& surrogate, const Process& process, const Mesh& mesh, const Job& job,
                        Result& result) {
  const SolverComparison both(result.input, process, mesh, surrogate.at(result.input), surrogate.pool, job);
  describe(both.surrogate, surrogate, mesh, both.coldest, both.hottest, result);
  result.summary["seconds"]["predict"] = both.surrogate_seconds;
  result.summary["seconds"]["simulate"] = both.solver_seconds;
  const Json& figures = result.summary["verification"] = verification_of(both);
  result.report.answer.push_back(
      fmt::format("Beside the solver: melt-pool depth within {}, peak temperature within {}. The surrogate took {}, "
                  "and the solver {}.",
                  percent_text(figures["melt_pool_depth_error_percent"].get<double>()),
                  percent_text(figures["peak_temperature_error_percent"].get<double>()),
                  duration_text(both.surrogate_seconds), duration_text(both.solver_seconds)));
  result.report.parts.clear();
  compare(both.solver, both.surrogate, result.report);
}

}  // namespace lamina::thermal
