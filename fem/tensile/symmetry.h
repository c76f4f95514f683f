#pragma once

#include "fem/materials/material.h"
#include "fem/tensile/mesh.h"

namespace lamina::tensile {

/// The material as the case's test sees it: at its temperature, and in the axes of its mesh. One that lacks a symmetry
/// which the mesh or its kind of element assumes is refused.
[[nodiscard]] materials::Material as_tested(const materials::Material& material, const Case& input, const Mesh& mesh);

}  // namespace lamina::tensile
