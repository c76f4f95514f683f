#pragma once

#include <initializer_list>
#include <map>

#include "calibration/cards/deck.h"

/// The syntax of Abaqus decks, which ignores blanks and case and takes abbreviations.
namespace lamina::calibration {

struct AbaqusKeyword {
  explicit AbaqusKeyword(const Keyword& keyword);

  std::string written;  ///< the keyword without its parameters, for messages
  std::string name;     ///< without "*" and blanks; in full if it is one that lamina knows
  std::size_t line;
  std::map<std::string, std::string> parameters;  ///< as written, without quotes, and without blanks outside them
  std::vector<DeckLine> lines;                    ///< that are not blank

  /// The value of a parameter; empty if it is not there.
  [[nodiscard]] std::string value(std::string_view parameter) const;
  /// The first fields of all lines, of which there must be one.
  [[nodiscard]] std::vector<std::vector<double>> columns(std::size_t count) const;
  /// Refuses any other parameter.
  void allow(std::initializer_list<std::string_view> known) const;
  /// Refuses any other value of a parameter.
  void require(std::string_view parameter, std::string_view supported) const;
};

struct AbaqusMaterial {
  std::string name;
  std::vector<AbaqusKeyword> behaviours;  ///< all that may change a tensile test, known or not
};

[[nodiscard]] std::vector<AbaqusMaterial> abaqus_materials(const std::vector<Keyword>& deck);

/// The refusal of a behaviour that lamina does not read.
[[nodiscard]] Error refusal_of(const AbaqusKeyword& behaviour);

}  // namespace lamina::calibration
