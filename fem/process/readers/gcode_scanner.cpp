#include "fem/process/readers/gcode_scanner.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>

#include "core/error.h"
#include "core/text.h"

namespace lamina::thermal {
namespace {

constexpr double degree = std::numbers::pi / 180;

/// With the two bytes of a no-break space.
bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' ' || c == '\xC2' || c == '\xA0'; }

/// -1, 0 or 1. Controllers count in decimals, so ten steps of 0.1 reach 1.
int compare(double a, double b) { return std::abs(a - b) <= 1e-9 * std::max(1.0, std::abs(a)) ? 0 : (a < b ? -1 : 1); }

/// Makers disagree on how FIX, FUP and MOD treat the others.
double not_negative(double value) {
  if (value < 0) throw input_error("controllers differ in FIX, FUP and MOD of a negative number; use ABS");
  return value;
}

long bits(double value) { return std::lround(std::clamp(value, -1e15, 1e15)); }

struct Operator {
  std::array<std::string_view, 2> spellings;
  int precedence;
  double (*apply)(double, double);
};

// A spelling stands before those that it starts with.
constexpr auto operators = std::to_array<Operator>({
    {{"**"}, 6, [](double a, double b) { return std::pow(a, b); }},
    {{"*"}, 5, [](double a, double b) { return a * b; }},
    {{"/"}, 5, [](double a, double b) { return a / b; }},
    {{"DIV"}, 5, [](double a, double b) { return std::trunc(a / b); }},
    {{"MOD"}, 5, [](double a, double b) { return std::fmod(not_negative(a), b); }},
    {{"+"}, 4, [](double a, double b) { return a + b; }},
    {{"-"}, 4, [](double a, double b) { return a - b; }},
    {{"EQ", "=="}, 3, [](double a, double b) -> double { return compare(a, b) == 0; }},
    {{"NE", "<>"}, 3, [](double a, double b) -> double { return compare(a, b) != 0; }},
    {{"!="}, 3, [](double a, double b) -> double { return compare(a, b) != 0; }},
    {{"LE", "<="}, 3, [](double a, double b) -> double { return compare(a, b) <= 0; }},
    {{"GE", ">="}, 3, [](double a, double b) -> double { return compare(a, b) >= 0; }},
    {{"LT", "<"}, 3, [](double a, double b) -> double { return compare(a, b) < 0; }},
    {{"GT", ">"}, 3, [](double a, double b) -> double { return compare(a, b) > 0; }},
    {{"AND", "&&"}, 2, [](double a, double b) { return static_cast<double>(bits(a) & bits(b)); }},
    {{"OR", "||"}, 1, [](double a, double b) { return static_cast<double>(bits(a) | bits(b)); }},
    {{"XOR"}, 1, [](double a, double b) { return static_cast<double>(bits(a) ^ bits(b)); }},
});

struct Function {
  std::string_view name;
  double (*apply)(double);
  bool has_angle = false;
};

constexpr auto functions = std::to_array<Function>({
    {"SIN", [](double x) { return std::sin(x * degree); }, true},
    {"COS", [](double x) { return std::cos(x * degree); }, true},
    {"TAN", [](double x) { return std::tan(x * degree); }, true},
    {"ASIN", [](double x) { return std::asin(x) / degree; }, true},
    {"ACOS", [](double x) { return std::acos(x) / degree; }, true},
    {"ATAN", [](double x) { return std::atan(x) / degree; }, true},
    {"SQRT", [](double x) { return std::sqrt(x); }},
    {"POT", [](double x) { return x * x; }},
    {"ABS", [](double x) { return std::abs(x); }},
    {"LN", [](double x) { return std::log(x); }},
    {"EXP", [](double x) { return std::exp(x); }},
    {"ROUND", [](double x) { return std::round(x); }},
    {"TRUNC", [](double x) { return std::trunc(x); }},
    {"FIX", [](double x) { return std::floor(not_negative(x) + 1e-9); }},
    {"FUP", [](double x) { return std::ceil(not_negative(x) - 1e-9); }},
});

/// The function whose name and opening bracket come next. The name is taken.
const Function* take_function(GcodeScanner& scanner) {
  GcodeScanner ahead = scanner;
  const auto* const found = std::ranges::find(functions, ahead.name(), &Function::name);
  if (found == functions.end() || (ahead.peek() != '[' && ahead.peek() != '(')) return nullptr;
  scanner = ahead;
  return found;
}

}  // namespace

std::string capitals(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return result;
}

char GcodeScanner::peek() {
  while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
  return rest_.empty() ? '\0' : rest_.front();
}

bool GcodeScanner::at_end() {
  while (peek() == '(') skip_group();
  // A checksum follows the star.
  if (std::string_view(";*%'").find(peek()) != std::string_view::npos || rest_.starts_with("//")) rest_ = {};
  return rest_.empty();
}

bool GcodeScanner::skip_group() {
  const std::size_t kind = rest_.empty() ? std::string_view::npos : std::string_view("([\"").find(rest_.front());
  if (kind == std::string_view::npos) return false;
  std::size_t end = 1;
  for (int depth = 1; depth > 0 && end < rest_.size(); ++end)
    depth += rest_[end] == ")]\""[kind] ? -1 : (rest_[end] == rest_.front() ? 1 : 0);
  rest_.remove_prefix(end);
  return true;
}

bool GcodeScanner::take(std::string_view token) {
  if (token.empty() || peek() != token.front() || !rest_.starts_with(token)) return false;
  rest_.remove_prefix(token.size());
  return true;
}

bool GcodeScanner::take_keyword(std::string_view keyword) {
  GcodeScanner ahead = *this;
  if (!ahead.take(keyword) || (!ahead.rest_.empty() && (is_letter(ahead.rest_.front()) || ahead.rest_.front() == '_')))
    return false;
  *this = ahead;
  return true;
}

bool GcodeScanner::take_phrase(std::string_view phrase) {
  GcodeScanner ahead = *this;
  if (phrase.empty() || !std::ranges::all_of(phrase, [&](char c) { return c == ' ' || ahead.take({&c, 1}); }))
    return false;
  const auto is_in_word = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  const char next = ahead.rest_.empty() ? '\0' : ahead.rest_.front();
  if (is_in_word(phrase.back()) && (is_in_word(next) || (next == '.' && is_digit(phrase.back())))) return false;
  *this = ahead;
  return true;
}

std::string_view GcodeScanner::name() {
  if (!is_letter(peek()) && peek() != '_' && peek() != '$') return {};
  const auto* const end = std::find_if_not(rest_.begin() + 1, rest_.end(),
                                           [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '.'; });
  const std::string_view found(rest_.begin(), end);
  rest_.remove_prefix(found.size());
  return found;
}

std::string GcodeScanner::bracketed_name() {
  if (peek() != '<') return {};
  std::string found(rest_.substr(0, rest_.find('>') + 1));
  rest_.remove_prefix(found.size());
  std::erase_if(found, is_blank);
  return found;
}

std::optional<double> GcodeScanner::number(bool may_hold_blanks) {
  GcodeScanner ahead = *this;
  const bool is_negative = ahead.take("-");
  if (!is_negative) ahead.take("+");
  std::string digits;
  while (is_digit(ahead.peek()) || ahead.peek() == '.') {
    const std::string_view part = ahead.rest_.substr(0, ahead.rest_.find_first_not_of("0123456789."));
    digits += part;
    ahead.rest_.remove_prefix(part.size());
    if (GcodeScanner more = ahead; !may_hold_blanks || !(is_digit(more.peek()) || more.peek() == '.')) break;
  }
  double value = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, status] = std::from_chars(digits.data(), end, value, std::chars_format::fixed);
  if (status != std::errc() || stop != end) return {};
  *this = ahead;
  return is_negative ? -value : value;
}

std::string GcodeScanner::variable() {
  if (peek() != '#') return std::string(name());
  GcodeScanner ahead = *this;
  ahead.take("#");
  std::string found = ahead.bracketed_name();
  if (found.empty() && (is_digit(ahead.peek()) || ahead.peek() == '#' || ahead.peek() == '['))
    found = fmt::format("{:g}", ahead.operand());
  if (found.empty()) return {};
  *this = ahead;
  return "#" + found;
}

/// As `variable`, but R1 may touch the next word.
std::string GcodeScanner::known_variable() {
  GcodeScanner ahead = *this;
  std::string found = ahead.variable();
  if (found.size() > 2 && is_letter(found[0]) && is_digit(found[1]) &&
      (variables_ == nullptr || !variables_->values.contains(found))) {
    found = found.substr(0, found.find_first_not_of("0123456789", 1));
    take(found);
  } else {
    *this = ahead;
  }
  return found;
}

bool GcodeScanner::at_expression() const {
  GcodeScanner ahead = *this;
  if (!ahead.take("-")) ahead.take("+");
  // A parenthesis may also open a comment.
  const bool opens = ahead.peek() == '(';
  while (ahead.take("(") || ahead.take("-")) continue;
  if (std::string_view("#$[").find(ahead.peek()) != std::string_view::npos || (opens && is_digit(ahead.peek())))
    return true;
  return take_function(ahead) != nullptr ||
         (variables_ != nullptr && variables_->values.contains(ahead.known_variable()));
}

double GcodeScanner::expression(int least_precedence) {
  for (double value = operand();;) {
    GcodeScanner ahead = *this;
    const auto* const next = std::ranges::find_if(operators, [&](const Operator& candidate) {
      return ahead.take(candidate.spellings[0]) || ahead.take(candidate.spellings[1]);
    });
    if (variables_ != nullptr && !std::isfinite(value)) throw input_error("this expression has no finite value");
    if (next == operators.end() || next->precedence < least_precedence || (peek() == '/' && rest_.starts_with("//")))
      return value;
    *this = ahead;
    const double other = expression(next->precedence + 1);
    if (variables_ != nullptr) value = next->apply(value, other);
  }
}

double GcodeScanner::bracketed() {
  const std::string_view closing = peek() == '[' ? "]" : ")";
  if (!take("[") && !take("(")) throw input_error("a bracket is missing in this expression");
  const double value = expression();
  if (!take(closing)) throw input_error("cannot read this expression at \"{}\"", printable(rest_.substr(0, 20)));
  return value;
}

std::optional<double> GcodeScanner::function() {
  const Function* const found = take_function(*this);
  if (found == nullptr) return {};
  const double argument = bracketed();
  if (variables_ == nullptr) return 0;
  const auto dollar = variables_->values.lower_bound("$");
  if (found->has_angle && dollar != variables_->values.end() && dollar->first.starts_with('$'))
    throw input_error("controllers with $ variables differ in the unit of angles; write the value of {} out",
                      found->name);
  if (GcodeScanner ahead = *this; found->name == "ATAN" && ahead.take("/") && ahead.peek() == '[') {
    *this = ahead;
    return std::atan2(argument, bracketed()) / degree;
  }
  return found->apply(argument);
}

double GcodeScanner::operand() {
  if (++depth_ > 50) throw input_error("this expression is nested more than 50 deep");
  const double value = [&]() -> double {
    if (take("-")) return -operand();
    if (take("+")) return operand();
    if (take_keyword("NOT")) return operand() == 0 ? 1 : 0;
    if (peek() == '[' || peek() == '(') return bracketed();
    if (const auto literal = number()) return *literal;
    if (const auto result = function()) return *result;
    const std::string found = known_variable();
    if (found.empty()) throw input_error("a value is missing before \"{}\"", printable(rest_.substr(0, 20)));
    if (variables_ == nullptr) return 0;
    const auto entry = variables_->values.find(found);
    if (entry == variables_->values.end())
      throw input_error("{} has no value; set it at the top of the program", printable(found));
    variables_->read.insert(found);
    return entry->second;
  }();
  --depth_;
  return value;
}

}  // namespace lamina::thermal
