#include "fem/process/readers/gcode_line.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace lamina::thermal {
namespace {

class WordReader {
public:
  WordReader(GcodeScanner scanner, GcodeVariables& variables, GcodeLine& line)
      : in_(scanner), text_(trim(scanner.rest())), variables_(variables), line_(line) {}

  void read(std::span<const std::string> phrases) {
    while (!in_.at_end()) {
      if (line_.words.size() == 200) throw input_error("this line has more than 200 words");
      const auto phrase = std::ranges::find_if(phrases, [&](const std::string& text) { return in_.take_phrase(text); });
      if (phrase != phrases.end()) {
        command(*phrase);
      } else if (!assignment() && !letter_word()) {
        other_command();
      }
      if (line_.has("M", 117) || line_.has("M", 118)) return;  // the rest is a message
    }
  }

private:
  [[nodiscard]] Error unreadable() const {
    return input_error("cannot read \"{}\" in \"{}\"; a word is a letter and a number with a decimal point",
                       printable(in_.rest().substr(0, 20)), printable(text_.substr(0, 60)));
  }

  /// One letter before `=` is an address, and so are CR and TURN.
  bool assignment() {
    if (has_command_ || in_.rest().find('=') == std::string_view::npos) return false;
    GcodeScanner ahead = in_;
    const std::string name = ahead.variable();
    const bool is_words = name.size() > 2 && is_letter(name[0]) && is_digit(name[1]) && is_letter(name.back()) &&
                          name.find('_') == std::string::npos;  // as in G1X=5
    if (name.size() < 2 || is_words || name == "CR" || name == "TURN" || !ahead.take("=")) return false;
    in_ = ahead;
    const bool is_text = in_.peek() == '"' && in_.skip_group();
    variables_.values[name] = is_text ? NAN : in_.expression();
    line_.assigned.push_back(name);
    return true;
  }

  bool letter_word() {
    const char letter = in_.peek();
    if (!is_letter(letter)) return false;
    GcodeScanner ahead = in_;
    ahead.take({&letter, 1});
    const bool touches_name = !ahead.rest().empty() && (is_letter(ahead.rest()[0]) || ahead.rest()[0] == '_');
    GcodeWord word{{letter}};
    if (const auto value = ahead.number(letter != 'G' && letter != 'M')) {
      word.value = *value;
      refuse_exponent(letter, ahead.rest());
    } else if (ahead.take("=")) {
      value_after_equals(ahead, word);
    } else if (ahead.at_expression()) {
      word.value = ahead.expression();
    } else if (touches_name && !line_.has("G", 28)) {  // homing names its axes without numbers
      return false;
    }
    in_ = ahead;
    if (letter != 'N') line_.words.push_back(word);
    if (const auto seconds = letter == 'G' && word.value == 4 ? in_.number() : std::nullopt)
      line_.words.push_back({"X", *seconds});
    return true;
  }

  static void value_after_equals(GcodeScanner& in, GcodeWord& word) {
    if (in.take_keyword("IC")) word.is_relative = true;
    if (in.take_keyword("AC")) word.is_relative = false;
    if (in.peek() != '"' || !in.skip_group()) word.value = in.expression();
  }

  /// Without blanks, X10E-2 moves and draws the wire back.
  void refuse_exponent(char letter, std::string_view after) const {
    if (after.size() > 2 && after[0] == 'E' && (after[1] == '-' || after[1] == '+') && is_digit(after[2]) &&
        letter != 'G' && text_.substr(0, text_.find_first_of(";(")).find(' ') != std::string_view::npos)
      throw input_error("G-code has no exponents; write the number out");
  }

  void other_command() {
    // M codes take text, which only their own line can excuse.
    if (!line_.words.empty() && line_.words.front().name == "M") throw unreadable();
    const std::string mark = in_.take("#") ? "#" : "";
    const std::string name = mark + std::string(in_.name());
    if (name.empty()) throw unreadable();
    command(name);
  }

  void command(const std::string& name) {
    has_command_ = true;
    GcodeWord& word = line_.words.emplace_back(GcodeWord{name});
    GcodeScanner ahead = in_;
    if (ahead.take("=")) {
      in_ = ahead;
      value_after_equals(in_, word);
    } else if (name == "DWELL" && in_.at_expression()) {
      word.value = in_.expression();
    } else if (!in_.skip_group()) {
      word.value = in_.number().value_or(NAN);
    }
  }

  GcodeScanner in_;
  std::string_view text_;
  GcodeVariables& variables_;
  GcodeLine& line_;
  bool has_command_ = false;  ///< then NAME=VALUE is its argument
};

}  // namespace

std::string GcodeWord::text() const {
  return name.size() > 1 || std::isnan(value) ? printable(name) : fmt::format("{}{:g}", name, value);
}

const GcodeWord* GcodeLine::find(std::string_view name) const {
  const auto word = std::ranges::find(words, name, &GcodeWord::name);
  return word == words.end() ? nullptr : &*word;
}

bool GcodeLine::has(std::string_view name, double value) const {
  return std::ranges::any_of(words, [&](const GcodeWord& word) { return word.value == value && word.name == name; });
}

bool GcodeLine::has_any(std::string_view letters) const {
  return std::ranges::any_of(words, [&](const GcodeWord& word) {
    return word.name.size() == 1 && letters.find(word.name[0]) != std::string_view::npos;
  });
}

bool GcodeLine::take(std::string_view name, double value) {
  return std::erase_if(words, [&](const GcodeWord& word) { return word.value == value && word.name == name; }) > 0;
}

std::optional<double> GcodeLine::take(std::string_view name) {
  const auto word = std::ranges::find(words, name, &GcodeWord::name);
  if (word == words.end()) return {};
  const double value = word->value;
  if (std::isnan(value)) throw input_error("{} has no number", word->text());
  words.erase(word);
  return value;
}

GcodeLine read_words(GcodeScanner scanner, GcodeVariables& variables, std::span<const std::string> phrases) {
  GcodeLine line;
  try {
    WordReader(scanner, variables, line).read(phrases);
  } catch (const Error& error) {
    line.fault = error.what();
  }
  return line;
}

}  // namespace lamina::thermal
