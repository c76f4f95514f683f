#include "calibration/cards/deck.h"

#include <charconv>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace lamina::calibration {

double deck_number(std::string_view field, std::string_view name, std::size_t line) {
  std::string text = lower(trim(field));
  if (text.starts_with('+')) text.erase(0, 1);
  // Fortran also writes 7.8d-9 and 7.8-9.
  if (const std::size_t d = text.find('d'); d != std::string::npos) text[d] = 'e';
  if (const std::size_t sign = text.find_first_of("+-", 1); sign != std::string::npos && text[sign - 1] != 'e')
    text.insert(sign, "e");
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (!text.empty() && (status != std::errc() || end != text.data() + text.size() || !std::isfinite(value))) {
    throw input_error("line {}: {} is \"{}\"; write a number there", line, name, trim(field));
  }
  return value;
}

std::string_view comma_field(std::string_view text, std::size_t index) {
  for (; index > 0; --index) {
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) return {};
    text.remove_prefix(comma + 1);
  }
  return trim(text.substr(0, text.find(',')));
}

std::string fixed_width(double value, std::size_t width) {
  std::string text;
  for (int digits = 10; text.empty() || text.size() >= width; --digits) {
    text = fmt::format("{:.{}g}", value, digits);
    if (const std::size_t e = text.find('e'); e != std::string::npos)
      text = text.substr(0, e + 1) + std::to_string(std::stoi(text.substr(e + 1)));
    if (text.find('.') == std::string::npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  }
  return fmt::format("{:>{}}", text, width);
}

std::string comment_lines(const std::vector<std::string>& comments, std::string_view mark) {
  const std::size_t width = 79 - mark.size();
  std::string text;
  for (const std::string& comment : comments) {
    const std::string plain = printable(comment);
    for (std::string_view rest = plain; !rest.empty();) {
      const std::size_t cut = rest.size() <= width ? rest.size() : std::min(rest.rfind(' ', width), width);
      text += fmt::format("{} {}\n", mark, rest.substr(0, cut));
      rest = trim(rest.substr(cut));
    }
  }
  return text;
}

}  // namespace lamina::calibration
