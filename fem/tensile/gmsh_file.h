#pragma once

#include "fem/tensile/layout.h"

namespace lamina::tensile {

/// A specimen that the user meshed, turned so that it is pulled along +x.
struct GrippedLayout {
  Layout layout;
  std::vector<bool> is_fixed;  ///< for each point
  std::vector<bool> is_moving;
};

[[nodiscard]] GrippedLayout read_gmsh(const Specimen& specimen);

}  // namespace lamina::tensile
