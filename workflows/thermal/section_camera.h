#pragma once

#include "fem/thermal/monitors/lattice_points.h"
#include "postprocess/frames.h"
#include "postprocess/movie.h"

namespace lamina::thermal {

/// Films an upright section for the report: along the longest pass of the top layer, or through the middle of a curved
/// path.
class SectionCamera final : public Monitor {
public:
  /// The mesh must outlive this.
  SectionCamera(const Mesh& mesh, const Process& process, post::Frames frames);

  void observe(const Moment& moment) override;

  /// Collective.
  [[nodiscard]] post::Movie movie(std::string title) const;

  TimeSeries series;

private:
  const Mesh& mesh_;
  post::Frames frames_;
  Box section_;  ///< from its lowest corner to the opposite one
  post::Movie blank_;
  LatticePoints pixels_;
};

}  // namespace lamina::thermal
