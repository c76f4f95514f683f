#include "fem/process/readers/path_file.h"

#include <algorithm>
#include <cmath>

#include "core/files.h"

namespace lamina::thermal {
namespace {

struct Format {
  std::string_view name;
  std::string_view text;
  WrittenPath (*read)(std::string_view, const Case&);
  std::string_view power_unit;  ///< empty if the format leaves it open
};

const std::vector<Format>& formats() {
  static const std::vector<Format> table{
      {"gcode", "G-code", read_gcode, ""},
      {"events", "rows of time in s, x, y, z and power", read_events, ""},
      {"adamantine", "its segments, in m",
       [](std::string_view text, const Case& in) { return read_segments(text, in, 1); }, "factor"},
      {"3DThesis", "its segments, in mm",
       [](std::string_view text, const Case& in) { return read_segments(text, in, 1e-3); }, "factor"},
      {"AdditiveFOAM", "its segments, in m and W",
       [](std::string_view text, const Case& in) { return read_segments(text, in, 1); }, "W"},
  };
  return table;
}

const Key format = Key::choice("path.format", choices_of(formats()),
                               "The format of that file. By default its ending or its header tells.");

const Format& format_of(std::string_view text, const Case& input) {
  if (input.has(format)) return choose(formats(), input.text(format));
  const std::string ending = lower(std::filesystem::path(input.text(keys::path_file)).extension().string());
  const bool is_gcode = std::ranges::count(std::array{".gcode", ".gco", ".g", ".nc", ".ngc", ".mpf", ".tap", ".eia",
                                                      ".cnc", ".min", ".pgm"},
                                           ending) > 0;
  const std::string name = is_gcode ? "gcode" : format_of_table(text, input);
  if (name.empty())
    throw input.error(format, "neither the ending nor the header of {} tells its format; give one of {}",
                      input.text(keys::path_file), fmt::join(names_of(formats()), ", "));
  return choose(formats(), name);
}

/// What a power of 1 in the file is in watts.
double watts_of(const Case& input, const Format& read_as, std::optional<double> stated, double highest) {
  const std::string unit =
      input.has(keys::power_unit) ? input.text(keys::power_unit) : std::string(stated ? "stated" : read_as.power_unit);
  const auto is_beams = [&](double watts) {
    return input.has(keys::power) && std::abs(watts - input.number(keys::power)) <= 1e-9 * watts;
  };
  if (unit == "factor") return input.number(keys::power);
  if (unit == "relative" || (unit.empty() && (highest == 1 || is_beams(highest))))
    return input.number(keys::power) / highest;
  if (unit.empty())
    throw input.error(keys::power_unit, "{} has powers up to {:g} and no unit for them; give one of {}",
                      input.text(keys::path_file), highest, fmt::join(names_of(keys::power_unit.choices), ", "));
  const double watts = unit == "stated" ? stated.value_or(1) : (unit == "kW" ? 1e3 : 1);
  if (input.has(keys::power) && !is_beams(highest * watts))
    throw input.error(keys::power,
                      "the path file gives up to {:g} W; remove this key, or scale the file to it with path.power_unit "
                      "= \"relative\"",
                      highest * watts);
  return watts;
}

}  // namespace

namespace keys {
const Key path_file = Key::of_kind(Key::Kind::path, "path.file", "A file with the path, in place of the keys above.");
const Key length_unit =
    Key::of_kind(Key::Kind::text, "path.length_unit",
                 "Of a file that states none, or in place of the usual one of segments: \"mm\", say.");
const Key power_unit = Key::choice(
    "path.power_unit",
    {{"W", "watts"}, {"kW", "kilowatts"}, {"factor", "times beam.power"}, {"relative", "the highest is beam.power"}},
    "What the file's powers mean, where its format leaves that open.");
const Key travel_time =
    Key::choice("path.travel_time",
                {{"as-written", "at their speed"}, {"none", "at once; dwells and the times of an event series stay"}},
                "How moves with the beam off are made.")
        .otherwise("as-written");
const Key feed_unit = Key::of_kind(
    Key::Kind::text, "path.feed_unit",
    "Of G-code's F and of segments' speeds, such as \"mm/s\". After G20 or G21 the default is that unit a minute.");
const Key power =
    Key::quantity("beam.power", units::power, "Power of the beam, unless the path file gives watts.").within(0, 1e6);
}  // namespace keys

std::vector<Key> path_file_keys() {
  return Schema({{keys::path_file, format, keys::length_unit, keys::power_unit, keys::travel_time, keys::feed_unit},
                 gcode_keys()})
      .keys();
}

std::optional<double> given_unit(const Case& input, const Key& key, const Dimension& dimension) {
  return input.has(key) ? std::optional(input.unit(key, dimension)) : std::nullopt;
}

double distance(const Point& a, const Point& b) { return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }

std::vector<Move> read_path_file(const Case& input) {
  const std::string& file = input.text(keys::path_file);
  const std::string text = read_text(file, 1U << 28U);
  const Format& read_as = format_of(text, input);
  WrittenPath written = read_as.read(text, input);
  std::vector<Move> moves = std::move(written.moves);
  const bool travels_at_once = input.text(keys::travel_time) == "none";
  double highest = 0;
  for (Move& move : moves) {
    if (travels_at_once && move.is_travel && move.power == 0) move.seconds = 0;
    if (std::isnan(move.seconds) && read_as.read == read_gcode)
      throw input_error("{}:{}: this move has no speed; give an F word or path.feed, or path.rapid_speed for G0", file,
                        move.line);
    if (!(distance(move.to, {}) < 1e3))
      throw input_error("{}:{}: this lies a kilometre or more from the origin; check the unit", file, move.line);
    if (!(move.seconds >= 0 && move.seconds < 1e8))
      throw input_error("{}:{}: this takes {:g} s; times must rise, and speeds be above zero", file, move.line,
                        move.seconds);
    if (!(move.power >= 0)) throw input_error("{}:{}: the power is negative", file, move.line);
    if (move.seconds > 0) highest = std::max(highest, move.power);
  }
  if (highest == 0)
    throw input_error(
        "{}: the beam is never on{}", file,
        read_as.read == read_gcode ? "; name the code that lights it in path.on_codes, which may be \"G1\"" : "");
  const double watts = watts_of(input, read_as, written.watts, highest);
  if (!(highest * watts <= keys::power.high))
    throw input_error("{}: the power reaches {:g} W; check its unit", file, highest * watts);
  for (Move& move : moves) move.is_lit = std::exchange(move.power, move.power * watts) > 0;
  return moves;
}

}  // namespace lamina::thermal
