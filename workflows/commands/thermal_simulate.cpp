#include "workflows/thermal/commands.h"
#include "workflows/thermal/deposition_report.h"
#include "workflows/thermal/restart.h"

namespace lamina::thermal {

Result simulate(const Case& input, const Job& job) {
  const Stopwatch watch;
  Result result(input);
  const Process process(input);
  const Mesh mesh = make_mesh(process, job.ranks);
  RunOutput output(input, process, mesh, job);
  describe_job(process, mesh, result);
  if (job.only_checks) {
    result.report.answer = {"The case is sound."};
    describe_cost(process, mesh, result);
    distortion::check_stress(process, job, result);
    return result;
  }

  HeatSolver solver(mesh, process, true);
  distortion::StressRun stress(solver, job, result);
  run_with_checkpoints(solver, stress, output, input, job);
  stress.finish();
  result.summary["seconds"]["simulate"] = seconds_of(watch, job);
  describe_deposition(solver, output, result);
  return result;
}

}  // namespace lamina::thermal
