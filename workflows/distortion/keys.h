#pragma once

#include "core/case.h"
#include "fem/distortion/setup.h"
#include "postprocess/report.h"

namespace lamina::distortion {

/// None has a default, so that cases without stress keep the text that their checkpoints know them by.
[[nodiscard]] std::vector<Key> mechanics_keys();

[[nodiscard]] bool asks_for_stress(const Case& input);

/// Doubts about the alloys' data go into `report`.
[[nodiscard]] Setup read_setup(const Case& input, const Process& process, post::Report& report);

}  // namespace lamina::distortion
