#pragma once

#include "workflows/thermal_calibration/records.h"

namespace lamina::thermal {

/// Takes those rows out of a temperature record that show the logger and not the part: readings that stick at the end
/// of its range, and lone spikes. Returns a sentence on each kind that was found.
[[nodiscard]] std::vector<std::string> drop_false_readings(Record& record);

}  // namespace lamina::thermal
