#include "workflows/thermal/commands.h"
#include "workflows/thermal/run_output.h"
#include "workflows/thermal/schema.h"
#include "workflows/thermal_calibration/fit_report.h"
#include "workflows/thermal_calibration/fit_verdict.h"

namespace lamina::thermal {

Result calibrate(const Case& given, const Job& job) {
  const Stopwatch watch;
  const std::vector<Range> ranges = given.ranges(keys::fitted);
  if (ranges.empty())
    throw given.error(keys::fitted,
                      "give the range of at least one key, such as calibration.vary.beam.absorptivity = [0.1, 0.9]");
  Result result(given);
  result.report.title = "Thermal calibration";
  std::vector<Record> records;
  job.ranks.together([&] { records = read_records(given, result.report); });
  result.report.notes.push_back(
      fmt::format("Fitting {} to {}.", fmt::join(names_of(ranges), ", "), fmt::join(names_of(records), ", ")));
  const Case start = starting_case(given, ranges);
  check_overlap(records, start, ranges);
  if (job.only_checks) {
    check_mesh_and_probes(start, job.ranks);
    result.report.answer = {"The case is sound, and the records can be read."};
    return result;
  }

  const RecordFit fitted = fit_records(records, start, ranges, job);
  judge_fit(fitted, records, result.report);
  describe_fit(fitted, ranges, result);
  result.summary["seconds"]["simulate"] = seconds_of(watch, job);
  return result;
}

}  // namespace lamina::thermal
