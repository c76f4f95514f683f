#include "fem/thermal/stepping/merged_planes.h"

#include <algorithm>
#include <cmath>

namespace lamina::thermal {
namespace {

std::vector<double> distances_to_section_change(const Mesh& mesh) {
  const int up = mesh.dimension - 1;
  const std::vector<double>& heights = mesh.lattice.lines(up);
  std::vector<double> distances(heights.size(), 1e30);
  for (const Index& index : std::span(mesh.cells).first(mesh.owned_cells)) {
    for (const int side : {0, 1}) {
      if (!mesh.filling.finished(shifted(index, up, 2 * side - 1)).is_like(mesh.filling.finished(index)))
        distances[index[up] + side] = 0;
    }
  }
  mesh.team.reduce(distances.data(), distances.size(), MPI_MIN);
  for (std::size_t k = 1; k < heights.size(); ++k)
    distances[k] = std::min(distances[k], distances[k - 1] + heights[k] - heights[k - 1]);
  for (std::size_t k = heights.size() - 1; k > 0; --k)
    distances[k - 1] = std::min(distances[k - 1], distances[k] + heights[k] - heights[k - 1]);
  return distances;
}

}  // namespace

MergedPlanes::MergedPlanes(const Mesh& mesh, const Process& process, FineNodes& fine)
    : mesh_(mesh), process_(process), fine_(fine), to_section_change_(distances_to_section_change(mesh)) {}

bool MergedPlanes::merge(double lowest_beam) {
  const int up = process_.up();
  const std::vector<double>& heights = mesh_.lattice.lines(up);
  std::vector<int>& planes = fine_.planes;
  const std::size_t before = planes.size();
  for (std::size_t p = 1; p + 2 < planes.size(); ++p) {
    const std::array around{planes[p - 1], planes[p], planes[p + 1]};
    const double distance = lowest_beam - fine_depth(process_) - heights[around[2]];
    if (distance < 0 || heights[around[2] + 1] > lowest_beam - process_.layer_height + length_tolerance) break;
    // Heat spreads from a wall into its base through a corner, which needs fine cells too.
    const double allowed =
        process_.cell_size[up] + std::min(cell_growth * distance, 2 * cell_growth * to_section_change_[around[1]]);
    if (to_section_change_[around[1]] == 0 || heights[around[2]] - heights[around[0]] > allowed + length_tolerance)
      continue;
    for (const Index& node :
         std::ranges::equal_range(mesh_.nodes, around[1], {}, [&](const Index& i) { return i[up]; })) {
      for (std::size_t alloy = 0; alloy < fine_.tables.size(); ++alloy) merge_dof(node, alloy, around);
    }
    planes.erase(planes.begin() + static_cast<std::ptrdiff_t>(p));
  }
  if (planes.size() < before) fine_.connect();
  return planes.size() < before;
}

/// Restricts by the transpose of linear interpolation: the DoF above takes the share s, and the one below 1 - s, of the
/// volume, the level weights and the faces. The two upright edges conduct in series.
void MergedPlanes::merge_dof(const Index& node, std::size_t alloy, const std::array<int, 3>& around) {
  const int up = process_.up();
  const std::vector<double>& heights = mesh_.lattice.lines(up);
  const auto [below, dof, above] =
      std::array{fine_.dofs.find(shifted(node, up, around[0] - around[1]), alloy), fine_.dofs.find(node, alloy),
                 fine_.dofs.find(shifted(node, up, around[2] - around[1]), alloy)};
  // At the rim of the ghost cells the section may look as if it changed.
  if (below == 0 || dof == 0 || above == 0) return;
  const double share_above = (heights[around[1]] - heights[around[0]]) / (heights[around[2]] - heights[around[0]]);
  const std::array shares{std::pair(below, 1 - share_above), std::pair(above, share_above)};
  for (int axis = 0; axis < up; ++axis) {
    for (const auto& [other, share] : shares) fine_.weights[axis][other] += share * fine_.weights[axis][dof];
  }
  fine_.weights[up][below] *= share_above;
  if (!fine_.dofs.is_swept(dof)) return;
  fine_.dofs.set(node, alloy, DofMap::Role::merged);
  dofs_.push_back(dof);

  // The neighbours keep their enthalpy, but for what the DoF had over the line between them.
  std::vector<double>& enthalpy = fine_.enthalpy;
  std::vector<double>& inverse_volume = fine_.inverse_volume;
  const double volume = 1 / std::exchange(inverse_volume[dof], 0);
  const double excess = volume * (enthalpy[dof] - std::lerp(enthalpy[below], enthalpy[above], share_above));
  BoundaryFaces& faces = fine_.boundaries[alloy];
  double heat = 0;
  for (const auto& [other, share] : shares) {
    inverse_volume[other] = 1 / (1 / inverse_volume[other] + share * volume);
    heat += enthalpy[other] / inverse_volume[other];
    OpenFace face = faces.of(other);
    face.add(faces.of(dof), share);
    faces.set(other, face);
  }
  for (const auto& [other, share] : shares)
    enthalpy[other] += excess < 0 ? enthalpy[other] * excess / heat : share * excess * inverse_volume[other];
  faces.set(dof, {});
  fine_.fixed.erase(dof);
}

double MergedPlanes::enthalpy(const Index& node, std::size_t alloy) const {
  const int up = process_.up();
  const std::vector<double>& heights = mesh_.lattice.lines(up);
  const auto above = std::ranges::upper_bound(fine_.planes, node[up]);
  const auto on = [&](int plane) { return fine_.enthalpy[fine_.dofs.of(shifted(node, up, plane - node[up]), alloy)]; };
  return on(above[-1]) + (heights[node[up]] - heights[above[-1]]) / (heights[*above] - heights[above[-1]]) *
                             (on(*above) - on(above[-1]));
}

}  // namespace lamina::thermal
