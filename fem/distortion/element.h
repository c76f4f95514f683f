#pragma once

#include <numbers>
#include <span>

#include "fem/distortion/forest.h"

namespace lamina::distortion {

/// Of a cell's quadrature point, between -1 and 1.
[[nodiscard]] inline double gauss_coordinate(std::size_t point, int axis) {
  return (2 * side_of(point, axis) - 1) * std::numbers::inv_sqrt3;
}

/// A box with 2 Gauss points a side, whose strain is assumed so that it neither locks in bending nor in flow. In 2D it
/// is in plane stress. Its unknowns are the displacements of its nodes, node after node, and then its inner modes.
class Element {
public:
  static constexpr int most_unknowns = 27;
  using Vector = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, most_unknowns, 1>;
  using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor, most_unknowns, most_unknowns>;
  /// Six numbers for each point, in Mandel's notation.
  using PointValues = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, 48, 1>;

  Element(int dimension, const Point& size, const Forest::Interpolation& interpolation);

  [[nodiscard]] static int modes_in(int dimension) { return dimension == 3 ? 3 : 6; }

  [[nodiscard]] PointValues strains(const Vector& unknowns) const;
  /// From each point's stress times its volume.
  [[nodiscard]] Vector force(const PointValues& stresses) const;
  /// From each point's tangent times its volume.
  [[nodiscard]] Matrix stiffness(std::span<const MandelMatrix> tangents) const;

private:
  long unknowns_;
  Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> strain_;  ///< B, with its rows padded
};

}  // namespace lamina::distortion
