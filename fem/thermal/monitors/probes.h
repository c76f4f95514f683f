#pragma once

#include "fem/thermal/monitors/lattice_points.h"

namespace lamina::thermal {

/// Records the temperature of fixed places at each output time, and their peaks at every moment. Under the beam, those
/// are found as by `CellTemperature`.
class Probes final : public Monitor {
public:
  /// The mesh must outlive this.
  Probes(const Mesh& mesh, std::span<const Point> places) : points(mesh.lattice, places), mesh_(mesh) {
    peaks.add_row(0, places.size());
  }

  void observe(const Moment& moment) override;

  LatticePoints points;
  TimeSeries series;
  TimeSeries peaks;  ///< of one row

private:
  const Mesh& mesh_;
};

}  // namespace lamina::thermal
