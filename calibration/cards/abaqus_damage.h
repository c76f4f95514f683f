#pragma once

#include "calibration/cards/abaqus_keywords.h"

/// Abaqus's *DAMAGE INITIATION, CRITERION=DUCTILE, with damage that is complete at once.
namespace lamina::calibration {

/// Empty if the card does not fail.
[[nodiscard]] std::string abaqus_damage_blocks(const Card& card, const UnitSystem& units);

/// Reads the material's damage, after all else of the card.
void read_abaqus_damage(const std::vector<Keyword>& deck, const AbaqusMaterial& material, const UnitSystem& units,
                        Card& card);

}  // namespace lamina::calibration
