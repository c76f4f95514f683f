#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

/// The cells of a text table, whatever separator and decimal mark it was saved with.
namespace lamina {

struct Dialect {
  char separator = ',';
  char decimal_mark = '.';
};

/// Finds the dialect from the rows of numbers. If they leave the decimal mark open, that is an input error.
[[nodiscard]] Dialect find_dialect(std::string_view text, const std::string& file);

/// Calls `take` with the cells of each row that is not empty, and with its line.
void for_each_row(std::string_view text, char separator,
                  const std::function<void(std::span<const std::string>, std::size_t)>& take);

/// The number in a cell, which may have its thousands grouped. NaN for an empty cell or a mark such as "n/a"; nothing
/// for text.
[[nodiscard]] std::optional<double> cell_number(std::string_view cell, char decimal_mark);

}  // namespace lamina
