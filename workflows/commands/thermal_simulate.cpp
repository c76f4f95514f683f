#include "workflows/thermal/bead_report.h"
#include "workflows/thermal/commands.h"
#include "workflows/thermal/deposition_report.h"
#include "workflows/thermal/restart.h"

namespace lamina::thermal {

Result simulate(const Case& given, const Job& job) {
  const Stopwatch watch;
  Restart restart(given, job);
  const Case& input = restart.input();
  Result result(input);
  const Process process(input);
  const Mesh mesh = make_mesh(process, job.ranks, Listing::if_needed);
  RunOutput output(input, process, mesh, job);
  describe_job(process, mesh, result);
  if (job.only_checks) {
    result.report.answer = {"The case is sound."};
    describe_cost(process, mesh, result);
    distortion::check_stress(process, job, result);
    return result;
  }

  HeatSolver solver(mesh, process, true, restart.state(process));
  for (Monitor* monitor : output.monitors()) solver.attach(*monitor);
  const std::unique_ptr<Bonding> bonding = follow_bonding(mesh, process, output.melt_pool());
  distortion::StressRun stress(solver, job, result);
  restart.run(solver, {output, bonding.get(), stress});
  stress.finish();
  result.summary["seconds"]["simulate"] = seconds_of(watch, job);
  describe_deposition(solver, output, result);
  if (bonding) describe_beads(*bonding, solver, result);
  return result;
}

}  // namespace lamina::thermal
