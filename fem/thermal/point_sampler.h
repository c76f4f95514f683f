#pragma once

#include <vector>

#include "fem/thermal/heat_solver.h"

namespace lamina::thermal {

/// The temperatures of a running heat solver at places of each rank's choice. All calls are collective.
class PointSampler {
public:
  /// For each of this rank's places. Both are NaN where there is no material.
  struct Sample {
    std::vector<double> now;
    std::vector<double> peak;  ///< the highest since the last sample, and at least `now`
  };

  /// The solver must keep a history, outlive this, and have no other sampler.
  PointSampler(HeatSolver& solver, const std::vector<Point>& places);

  /// Between two calls of `advance`, or from a picture's `wants`.
  [[nodiscard]] Sample take();

private:
  struct Location {
    std::size_t place;  ///< among those of all ranks
    std::int32_t cell;
    Point share;  ///< of the cell's width, along each axis
  };

  HeatSolver& solver_;
  std::size_t first_ = 0, own_ = 0, all_ = 0;  ///< places
  std::vector<Location> locations_;
};

}  // namespace lamina::thermal
