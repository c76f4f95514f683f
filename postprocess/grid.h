#pragma once

#include <cstdint>
#include <vector>

#include "core/field_view.h"

namespace lamina::post {

/// VTK's number for the mesh's kind of cell.
[[nodiscard]] inline std::uint8_t vtk_cell_type(const MeshView& mesh) { return mesh.dimension == 3 ? 12 : 9; }

/// Appends a cell's corners in VTK's order, which goes round each face.
template <class Index>
void append_vtk_corners(const MeshView& mesh, std::size_t cell, std::vector<Index>& corners) {
  for (std::size_t corner = 0; corner < mesh.corners_per_cell(); ++corner) corners.push_back(mesh.cell(cell)[corner ^ (corner >> 1U & 1U)]);
}

}  // namespace lamina::post
