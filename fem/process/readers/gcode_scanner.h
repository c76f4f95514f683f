#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace lamina::thermal {

/// A program's variables, under names such as "#701", "#<DEPTH>", "R1" or "$SPEED".
struct GcodeVariables {
  std::map<std::string, double, std::less<>> values;
  std::set<std::string, std::less<>> read;  ///< those that an expression has used
};

[[nodiscard]] inline bool is_letter(char c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] std::string capitals(std::string_view text);

/// Reads the tokens and expressions of one line, which is in capitals. Blanks before a token are passed over. A copy
/// looks ahead.
class GcodeScanner {
public:
  /// Without variables, expressions are only passed over.
  explicit GcodeScanner(std::string_view text, GcodeVariables* variables = nullptr)
      : rest_(text), variables_(variables) {}

  /// Passes over comments too, and so is for places where a parenthesis is no bracket.
  [[nodiscard]] bool at_end();
  /// The next character; 0 at the end.
  [[nodiscard]] char peek();
  [[nodiscard]] std::string_view rest() const { return rest_; }

  bool take(std::string_view token);
  /// The same, unless a longer word starts with it.
  bool take_keyword(std::string_view keyword);
  /// The same, whatever blanks either has, and unless a number goes on.
  bool take_phrase(std::string_view phrase);
  /// Letters, digits, `_` and `.`, after a letter, `_` or `$`; empty if none comes next.
  std::string_view name();
  /// Text in angle brackets, with them; empty if none comes next.
  std::string bracketed_name();
  std::optional<double> number(bool may_hold_blanks = false);
  /// Passes over a pair of brackets or quotes, if one comes next without a blank.
  bool skip_group();

  /// The name of the variable that comes next, whether it has a value or not; empty if none does.
  std::string variable();
  /// Whether a bracket, a function or a known variable comes next.
  [[nodiscard]] bool at_expression() const;
  double expression() { return expression(0); }

private:
  double expression(int least_precedence);
  double operand();
  double bracketed();
  std::optional<double> function();
  std::string known_variable();

  std::string_view rest_;
  GcodeVariables* variables_;
  int depth_ = 0;
};

}  // namespace lamina::thermal
