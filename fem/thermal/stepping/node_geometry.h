#pragma once

#include "fem/thermal/mesh/cell_filling.h"
#include "fem/thermal/stepping/boundary_faces.h"

namespace lamina::thermal {

/// One alloy's material around a node: first-order elements with nodal quadrature (Hughes 1987), which on boxes give
///
///     Vᵢ dhᵢ/dt = Σⱼ wᵢⱼ (θⱼ - θᵢ),     Vᵢ = Σ φ V / 2ᵈ,     wᵢⱼ = Aᵢⱼ / Δxᵢⱼ,     Aᵢⱼ = Σ 2 φ V / (2ᵈ Δxᵢⱼ).
///
/// j runs over the neighbours along the axes, and the other sums over the cells at the node or edge, of volume V and
/// fill φ. No weight is negative, so the maximum principle holds.
struct NodeGeometry {
  double volume = 0;
  std::array<double, 6> areas{};  ///< A; side 2 a is the lower one along axis a
  OpenFace face;
  int fixed_side = -1;  ///< of the surroundings, if one holds its temperature
};

/// For each alloy.
[[nodiscard]] std::array<NodeGeometry, 2> geometry_of(const Index& node, const Tiles<Cell>& cells,
                                                      const Lattice& lattice, const Process& process);

/// Only the areas on one side.
[[nodiscard]] std::array<double, 2> areas_of(const Index& node, int side, const Tiles<Cell>& cells,
                                             const Lattice& lattice, const Process& process);

/// Of the edge on one side of a node.
[[nodiscard]] inline double weight_of(const NodeGeometry& geometry, const Index& node, int side,
                                      const Lattice& lattice) {
  const double area = geometry.areas[side];
  return area > 0 ? area / lattice.width(side / 2, node[side / 2] + side % 2 - 1) : 0;
}

/// In W/K, of each body of the fixtures with the substrate. A fixture that does not touch it is an input error.
[[nodiscard]] std::vector<double> fixture_conductances(const Tiles<Cell>& substrate, const Lattice& lattice,
                                                       const Process& process);

}  // namespace lamina::thermal
