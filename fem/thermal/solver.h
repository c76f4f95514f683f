#pragma once

#include <vector>

#include "core/field_view.h"
#include "core/progress.h"
#include "fem/thermal/heat_field.h"

namespace lamina::thermal {

/// What a run leaves, apart from what its observers took.
struct Outcome {
  Extremes temperatures{};  ///< over all nodes and steps
  std::vector<double> balance_times;
  std::vector<Energy> balances;  ///< at about a hundred times; the last is the end of the run
  long steps = 0;
};

/// Runs the job, and offers the temperature at each of its output times. Cells that are due just then come after that.
[[nodiscard]] Outcome simulate(const Mesh& mesh, const Process& process, const Observers& observers,
                               Progress& progress);

}  // namespace lamina::thermal
