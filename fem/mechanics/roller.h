#pragma once

#include <span>

#include "fem/common/cell_mesh.h"
#include "fem/mechanics/constraints.h"

namespace lamina::mechanics {

/// Adds the roller's force on a cell, and its derivative, row after row. All go node after node.
void add_contact(const Roller& roller, double modulus, const CellMesh& mesh, std::span<const std::int32_t> corners,
                 const double* displacement, double* force, double* tangent);

}  // namespace lamina::mechanics
