#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "calibration/cards/card.h"

/// What the card formats share, and what each gives.
namespace lamina::calibration {

struct DeckLine {
  std::string_view text;
  std::size_t number;
};

/// A line that starts with "*", and the lines below it that are no comments.
struct Keyword {
  std::string name;  ///< the whole line, in lower case
  std::size_t line;
  std::vector<DeckLine> lines;
};

/// The number in a field; 0 if it is blank. Anything else is an input error that names the field and the line.
[[nodiscard]] double deck_number(std::string_view field, std::string_view name, std::size_t line);
/// The field after `index` commas; empty if there is none.
[[nodiscard]] std::string_view comma_field(std::string_view text, std::size_t index);
/// The number with as many digits as fit, right-aligned in `width` columns.
[[nodiscard]] std::string fixed_width(double value, std::size_t width);
/// The comments in lines of at most 80 columns, each after `mark`.
[[nodiscard]] std::string comment_lines(const std::vector<std::string>& comments, std::string_view mark);

[[nodiscard]] std::string write_dyna(const Card& card, const UnitSystem& units);
[[nodiscard]] std::string write_abaqus(const Card& card, const UnitSystem& units);
[[nodiscard]] std::string write_radioss(const Card& card, const UnitSystem& units);
[[nodiscard]] Card read_dyna(const std::vector<Keyword>& deck, const UnitSystem& units, const std::string& id);
[[nodiscard]] Card read_abaqus(const std::vector<Keyword>& deck, const UnitSystem& units, const std::string& id);

}  // namespace lamina::calibration
