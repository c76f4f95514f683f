#include "calibration/data/record.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "calibration/data/channels.h"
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

constexpr std::size_t fewest_rows = 10;

struct SizeRule {
  const Key& key;
  std::string_view name;
  double Sizes::* member;
  bool (*is_named)(const Heading&);
};

const std::array<SizeRule, 6> size_rules{{
    {keys::width, "width", &Sizes::width,
     [](const Heading& h) {
       return h.mentions({"width", "*breite", "largeur", "anch", "largura", "larghezza", "b0 "});
     }},
    {keys::thickness, "thickness", &Sizes::thickness,
     [](const Heading& h) { return h.mentions({"thick", "*dicke", "*paisseur", "espes", "spessore", "a0 "}); }},
    {keys::diameter, "diameter", &Sizes::diameter,
     [](const Heading& h) { return h.mentions({"diam", "diám", "diâm", "*durchmesser", "d0 "}); }},
    {keys::area, "area", &Sizes::area,
     [](const Heading& h) {
       return h.mentions({"area", "área", "Área", "cross sec", "sec", "*querschnitt", "s0 ", "a0 "});
     }},
    {keys::gauge_length, "gauge length", &Sizes::gauge_length,
     [](const Heading& h) {
       return h.mentions({"gauge len", "gage len", "*messl", "*meßl", "l0 ", "longueur init", "longitud ini",
                          "longitud cal", "initial len"}) ||
              lower(h.name) == "length";
     }},
    {keys::grip_distance, "grip distance", &Sizes::grip_distance,
     [](const Heading& h) { return h.mentions({"grip sep", "grip dist", "grip to grip", "einspannl"}); }},
}};

double size_in_header(const DataTable& table, const SizeRule& rule) {
  for (const Remark& remark : table.remarks) {
    const bool is_other =
        remark.mentions({"final", "after", "fracture", "break", "*bruch", "reduc", "rupture", "rotura"}) ||
        (remark.mentions({"grip", "head", "shoulder", "end "}) && rule.member != &Sizes::grip_distance);
    const auto to_si = remark.unit.empty() ? std::nullopt : conversion(remark.unit, rule.key.dimension);
    if (to_si && remark.value > 0 && !is_other && rule.is_named(remark)) return (*to_si)(remark.value);
  }
  return 0;
}

/// Takes each size from the first source that has it, and notes which that was.
class SizeFinder {
public:
  explicit SizeFinder(Record& record) : record_(record) {}

  void offer(Sizes more, std::string_view source) {
    Sizes& sizes = record_.sizes;
    // A source gives only what agrees with the cross-section that the earlier ones began.
    if (sizes.area > 0) more.width = more.thickness = more.diameter = 0;
    if (sizes.width + sizes.thickness > 0) more.diameter = more.area = 0;
    if (sizes.diameter > 0) more.width = more.thickness = more.area = 0;
    if (more.width * more.thickness > 0) more.diameter = 0;
    std::vector<std::string> taken;
    for (const SizeRule& rule : size_rules) {
      if (sizes.*rule.member > 0 || !(more.*rule.member > 0)) continue;
      sizes.*rule.member = more.*rule.member;
      taken.push_back(fmt::format("{} {}", rule.name, rule.key.dimension.format(sizes.*rule.member)));
    }
    if (!taken.empty()) record_.notes.push_back(fmt::format("{}, {}", fmt::join(taken, ", "), source));
    if (sizes.area == 0)
      sizes.area =
          sizes.diameter > 0 ? std::numbers::pi / 4 * sizes.diameter * sizes.diameter : sizes.width * sizes.thickness;
  }

private:
  Record& record_;
};

double ratio_of(const std::optional<Channel>& top, const std::optional<Channel>& bottom) {
  return top && bottom ? std::abs(proportion(bottom->values, top->values).value_or(0)) : 0;
}

void fill_curve(const Channels& channels, const Sizes& given, Record& record) {
  const Sizes& sizes = record.sizes;
  const bool length_is_given = given.gauge_length + (record.is_extensometer ? 0 : given.grip_distance) > 0;
  const bool uses_force = channels.force && (sizes.area > 0 || !channels.stress);
  const bool uses_extension = channels.extension && (length_is_given || !channels.strain);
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
  const double area = uses_force && !record.lacks_area ? sizes.area : 1;
  const double length = uses_extension && !record.lacks_length ? record.length : 1;
  for (std::size_t row = 0; row < load.values.size(); ++row) {
    if (std::isnan(load.values[row] + stretch.values[row])) continue;
    record.strain.push_back(stretch.is_true && !uses_extension ? std::expm1(stretch.values[row])
                                                               : stretch.values[row] / length);
    record.stress.push_back(load.values[row] / (load.is_true && !uses_force ? 1 + record.strain.back() : area));
    if (channels.time) record.time.push_back(channels.time->values[row]);
  }
  if (record.stress.size() < fewest_rows)
    throw input_error("fewer than {} rows have numbers in both columns {} and {}", fewest_rows, load.label,
                      stretch.label);
  if (const std::size_t empty = load.values.size() - record.stress.size(); empty > 0)
    record.notes.push_back(fmt::format("{} row(s) with an empty cell were left out", empty));
}

void remove_frame(const Case& input, Record& record) {
  const bool has_table = input.has(keys::compliance);
  if (!has_table && !input.has(keys::frame_stiffness)) return;
  if (record.is_extensometer) {
    record.notes.emplace_back("the frame's compliance is not needed: an extensometer does not see it");
    return;
  }
  if (record.sizes.area == 0 || record.length == 0)
    throw input_error("the frame's compliance needs the specimen's size; give --area and --gauge-length");
  Channels frame;
  if (has_table) {
    const std::string& file = input.text(keys::compliance);
    at_place(file, [&] { frame = find_channels(read_tables(file, 2).front(), {}); });
    const bool is_whole = frame.force && frame.extension &&
                          std::ranges::none_of(frame.extension->values, [](double v) { return std::isnan(v); });
    if (!is_whole || !std::ranges::is_sorted(frame.force->values))
      throw input_error("{}: give a rising force and the frame's travel in every row", file);
    const double reach = std::ranges::max(record.stress) * record.sizes.area;
    if (reach > 1.001 * frame.force->values.back()) {
      throw input_error("{} ends at {}, and the test reaches {}; extend the table", file,
                        units::force.format(frame.force->values.back()), units::force.format(reach));
    }
  }
  const double stiffness = input.number_or(keys::frame_stiffness, 0);
  for (std::size_t row = 0; row < record.strain.size(); ++row) {
    const double load = record.stress[row] * record.sizes.area;
    record.strain[row] -=
        (has_table ? interpolate(frame.force->values, frame.extension->values, load) : load / stiffness) /
        record.length;
  }
  record.frame_is_removed = true;
  record.notes.emplace_back("the frame's own travel was taken off");
}

Record read_record(const DataTable& table, const Case& input, const Sizes& given, const Sizes& usual) {
  const auto text = [&](const Key& key) { return input.has(key) ? input.text(key) : ""; };
  const Channels channels = find_channels(
      table, {text(keys::force), text(keys::stress), text(keys::extension), text(keys::strain),
              input.has(keys::sensor) ? std::optional(text(keys::sensor) == "extensometer") : std::nullopt});
  Record record;
  record.is_extensometer = channels.is_extensometer;
  Sizes header;
  for (const SizeRule& rule : size_rules) header.*rule.member = size_in_header(table, rule);
  SizeFinder finder(record);
  finder.offer(given, "as given");
  finder.offer(header, "from the file's header");
  finder.offer({.area = ratio_of(channels.force, channels.stress),
                .gauge_length = ratio_of(channels.extension, channels.strain)},
               "from the ratio of the file's columns");
  finder.offer(usual, "assumed from the case, the model or the specimen's standard");
  fill_curve(channels, given, record);
  remove_frame(input, record);
  return record;
}

/// Parts a record in which tests follow one another: after a break, the extension is suddenly back at its start.
std::vector<Record> split_tests(const Record& record) {
  const double peak = std::ranges::max(record.stress);
  const double reach = std::ranges::max(record.strain) - record.strain.front();
  const auto rows = std::ssize(record.stress);
  const auto holds_test = [&](std::ptrdiff_t first, std::ptrdiff_t last) {
    return last - first >= 10 &&
           *std::max_element(record.stress.begin() + first, record.stress.begin() + last) > 0.3 * peak;
  };
  std::vector<Record> parts;
  for (std::ptrdiff_t first = 0, row = 1; row <= rows; ++row) {
    const bool restarts =
        row < rows && record.strain[row - 1] - record.strain[row] > 0.2 * reach && record.stress[row] < 0.2 * peak &&
        record.strain[row] - record.strain.front() < 0.05 * reach && holds_test(first, row) && holds_test(row, rows);
    if (!restarts && row < rows) continue;
    Record& part = parts.emplace_back(record);
    for (auto* values : {&part.strain, &part.stress, &part.time}) {
      if (!values->empty()) *values = {values->begin() + first, values->begin() + row};
    }
    first = row;
  }
  for (std::size_t i = 0; parts.size() > 1 && i < parts.size(); ++i) parts[i].name += fmt::format(", test {}", i + 1);
  return parts;
}

std::vector<std::filesystem::path> files_of(const Case& input) {
  std::vector<std::filesystem::path> files;
  for (const std::string& name : input.words(keys::files)) {
    if (!std::filesystem::is_directory(name)) {
      files.emplace_back(name);
      continue;
    }
    const auto first = static_cast<std::ptrdiff_t>(files.size());
    for (const auto& entry : std::filesystem::directory_iterator(name)) {
      if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.')) files.push_back(entry.path());
    }
    if (std::ssize(files) == first) throw input_error("the folder {} holds no files", name);
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

}  // namespace

std::vector<Key> measurement_keys() {
  using namespace keys;
  return {files,    force, stress,       extension,     strain,     sensor,          width,  thickness,
          diameter, area,  gauge_length, grip_distance, compliance, frame_stiffness, modulus};
}

std::vector<Record> read_records(const Case& input, const Sizes& usual) {
  if (input.has(keys::diameter) && (input.has(keys::width) || input.has(keys::thickness))) {
    throw input.error(keys::diameter, "give either this or a width and a thickness");
  }
  std::vector<std::pair<std::string, DataTable>> specimens;
  for (const auto& file : files_of(input)) {
    const std::size_t first = specimens.size();
    for (DataTable& table : read_tables(file, fewest_rows)) {
      for (DataTable& part : split_specimens(std::move(table)))
        specimens.emplace_back(file.filename().string(), std::move(part));
    }
    for (std::size_t i = first; specimens.size() > first + 1 && i < specimens.size(); ++i)
      specimens[i].first += fmt::format(" #{}", i + 1 - first);
  }

  std::vector<Record> records;
  for (std::size_t i = 0; i < specimens.size(); ++i) {
    Sizes given;
    for (const SizeRule& rule : size_rules) {
      if (!input.has(rule.key)) continue;
      given.*rule.member =
          input.numbers(rule.key).size() == 1 ? input.number(rule.key) : input.numbers(rule.key, specimens.size())[i];
    }
    Record record;
    at_place(specimens[i].first, [&] { record = read_record(specimens[i].second, input, given, usual); });
    record.name = specimens[i].first;
    std::ranges::move(split_tests(record), std::back_inserter(records));
  }
  return records;
}

}  // namespace lamina::calibration
