#include "calibration/data/record.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "calibration/data/channels.h"
#include "calibration/data/first_loading.h"
#include "calibration/data/frame.h"
#include "calibration/data/series.h"
#include "calibration/data/sizes.h"
#include "calibration/data/sources.h"
#include "calibration/data/trimming.h"
#include "core/table.h"

namespace lamina::calibration {
namespace {

Key column(const std::string& name) {
  return Key::of_kind(
      Key::Kind::text, "measurement." + name,
      "The column of the " + name + ", by name or number, with a unit if the file has none: \"2:unit\".");
}
Key size(const std::string& name, const Dimension& dimension, const std::string& help) {
  return Key::quantity("measurement." + name, dimension, help + " One for all specimens, or one for each.")
      .positive(100)
      .list();
}

}  // namespace

namespace keys {
const Key files =
    Key::of_kind(Key::Kind::path, "measurement.files", "The testing machine's exports, or folders of them.").list();
const Key force = column("force");
const Key stress = column("stress");
const Key extension = column("extension");
const Key strain = column("strain");
const Key transverse = Key::of_kind(Key::Kind::text, "measurement.transverse",
                                    "Likewise of the strain across the width, which a campaign fits too.");
const Key time = column("time");
const Key specimens =
    Key::integer("measurement.specimens", "Which of the curves in those files to take, counted from 1.")
        .within(1, 1e6)
        .list();
const Key sheet = Key::of_kind(Key::Kind::text, "measurement.sheet",
                               "The sheet of a workbook. Without it, every sheet that holds curves is read.");
const Key rate = Key::quantity("measurement.rate", units::rate,
                               "The strain rate, in place of a column of time. One for all specimens, or one for each.")
                     .positive(1e6)
                     .list();
const Key from = Key::of_kind(Key::Kind::text, "measurement.from",
                              "Where the curve starts, as a recorded strain, extension or time with its unit. One for "
                              "all specimens, or one for each.")
                     .list();
const Key to = Key::of_kind(Key::Kind::text, "measurement.to", "Where it ends, in the same way.").list();
const Key modulus_window =
    Key::of_kind(Key::Kind::text, "measurement.modulus_window",
                 "The stretch of the elastic fit, as two stresses, forces or recorded strains: \"50MPa:200MPa\".");
const Key material_class = Key::choice("measurement.material_class",
                                       {{"metal", "its yield curve never falls"},
                                        {"polymer", "it may soften"},
                                        {"brittle", "the record ends at its break, though it may not show that"}},
                                       "What was tested. By default the modulus tells.");
const Key negative =
    Key::of_kind(Key::Kind::flag, "measurement.negative",
                 "The machine counts a pull as negative. A test that necks or breaks shows this by itself.");
const Key sensor = Key::choice(
    "measurement.sensor", {{"extensometer", "the gauge length's extension"}, {"crosshead", "the travel of the grips"}},
    "What the extension measures. A column that is not known to be an extensometer's counts as crosshead travel.");
const Key width = size("width", units::length, "Width of a flat specimen.");
const Key thickness = size("thickness", units::length, "Its thickness.");
const Key diameter = size("diameter", units::length, "Diameter of a round one.");
const Key area = size("area", units::area, "Area of the cross-section.");
const Key gauge_length = size("gauge_length", units::length, "The length whose extension was measured.");
const Key grip_distance = size("grip_distance", units::length, "The free length between the grips.");
const Key compliance =
    Key::of_kind(Key::Kind::path, "measurement.compliance", "A table of the frame's own travel against force.");
const Key modulus = Key::quantity("measurement.modulus", units::stress,
                                  "The known modulus. Any travel beyond it counts as the frame's.")
                        .within(1e5, 2e12);
const Key frame_stiffness =
    Key::quantity("measurement.frame_stiffness", units::stiffness, "In place of that table.").positive();
}  // namespace keys

namespace {

/// The rows that have a load, and a strain too while its sensor lasts.
void fill_rows(const Channels& channels, const Channel& load, const Channel& stretch, Record& record) {
  std::size_t last_reading = stretch.values.size();
  while (last_reading > 0 && std::isnan(stretch.values[last_reading - 1])) --last_reading;
  std::size_t gaps = 0;
  for (std::size_t row = 0; row < load.values.size(); ++row) {
    if (row < last_reading && std::isnan(load.values[row] + stretch.values[row])) ++gaps;
    if (std::isnan(load.values[row] + (row < last_reading ? stretch.values[row] : 0))) continue;
    record.stress.push_back(load.values[row]);
    record.strain.push_back(stretch.values[row]);
    if (channels.time) record.time.push_back(channels.time->values[row]);
    if (channels.transverse) record.transverse.push_back(channels.transverse->values[row]);
    if (channels.crosshead) record.crosshead.push_back(channels.crosshead->values[row]);
  }
  if (last_reading - gaps < fewest_points)
    throw input_error("fewer than {} rows have numbers in both columns {} and {}", fewest_points, load.label,
                      stretch.label);
  if (gaps > 0) record.notes.push_back(fmt::format("left out {} with an empty or unreadable cell", rows_text(gaps)));
  const double peak = load.values[highest(load.values)];
  if (peak > 1.005 * std::ranges::max(record.stress) && peak > -std::ranges::min(record.stress))
    record.cautions.push_back(
        fmt::format("column {} is empty where the load is highest, so the strength is too low", stretch.label));
}

void fill_curve(const Channels& channels, const Case& input, const Sizes& given, Record& record) {
  const Sizes& sizes = record.sizes;
  const bool length_is_given = given.gauge_length + (record.is_extensometer ? 0 : given.grip_distance) > 0;
  const bool uses_force = channels.force && (sizes.area > 0 || !channels.stress);
  const bool uses_extension = channels.extension && (!channels.strain || (length_is_given && !input.has(keys::strain)));
  const double own_length = ratio_of(channels.extension, channels.strain);
  const bool spans_grips =
      !record.is_extensometer && (given.grip_distance > 0 || (given.gauge_length == 0 && sizes.grip_distance > 0));
  record.length =
      !uses_extension && own_length > 0 ? own_length : (spans_grips ? sizes.grip_distance : sizes.gauge_length);
  record.lacks_area = uses_force && sizes.area == 0;
  record.lacks_length = uses_extension && record.length == 0;

  const Channel& load = uses_force ? *channels.force : *channels.stress;
  const Channel& stretch = uses_extension ? *channels.extension : *channels.strain;
  record.notes.insert(record.notes.begin(),
                      fmt::format("{} from column {}, {} from column {}, taken as {}", uses_force ? "force" : "stress",
                                  load.label, uses_extension ? "extension" : "strain", stretch.label,
                                  record.is_extensometer ? "an extensometer's" : "crosshead travel"));
  fill_rows(channels, load, stretch, record);
  record.was_true = (stretch.is_true && !uses_extension) || (load.is_true && !uses_force);
  if (record.was_true)
    record.notes.emplace_back("true values, by their column's name, were turned into engineering ones");
  if (stretch.is_plastic && !input.has(keys::modulus))
    throw input_error("column {} leaves out the elastic strain; add --modulus", stretch.label);
  const double area = uses_force && !record.lacks_area ? sizes.area : 1;
  const double length = uses_extension && !record.lacks_length ? record.length : 1;
  for (std::size_t row = 0; row < record.stress.size(); ++row) {
    double& strain = record.strain[row];
    double& stress = record.stress[row];
    if (stretch.is_plastic) strain += stress / area / input.number(keys::modulus);
    // A plastic strain beside a true stress is a true one.
    strain = !uses_extension && (stretch.is_true || (stretch.is_plastic && load.is_true)) ? std::expm1(strain)
                                                                                          : strain / length;
    stress /= load.is_true && !uses_force ? 1 + std::fmax(strain, 0) : area;
  }
}

/// Draws straight lines from the origin through the few points of a data sheet.
void fill_in_points(Record& record) {
  if (record.stress.size() > 10'000) throw input_error("a table over plastic strain may have at most 10,000 rows");
  record.points = record.stress.size();
  record.time.clear();
  record.crosshead.clear();
  record.transverse.clear();
  if (record.stress.front() != 0) {
    record.strain.insert(record.strain.begin(), 0);
    record.stress.insert(record.stress.begin(), 0);
  }
  for (std::vector<double>* values : {&record.strain, &record.stress}) {
    std::vector<double> filled{values->front()};
    for (std::size_t i = 1; i < values->size(); ++i) {
      const std::vector<double> line = evenly_spaced((*values)[i - 1], (*values)[i], 101);
      filled.insert(filled.end(), line.begin() + 1, line.end());
    }
    *values = filled;
  }
}

Record read_record(const DataTable& table, const Channels& channels, const Case& input, const Sizes& given,
                   const Sizes& usual) {
  Record record;
  record.is_extensometer = channels.is_extensometer;
  record.time_lacks_unit = channels.time_lacks_unit;
  record.notes = channels.notes;
  if (input.has(keys::material_class)) {
    record.ends_at_break = input.text(keys::material_class) == "brittle";
    if (!record.ends_at_break) record.is_metal = input.text(keys::material_class) == "metal";
  }
  record.pulls_negative = input.has(keys::negative) && input.flag(keys::negative);
  find_sizes(table, channels, given, usual, record);
  fill_curve(channels, input, given, record);
  if (table.columns.front().values.size() < fewest_rows &&
      (table.lost_first_row || record.stress.size() < table.columns.front().values.size()))
    throw input_error("a cell of this short table is empty or no number, and every point counts; fill it in");
  if (record.stress.size() < fewest_rows || (channels.strain && channels.strain->is_plastic)) fill_in_points(record);
  record.is_pull = orient(record);  // the preparation refuses a record that stays negative
  remove_frame(input, record);
  return record;
}

/// Parts a record in which tests follow one another: after a break, the extension is suddenly back at its start.
std::vector<Record> split_tests(const Record& record) {
  const double peak = quantile(record.stress, 0.99);
  const double reach = record.strain[highest(record.strain)] - record.strain.front();
  const auto rows = std::ssize(record.stress);
  const auto holds_test = [&](std::ptrdiff_t first, std::ptrdiff_t last) {
    return last - first >= 10 &&
           *std::max_element(record.stress.begin() + first, record.stress.begin() + last) > 0.3 * peak;
  };
  std::vector<Record> parts;
  for (std::ptrdiff_t first = 0, row = 1; row <= rows; ++row) {
    const bool restarts = row < rows && record.strain[row - 1] - record.strain[row] > 0.2 * reach &&
                          std::abs(record.stress[row]) < 0.2 * peak && record.stress[row - 1] > -0.1 * peak &&
                          record.strain[row] - record.strain.front() < 0.05 * reach && holds_test(first, row) &&
                          holds_test(row, rows);
    if (!restarts && row < rows) continue;
    parts.emplace_back(record).keep_rows(first, row);
    first = row;
  }
  for (std::size_t i = 0; parts.size() > 1 && i < parts.size(); ++i) parts[i].name += fmt::format(", test {}", i + 1);
  return parts;
}

}  // namespace

void Record::keep_rows(const std::vector<std::size_t>& rows) {
  for (std::vector<double>* values : {&strain, &stress, &time, &crosshead, &transverse}) {
    if (values->empty()) continue;
    for (std::size_t i = 0; i < rows.size(); ++i) (*values)[i] = (*values)[rows[i]];
    values->resize(rows.size());
  }
}

void Record::keep_rows(std::size_t first, std::size_t last) {
  std::vector<std::size_t> rows(last - first);
  std::iota(rows.begin(), rows.end(), first);
  keep_rows(rows);
}

void Record::rescale(double stress_factor, double strain_factor) {
  for (double& value : stress) value *= stress_factor;
  for (double& value : strain) value *= strain_factor;
  slack_stress *= stress_factor;
  if (modulus_window) {
    const double factor = modulus_window->is_strain ? strain_factor : stress_factor;
    modulus_window->low *= factor;
    modulus_window->high *= factor;
  }
  is_nominal = true;
}

std::vector<Key> measurement_keys() {
  using namespace keys;
  return {files,          sheet,      specimens,    force,         stress,     extension,       strain,
          transverse,     keys::time, rate,         sensor,        negative,   width,           thickness,
          diameter,       area,       gauge_length, grip_distance, compliance, frame_stiffness, modulus,
          modulus_window, from,       to,           material_class};
}

std::vector<Record> read_records(const Case& input, const Sizes& usual) {
  if (input.has(keys::diameter) && (input.has(keys::width) || input.has(keys::thickness))) {
    throw input.error(keys::diameter, "give either this or a width and a thickness");
  }
  const std::vector<Source> sources = read_sources(input);
  std::vector<Record> records;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Source& source = sources[i];
    const Sizes given = given_sizes(input, i, sources.size());
    Record record;
    at_place(source.name, [&] { record = read_record(source.table, source.channels, input, given, usual); });
    record.name = source.name;
    record.notes.insert(record.notes.end(), source.notes.begin(), source.notes.end());
    std::ranges::move(split_tests(record), std::back_inserter(records));
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (input.has(keys::rate))
      records[i].strain_rate = input.numbers(keys::rate).size() == 1 ? input.number(keys::rate)
                                                                     : input.numbers(keys::rate, records.size())[i];
    trim_by_hand(input, i, records.size(), records[i]);
  }
  return records;
}

}  // namespace lamina::calibration
