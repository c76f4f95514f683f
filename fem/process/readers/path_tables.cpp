#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/cells.h"
#include "core/text.h"
#include "fem/process/readers/path_file.h"

namespace lamina::thermal {
namespace {

/// Writers that add a small time to keep rows apart may step back by it.
constexpr double time_jitter = 1e-6;

/// A column's heading, as in "x (mm)" or "power_kW".
struct Heading {
  explicit Heading(std::string_view text) {
    text = trim(text.substr(std::min(text.find_first_not_of("#* "), text.size())));
    std::size_t cut = text.find_first_of("([/");
    if (cut == std::string_view::npos) cut = std::min(text.find_last_of(" _"), text.size());
    whole = lower(text);
    name = lower(trim(text.substr(0, cut)));
    std::ranges::copy_if(text.substr(cut), std::back_inserter(unit), [](char c) { return !std::strchr("()[] _", c); });
    if (unit.starts_with('/')) unit.erase(0, 1);
  }

  /// Whether its first word is one of these.
  [[nodiscard]] bool starts_with(std::initializer_list<std::string_view> words) const {
    return std::ranges::count(words, whole.substr(0, whole.find_first_of(" _-([/"))) > 0;
  }

  std::string whole, name, unit;
};

struct PathTable {
  struct Row {
    std::vector<double> values;  ///< NaN for text
    std::size_t line;
    std::vector<std::string> cells;  ///< only of a row with text
  };

  std::string header;  ///< in lower case
  std::vector<Heading> headings;
  std::optional<Row> count;  ///< adamantine's number of rows
  std::vector<Row> rows;
  bool shows_gaps = true;  ///< between blanks, a missing value shifts the rest of its row
};

/// Where x, y and z are, if the headings name each once.
std::optional<std::array<std::size_t, 3>> axis_columns(const std::vector<Heading>& headings) {
  std::array<std::size_t, 3> columns{};
  for (std::size_t a = 0; a < 3; ++a) {
    const std::string_view axis = std::string_view("xyz").substr(a, 1);
    auto found = std::ranges::find(headings, axis, &Heading::name);
    if (found == headings.end())
      found = std::ranges::find_if(headings, [&](const Heading& heading) { return heading.starts_with({axis}); });
    if (found == headings.end()) return {};
    columns[a] = static_cast<std::size_t>(found - headings.begin());
  }
  return columns;
}

void add_header_row(std::span<const std::string> cells, PathTable& table) {
  table.header += lower(fmt::format("{} ", fmt::join(cells, " ")));
  std::vector<Heading> headings(cells.begin() + (cells.front() == "#" ? 1 : 0), cells.end());
  const auto is_unit = [](const Heading& heading) { return heading.whole.size() < 6; };
  if (axis_columns(headings)) {
    table.headings = std::move(headings);
  } else if (headings.size() == table.headings.size() && std::ranges::all_of(headings, is_unit)) {
    for (std::size_t i = 0; i < headings.size(); ++i) table.headings[i].unit = Heading("_(" + cells[i]).unit;
  }
}

PathTable read_table(std::string_view written, const Case& input) {
  const std::string& file = input.text(keys::path_file);
  std::string text(written);
  const bool has_other_separator = text.find(';') != std::string::npos || text.find(", ") != std::string::npos;
  std::ranges::replace(text, '\t', has_other_separator ? '\t' : ' ');
  const Dialect dialect = find_dialect(text, file);
  PathTable table;
  table.shows_gaps = dialect.separator != ' ';
  std::optional<PathTable::Row> end_marker;
  std::ptrdiff_t margin = 0;
  for_each_row(text, dialect.separator, [&](std::span<const std::string> cells, std::size_t line) {
    while (cells.back().empty() && cells.size() > table.headings.size()) cells = cells.first(cells.size() - 1);
    const auto whole_row = cells;
    // Past the margin of the first row, an empty cell is a missing value.
    if (table.rows.empty()) margin = std::ranges::find_if_not(cells, &std::string::empty) - cells.begin();
    for (auto i = margin; i > 0 && cells.front().empty(); --i) cells = cells.subspan(1);
    if (!table.rows.empty() && cells.front().find_first_of("#*") == 0) return;
    PathTable::Row row{{}, line, {}};
    for (const std::string& cell : cells) row.values.push_back(cell_number(cell, dialect.decimal_mark).value_or(NAN));
    const auto numbers = std::ranges::count_if(row.values, [](double value) { return !std::isnan(value); });
    if (numbers < std::ssize(cells)) row.cells.assign(cells.begin(), cells.end());
    if (table.rows.empty() && numbers < 3 && (cells.size() == 1 || std::isnan(row.values[0]))) {
      if (!std::isnan(row.values[0])) table.count = row;
      add_header_row(whole_row, table);
    } else if (numbers == 0) {
      if (!end_marker) end_marker = row;
    } else if (end_marker) {
      throw input_error("{}:{}: \"{}\" is not a number, and rows follow it", file, end_marker->line,
                        printable(end_marker->cells.front()));
    } else if (table.rows.size() == most_moves) {
      throw input_error("{} has more than {} rows", file, most_moves);
    } else {
      table.rows.push_back(std::move(row));
    }
  });
  // An empty heading stands over a column of row numbers, or over an empty one.
  while (!table.rows.empty() && table.headings.size() > table.rows.front().values.size() &&
         table.headings.front().whole.empty())
    table.headings.erase(table.headings.begin());
  return table;
}

double value_at(const PathTable::Row& row, std::size_t column, const std::string& file) {
  if (std::isnan(row.values[column]))
    throw input_error("{}:{}: \"{}\" is not a number", file, row.line, printable(row.cells[column]));
  return row.values[column];
}

void require_columns(const PathTable::Row& row, std::size_t least, std::size_t most, std::string_view names,
                     const std::string& file) {
  if (row.values.size() < least || row.values.size() > most)
    throw input_error("{}:{}: this row has {} values, not the {} that hold {}", file, row.line, row.values.size(),
                      least, names);
}

/// The columns of time, x, y, z and power.
std::array<std::size_t, 5> event_columns(const PathTable& table, const std::string& file) {
  const auto axes = axis_columns(table.headings);
  if (!axes || table.rows.empty()) return {0, 1, 2, 3, 4};
  if (const std::size_t count = table.rows.front().values.size(); table.headings.size() != count) {
    if (count == 5 && std::ranges::is_sorted(*axes) && (*axes)[0] > 0) return {0, 1, 2, 3, 4};
    throw input_error("{}:{}: this row has {} values, and there are {} headings", file, table.rows.front().line, count,
                      table.headings.size());
  }
  const auto only = [&](std::string_view what, std::size_t usual, const auto& is_it) {
    const auto count = std::ranges::count_if(table.headings, is_it);
    if (count == 1)
      return static_cast<std::size_t>(std::ranges::find_if(table.headings, is_it) - table.headings.begin());
    if (table.headings.size() <= 5 && *axes == std::array<std::size_t, 3>{1, 2, 3}) return usual;
    throw input_error("{}: {} of the columns is headed as the {}; head just one \"{}\"", file,
                      count == 0 ? "none" : "more than one", what, what);
  };
  return {only("time", 0,
               [](const Heading& heading) { return heading.starts_with({"t", "time", "zeit", "temps", "tiempo"}); }),
          (*axes)[0], (*axes)[1], (*axes)[2], only("power", 4, [](const Heading& heading) {
            return heading.starts_with({"p", "leistung", "puissance"}) ||
                   heading.whole.find("power") != std::string::npos;
          })};
}

/// The unit that a column's heading states, in SI.
std::optional<double> headed_unit(const PathTable& table, std::size_t column, const Dimension& dimension) {
  const auto to_si = !table.rows.empty() && table.headings.size() == table.rows.front().values.size() &&
                             column < table.headings.size() && !table.headings[column].unit.empty()
                         ? conversion(table.headings[column].unit, dimension)
                         : std::nullopt;
  return to_si ? std::optional(to_si->scale) : std::nullopt;
}

double length_unit_of(const PathTable& table, std::size_t column, const Case& input) {
  const auto headed = headed_unit(table, column, units::length);
  if (headed && !input.has(keys::length_unit)) return *headed;
  const double given = input.unit(keys::length_unit, units::length);
  if (std::abs(headed.value_or(given) / given - 1) > 1e-9)
    throw input.error(keys::length_unit, "the file's heading says {}; remove this key", table.headings[column].unit);
  return given;
}

}  // namespace

std::string format_of_table(std::string_view text, const Case& input) {
  if (std::ranges::any_of(std::array{"G1 ", "G01", "G1X", "g1 "},
                          [&](const char* code) { return text.find(code) != std::string_view::npos; }))
    return "gcode";
  const PathTable table = read_table(text, input);
  const auto mentions = [&](std::string_view part) { return table.header.find(part) != std::string::npos; };
  if (table.rows.empty()) return "";
  const bool has_modes =
      std::ranges::all_of(table.rows, [](const auto& row) { return row.values[0] == 0 || row.values[0] == 1; });
  if (table.rows.front().values.size() == 5 ||
      (!table.count && !table.header.starts_with("mode") && (!has_modes || (mentions("time") && !mentions("mode")))))
    return "events";
  if (table.count) return "adamantine";
  if (mentions("(mm)") && !mentions("(w)")) return "3DThesis";
  return (mentions("(m)") && mentions("(w)")) || (mentions("z power ") && mentions("param") && !mentions("("))
             ? "AdditiveFOAM"
             : "";
}

WrittenPath read_events(std::string_view text, const Case& input) {
  const std::string& file = input.text(keys::path_file);
  const PathTable table = read_table(text, input);
  const std::array columns = event_columns(table, file);
  const std::size_t least = std::ranges::max(columns) + 1;
  const auto is_placeholder = [&](const PathTable::Row& row) {
    return row.cells.size() >= least && lower(row.cells[columns[4]]).find("power") != std::string::npos;
  };
  const bool has_placeholder = std::ranges::any_of(table.rows, is_placeholder);
  WrittenPath path{{}, has_placeholder ? std::nullopt : headed_unit(table, columns[4], units::power)};
  const double time_unit = headed_unit(table, columns[0], units::time).value_or(1);
  double time = 0;
  double power = 0;
  for (const PathTable::Row& row : table.rows) {
    // A longer row than the others has its decimals or thousands marked by the separator.
    const std::size_t width = table.rows.front().values.size();
    require_columns(row, table.shows_gaps ? least : std::max(least, width), std::max(width, table.headings.size()),
                    "time, x, y, z and power", file);
    Move& move = path.moves.emplace_back(Move{{}, time_unit * value_at(row, columns[0], file) - time, power, row.line});
    for (std::size_t a = 0; a < 3; ++a) move.to[a] = value_at(row, columns[a + 1], file);
    if (move.seconds < 0 && move.seconds > -time_jitter) move.seconds = 0;
    time += move.seconds;
    power = is_placeholder(row) ? 1 : value_at(row, columns[4], file);
    if (has_placeholder && power != 0 && power != 1)
      throw input_error("{}:{}: other rows have a placeholder for the power; write numbers in all or none", file,
                        row.line);
  }
  for (std::size_t a = 0; a < 3; ++a) {
    const double unit = length_unit_of(table, columns[a + 1], input);
    for (Move& move : path.moves) move.to[a] *= unit;
  }
  return path;
}

WrittenPath read_segments(std::string_view text, const Case& input, double usual_unit) {
  const std::string& file = input.text(keys::path_file);
  const PathTable table = read_table(text, input);
  if (const auto axes = axis_columns(table.headings);
      axes && table.headings.size() <= 6 && *axes != std::array<std::size_t, 3>{1, 2, 3})
    throw input_error("{}: x, y and z must be the second, third and fourth columns", file);
  // Some writers do not count the first row, which gives the start. Other rows past the count are in doubt.
  if (table.count && table.count->values[0] + 1 < static_cast<double>(table.rows.size()))
    throw input_error("{}:{}: this promises {:g} segments, and there are {}; correct the number", file,
                      table.count->line, table.count->values[0], table.rows.size());
  const double unit = given_unit(input, keys::length_unit, units::length).value_or(usual_unit);
  const double speed_unit = given_unit(input, keys::feed_unit, units::speed).value_or(1);
  std::vector<Move> moves;
  for (const PathTable::Row& row : table.rows) {
    require_columns(row, 6, 6, "mode, x, y, z, power and speed or time", file);
    const auto at = [&](std::size_t column) { return value_at(row, column, file); };
    const Point to{unit * at(1), unit * at(2), unit * at(3)};
    const bool is_line = at(0) == 0;
    if (!is_line && at(0) != 1)
      throw input_error("{}:{}: the mode must be 0 for a line or 1 for a spot", file, row.line);
    if (is_line && at(4) != 0 && moves.empty())
      throw input_error("{}:{}: this line has no start; put a spot (mode 1) before it", file, row.line);
    if (!is_line || moves.empty()) moves.push_back({to, 0, 0, row.line});
    const double length = distance(to, moves.back().to);
    moves.push_back(
        {to, !is_line ? at(5) : (length == 0 ? 0 : length / (speed_unit * at(5))), at(4), row.line, false, is_line});
  }
  return {moves};
}

}  // namespace lamina::thermal
