#pragma once

#include "fem/distortion/layout.h"

namespace lamina::distortion {

struct SizedLayout {
  Layout layout;
  Point cell_size;  ///< that was aimed at near the path
};

/// With the setup's cell size, or else the finest that a few thousand cells allow. Too many cells are an input error.
[[nodiscard]] SizedLayout choose_layout(const Process& process, const Setup& setup);

}  // namespace lamina::distortion
