#include "workflows/study/study.h"

#include "workflows/study/trials.h"

namespace lamina::study {

Result run(std::string_view problem, const Case& input, const Job& job) {
  const Plan plan(problem, input);
  const std::string objective =
      input.has(keys::objective) ? input.text(keys::objective) : std::string(plan.command.objective);
  const calibration::Search& search = choose(calibration::searches(), input.text(keys::search));
  const calibration::SearchState start = plan.search_start(input);
  const std::vector<calibration::Proposal> proposals = search.next(start);
  for (const calibration::Proposal& proposal : plan.worth_checking(proposals))
    (void)plan.command.run(plan.case_of(proposal, 0), {.only_checks = true});

  Result result(input);
  result.report.title = fmt::format("Study of {} {}", problem, plan.command.name);
  result.report.notes.push_back(fmt::format("Search {} over {}; {} setting(s) to begin with, {} seed(s) each.",
                                            search.name, fmt::join(names_of(plan.factors), ", "), proposals.size(),
                                            input.integer(keys::repeats)));
  if (job.only_checks) return result;

  const std::vector<Row> rows = Trials(plan, input, job).follow(search, start, objective);
  describe(plan, rows, objective, result);
  if (std::ranges::all_of(rows, [&](const Row& row) { return row.values(objective).empty(); }))
    result.failure = fmt::format("no trial gave {}; trials.csv has what they gave", objective);
  return result;
}

}  // namespace lamina::study
