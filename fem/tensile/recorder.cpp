#include "fem/tensile/recorder.h"

#include <algorithm>

namespace lamina::tensile {

void Recorder::add_point(const mechanics::State& state, double displacement) {
  curve.displacement.push_back(displacement);
  curve.force.push_back(state.resultant);
  double most = 0;
  for (const mechanics::PointState& point : state.points) most = std::max(most, point.plastic_strain);
  curve.max_plastic_strain.push_back(mesh_.communicator.max(most));
  if (!mesh_.extensometer.empty()) curve.extensometer.push_back(reading(state.displacement));
}

double Recorder::reading(const std::vector<double>& displacement) const {
  double sum = 0;
  for (std::size_t point = 0; point < mesh_.owned_points; ++point)
    sum += mesh_.extensometer[point] * displacement[point * mesh_.dimension + mesh_.direction];
  return mesh_.communicator.sum(sum);
}

void Recorder::add_derivatives(const mechanics::Sensitivity& sensitivity) {
  const auto& derivatives = sensitivity.derivatives();
  curve.force_derivatives.resize(derivatives.size());
  curve.reading_derivatives.resize(derivatives.size());
  for (std::size_t i = 0; i < derivatives.size(); ++i) {
    curve.force_derivatives[i].push_back(derivatives[i].resultant);
    curve.reading_derivatives[i].push_back(mesh_.extensometer.empty() ? 0 : reading(derivatives[i].displacement));
  }
}

void Recorder::add_flow(const mechanics::AcceptedStep& step, FlowHistory& history) const {
  for (std::size_t cell = history.cell_sizes.size(); cell < mesh_.cells(); ++cell)
    history.cell_sizes.push_back(cell_size(mesh_, cell));
  history.readings.push_back(mesh_.extensometer.empty() ? step.load_after : reading(step.after.displacement));
  double& principal = history.principal_stresses.emplace_back();
  std::vector<double>& increments = history.plastic_increments.emplace_back();
  std::vector<double>& triaxialities = history.triaxialities.emplace_back();
  for (std::size_t point = 0; point < step.after.points.size(); ++point) {
    const mechanics::PointState& before = step.before.points[point];
    const mechanics::PointState& after = step.after.points[point];
    principal = std::max(principal, materials::largest_principal(after.stress));
    increments.push_back(after.plastic_strain - before.plastic_strain);
    triaxialities.push_back(flow_triaxiality(before, after));
  }
}

void Recorder::watch(const mechanics::AcceptedStep& step) {
  if (step.has_snapped) {
    if (step.after.resultant < step.before.resultant - 0.01 * step.peak_resultant)
      curve.jumps.push_back(step.load_after);
  } else if (!curve.localisation && !is_uniform_) {
    watch_for_neck(step);
  }
}

/// Strain has localised once the force is below its peak and the flowing volume has halved.
void Recorder::watch_for_neck(const mechanics::AcceptedStep& step) {
  const auto increment = [&](std::size_t point) {
    return step.after.points[point].plastic_strain - step.before.points[point].plastic_strain;
  };
  double flowing = 0;
  std::size_t fastest = 0;
  for (std::size_t point = 0; point < mesh_.quadrature.size(); ++point) {
    if (increment(point) > 0) flowing += mesh_.quadrature[point].volume;
    if (increment(point) > increment(fastest)) fastest = point;
  }
  flowing = mesh_.communicator.sum(flowing);
  most_flowing_volume_ = std::max(most_flowing_volume_, flowing);
  if (step.after.resultant >= step.peak_resultant || flowing > most_flowing_volume_ / 2) return;

  double length = 0;
  const double largest = largest_plastic_increment(mesh_, step.before, step.after);
  if (mesh_.cells() > 0 && increment(fastest) == largest) {
    const auto x = [&](std::int32_t corner) { return mesh_.points[corner][0]; };
    const auto [first, last] = std::ranges::minmax(mesh_.corners_of(fastest / mesh_.corners_per_cell()), {}, x);
    length = x(last) - x(first);
  }
  curve.localisation = {step.load_before, mesh_.communicator.max(length)};
}

}  // namespace lamina::tensile
