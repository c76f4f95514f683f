#include "workflows/study/study.h"

#include "core/forward_model.h"
#include "workflows/checkpoint.h"
#include "workflows/study/tables.h"

namespace lamina::study {
namespace {

std::string objective_of(const Case& input, const Command& command) {
  if (input.has(keys::objective)) return input.text(keys::objective);
  if (command.name == "simulate") return "seconds.simulate";
  if (command.name == "calibrate") return "rms_error_percent_of_peak";
  return command.problem == "tensile" ? "validation.parameter_mse" : "validation.mape_percent";
}

void add_figures(const Json& summary, const std::string& prefix, Json& figures) {
  for (const auto& [name, value] : summary.items()) {
    if (value.is_object() && name != "importance_K") add_figures(value, prefix + name + ".", figures);
    if (value.is_number() && std::isfinite(value.get<double>())) figures[prefix + name] = value;
  }
}

/// Runs on this rank alone. A failure is a result like any other.
Json run_trial(const Plan& plan, const calibration::Proposal& proposal, long seed, Memo& memo) {
  Json trial{{"seed", seed}, {"status", "done"}, {"figures", Json::object()}};
  try {
    const Stopwatch watch;
    Result result = plan.command.run(plan.case_of(proposal, seed), {.memo = &memo});
    if (!result.failure.empty()) throw failure("{}", result.failure);
    result.summary["seconds"]["total"] = watch.seconds();
    add_figures(result.summary, "", trial["figures"]);
  } catch (const Error& error) {
    const std::string message = trial["message"] = error.what();
    trial["status"] = error.status() == Status::bad_input
                          ? "invalid"
                          : (message.find("diverged") != std::string::npos ? "diverged" : "failed");
  }
  return trial;
}

/// The trials in order, one for each rank at a time, with a checkpoint after each round.
class Trials {
public:
  Trials(const Plan& plan, const Case& input, const Job& job)
      : plan_(plan),
        job_(job),
        first_seed_(input.integer(lamina::keys::seed)),
        repeats_(input.integer(keys::repeats)),
        checkpoint_(job, input.to_toml() + plan.base.to_toml()),
        done_(checkpoint_.load()) {
    if (done_.is_null()) done_ = Json::array();
  }

  /// The rows of these proposals, which come after all earlier ones.
  std::vector<Row> run(const std::vector<calibration::Proposal>& proposals) {
    const std::size_t first = std::exchange(taken_, taken_ + proposals.size() * repeats_);
    Progress progress = job_.progress(first == 0 ? "running the trials" : "running further trials");
    while (done_.size() < taken_) {
      const std::size_t own = done_.size() + job_.ranks.rank() - first;
      std::string bytes;
      job_.ranks.together([&] {
        if (first + own < taken_)
          Json::to_cbor(
              run_trial(plan_, proposals[own / repeats_], first_seed_ + static_cast<long>(own % repeats_), memo_),
              bytes);
      });
      for (const std::string& trial : job_.ranks.all_gather(bytes)) {
        if (!trial.empty()) done_.push_back(Json::from_cbor(trial));
      }
      checkpoint_.offer(1, [&] { return done_; });
      progress.update(static_cast<double>(done_.size() - first) / static_cast<double>(taken_ - first));
    }
    std::vector<Row> rows;
    for (const calibration::Proposal& proposal : proposals) {
      const auto start = done_.begin() + static_cast<std::ptrdiff_t>(first + rows.size() * repeats_);
      rows.push_back({{proposal}, {start, start + static_cast<std::ptrdiff_t>(repeats_)}});
    }
    return rows;
  }

private:
  const Plan& plan_;
  const Job& job_;
  long first_seed_;
  std::size_t repeats_;
  Checkpoint checkpoint_;
  Json done_;
  std::size_t taken_ = 0;
  Memo memo_;
};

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
