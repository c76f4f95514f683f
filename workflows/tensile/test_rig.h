#pragma once

#include "fem/tensile/solver.h"
#include "workflows/job.h"

namespace lamina::tensile {

/// Runs the simulations of several specimens. Each is solved whole on one rank, which keeps its mesh for the next time.
class TestRig {
public:
  explicit TestRig(const Job& job) : job_(job) {}

  /// Deals the specimens out among the ranks, which all get what `run` gives for each.
  [[nodiscard]] std::vector<Json> run_all(const std::vector<Case>& specimens,
                                          const std::function<Json(std::size_t, Solver&)>& run);

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] int simulations() const { return simulations_; }

private:
  const Job& job_;
  std::vector<std::unique_ptr<Solver>> solvers_;
  int simulations_ = 0;
};

}  // namespace lamina::tensile
