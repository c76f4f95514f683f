#include "calibration/data/channels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/error.h"
#include "core/text.h"
#include "core/units.h"

namespace lamina::calibration {
namespace {

using Columns = std::vector<const DataColumn*>;

// The words are English, German, French, Spanish, Portuguese, Italian, Dutch, Polish, Russian, Chinese and Japanese.
bool names_force(const Heading& h) {
  return h.mentions({"*force", "load",   "*kraft",  "last ", "charge", "effort", "fuerza", "carga",    "forca", "força",
                     "forza",  "carico", "*kracht", "sila",  "siła",   "сила",   "Сила",   "Нагрузка", "*力",   "*荷"});
}
bool names_stress(const Heading& h) {
  return h.mentions({"*stress", "*spannung", "contrainte", "esfuerzo", "tensi", "tensão", "tensao", "sforzo",
                     "spanning", "sigma", "σ", "*应力", "*応力"});
}
bool names_strain(const Heading& h) {
  return h.mentions({"*strain", "*dehnung", "deforma", "déforma", "rek ", "eps", "ε", "*应变", "*ひずみ"});
}
bool names_extensometer(const Heading& h) {
  return h.mentions({"*extensom", "*extensóm", "*extensôm", "estensim", "strain 1 ", "strain 2 ", "digital strain",
                     "video", "clip", "dic ", "*aufnehmer", "feindehn", "gauge ", "gage ", "*引伸计"});
}
bool names_crosshead(const Heading& h) {
  return h.mentions({"crosshead", "cross head", "stroke", "machine", "actuator", "piston", "*travers", "posi",
                     "nominal", "nominell", "cruceta", "hub ", "*行程", "*ストローク"});
}
bool names_travel(const Heading& h) {
  return names_crosshead(h) || names_extensometer(h) || names_strain(h) ||
         h.mentions({"exten", "disp", "elong", "travel", "*weg", "verl", "*placement", "allong", "despla", "alarg",
                     "desloc", "along", "spost", "allung", "dl ", "delta", "*位移", "*変位"});
}
bool names_true(const Heading& h) { return h.mentions({"true", "wahre", "vraie", "real ", "verdade", "log"}); }
bool names_other(const Heading& h) {
  return h.mentions({"transverse", "lateral", "quer", "plastic", "plastisch", "rate", "speed", "width", "command",
                     "setpoint", "max", "peak"});
}

/// One of the four things that a column may hold.
struct Role {
  std::string_view name;
  Dimension dimension;
  bool (*is_named)(const Heading&);
};
const Role force{"force", units::force, [](const Heading& h) { return names_force(h) && !names_stress(h); }};
const Role stress{"stress", units::stress, [](const Heading& h) {
                    return names_stress(h) && !names_strain(h) && !h.mentions({"force", "load", "exten", "disp"});
                  }};
const Role extension{"extension", units::length,
                     [](const Heading& h) { return names_travel(h) && (!h.unit.empty() || !names_strain(h)); }};
const Role strain{"strain", units::number,
                  [](const Heading& h) { return names_strain(h) || (!h.unit.empty() && names_travel(h)); }};

void prefer(Columns& columns, const auto& is_better) {
  const auto is_worse = [&](const DataColumn* column) { return !is_better(*column); };
  if (!std::ranges::all_of(columns, is_worse)) std::erase_if(columns, is_worse);
}

/// The columns whose name or unit fits the role. Those that have both win, and those with a unit over those without.
Columns candidates(const DataTable& table, const Role& role) {
  Columns columns;
  for (const DataColumn& column : table.columns) {
    const bool unit_fits = !column.unit.empty() && conversion(column.unit, role.dimension);
    if (!names_other(column) && (unit_fits || (column.unit.empty() && role.is_named(column))))
      columns.push_back(&column);
  }
  prefer(columns, [](const DataColumn& c) { return !names_true(c); });
  if (!role.dimension.is_number()) prefer(columns, [](const DataColumn& c) { return !c.unit.empty(); });
  prefer(columns, role.is_named);
  return columns;
}

bool has_unit(const DataColumn& column, const Role& role) { return !column.unit.empty() || role.dimension.is_number(); }

Channel convert(const DataColumn& column, const std::string& unit, const Role& role) {
  const std::string example =
      fmt::format("--{} {}:{}", role.name, column.number, role.dimension.is_number() ? "%" : role.dimension.shown);
  if (unit.empty() && !role.dimension.is_number())
    throw input_error("column {} has no unit; give it, as in {}", column.label(), example);
  if (unit.empty() && std::ranges::any_of(column.values, [](double value) { return value > 1.5; })) {
    throw input_error("column {} has no unit, and may be a ratio or a percentage; say which, with {} or --strain {}:1",
                      column.label(), example, column.number);
  }
  const auto to_si = conversion(unit, role.dimension);
  if (!to_si)
    throw input_error("column {}: \"{}\" is not a unit of {}; give one, as in {}", column.label(), unit, role.name,
                      example);
  Channel channel{DataColumn{{column.name, unit}, column.number, {}}.label(), column.values, names_true(column)};
  for (double& value : channel.values) value = (*to_si)(value);
  return channel;
}

/// The column and the unit of a choice such as "Load:kN".
std::pair<const DataColumn*, std::string> chosen(const DataTable& table, const Role& role, const std::string& choice) {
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

/// The first of the columns, if they all say the same.
std::optional<Channel> only(const DataTable& table, const Columns& columns, const Role& role, bool is_needed) {
  if (columns.empty() || (!is_needed && !has_unit(*columns.front(), role))) return {};
  for (const DataColumn* other : std::span(columns).subspan(1)) {
    if (proportion(columns.front()->values, other->values)) continue;
    throw input_error("columns {} and {} may both be the {}; choose with --{} {}. The columns are {}",
                      columns.front()->label(), other->label(), role.name, role.name, columns.front()->number,
                      table.listing());
  }
  // Of columns from one sensor, the one that starts nearest to zero has lost the fewest digits.
  const DataColumn* best =
      role.name == "extension"
          ? std::ranges::min(columns, {}, [](const DataColumn* c) { return std::round(std::abs(c->values.front())); })
          : columns.front();
  return convert(*best, best->unit, role);
}

/// Fills the channels of a pair such as force and stress. The second may stand in for the first.
void fill_pair(const DataTable& table, const std::array<const Role*, 2>& roles, std::array<Columns, 2> columns,
               const std::array<std::string, 2>& choices, const std::array<std::optional<Channel>*, 2>& channels) {
  const bool is_chosen = !choices[0].empty() || !choices[1].empty();
  const auto can_serve = [&](int i) { return !columns[i].empty() && has_unit(*columns[i].front(), *roles[i]); };
  for (const int i : {0, 1}) {
    if (!choices[i].empty()) {
      const auto [column, unit] = chosen(table, *roles[i], choices[i]);
      *channels[i] = convert(*column, unit, *roles[i]);
    } else if (!is_chosen) {
      *channels[i] = only(table, columns[i], *roles[i], !can_serve(1 - i));
    }
  }
  if (*channels[0] || *channels[1]) return;
  throw input_error("cannot tell which column is the {0} or the {1}; say so, as in --{0} {2}:{3}. The columns are {4}",
                    roles[0]->name, roles[1]->name, table.columns.front().number, roles[0]->dimension.shown,
                    table.listing());
}

/// Whether a column is known to come from an extensometer: by its name, or because it does not follow the crosshead.
bool is_from_extensometer(const DataColumn& column, const Columns& travels) {
  if (names_crosshead(column)) return false;
  Columns others = travels;
  std::erase_if(others,
                [&](const DataColumn* c) { return c == &column || names_extensometer(*c) || !names_travel(*c); });
  prefer(others, names_crosshead);
  const bool has_crosshead = !others.empty() && (names_crosshead(*others.front()) || names_strain(column));
  if (has_crosshead && std::ranges::any_of(others, [&](const DataColumn* c) {
        return proportion(c->values, column.values).has_value();
      }))
    return false;
  return names_extensometer(column) || has_crosshead;
}

}  // namespace

std::optional<double> proportion(const std::vector<double>& x, const std::vector<double>& y) {
  // The last rows are left out: sensors jump when the specimen breaks.
  double n = 0, mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0;
  for (std::size_t i = 0; i < x.size() - x.size() / 20; ++i) {
    if (std::isnan(x[i] + y[i])) continue;
    const double dx = x[i] - mean_x;
    const double dy = y[i] - mean_y;
    mean_x += dx / ++n;
    mean_y += dy / n;
    xx += dx * (x[i] - mean_x);
    xy += dx * (y[i] - mean_y);
    yy += dy * (y[i] - mean_y);
  }
  return xy * xy > (1 - 1e-4) * xx * yy ? std::optional(xy / xx) : std::nullopt;
}

Channels find_channels(const DataTable& table, const ChannelChoice& choice) {
  Channels channels;
  fill_pair(table, {&force, &stress}, {candidates(table, force), candidates(table, stress)},
            {choice.force, choice.stress}, {&channels.force, &channels.stress});

  std::array deformations{candidates(table, extension), candidates(table, strain)};
  const Columns travels = deformations[0];
  const auto is_extensometer = [&](const DataColumn* column) { return is_from_extensometer(*column, travels); };
  if (choice.extension.empty() && choice.strain.empty()) {
    const auto any_is = [&](bool kind) {
      return std::ranges::any_of(
          deformations, [&](const Columns& some) { return std::ranges::count(some, kind, is_extensometer) > 0; });
    };
    channels.is_extensometer = any_is(true) && (choice.is_extensometer.value_or(true) || !any_is(false));
    for (Columns& some : deformations)
      std::erase_if(some, [&](const DataColumn* c) { return is_extensometer(c) != channels.is_extensometer; });
    // Of several travels, the one that the file's strain was made from is meant.
    for (const DataColumn* made : deformations[1])
      prefer(deformations[0], [&](const DataColumn& c) { return proportion(c.values, made->values).has_value(); });
  } else {
    channels.is_extensometer = is_extensometer(
        (choice.strain.empty() ? chosen(table, extension, choice.extension) : chosen(table, strain, choice.strain))
            .first);
  }
  channels.is_extensometer = choice.is_extensometer.value_or(channels.is_extensometer);
  fill_pair(table, {&extension, &strain}, deformations, {choice.extension, choice.strain},
            {&channels.extension, &channels.strain});

  const auto time = std::ranges::find_if(
      table.columns, [](const DataColumn& c) { return !c.unit.empty() && conversion(c.unit, units::time); });
  if (time != table.columns.end()) channels.time = convert(*time, time->unit, {"time", units::time, nullptr});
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
      if (i % period == 0) parts.push_back({table.remarks, {}});
      parts.back().columns.push_back(columns[i]);
      parts.back().columns.back().number = columns[i % period].number;  // so that one choice serves all
    }
    return parts;
  }
  std::vector<DataTable> whole;
  whole.push_back(std::move(table));
  return whole;
}

}  // namespace lamina::calibration
