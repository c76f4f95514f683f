#pragma once

#include "calibration/data/preparation.h"

namespace lamina::calibration {

/// How a doubt begins that is only about one record's precision.
inline constexpr std::string_view wide_margin_words = "the record fixes the";

/// Holds a test's properties against what solids can do and against its own file's header, and adds its defect, faults
/// and cautions.
void check_plausibility(PreparedTest& test);

}  // namespace lamina::calibration
