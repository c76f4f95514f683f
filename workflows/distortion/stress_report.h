#pragma once

#include "fem/distortion/stress_solver.h"
#include "workflows/job.h"

namespace lamina::distortion {

/// The part after one of the steps that follow the job.
struct Stage {
  std::string_view name;  ///< in files
  std::string_view text;  ///< in sentences, such as "after release"
  Snapshot snapshot;
};

/// The notes on mesh and increments, and the caution if cells are large. A check also gets the cost.
void describe_discretisation(const Body& body, const Point& cell_size, const Increments& increments, bool is_check,
                             Result& result);

/// Adds `stress.csv`, the figures, a table and a plot. Unless the result has a failure, the largest distortion comes
/// first in its answer.
void describe_stages(const std::vector<Stage>& stages, const Body& body, Result& result);

}  // namespace lamina::distortion
