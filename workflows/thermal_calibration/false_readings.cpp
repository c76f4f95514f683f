#include "workflows/thermal_calibration/false_readings.h"

#include <algorithm>
#include <cmath>

#include "workflows/thermal/wording.h"

namespace lamina::thermal {
namespace {

/// The least step that the logger makes.
double resolution_of(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  double least = INFINITY;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i] > sorted[i - 1]) least = std::min(least, sorted[i] - sorted[i - 1]);
  }
  return least;
}

/// A temperature comes to rest gently. A reading that runs into its highest or lowest value and stays is cut off there.
bool sticks_at(double level, const std::vector<double>& values) {
  const double steep =
      std::max(4 * resolution_of(values), 2e-3 * (std::ranges::max(values) - std::ranges::min(values)));
  // Between the layers of a slow record the part may well be back at its start.
  const bool is_start = level == values.front() && level < 330;
  for (std::size_t row = 1; !is_start && row + 1 < values.size(); ++row) {
    if (values[row] == level && values[row + 1] == level && std::abs(values[row - 1] - level) > steep)
      return std::ranges::count(values, level) > 2;
  }
  return false;
}

/// Heat that arrives between two rows is still there in the next one, so a true peak has no equal neighbours.
bool is_spike(const std::vector<double>& values, std::size_t row) {
  if (row < 2 || row + 2 >= values.size()) return false;
  const auto [least, most] = std::minmax({values[row - 2], values[row - 1], values[row + 1], values[row + 2]});
  return std::max(values[row] - most, least - values[row]) > std::max(100.0, 5 * (most - least));
}

/// Returns when they were; empty if there were none.
std::vector<double> drop_rows(Record& record, const auto& is_false) {
  std::vector<double> times, values, dropped;
  for (std::size_t row = 0; row < record.values.size(); ++row) {
    const bool drops = is_false(row);
    (drops ? dropped : times).push_back(record.times[row]);
    if (!drops) values.push_back(record.values[row]);
  }
  record.times = std::move(times);
  record.values = std::move(values);
  return dropped;
}

std::string rows_text(const std::vector<double>& times) {
  return fmt::format("{} from {} on", counted(times.size(), "row", "rows"), units::time.format(times.front()));
}

}  // namespace

std::vector<std::string> drop_false_readings(Record& record) {
  std::vector<std::string> findings;
  // An open circuit may read higher still than the end of the range.
  for (int round = 0; round < 2 && !record.values.empty(); ++round) {
    const auto spikes = drop_rows(record, [&](std::size_t row) { return is_spike(record.values, row); });
    if (!spikes.empty())
      findings.push_back(fmt::format("The readings of {} have lone spikes, in {}. The fit leaves them out.",
                                     record.name, rows_text(spikes)));
    for (const double level : {std::ranges::max(record.values), std::ranges::min(record.values)}) {
      if (!sticks_at(level, record.values)) continue;
      findings.push_back(fmt::format(
          "The readings of {} are saturated at {:.5g} °C, in {}. The fit leaves them out.", record.name, level - 273.15,
          rows_text(drop_rows(record, [&](std::size_t row) { return record.values[row] == level; }))));
    }
  }
  return findings;
}

}  // namespace lamina::thermal
