#pragma once

#include <algorithm>
#include <string_view>

#include "core/case.h"

namespace lamina::thermal {

namespace keys {
extern const Key beam_radius, beam_depth, spill;
}
[[nodiscard]] std::vector<Key> beam_keys();

/// How the absorbed power is spread around the beam's axis, and below the top of the layer.
struct Beam {
  /// One row of the table of shapes. Lengths are over the beam's own.
  struct Shape {
    std::string_view name;
    std::string_view text;
    double reach;                      ///< past which there is no power, or less than 1e-4 of it
    double (*density)(double square);  ///< at this squared distance from the axis
    double (*share_above)(double depth);
  };

  Beam(const Case& input, int dimension);

  const Shape* shape;
  double absorptivity, radius, depth;
  double front, rear;   ///< its lengths ahead and behind; the radius unless it is Goldak's
  double inner_radius;  ///< within which a ring has no power; 0 for other shapes
  bool spills;          ///< what misses the material at the focus goes on to what lies beneath, or is lost

  [[nodiscard]] bool is_gaussian() const { return shape->name == "gaussian"; }
  /// In any level direction.
  [[nodiscard]] double reach() const { return shape->reach * std::max({radius, front, rear}); }
  [[nodiscard]] double density(double ahead, double aside) const;
};

}  // namespace lamina::thermal
