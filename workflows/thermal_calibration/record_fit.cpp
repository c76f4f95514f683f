#include "workflows/thermal_calibration/record_fit.h"

#include "fem/process/process.h"
#include "workflows/thermal/schema.h"

namespace lamina::thermal {
namespace {

/// Those that are tried. Without a name if the offset is not fitted.
Range offsets_of(const Case& input, const std::vector<Range>& ranges) {
  const auto varied = std::ranges::find(ranges, keys::time_offset.name, &Range::name);
  return varied != ranges.end() ? *varied : Range{"", input.number(keys::time_offset), input.number(keys::time_offset)};
}

/// Layers repeat, so the misfit has many minima over the offset. One run is enough to find the lowest.
double best_offset(const RecordMisfit& misfit, const RecordMisfit::Solved& solved, const Range& offsets) {
  return std::ranges::min(evenly_spaced(offsets.low, offsets.high, 400), {}, [&](double offset) {
    return calibration::Fit{{}, misfit.residuals(solved, offset), {}, 0}.cost();
  });
}

}  // namespace

Case starting_case(const Case& given, const std::vector<Range>& ranges) {
  const Case input = within(given, ranges);
  const Process process(input);
  return input.with(keys::cell_size.name, {process.cell_size.begin(), process.cell_size.begin() + process.dimension})
      .with({{keys::end_time.name, process.end_time}});
}

void check_overlap(const std::vector<Record>& records, const Case& start, const std::vector<Range>& ranges) {
  const Range offsets = offsets_of(start, ranges);
  const Process process(start);
  for (const Record& record : records) {
    if (record.times.empty() ||
        (record.times.front() <= process.end_time + offsets.low && record.times.back() >= offsets.low))
      continue;
    throw input_error(
        "the record of {} runs from {} to {}, and the job lasts {}; set calibration.time_offset or end_time",
        record.name, units::time.format(record.times.front()), units::time.format(record.times.back()),
        units::time.format(process.end_time));
  }
}

RecordFit fit_records(const std::vector<Record>& records, const Case& start, const std::vector<Range>& ranges,
                      const Job& job) {
  const Range offsets = offsets_of(start, ranges);
  const RecordMisfit::Solved first = RecordMisfit::solve(start, job.ranks);
  RecordMisfit misfit(start, records, first, offsets);
  Case input = start;
  if (!offsets.name.empty()) input = start.with({{offsets.name, best_offset(misfit, first, offsets)}});
  Parameters values;
  for (const Range& range : ranges) values.push_back({range.name, input.value(range.name)});
  Progress progress = job.progress("fitting");
  const calibration::Problem problem{misfit, ranges, values, job.ranks, 5e-3, 1e-4, 25, &progress, 1e-5};
  const calibration::Fit fit = calibration::least_squares(problem);
  if (fit.jacobian.empty()) throw failure("the solver fails next to the start of the fit; narrow calibration.vary");
  if (std::ranges::all_of(fit.jacobian,
                          [](const auto& slopes) { return std::ranges::count(slopes, 0) == std::ssize(slopes); }))
    throw input.error(keys::fitted,
                      "these keys change nothing that was recorded; if nothing melts, start from a hotter setting");
  const Case fitted = input.with(fit.parameters);
  return {fit, fitted, misfit.records(), RecordMisfit::solve(fitted, job.ranks)};
}

}  // namespace lamina::thermal
