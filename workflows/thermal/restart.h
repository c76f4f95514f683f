#pragma once

#include "fem/thermal/heat_solver.h"
#include "fem/thermal/monitors/bonding.h"
#include "workflows/checkpoint.h"
#include "workflows/distortion/stress_run.h"
#include "workflows/thermal/run_output.h"

namespace lamina::thermal {

/// What follows a solver through its run, and is saved with it. `bonding` is null where there is none.
struct Followers {
  RunOutput& output;
  Bonding* bonding;
  distortion::StressRun& stress;
};

/// Lets a deposition go on from the job's checkpoint, and saves new ones at intervals and on a signal. The field files
/// so far are kept beside the checkpoint. All calls are collective.
class Restart {
public:
  /// The job must outlive this.
  Restart(const Case& given, const Job& job);

  /// The case, with the defaults that held when its run began.
  [[nodiscard]] const Case& input() const { return input_; }
  /// From which the solver must start.
  [[nodiscard]] RunState state(const Process& process) const;
  /// Takes such a solver to its end.
  void run(HeatSolver& solver, const Followers& followers);

private:
  void restore(const CheckpointFile& file, HeatSolver& solver, const Followers& followers) const;

  const Job& job_;
  Checkpoint checkpoint_;
  std::optional<CheckpointFile> file_;
  Json settings_ = Json::object();  ///< that stand in for defaults of an earlier release
  Case input_;
};

}  // namespace lamina::thermal
