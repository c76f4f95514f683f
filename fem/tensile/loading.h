#pragma once

#include <Eigen/Core>
#include <vector>

#include "core/case.h"
#include "fem/common/solvers/linear_system.h"
#include "fem/tensile/test_kind.h"

namespace lamina::tensile {

namespace keys {
extern const Key extension, points, displacements, speed, linear_solver, tolerance;
extern const Key kind, angle, axes, temperature;
}  // namespace keys
[[nodiscard]] std::vector<Key> loading_keys();

/// How the grips move.
struct Loading {
  std::vector<double> displacements;  ///< where the force is wanted; rising, after zero
  double speed = 0;                   ///< 0 if none is given
  double tolerance = 0;               ///< of Newton's method
};

[[nodiscard]] Loading read_loading(const Case& input);
[[nodiscard]] TestKind read_kind(const Case& input);
[[nodiscard]] double read_temperature(const Case& input);
/// The mesh's x, y and z in the material's axes, as columns. A beam's y is its thickness.
[[nodiscard]] Eigen::Matrix3d read_axes(const Case& input);
/// Whether the specimen's axes are not the material's, in any order.
[[nodiscard]] bool is_oblique(const Case& input);
[[nodiscard]] solvers::Method read_linear_solver(const Case& input);

}  // namespace lamina::tensile
