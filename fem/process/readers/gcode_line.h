#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "fem/process/readers/gcode_scanner.h"

namespace lamina::thermal {

struct GcodeWord {
  std::string name;                      ///< a letter, or the name of a command
  double value = NAN;                    ///< if it has none
  std::optional<bool> is_relative = {};  ///< as IC() and AC() say for this word alone

  /// As "G461" or "LASER_OFF".
  [[nodiscard]] std::string text() const;
};

/// The words of one line of G-code, with their expressions worked out. Those that have been followed are taken out, so
/// none is lost unseen.
struct GcodeLine {
  std::vector<GcodeWord> words;
  std::vector<std::string> assigned;  ///< the variables that the line has set
  std::string fault;                  ///< why the rest of the line cannot be read; empty if it can

  [[nodiscard]] const GcodeWord* find(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name, double value) const;
  /// Whether it has a word with one of these letters.
  [[nodiscard]] bool has_any(std::string_view letters) const;
  /// Takes out the first such word.
  bool take(std::string_view name, double value);
  /// The same, and gives its value. A word without one is an input error.
  std::optional<double> take(std::string_view name);
  /// Takes out all that is left, readable or not.
  void clear() { *this = {}; }
};

/// Reads to the end of the line, and makes its assignments. Each of `phrases` is one word, whatever it consists of.
[[nodiscard]] GcodeLine read_words(GcodeScanner scanner, GcodeVariables& variables,
                                   std::span<const std::string> phrases);

}  // namespace lamina::thermal
