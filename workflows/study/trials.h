#pragma once

#include "workflows/checkpoint.h"
#include "workflows/study/tables.h"

namespace lamina::study {

/// Runs each trial whole on one rank, and keeps those that are done in a checkpoint. A trial's failure is a result.
class Trials {
public:
  Trials(const Plan& plan, const Case& input, const Job& job);
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;
  ~Trials();

  /// The rows of these proposals, which come after all earlier ones. Collective.
  [[nodiscard]] std::vector<Row> run(const std::vector<calibration::Proposal>& proposals);

private:
  [[nodiscard]] Json run_one(const std::function<Case()>& make_case);
  [[nodiscard]] Case with_network(const Case& input, Json& figures);

  const Plan& plan_;
  const Job& job_;
  long first_seed_;
  std::size_t repeats_;
  Checkpoint checkpoint_;
  Json done_;  ///< null for a trial that is not
  std::size_t taken_ = 0;
  double round_seconds_ = 1;
  Memo memo_;
  std::filesystem::path scratch_;  ///< for this rank's networks
  std::map<std::string, Json> networks_;
};

}  // namespace lamina::study
