#pragma once

#include <vector>

#include "core/table.h"

namespace lamina::materials {

/// Straight between its points, and level beyond them. Without points it is 1 everywhere.
struct PiecewiseLinear {
  std::vector<double> x, y;

  [[nodiscard]] bool empty() const { return x.empty(); }
  double operator()(double at) const { return empty() ? 1 : interpolate(x, y, at); }
};

}  // namespace lamina::materials
