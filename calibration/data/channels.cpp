#include "calibration/data/channels.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "calibration/data/column_names.h"
#include "calibration/data/sensors.h"
#include "core/error.h"
#include "core/text.h"
#include "core/units.h"

namespace lamina::calibration {
namespace {

using Columns = std::vector<const DataColumn*>;

/// One of the things that a column may hold.
struct Role {
  std::string_view name;
  Dimension dimension;
  bool (*is_named)(const Heading&);
};
const Role force{"force", units::force, names_force};
const Role stress{"stress", units::stress, names_stress};
const Role extension{"extension", units::length, names_travel};
const Role strain{"strain", units::number, names_strain};
const Role time{"time", units::time, names_time};

/// The columns whose name or unit fits the role. Those that have both win, and those with a unit over those without.
Columns candidates(const DataTable& table, const Role& role) {
  Columns columns;
  for (const DataColumn& column : table.columns) {
    const bool fits = column.unit.empty() ? role.is_named(column) : conversion(column.unit, role.dimension).has_value();
    if (fits && !names_other(column)) columns.push_back(&column);
  }
  prefer(columns, [](const DataColumn* c) { return !names_true(*c); });
  prefer(columns, [](const DataColumn* c) { return !c->unit.empty(); });
  prefer(columns, [&](const DataColumn* c) { return role.is_named(*c); });
  return columns;
}

/// A strain without a unit is a ratio, unless it is so large that it may be a percentage.
bool has_unit(const DataColumn& column, const std::string& unit, const Role& role) {
  return !unit.empty() || (role.dimension.is_number() &&
                           std::ranges::none_of(column.values, [](double value) { return std::abs(value) > 1.5; }));
}

Channel convert(const DataColumn& column, const std::string& unit, const Role& role) {
  const std::string example =
      fmt::format("--{} {}:{}", role.name, column.number, role.dimension.is_number() ? "%" : role.dimension.shown);
  if (!has_unit(column, unit, role)) {
    if (!role.dimension.is_number())
      throw input_error("column {} has no unit; give it, as in {}", column.label(), example);
    throw input_error("column {} has no unit, and may be a ratio or a percentage; say which, with {} or --strain {}:1",
                      column.label(), example, column.number);
  }
  const auto to_si = conversion(unit, role.dimension);
  if (!to_si)
    throw input_error("column {}: \"{}\" is not a unit of {}; give one, as in {}", column.label(), unit, role.name,
                      example);
  Channel channel{DataColumn{{column.name, unit}, column.number, {}}.label(), column.values, names_true(column),
                  names_plastic(column)};
  for (double& value : channel.values) value = (*to_si)(value);
  return channel;
}

/// The column and the unit of a choice such as "Load:kN"; no column for an empty choice.
std::pair<const DataColumn*, std::string> chosen(const DataTable& table, const Role& role, const std::string& choice) {
  if (choice.empty()) return {};
  for (const std::size_t cut : {choice.size(), choice.rfind(':')}) {
    const std::string wanted = lower(trim(choice.substr(0, cut)));
    for (const DataColumn& column : table.columns) {
      const Heading heading = read_heading(choice.substr(0, cut));
      const bool is_whole_heading =
          !heading.unit.empty() && lower(heading.name) == lower(column.name) && heading.unit == column.unit;
      if (wanted != lower(column.name) && wanted != std::to_string(column.number) && !is_whole_heading) continue;
      return {&column, cut < choice.size() ? std::string(trim(choice.substr(cut + 1))) : column.unit};
    }
  }
  throw input_error("--{} {}: there is no such column. The columns are {}", role.name, choice, table.listing());
}

std::optional<Channel> as_chosen(const DataTable& table, const Role& role, const std::string& choice) {
  const auto [column, unit] = chosen(table, role, choice);
  return column != nullptr ? std::optional(convert(*column, unit, role)) : std::nullopt;
}

/// The first of the columns that has a unit. If it `is_needed`, the lack of one is an error.
std::optional<Channel> first_of(const Columns& columns, const Role& role, bool is_needed) {
  for (const DataColumn* column : columns) {
    if (has_unit(*column, column->unit, role)) return convert(*column, column->unit, role);
  }
  return is_needed && !columns.empty() ? std::optional(convert(*columns.front(), "", role)) : std::nullopt;
}

/// The same for a load, whose columns must all say the same.
std::optional<Channel> load_of(const DataTable& table, const Role& role, bool is_needed) {
  const Columns columns = candidates(table, role);
  for (const DataColumn* other : columns) {
    if (other == columns.front() || proportion(columns.front()->values, other->values)) continue;
    if (!is_needed) return {};
    throw input_error("columns {} and {} may both be the {}; choose with --{} {}. The columns are {}",
                      columns.front()->label(), other->label(), role.name, role.name, columns.front()->number,
                      table.listing());
  }
  return first_of(columns, role, is_needed);
}

void find_load(const DataTable& table, const ChannelChoice& choice, Channels& channels) {
  channels.force = as_chosen(table, force, choice.force);
  channels.stress = as_chosen(table, stress, choice.stress);
  if (!channels.stress) channels.stress = load_of(table, stress, false);
  if (!channels.force && choice.stress.empty()) channels.force = load_of(table, force, !channels.stress);
  if (!channels.force && !channels.stress) channels.stress = load_of(table, stress, true);
  if (channels.force || channels.stress) return;
  throw input_error(
      "cannot tell which column is the force or the stress; say so, as in --force {}:N. The columns are {}",
      table.columns.front().number, table.listing());
}

/// Of a sensor's extensions, the one that starts nearest to zero has lost the fewest digits.
Columns by_digits(Columns columns) {
  std::ranges::stable_sort(columns, {},
                           [](const DataColumn* c) { return std::round(std::fmax(std::abs(c->values.front()), 0)); });
  return columns;
}

void find_travel(const DataTable& table, const ChannelChoice& choice, Channels& channels) {
  SensorWish wish{chosen(table, extension, choice.extension).first, chosen(table, strain, choice.strain).first,
                  choice.is_extensometer};
  // A data sheet's yield curve has no strain but the plastic one.
  const auto plastic =
      std::ranges::find_if(table.columns, [](const DataColumn& c) { return names_plastic(c) && names_strain(c); });
  if (table.columns.size() == 2 && plastic != table.columns.end() && wish.strain == nullptr) wish.strain = &*plastic;

  SensorChoice sensor = choose_sensor(table, (channels.force ? channels.force : channels.stress)->values, wish);
  channels.is_extensometer = sensor.used.is_extensometer;
  channels.notes = std::move(sensor.notes);
  channels.extension = as_chosen(table, extension, choice.extension);
  channels.strain = as_chosen(table, strain, choice.strain);
  if (!channels.extension)
    channels.extension =
        first_of(by_digits(sensor.used.extensions), extension, sensor.used.strains.empty() && !channels.strain);
  if (!channels.strain && choice.extension.empty())
    channels.strain = first_of(sensor.used.strains, strain, !channels.extension);
  if (sensor.crosshead) channels.crosshead = first_of(by_digits(sensor.crosshead->extensions), extension, false);
}

/// Three or more specimens at even distances in a sheet, some of whose columns are empty. Empty if the table is not so.
std::vector<DataTable> split_ragged(const DataTable& table, const auto& kind) {
  const auto& columns = table.columns;
  const std::size_t first = columns.front().number;
  for (std::size_t period = 3; 2 * period < columns.back().number - first && period < 200; ++period) {
    std::vector<std::string> kinds(period);
    std::vector<std::size_t> counts((columns.back().number - first) / period + 1);
    const auto repeats = [&](const DataColumn& column) {
      std::string& known = kinds[(column.number - first) % period];
      ++counts[(column.number - first) / period];
      if (known.empty()) known = kind(column);
      return !known.empty() && known == kind(column);
    };
    if (!std::ranges::all_of(columns, repeats) || std::ranges::min(counts) < 2 || kinds[0] == kinds[1]) continue;
    std::vector<DataTable> parts(counts.size(), {table.remarks, {}, table.sheet});
    for (const DataColumn& column : columns)
      parts[(column.number - first) / period].columns.emplace_back(column).number =
          first + (column.number - first) % period;
    return parts;
  }
  return {};
}

}  // namespace

Channels find_channels(const DataTable& table, const ChannelChoice& choice) {
  Channels channels;
  find_load(table, choice, channels);
  find_travel(table, choice, channels);
  channels.transverse = as_chosen(table, {"transverse", units::number, names_strain}, choice.transverse);
  const Columns clocks = candidates(table, time);
  channels.time = choice.time.empty() ? first_of(clocks, time, false) : as_chosen(table, time, choice.time);
  if (!channels.time && !clocks.empty()) {
    channels.time = {clocks.front()->label(), clocks.front()->values};
    channels.time_lacks_unit = true;
  }
  return channels;
}

std::vector<DataTable> split_specimens(DataTable table) {
  const auto kind = [](const DataColumn& column) {
    std::string letters = lower(column.name) + column.unit;
    std::erase_if(letters, [](char c) { return (c >= '0' && c <= '9') || c == '.' || c == ' ' || c == '_'; });
    return letters;
  };
  const auto& columns = table.columns;
  for (std::size_t period = 2; 2 * period <= columns.size(); ++period) {
    if (columns.size() % period != 0 || kind(columns[0]) == kind(columns[1])) continue;
    if (!std::ranges::equal(std::span(columns).subspan(period), std::span(columns).first(columns.size() - period), {},
                            kind, kind))
      continue;
    std::vector<DataTable> parts;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (i % period == 0) {
        // A specimen's own remarks stand above its columns.
        const auto is_own = [&](const Remark& remark) {
          return remark.column > (i > 0 ? columns[i - 1].number : 0) && remark.column <= columns[i + period - 1].number;
        };
        std::ranges::stable_partition(parts.emplace_back(DataTable{table.remarks, {}, table.sheet}).remarks, is_own);
      }
      parts.back().columns.push_back(columns[i]);
      parts.back().columns.back().number = columns[i % period].number;  // so that one choice serves all
    }
    return parts;
  }
  std::vector<DataTable> parts = split_ragged(table, kind);
  if (parts.empty()) parts.push_back(std::move(table));
  return parts;
}

}  // namespace lamina::calibration
