#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace lamina::mechanics {

/// A rigid cylinder along z without friction, on which the body rests. It also pulls, so it suits a support that is
/// never unloaded.
struct Roller {
  double x;
  double face;  ///< the y of the undeformed body's lower face, which it touches
  double radius;
  double penalty_length;  ///< times the modulus, the stiffness of each edge that touches it
};

/// Displacements that are prescribed in proportion to a load parameter, u_i = λ per_load_i. Each vector has an entry
/// for each unknown of the mesh, ghosts included.
struct Constraints {
  std::vector<std::uint8_t> is_prescribed;
  std::vector<double> per_load;
  /// The sum of the reactions with these weights is the body's `resultant`. Empty if no such force stands out, as in a
  /// free part with residual stress.
  std::vector<double> resultant_weights;
  std::optional<Roller> roller = {};
};

}  // namespace lamina::mechanics
