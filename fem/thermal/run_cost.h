#pragma once

#include "fem/thermal/mesh/lattice.h"

namespace lamina::thermal {

/// What a run will take on one core, by counts of its work and the rates in docs/performance.md.
struct RunCost {
  double node_updates = 0;
  double seconds = 0;
  double in_waits = 0;  ///< of those seconds
  double bytes = 0;
};

/// With so many field files, if no wait is lengthened.
[[nodiscard]] RunCost estimate_cost(const Lattice& lattice, const Process& process, bool with_levels, double frames);

/// How many times as long as at those rates this processor takes, by a sweep of some hundredths of a second.
[[nodiscard]] double measure_slowness(const Process& process);

}  // namespace lamina::thermal
