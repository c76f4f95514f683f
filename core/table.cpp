#include "core/table.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lamina {

std::vector<double> Column::shown() const {
  std::vector<double> result(values.size());
  std::ranges::transform(values, result.begin(), [&](double value) { return dimension.show(value); });
  return result;
}

std::string csv_text(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string to_csv(const Table& table) {
  std::string text;
  for (const Column& column : table) {
    const std::string_view unit = column.dimension.shown == "%" ? "percent" : column.dimension.shown;
    text += csv_text(unit.empty() ? column.name : fmt::format("{}_{}", column.name, unit));
    text += &column == &table.back() ? '\n' : ',';
  }
  for (std::size_t row = 0; row < table.front().values.size(); ++row) {
    for (const Column& column : table) {
      const double value = column.dimension.show(column.values[row]);
      if (!std::isnan(value)) fmt::format_to(std::back_inserter(text), FMT_COMPILE("{:.10g}"), value + 0.0);
      text += &column == &table.back() ? '\n' : ',';
    }
  }
  return text;
}

double interpolate(std::span<const double> x, std::span<const double> y, double at) {
  if (!(at > x.front())) return y.front();
  if (at >= x.back()) return y.back();
  const auto i = static_cast<std::size_t>(std::ranges::upper_bound(x, at) - x.begin());
  return std::lerp(y[i - 1], y[i], (at - x[i - 1]) / (x[i] - x[i - 1]));
}

std::vector<double> evenly_spaced(double first, double last, std::size_t count) {
  std::vector<double> values(count, last);
  for (std::size_t i = 0; i + 1 < count; ++i) {
    values[i] = std::lerp(first, last, static_cast<double>(i) / static_cast<double>(count - 1));
  }
  return values;
}

}  // namespace lamina
