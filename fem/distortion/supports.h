#pragma once

#include "fem/distortion/filling.h"
#include "fem/distortion/forest.h"

namespace lamina::distortion {

/// The displacements of a place in the six rigid motions about the substrate's centre. Those of rotations are over the
/// substrate's size.
[[nodiscard]] Eigen::Matrix<double, 3, 6> rigid_motions(const Point& place, const Box& substrate);

/// What holds one rank's cells.
struct Supports {
  /// Nothing does.
  explicit Supports(const Forest& forest);
  /// A clamp that holds nothing is an input error. Collective.
  Supports(const Process& process, const Setup& setup, const Layout& layout, const Forest& forest,
           std::span<const Filling> fillings);

  std::vector<std::uint8_t> is_held;  ///< for each unknown
  /// For each of the cells' corners, the stiffness in N/m with which the table pushes it up.
  std::vector<double> table_springs;
  /// Σ Rᵀ R over all held unknowns, with R their rigid motions. Its null space is how the part is free to move.
  Eigen::Matrix<double, 6, 6> restraint = Eigen::Matrix<double, 6, 6>::Zero();

private:
  void add_clamp(const Clamp& clamp, const Process& process, const Box& box, const Forest& forest,
                 const std::vector<bool>& is_of_substrate);
  void restrain(const Point& place, int axis, const Process& process);
};

}  // namespace lamina::distortion
