#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace lamina::calibration {

/// The name of a column or of a value in a file's header, parted from its unit.
struct Heading {
  std::string name;
  std::string unit;  ///< empty if there is none

  /// Whether a word of the name starts with one of `stems`, in any letter case. A stem may span words. One that ends
  /// in a space is a whole word, and one that starts with "*" may stand anywhere in a word.
  [[nodiscard]] bool mentions(std::initializer_list<std::string_view> stems) const;
};

/// Reads "Force (N)", "Fuerza [N]", "force_N", "Force / N" and the like.
[[nodiscard]] Heading read_heading(std::string_view text);

/// The unit that a cell such as "(mm)" holds; empty if it holds anything else.
[[nodiscard]] std::string unit_in(std::string_view cell);

}  // namespace lamina::calibration
