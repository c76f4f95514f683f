#pragma once

#include "core/case.h"
#include "fem/process/readers/gcode_line.h"

namespace lamina::thermal {

/// What a machine's own codes mean, as the case declares them.
class DeclaredCodes {
public:
  struct Meaning {
    std::optional<bool> is_on;
    std::optional<double> power;
    std::string ignored;  ///< a code that was passed over, to which the line's other words may belong
  };

  [[nodiscard]] static std::vector<Key> keys();
  explicit DeclaredCodes(const Case& input);

  /// Those that are more than letters with numbers.
  [[nodiscard]] const std::vector<std::string>& phrases() const { return phrases_; }
  /// Whether a code sets the power in place of S.
  [[nodiscard]] bool has_power_code() const { return !power_.empty(); }
  /// Takes their words out of the line.
  [[nodiscard]] Meaning take_from(GcodeLine& line);

private:
  /// Words that must all be in a line. A letter without a number stands for any.
  using Pattern = std::vector<GcodeWord>;

  std::vector<Pattern> patterns_of(const Case& input, const Key& key);
  bool take_switch(const std::vector<Pattern>& patterns, GcodeLine& line);
  std::optional<std::string> take_other_pin(GcodeLine& line) const;

  std::vector<std::string> phrases_;
  std::vector<Pattern> on_, off_, ignored_, power_;
  std::optional<double> pin_;  ///< of codes that were declared without one
};

/// Puts G codes and letters in the place of names that mean the same, and takes out those that change nothing here.
/// Returns whether a name was Aerotech's.
bool translate_names(GcodeLine& line);

/// Whether a code of RS-274 or of printers' firmware neither moves, nor waits, nor switches a beam.
[[nodiscard]] bool is_harmless(const GcodeWord& code);

}  // namespace lamina::thermal
