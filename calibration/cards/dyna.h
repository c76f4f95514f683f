#pragma once

#include <initializer_list>

#include "calibration/cards/deck.h"

/// What the files of LS-DYNA's format share.
namespace lamina::calibration::dyna {

[[nodiscard]] bool is_named(const Keyword& keyword, std::initializer_list<std::string_view> names);
[[nodiscard]] inline std::string real(double value) { return fixed_width(value, 10); }

/// The keyword, the card's title if it has a name, and the first two fields after a comment that names them all.
[[nodiscard]] std::string material_head(std::string_view keyword, std::string_view remarks, std::string_view fields,
                                        const Card& card, const UnitSystem& units);
/// `heading` names the two columns, and `points` is LCINT.
[[nodiscard]] std::string curve_block(long id, std::string_view heading, const Points& curve, long points = 1001);
/// The yield curve with these stresses.
[[nodiscard]] std::string yield_block(long id, const Card& card, const std::vector<double>& stresses,
                                      const UnitSystem& units);

[[nodiscard]] Points read_curve(const std::vector<Keyword>& deck, double id, double y_unit);
/// Adds the curves of a table to the card, and returns the table's values; nothing if `id` is no table.
[[nodiscard]] std::optional<std::vector<double>> read_table(const std::vector<Keyword>& deck, double id,
                                                            const UnitSystem& units, Card& card);

// dyna_models.cpp: *MAT_HILL_3R_3D, *MAT_SAMP-1 and *MAT_TABULATED_JOHNSON_COOK, with their curves.
[[nodiscard]] std::string model_blocks(const Card& card, const UnitSystem& units);
[[nodiscard]] bool is_model(const Keyword& keyword);
void read_model(const std::vector<Keyword>& deck, const Keyword& material, const UnitSystem& units, Card& card);

// dyna_failure.cpp: *MAT_ADD_EROSION and *MAT_ADD_DAMAGE_GISSMO.
[[nodiscard]] std::string failure_blocks(const Card& card, const UnitSystem& units);
/// Reads the *MAT_ADD_ keywords of the material with this id, or refuses them.
void read_additions(const std::vector<Keyword>& deck, std::string_view id, const UnitSystem& units, Card& card);

}  // namespace lamina::calibration::dyna
