#pragma once

#include "fem/mechanics/sensitivity.h"
#include "fem/tensile/flow_history.h"
#include "fem/tensile/mesh.h"
#include "fem/tensile/simulated_curve.h"

namespace lamina::tensile {

/// Reads the load cell and the extensometer, and watches for a neck and for jumps. All calls are collective.
class Recorder {
public:
  /// The mesh must outlive this. A uniform specimen has no neck.
  Recorder(const Mesh& mesh, bool is_uniform) : mesh_(mesh), is_uniform_(is_uniform) {}

  void add_point(const mechanics::State& state, double displacement);
  void add_derivatives(const mechanics::Sensitivity& sensitivity);
  void watch(const mechanics::AcceptedStep& step);
  /// Adds the step to a history, of a mesh that lies on one rank.
  void add_flow(const mechanics::AcceptedStep& step, FlowHistory& history) const;

  SimulatedCurve curve;

private:
  [[nodiscard]] double reading(const std::vector<double>& displacement) const;
  void watch_for_neck(const mechanics::AcceptedStep& step);

  const Mesh& mesh_;
  bool is_uniform_;
  double most_flowing_volume_ = 0;
};

}  // namespace lamina::tensile
