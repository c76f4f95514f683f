#include "workflows/thermal/commands.h"
#include "workflows/thermal_surrogate/power_schedule.h"

namespace lamina::thermal {

Result schedule(const Case& given, const Job& job) {
  const StoredSurrogate surrogate(given);
  const Case& input = surrogate.asked;
  Result result(input);
  const Process process(input);
  const Range powers = scheduled_range(input, process, surrogate);
  const Mesh mesh = make_mesh(process, job.ranks);
  result.report.title = "Power schedule";
  result.report.cautions = surrogate.cautions;
  result.report.notes.push_back(
      fmt::format("{} layers. The surrogate gives each layer's response to power, and the solver corrects and confirms "
                  "the schedule.",
                  process.path.layers().size()));
  if (job.only_checks) return result;

  const Stopwatch watch;
  const PowerSchedule found = find_schedule(input, surrogate, powers, mesh, job);
  result.summary["seconds"]["simulate"] = seconds_of(watch, job);
  describe_schedule(found, result);
  return result;
}

}  // namespace lamina::thermal
