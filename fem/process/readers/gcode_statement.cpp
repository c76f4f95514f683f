#include "fem/process/readers/gcode_statement.h"

#include <algorithm>
#include <array>

#include "core/error.h"

namespace lamina::thermal {
namespace {

using Kind = GcodeStatement::Kind;

constexpr auto keywords = std::to_array<std::pair<std::string_view, Kind>>({{"DEF", Kind::declaration},
                                                                            {"DVAR", Kind::declaration},
                                                                            {"GOTO", Kind::jump},
                                                                            {"GOTOB", Kind::jump},
                                                                            {"GOTOF", Kind::jump},
                                                                            {"IF", Kind::if_block},
                                                                            {"ELSEIF", Kind::else_if},
                                                                            {"ELSE", Kind::otherwise},
                                                                            {"ENDIF", Kind::end_if},
                                                                            {"WHILE", Kind::while_loop},
                                                                            {"FOR", Kind::for_loop},
                                                                            {"REPEAT", Kind::counted_loop},
                                                                            {"DO", Kind::open_loop},
                                                                            {"LOOP", Kind::open_loop},
                                                                            {"ENDWHILE", Kind::end_loop},
                                                                            {"ENDFOR", Kind::end_loop},
                                                                            {"NEXT", Kind::end_loop},
                                                                            {"ENDREPEAT", Kind::end_loop},
                                                                            {"ENDLOOP", Kind::end_loop},
                                                                            {"END", Kind::end_loop},
                                                                            {"UNTIL", Kind::until},
                                                                            {"BREAK", Kind::leave_loop},
                                                                            {"CONTINUE", Kind::next_turn},
                                                                            {"SUB", Kind::subroutine},
                                                                            {"ENDSUB", Kind::end_subroutine},
                                                                            {"CALL", Kind::call},
                                                                            {"RETURN", Kind::leave_subroutine},
                                                                            {"RET", Kind::leave_subroutine}});

std::string take_label(GcodeScanner& in, char letter) {
  GcodeScanner ahead = in;
  if (!ahead.take({&letter, 1}) && !(letter == 'O' && ahead.take(":"))) return {};
  const auto number = ahead.number();
  const std::string name = number ? "" : ahead.bracketed_name();
  if (!number && name.empty()) return {};
  ahead.take(":");
  in = ahead;
  return number ? label_of(letter, *number) : letter + name;
}

/// What follows some keywords tells what they are.
Kind refined(Kind kind, GcodeScanner& in, bool is_named) {
  GcodeScanner ahead(in.rest());
  if (kind == Kind::otherwise && in.take_keyword("IF")) return Kind::else_if;
  if (kind == Kind::counted_loop && !is_named) {
    if (is_letter(ahead.peek()) || ahead.peek() == '_') return Kind::repeat_section;
    if (!ahead.at_expression() && ahead.at_end()) return Kind::open_loop;
  }
  if (kind != Kind::if_block) return kind;
  (void)ahead.expression();
  ahead.take_keyword("THEN");
  return ahead.at_end() ? kind : Kind::when;
}

}  // namespace

std::string label_of(char letter, double number) { return fmt::format("{}{}", letter, number); }

GcodeStatement::GcodeStatement(GcodeScanner& in) {
  if (in.at_end()) return;
  if (in.take("/")) (void)in.number();  // the switch that would delete this block is off
  number = take_label(in, 'N');
  if (in.at_end()) return;
  name = take_label(in, 'O');
  const bool is_named = !name.empty();
  if (in.at_end() || in.rest().size() < 2 || is_digit(in.rest()[1])) return;
  if (GcodeScanner ahead = in; !is_named) {
    const std::string_view word = ahead.name();
    if (!word.empty() && ahead.take(":")) {
      name = word;
      in = ahead;
    }
  }
  GcodeScanner ahead = in;
  ahead.take("$");
  const auto* const keyword =
      std::ranges::find_if(keywords, [&](const auto& row) { return ahead.take_keyword(row.first); });
  if (keyword == keywords.end() || ahead.peek() == '=') return;
  // These also begin remarks, and other makers' commands.
  const bool needs_name = keyword->second == Kind::call || keyword->second == Kind::subroutine;
  if ((needs_name && !is_named) ||
      ((keyword->first == "END" || keyword->first == "DO") && !is_named && !is_digit(ahead.peek())))
    return;
  in = ahead;
  kind = refined(keyword->second, in, is_named);
}

}  // namespace lamina::thermal
