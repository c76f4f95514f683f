#pragma once

#include "calibration/cards/card.h"
#include "workflows/identification/identification.h"

namespace lamina::tensile {

inline constexpr std::string_view apparent_modulus_remark = "The modulus is APPARENT: it comes from crosshead travel.";

/// Replicate tests at one speed, and the material that was found from them.
struct Calibrated {
  MeasuredTests tests;
  Identification found;
};

/// The card of these speeds, the slowest first, with its assumed tail and its failure, but no comments yet. What is
/// doubtful in it goes to the report.
[[nodiscard]] calibration::Card assemble_card(const std::vector<Calibrated>& groups, Result& result);

/// Finds the failure strain of ductile specimens that were fitted to their break.
void add_failure_strain(const Case& input, Calibrated& group, const Job& job);

/// Writes the card for each solver that can hold it, with the report's verdict, its sources and these statements.
void write_cards(calibration::Card card, const std::vector<std::string>& sources,
                 const std::vector<std::string>& statements, Result& result);
/// The same, with what these speeds' fit assumes. `error` is that fit's.
void add_cards(calibration::Card card, const std::vector<Calibrated>& groups, double error, Result& result);

/// A kind of element, for people.
[[nodiscard]] std::string_view elements_text(ElementKind kind);
/// The elements for which the curve past the peak holds; empty if it holds for any.
[[nodiscard]] std::string validity_of(const Identification& found);
/// Their kind by its name in Abaqus and CalculiX, and their length.
[[nodiscard]] std::string_view element_of(const Identification& found);
[[nodiscard]] double neck_cell_size(const Identification& found);

}  // namespace lamina::tensile
