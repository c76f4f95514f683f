#pragma once

#include "fem/mechanics/equilibrium.h"

namespace lamina::mechanics {

/// The side of the square or cube that has the undeformed cell's area or volume. An axisymmetric cell counts by its
/// section.
[[nodiscard]] double cell_size(const Mesh& mesh, std::size_t cell);

/// The triaxiality at which a point flowed in a step: the mean of both ends, if it flowed at the first.
[[nodiscard]] double flow_triaxiality(const PointState& before, const PointState& after);

/// Where a step has left the body, on all ranks.
struct DamageLevel {
  /// 1 at the break. It is the most of any cell's mean damage, and of any point's principal stress over the strength.
  double usage = 0;
  double most_fading = 0;  ///< the integrity that any point lost in the step
};

/// Sets the damage and the integrity of `after`, which is in balance. Collective.
[[nodiscard]] DamageLevel add_damage(const Mesh& mesh, const materials::Failure& failure, const State& before,
                                     State& after);

}  // namespace lamina::mechanics
