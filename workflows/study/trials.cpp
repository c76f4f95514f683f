#include "workflows/study/trials.h"

#include "core/gather_records.h"
#include "surrogate/backend.h"

namespace lamina::study {
namespace {

using Trait = Command::Trait;

void add_figures(const Json& summary, const std::string& prefix, Json& figures) {
  for (const auto& [name, value] : summary.items()) {
    if (value.is_object() && name != "importance_K") add_figures(value, prefix + name + ".", figures);
    if (value.is_number() && std::isfinite(value.get<double>())) figures[prefix + name] = value;
  }
}

}  // namespace

Trials::Trials(const Plan& plan, const Case& input, const Job& job)
    : plan_(plan),
      job_(job),
      first_seed_(input.integer(lamina::keys::seed)),
      repeats_(input.integer(keys::repeats)),
      checkpoint_(job, input.to_toml() + plan.base.to_toml() + plan.base.file_checksums() + plan.module_checksums()),
      done_(checkpoint_.load()) {
  if (done_.is_null()) done_ = Json::array();
}

Trial Trials::run_one(const PendingTrial& next) {
  try {
    Trial trial{next.seed};
    Case input = plan_.case_of(next.proposal, next.seed);
    if (plan_.command.has(Trait::takes_inverse_model)) input = models_.with_network(input, trial.figures);
    const Stopwatch watch;
    Result result = plan_.command.run(input, {.memo = &memo_});
    if (!result.failure.empty()) throw failure("{}", result.failure);
    result.summary["seconds"]["total"] = watch.seconds();
    add_figures(result.summary, "", trial.figures);
    trial.learning_curve = result.summary.value("learning_curve", Json());
    return trial;
  } catch (const Error& error) {
    return {next.seed, fate_of(error), error.what()};
  }
}

/// All ranks simulate each data set together, once.
void Trials::fill_memo(const std::vector<PendingTrial>& pending) {
  for (const PendingTrial& next : pending) {
    if (job_.ranks.max(Checkpoint::is_stopping() ? 1 : 0) > 0) return;
    try {
      (void)plan_.command.run(plan_.case_of(next.proposal, next.seed),
                              {.ranks = job_.ranks, .memo = &memo_, .only_fills_memo = true});
    } catch (const Error&) {
      continue;  // the trial will meet it again, and record it
    }
  }
}

/// Each rank runs its share of the `pending` of `count` trials until the round's time is up; then all learn the
/// outcomes.
void Trials::run_round(const std::vector<PendingTrial>& pending, std::size_t count, Progress& progress) {
  NumberedRecords<Json> own;
  const Stopwatch round;
  job_.ranks.together([&] {
    for (std::size_t k = job_.ranks.rank();
         k < pending.size() && round.seconds() < round_seconds_ && !Checkpoint::is_stopping(); k += job_.ranks.size()) {
      own[pending[k].number] = run_one(pending[k]);
      progress.update(1 - static_cast<double>(pending.size() - k - 1) / static_cast<double>(count));
    }
  });
  for (auto& [number, trial] : gather_records(std::move(own), job_.ranks)) done_[number] = std::move(trial);
}

/// The rows of these proposals, which come after all earlier ones.
std::vector<Row> Trials::run(const std::vector<calibration::Proposal>& proposals) {
  const std::size_t first = taken_;
  std::vector<PendingTrial> pending;
  for (const calibration::Proposal& proposal : proposals) {
    for (long repeat = 0; repeat < repeats_; ++repeat) pending.push_back({taken_++, proposal, first_seed_ + repeat});
  }
  const auto drop_done = [&] {
    std::erase_if(pending, [&](const PendingTrial& next) { return !done_[next.number].is_null(); });
  };
  drop_done();
  if (plan_.command.has(Trait::fills_memo)) fill_memo(pending);

  // Ranks meet only between rounds, which grow longer, so that little time is spent waiting.
  Progress progress = job_.progress(first == 0 ? "running the trials" : "running further trials");
  for (; !pending.empty(); round_seconds_ = std::min(8 * round_seconds_, 120.0)) {
    run_round(pending, taken_ - first, progress);
    drop_done();
    checkpoint_.offer(1, [&] { return done_; });
  }

  std::vector<Row> rows;
  std::size_t number = first;
  for (const calibration::Proposal& proposal : proposals) {
    Row& row = rows.emplace_back(Row{{proposal}, {}});
    for (long repeat = 0; repeat < repeats_; ++repeat) row.trials.push_back(done_[number++].get<Trial>());
  }
  return rows;
}

std::vector<Row> Trials::follow(const calibration::Search& search, calibration::SearchState state,
                                const std::string& objective) {
  // Loading LibTorch is no part of the first trial's time.
  if (plan_.command.has(Trait::needs_network)) job_.ranks.together([] { surrogate::backend(); });
  std::vector<Row> rows;
  for (auto proposals = search.next(state); !proposals.empty(); proposals = search.next(state)) {
    for (Row& row : run(proposals)) {
      row.setting.loss = row.values(objective).size() == row.trials.size() ? row.mean(objective)
                                                                           : std::numeric_limits<double>::infinity();
      state.history.push_back(rows.emplace_back(row).setting);
    }
  }
  return rows;
}

}  // namespace lamina::study
