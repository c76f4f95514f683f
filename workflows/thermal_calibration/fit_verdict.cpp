#include "workflows/thermal_calibration/fit_verdict.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "workflows/thermal/schema.h"

namespace lamina::thermal {
namespace {

// RMS gaps, over the error that a record may have.
constexpr double doubtful_gap = 2.5;
constexpr double poor_gap = 5;

/// The rows that a run covers at this offset, at most 300 of them.
Record part_within(const Record& record, double offset, double end_time) {
  const auto first = std::ranges::lower_bound(record.times, offset) - record.times.begin();
  const auto end = std::ranges::upper_bound(record.times, offset + end_time) - record.times.begin();
  Record part{record.name, record.is_size, record.column, {}, {}};
  for (auto row = first; row < end; row += (end - first) / 300 + 1) {
    part.times.push_back(record.times[row]);
    part.values.push_back(record.values[row]);
  }
  return part;
}

/// 1 - r² between the temperature records and the solver's histories at this offset. The correlation r does not depend
/// on their scale, which a fit with the wrong clock gets wrong. It is 1 where they hardly overlap.
double unexplained_share(const std::vector<Record>& records, const RecordMisfit::Solved& solved, double offset) {
  const double end_time = solved.probes[0].values.back();
  double measured = 0, computed = 0, product = 0;
  for (const Record& record : records) {
    if (record.is_size) continue;
    const Record part = part_within(record, offset, end_time);
    if (part.times.size() < 10 ||
        part.times.back() - part.times.front() < 0.6 * std::min(end_time, record.times.back() - record.times.front()))
      continue;
    const std::vector<double> values = RecordMisfit::values_at(part, solved, offset);
    const auto rows = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / rows;
    const double measured_mean = std::accumulate(part.values.begin(), part.values.end(), 0.0) / rows;
    for (std::size_t row = 0; row < values.size(); ++row) {
      measured += std::pow(part.values[row] - measured_mean, 2);
      computed += std::pow(values[row] - mean, 2);
      product += (part.values[row] - measured_mean) * (values[row] - mean);
    }
  }
  return product > 0 ? 1 - product * product / (measured * computed) : 1;
}

/// One at which the records' shape is met far better than at the fit's own.
std::optional<double> better_offset(const RecordFit& fitted, const std::vector<Record>& records) {
  const double end_time = fitted.solved.probes[0].values.back();
  double low = INFINITY, high = -INFINITY;
  for (const Record& record : records) {
    if (record.is_size) continue;
    low = std::min(low, record.times.front() - end_time);
    high = std::max(high, record.times.back());
  }
  if (!(low < high)) return {};
  const auto share = [&](double offset) { return unexplained_share(records, fitted.solved, offset); };
  const auto best_of = [&](const std::vector<double>& offsets) {
    std::vector<double> shares;
    std::ranges::transform(offsets, std::back_inserter(shares), share);
    return offsets[std::ranges::min_element(shares) - shares.begin()];
  };
  const double step = (high - low) / 2000;
  const double rough = best_of(evenly_spaced(low, high, 2001));
  const double best = best_of(evenly_spaced(rough - step, rough + step, 41));
  const double least = share(best);
  return least < std::min(0.2, share(fitted.input.number(keys::time_offset)) / 3) ? std::optional(best) : std::nullopt;
}

}  // namespace

void judge_fit(const RecordFit& fitted, const std::vector<Record>& whole, post::Report& report) {
  const double offset = fitted.input.number(keys::time_offset);
  const std::vector<double> errors = allowed_errors(fitted.records, fitted.input);
  double worst = 0;
  std::vector<std::string> poor, doubtful;
  for (std::size_t i = 0; i < fitted.records.size(); ++i) {
    const Record& record = fitted.records[i];
    const std::vector<double> values = RecordMisfit::values_at(record, fitted.solved, offset);
    const double gap = std::sqrt(std::inner_product(values.begin(), values.end(), record.values.begin(), 0.0,
                                                    std::plus{}, [](double a, double b) { return (a - b) * (a - b); }) /
                                 static_cast<double>(values.size()));
    if (!record.is_size) worst = std::max(worst, gap / errors[i]);
    if (gap > doubtful_gap * errors[i])
      (gap > poor_gap * errors[i] ? poor : doubtful)
          .push_back(fmt::format("{} by {}", record.is_size ? "the pool's " + record.name : record.name,
                                 (record.is_size ? units::length : units::temperature).format(gap, 3)));
  }
  const auto better = worst > 0.5 ? better_offset(fitted, whole) : std::nullopt;
  if (better)
    (worst > 1 ? report.faults : report.cautions)
        .push_back(fmt::format("The records' clock seems to show {:.4g} s when the job starts, and not {:.4g} s. Set "
                               "calibration.time_offset to that, or fit it within a range around it.",
                               *better, offset));
  const std::string_view advice =
      better ? "" : " Check the probes' places and the readings, and fit the keys that are least known.";
  if (!poor.empty())
    report.faults.push_back(
        fmt::format("The fit does not follow the records: it misses {} (RMS).{}", fmt::join(poor, ", "), advice));
  if (!doubtful.empty()) report.cautions.push_back(fmt::format("The fit misses {} (RMS).", fmt::join(doubtful, ", ")));
}

}  // namespace lamina::thermal
