#pragma once

#include <Eigen/Core>

#include "fem/common/cell_mesh.h"
#include "fem/distortion/layout.h"

namespace lamina::distortion {

/// One rank's cells of a layout. A corner that hangs on a larger cell has no unknowns, and `corners` names that corner
/// of the cell's tree in its place, so that every cell depends on as many points as it has corners.
struct Forest : CellMesh {
  /// From the values at a cell's `corners` to those at its true corners.
  using Interpolation = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, 8, 8>;

  std::vector<std::int32_t> layout_cells;  ///< for each cell
  std::vector<Interpolation> interpolations;
};

/// Refines and partitions the trees with p4est. Collective.
[[nodiscard]] Forest make_forest(const Layout& layout, const Communicator& ranks);

}  // namespace lamina::distortion
