#pragma once

#include "fem/thermal/monitors/melt_pool.h"
#include "workflows/job.h"
#include "workflows/thermal_surrogate/row_sampler.h"

namespace lamina::thermal {

/// Rows above this count as near the melt pool.
inline constexpr double hot_above = 1500;

/// Errors over all the rows that the samples stand for, on all ranks. Collective.
[[nodiscard]] Json errors_of(const std::vector<Sample>& samples, const std::vector<double>& predicted,
                             const Communicator& ranks);

/// The same for each probe, over the times at which it has material.
[[nodiscard]] Json probe_errors(const Table& solver, const Table& surrogate);

/// The relative error that 95 % of the rows stay under, below and above `hot_above`. It is found on one half of the
/// runs, or of the times if there is one run, and checked on the other. Collective.
[[nodiscard]] Json error_estimate(const std::vector<Sample>& samples, const std::vector<double>& predicted,
                                  const Communicator& ranks);

/// Compares two histories of the melt pool from `start` on.
struct DepthError {
  DepthError(const PoolHistory& solver, const PoolHistory& surrogate, double start);

  /// The mean gap in depth over the solver's mean depth.
  [[nodiscard]] double percent() const { return gap == 0 ? 0 : 100 * gap / depth; }

  double gap = 0;  ///< this and the next are sums over the output times
  double depth = 0;
};

[[nodiscard]] post::Plot parity_plot(const std::vector<Sample>& samples, const std::vector<double>& predicted);

class RunOutput;

/// Adds plots of the solver's and the surrogate's histories, and movies of both fields and their difference.
/// Collective.
void compare(const RunOutput& solver, const RunOutput& surrogate, post::Report& report);

}  // namespace lamina::thermal
