#pragma once

#include "core/time_series.h"
#include "fem/thermal/mesh/mesh.h"

namespace lamina::thermal {

/// The temperature at a lattice's nodes, from the solver or from a surrogate. A node that has no material, or that
/// another rank owns, reads `TimeSeries::unseen`.
class LatticeField {
public:
  virtual ~LatticeField() = default;
  /// The material that is there, the same on all ranks.
  [[nodiscard]] virtual const Tiles<Cell>& cells() const = 0;
  virtual void read(std::span<const Index> nodes, std::span<double> temperatures) = 0;
  /// x counts fastest. The values need be true only in and beside the melt pool.
  virtual void read_near_pool(const IndexBox& nodes, std::span<double> temperatures) = 0;
};

struct Moment {
  LatticeField& field;
  const Process& process;  ///< with its waits as they have been lengthened so far
  double time;
  double seconds;  ///< since the moment before
  bool is_output;
  double planned_time;  ///< without those waits, but for the end of the run
  double hottest;       ///< unless the beam is on, no place is much hotter

  /// At the output times, and otherwise so many times while the beam passes its radius.
  [[nodiscard]] bool is_due(double per_radius) const {
    const double period = process.beam.radius / process.path.passes()[process.path.pass_at(time)].speed / per_radius;
    return is_output || !std::isfinite(period) || std::floor(time / period) != std::floor((time - seconds) / period);
  }
};

/// Follows a part of the field, every few steps and at each output time. Calls are collective over the mesh's team.
class Monitor {
public:
  virtual ~Monitor() = default;
  virtual void observe(const Moment& moment) = 0;
};

using Monitors = std::vector<Monitor*>;

}  // namespace lamina::thermal
