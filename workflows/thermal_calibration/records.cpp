#include "workflows/thermal_calibration/records.h"

#include <algorithm>
#include <cmath>

#include "calibration/data/data_file.h"
#include "workflows/thermal/schema.h"
#include "workflows/thermal/wording.h"
#include "workflows/thermal_calibration/clock_times.h"
#include "workflows/thermal_calibration/false_readings.h"

namespace lamina::thermal {
namespace {

using calibration::DataColumn;
using calibration::DataTable;

std::vector<double> in_si(const DataColumn& column, const Dimension& dimension, const std::string& file) {
  const auto to_si = conversion(column.unit, dimension);
  if (!to_si)
    throw input_error("{}: column {} needs a unit of {}; head it \"{}_{}\", say", file, column.label(), dimension.name,
                      column.name, dimension.shown);
  std::vector<double> values = column.values;
  std::ranges::transform(values, values.begin(), *to_si);
  return values;
}

struct Times {
  std::vector<double> seconds;
  bool are_of_clock = false;
};

/// A time that has a unit counts before the time of day.
Times times_of(const DataTable& table, const std::string& file) {
  const DataColumn* named = nullptr;
  std::optional<std::vector<double>> of_clock;
  for (const DataColumn& column : table.columns) {
    const auto seconds = clock_seconds(column.values);
    if (!seconds && conversion(column.unit, units::time)) return {in_si(column, units::time, file)};
    if (!of_clock) of_clock = seconds;
    if (named == nullptr && column.mentions({"t ", "time", "zeit", "temps ", "tiempo"}) &&
        !conversion(column.unit, units::temperature))
      named = &column;
  }
  if (of_clock) return {*of_clock, true};
  return named == nullptr ? Times() : Times{in_si(*named, units::time, file)};
}

/// What the column records; one without a name if nothing.
Record meaning_of(const DataColumn& column, const std::vector<Key>& probes) {
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const std::string name = keys::probes.member(probes[i].name).value_or("");
    if (lower(name) == lower(column.name)) return {name, false, i + 1, {}, {}};
  }
  constexpr std::array sizes{"length", "width", "depth", "penetration"};
  std::string words = lower(column.name);
  std::erase_if(words, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (std::ranges::any_of(std::array{"", "pool", "meltpool"},
                            [&](std::string prefix) { return words == prefix + sizes[i]; }))
      return {sizes[i], true, i + 1, {}, {}};
  }
  return {};
}

/// Adds the rows of the column that have a value, and a time if there are times. Returns how many values cannot be, as
/// the 9.9e37 or -9999 with which loggers mark an overflow.
std::size_t take_rows(const DataColumn& column, const std::vector<double>& times, const std::string& file,
                      Record& record) {
  if (times.empty() && !record.is_size)
    throw input_error("{}: there is no column of time; head it \"time_s\", say", file);
  const std::vector<double> values = in_si(column, record.is_size ? units::length : units::temperature, file);
  std::vector<double> impossible;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row]) || (!times.empty() && std::isnan(times[row]))) continue;
    if (record.is_size ? values[row] < 0 || values[row] > 1 : values[row] < 10 || values[row] > 5e3) {
      impossible.push_back(column.values[row]);
      continue;
    }
    record.values.push_back(values[row]);
    if (!times.empty()) record.times.push_back(times[row]);
  }
  // A mark is always the same number, with one sign or the other.
  if (std::ranges::any_of(impossible,
                          [&](double value) { return record.is_size || std::abs(value) != std::abs(impossible[0]); }))
    throw input_error("{}: column {} holds {:g}, which cannot be; empty that cell, or mend the unit", file,
                      column.label(), impossible[0]);
  if (!std::ranges::is_sorted(record.times))
    throw input_error("{}: the time goes backwards; give each run a file of its own", file);
  return impossible.size();
}

/// A logger's remark in the middle of a table, such as "OPEN, OPEN", is no new heading.
std::vector<DataTable> tables_of(const std::string& file, const std::vector<Key>& probes) {
  std::vector<DataTable> tables;
  for (DataTable& table : calibration::read_tables(file, 1, 0, with_clock_times_as_numbers)) {
    const auto is_known = [&](const DataColumn& column) { return !meaning_of(column, probes).name.empty(); };
    const auto goes_on = [&](const DataTable& before) {
      const DataColumn &first = table.columns.front(), &earlier = before.columns.front();
      return table.sheet == before.sheet && first.number == earlier.number &&
             first.values.front() > earlier.values.back() &&
             std::ranges::all_of(table.columns, [&](const DataColumn& column) {
               return column.unit.empty() && std::ranges::count(before.columns, column.number, &DataColumn::number) > 0;
             });
    };
    if (tables.empty() || std::ranges::any_of(table.columns, is_known) || !goes_on(tables.back())) {
      tables.push_back(std::move(table));
      continue;
    }
    for (DataColumn& column : tables.back().columns) {
      const auto more = std::ranges::find(table.columns, column.number, &DataColumn::number);
      if (more == table.columns.end()) {
        column.values.resize(column.values.size() + table.columns.front().values.size(), NAN);
      } else {
        std::ranges::copy(more->values, std::back_inserter(column.values));
      }
    }
  }
  return tables;
}

/// All the records, and which of them count by the time of day.
struct RecordReader {
  void read(const std::string& file) {
    const std::size_t before = records.size();
    std::vector<std::string> ignored;
    for (const DataTable& table : tables_of(file, probes)) {
      Times times = times_of(table, file);
      if (times.are_of_clock) place_on_clock(times.seconds);
      for (const DataColumn& column : table.columns) {
        Record record = meaning_of(column, probes);
        if (!record.name.empty()) {
          add(std::move(record), column, times, file);
        } else if (!conversion(column.unit, units::time) && !clock_seconds(column.values)) {
          ignored.push_back(column.label());
        }
      }
    }
    if (records.size() == before)
      throw input_error(
          "{}: no column is named after a probe of the case, or length, width, depth or penetration; there are {}",
          file, fmt::join(ignored, ", "));
    if (!ignored.empty())
      report.notes.push_back(
          fmt::format("Ignored in {}: {}.", std::filesystem::path(file).filename().string(), fmt::join(ignored, ", ")));
  }

  /// Records start within half a day of one another, though midnight may lie between.
  void place_on_clock(std::vector<double>& seconds) {
    constexpr double day = 86'400;
    const double start = *std::ranges::find_if(seconds, [](double time) { return !std::isnan(time); });
    const double shift = std::isnan(clock_start) ? 0 : day * std::round((clock_start - start) / day);
    for (double& time : seconds) time += shift;
    clock_start = std::fmin(clock_start, start + shift);
  }

  void add(Record record, const DataColumn& column, const Times& times, const std::string& file) {
    if (const std::size_t marks = take_rows(column, times.seconds, file, record); marks > 0)
      report.notes.push_back(fmt::format("{} marks an overflow in {}.", record.name, counted(marks, "row", "rows")));
    if (record.values.empty()) return;
    if (times.are_of_clock) by_clock.push_back(records.size());
    records.push_back(std::move(record));
  }

  std::vector<Key> probes;
  post::Report& report;
  std::vector<Record> records = {};
  std::vector<std::size_t> by_clock = {};
  double clock_start = NAN;
};

}  // namespace

std::vector<Record> read_records(const Case& input, post::Report& report) {
  if (!input.has(keys::records)) throw input_error("name at least one record after the case");
  RecordReader reader{input.members(keys::probes), report};
  for (const std::string& file : input.words(keys::records)) reader.read(file);
  if (!reader.by_clock.empty())
    report.notes.emplace_back("Times of day count from the first row of the earliest record.");
  for (const std::size_t number : reader.by_clock) {
    for (double& time : reader.records[number].times) time = std::round(1e6 * (time - reader.clock_start)) / 1e6;
  }
  for (Record& record : reader.records) {
    if (!record.is_size) std::ranges::copy(drop_false_readings(record), std::back_inserter(report.cautions));
  }
  return std::move(reader.records);
}

}  // namespace lamina::thermal
