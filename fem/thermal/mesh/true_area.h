#pragma once

#include "fem/process/closed_surface.h"
#include "fem/thermal/mesh/cell_filling.h"

namespace lamina::thermal {

/// The face between two cells is open by as much as one is fuller than the other. Those steps stand for the surface in
/// the cells that are filled in part, or else in the full one. Returns the share that falls to `own`.
[[nodiscard]] inline double share_of_step(const Cell& own, const Cell& other) {
  const auto rank = [](const Cell& cell) { return cell.samples == 0 ? 0 : (cell.is_full() ? 1 : 2); };
  return rank(own) == rank(other) ? 0.5 : (rank(own) > rank(other) ? 1 : 0);
}

/// Gives each cell that the triangles pass through the factors that turn its steps into their area. The triangles'
/// normals point out of the material; in 2D they stand on the outline, and are 1 m high.
void set_area_factors(Tiles<Cell>& cells, const Lattice& lattice, std::span<const Triangle> skin);

}  // namespace lamina::thermal
