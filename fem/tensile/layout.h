#pragma once

#include <cstdint>
#include <vector>

#include "core/field_view.h"
#include "fem/tensile/specimen.h"

namespace lamina::tensile {

/// The cells of the part of a specimen where no coordinate is negative. The rest follows by symmetry.
struct Layout {
  std::vector<Point> points;          ///< one cross-section after another, from the middle to the grip
  std::vector<std::int32_t> corners;  ///< ordered as in MeshView
};

/// Lays the cells out. More than 20 million is an input error.
[[nodiscard]] Layout lay_out(const Specimen& specimen);

}  // namespace lamina::tensile
