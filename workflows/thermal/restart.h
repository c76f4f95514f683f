#pragma once

#include "fem/thermal/heat_solver.h"
#include "workflows/distortion/stress_run.h"
#include "workflows/thermal/run_output.h"

namespace lamina::thermal {

/// Takes a new solver to its end: from the job's checkpoint if it resumes, and with checkpoints at intervals and on a
/// signal. The field files so far are kept beside the checkpoint. Collective.
void run_with_checkpoints(HeatSolver& solver, distortion::StressRun& stress, RunOutput& output, const Case& input,
                          const Job& job);

}  // namespace lamina::thermal
