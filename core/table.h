#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/units.h"

namespace lamina {

/// Numbers in SI under a name. NaN is an empty cell.
struct Column {
  std::string name;
  Dimension dimension = units::number;
  std::vector<double> values;

  /// The values in the unit that lamina shows.
  [[nodiscard]] std::vector<double> shown() const;
};

using Table = std::vector<Column>;

/// The table as CSV, under headers such as `force_N`.
[[nodiscard]] std::string to_csv(const Table& table);

/// `text` as a CSV cell that a spreadsheet will not take for a formula.
[[nodiscard]] std::string csv_text(std::string text);

/// The straight line between the points (x, y) around `at`; constant past the ends. `x` must not fall.
[[nodiscard]] double interpolate(std::span<const double> x, std::span<const double> y, double at);

/// `count` evenly spaced numbers from `first` to `last`.
[[nodiscard]] std::vector<double> evenly_spaced(double first, double last, std::size_t count);

}  // namespace lamina
