#pragma once

#include "calibration/cards/deck.h"

/// What the files of OpenRadioss's format share.
namespace lamina::calibration::radioss {

[[nodiscard]] inline std::string real(double value) { return fixed_width(value, 20); }
[[nodiscard]] std::string function_block(long id, std::string_view title, const Points& points);
/// A table of one dimension.
[[nodiscard]] std::string table_block(long id, std::string_view title, const Points& points);

/// The word after `index` slashes of "/MAT/LAW36/id/unit".
[[nodiscard]] std::string word_of(const Keyword& keyword, std::size_t index);
[[nodiscard]] const Keyword& find_block(const std::vector<Keyword>& deck, std::string_view kind, std::string_view id);
/// A /FUNCT, or a /TABLE/1 of one dimension.
[[nodiscard]] Points read_function(const std::vector<Keyword>& deck, std::string_view id, double y_unit);
/// Null if there is no /TABLE/1 of this id.
[[nodiscard]] const Keyword* find_table(const std::vector<Keyword>& deck, std::string_view id);

// radioss_models.cpp: /MAT/LAW93, LAW76 and LAW109.
[[nodiscard]] int law_of_model(const Card& card);
/// The lines after the density, and the functions.
[[nodiscard]] std::string model_lines(const Card& card, const UnitSystem& units);
[[nodiscard]] bool is_model(const Keyword& material);
void read_model(const std::vector<Keyword>& deck, const Keyword& material, const UnitSystem& units, Card& card);

// radioss_failure.cpp: /FAIL/GENE1 and /FAIL/TAB2.
[[nodiscard]] std::string failure_blocks(const Card& card, const UnitSystem& units);
/// Reads a /FAIL, or refuses it.
void read_failure(const std::vector<Keyword>& deck, const Keyword& failure, const UnitSystem& units, Card& card);

}  // namespace lamina::calibration::radioss
