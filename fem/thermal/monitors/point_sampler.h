#pragma once

#include "fem/thermal/mesh/index_table.h"

#include "fem/thermal/heat_solver.h"
#include "fem/thermal/monitors/lattice_points.h"

namespace lamina::thermal {

/// The temperatures of a running heat solver at places of each rank's choice. All calls are collective.
class PointSampler final : private Monitor {
public:
  /// For each of this rank's places. Both are NaN where there is no material.
  struct Sample {
    std::vector<double> now;
    /// The highest since the last sample, and at least `now`. Far from the beam, where temperatures change slowly, it
    /// is `now`.
    std::vector<double> peak;
  };

  /// The solver must outlive this, and not advance after this is gone.
  PointSampler(HeatSolver& solver, const std::vector<Point>& places);
  PointSampler(const PointSampler&) = delete;
  PointSampler& operator=(const PointSampler&) = delete;

  /// Between two calls of `advance`, or from a picture's `wants`.
  [[nodiscard]] Sample take();

private:
  /// The nodes in one tile of the lattice.
  struct Group {
    std::vector<Index> nodes;
    std::vector<std::size_t> numbers;
  };

  void observe(const Moment& moment) override;

  HeatSolver& solver_;
  LatticePoints points_;  ///< of all ranks
  std::size_t first_ = 0, own_ = 0;
  IndexTable<Group> groups_;
  std::vector<double> peaks_;  ///< at the nodes
  std::vector<double> read_;
};

}  // namespace lamina::thermal
