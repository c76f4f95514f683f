#pragma once

#include "fem/thermal/monitors/lattice_points.h"

namespace lamina::thermal {

/// Records the temperature of fixed places at each output time, and their peaks at every moment.
class Probes final : public Monitor {
public:
  /// The mesh must outlive this.
  Probes(const Mesh& mesh, std::span<const Point> places) : points(mesh.lattice, places), mesh_(mesh) {
    peaks.add_row(0, places.size());
  }

  void observe(const Moment& moment) override {
    const std::vector<double> now = points.read(moment.field, mesh_.team);
    std::ranges::transform(now, peaks.values, peaks.values.begin(), [](double a, double b) { return std::max(a, b); });
    if (moment.is_output) std::ranges::copy(now, series.add_row(moment.time, now.size()).begin());
  }

  LatticePoints points;
  TimeSeries series;
  TimeSeries peaks;  ///< of one row

private:
  const Mesh& mesh_;
};

}  // namespace lamina::thermal
