#pragma once

#include "fem/mechanics/mesh.h"
#include "fem/tensile/specimen.h"

namespace lamina::tensile {

using mechanics::Layout;

/// The cells of the part of a specimen that its mirror planes leave. Unless that is the whole, the points come one
/// cross-section after another. More than 20 million cells are an input error.
[[nodiscard]] Layout lay_out(const Specimen& specimen);

}  // namespace lamina::tensile
