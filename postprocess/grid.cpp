#include "postprocess/grid.h"

#include "core/units.h"

namespace lamina::post {

Grid::Grid(const FieldView& view, bool with_ghost_cells)
    : cell_type(view.mesh.dimension == 3 ? 12 : 9),
      places{"Points",
             {reinterpret_cast<const double*>(view.mesh.points.data()), 3 * view.mesh.points.size()},
             3,
             units::length.shown_in_si} {
  const MeshView& mesh = view.mesh;
  std::vector<std::int32_t> number(mesh.points.size());
  for (std::size_t cell = 0; cell < (with_ghost_cells ? mesh.cells() : mesh.owned_cells); ++cell) {
    if (!view.has_material(cell)) continue;
    cells.push_back(cell);
    // VTK's corners go round each face.
    for (std::size_t corner = 0; corner < mesh.corners_per_cell(); ++corner)
      number[corners.emplace_back(mesh.cell(cell)[corner ^ (corner >> 1U & 1U)])] = 1;
  }
  for (std::size_t point = 0; point < number.size(); ++point) {
    if (number[point] == 0) continue;
    number[point] = static_cast<std::int32_t>(points.size());
    points.push_back(point);
  }
  for (std::int32_t& corner : corners) corner = number[corner];
}

}  // namespace lamina::post
