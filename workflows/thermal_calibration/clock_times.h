#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lamina::thermal {

/// The text with each time of day, such as "2024-03-01 14:02:00.2" or "2:02:00 PM", as a whole number that
/// `clock_seconds` knows. A reader of tables then keeps that column, whatever the decimal mark.
[[nodiscard]] std::string with_clock_times_as_numbers(std::string text);

/// The seconds since the midnight before the first row, if the column holds such numbers.
[[nodiscard]] std::optional<std::vector<double>> clock_seconds(std::vector<double> column);

}  // namespace lamina::thermal
