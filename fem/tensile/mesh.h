#pragma once

#include "fem/mechanics/constraints.h"
#include "fem/mechanics/mesh.h"
#include "fem/tensile/specimen.h"

namespace lamina::tensile {

/// One rank's cells of a specimen, with its grips and its extensometer.
struct Mesh : mechanics::Mesh {
  /// The load is the travel of the grip or the nose, and the resultant the force on the whole specimen.
  mechanics::Constraints constraints;
  /// For each owned point, the weight of its displacement in the reading; empty if there is no extensometer.
  std::vector<double> extensometer;
  int direction = 0;  ///< the axis along which the load moves
  double sign = 1;    ///< of that motion
  /// The specimen is this mesh and its mirror images across these planes through the origin.
  std::array<bool, 3> is_mirrored{};
  double length = 0;               ///< between the grips
  std::vector<double> first_mode;  ///< a guess at du / d load, for each unknown
};

[[nodiscard]] Mesh make_mesh(const Specimen& specimen, const Communicator& communicator);

}  // namespace lamina::tensile
