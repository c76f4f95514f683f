#include "workflows/study/study.h"

#include "workflows/study/trials.h"

namespace lamina::study {
namespace {

std::string objective_of(const Case& input, const Command& command) {
  if (input.has(keys::objective)) return input.text(keys::objective);
  if (command.name == "simulate") return "seconds.simulate";
  if (command.name == "calibrate")
    return command.problem == "tensile" ? "rms_error_percent_of_peak" : "weighted_misfit";
  return command.problem == "tensile" ? "validation.parameter_mse" : "validation.mape_percent";
}

}  // namespace

Result run(std::string_view problem, const Case& input, const Job& job) {
  const Plan plan(problem, input);
  const std::string objective = objective_of(input, plan.command);
  const calibration::Search& search = choose(calibration::searches(), input.text(keys::search));
  calibration::SearchState state{
      {}, static_cast<std::size_t>(input.integer(keys::trials)), {}, random_for(input, "search")};
  for (const Plan::Factor& factor : plan.factors) state.counts.push_back(factor.levels.size());
  std::vector<calibration::Proposal> proposals = search.next(state);
  (void)plan.command.run(plan.case_of(proposals.front(), 0), {.only_checks = true});

  Result result(input);
  result.report.title = fmt::format("Study of {} {}", problem, plan.command.name);
  result.report.notes.push_back(fmt::format("Search {} over {}; {} setting(s) to begin with, {} seed(s) each.",
                                            search.name, fmt::join(names_of(plan.factors), ", "), proposals.size(),
                                            input.integer(keys::repeats)));
  if (job.only_checks) return result;

  Trials trials(plan, input, job);
  std::vector<Row> rows;
  for (; !proposals.empty(); proposals = search.next(state)) {
    for (Row& row : trials.run(proposals)) {
      row.setting.loss = row.values(objective).size() == row.trials.size() ? row.mean(objective)
                                                                           : std::numeric_limits<double>::infinity();
      state.history.push_back(rows.emplace_back(row).setting);
    }
  }
  describe(plan, rows, objective, result);
  if (std::ranges::all_of(rows, [&](const Row& row) { return row.values(objective).empty(); }))
    result.failure = fmt::format("no trial gave {}; trials.csv has what they gave", objective);
  return result;
}

}  // namespace lamina::study
