#pragma once

#include <vector>

#include "core/case.h"

namespace lamina::tensile {

namespace keys {
extern const Key extension, points, displacements, speed, tolerance;
}
[[nodiscard]] std::vector<Key> loading_keys();

/// How the grips move.
struct Loading {
  std::vector<double> displacements;  ///< where the force is wanted; rising, after zero
  double speed = 0;                   ///< 0 if none is given
  double tolerance = 0;               ///< of Newton's method
};

[[nodiscard]] Loading read_loading(const Case& input);

}  // namespace lamina::tensile
