#pragma once

#include "calibration/cards/card.h"
#include "core/case.h"

namespace lamina::tensile {

/// The case with the material of `material.file`, if it has one, written out as keys.
[[nodiscard]] Case with_material_file(const Case& input);

/// The case with the card's material in place of its own, or with only its failure added.
[[nodiscard]] Case with_card(const Case& input, const calibration::Card& card, const std::string& origin);
[[nodiscard]] Case with_failure(Case input, const calibration::Card& card);

/// The case with this law in place of its own, and none of its own law's parameters.
[[nodiscard]] Case with_law(const Case& input, std::string_view law);

}  // namespace lamina::tensile
