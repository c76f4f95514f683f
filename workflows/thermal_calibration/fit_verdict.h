#pragma once

#include "workflows/thermal_calibration/record_fit.h"

namespace lamina::thermal {

/// Adds a caution or a fault for each record that the fit does not follow, and one if another offset of the clock
/// would do far better. `whole` has the records before they were cut to the run.
void judge_fit(const RecordFit& fitted, const std::vector<Record>& whole, post::Report& report);

}  // namespace lamina::thermal
