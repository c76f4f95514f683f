#include "fem/mechanics/damage.h"

#include <cmath>

namespace lamina::mechanics {

double cell_size(const Mesh& mesh, std::size_t cell) {
  const auto corners = mesh.corners_of(cell);
  if (mesh.dimension == 2) {
    const auto diagonal = [&](int from, int to, int axis) {
      return mesh.points[corners[to]][axis] - mesh.points[corners[from]][axis];
    };
    return std::sqrt(std::abs(diagonal(0, 3, 0) * diagonal(1, 2, 1) - diagonal(0, 3, 1) * diagonal(1, 2, 0)) / 2);
  }
  double volume = 0;
  for (const QuadraturePoint& point : std::span(mesh.quadrature).subspan(8 * cell, 8)) volume += point.volume;
  return std::cbrt(volume);
}

double flow_triaxiality(const PointState& before, const PointState& after) {
  const double last = materials::triaxiality_of(after.stress);
  return before.plastic_increment > 0 ? (materials::triaxiality_of(before.stress) + last) / 2 : last;
}

DamageLevel add_damage(const Mesh& mesh, const materials::Failure& failure, const State& before, State& after) {
  DamageLevel level;
  const std::size_t count = mesh.corners_per_cell();
  for (std::size_t cell = 0; cell < mesh.cells(); ++cell) {
    const double size = cell_size(mesh, cell);
    double mean = 0;
    for (std::size_t point = cell * count; point < (cell + 1) * count; ++point) {
      const PointState& old = before.points[point];
      PointState& now = after.points[point];
      now.damage =
          old.damage + failure.damage_from(now.plastic_strain - old.plastic_strain, flow_triaxiality(old, now), size);
      now.integrity = failure.integrity(now.damage);
      mean += now.damage / static_cast<double>(count);
      level.most_fading = std::max(level.most_fading, old.integrity - now.integrity);
      if (failure.strength > 0)
        level.usage = std::max(level.usage, materials::largest_principal(now.stress) / failure.strength);
    }
    level.usage = std::max(level.usage, mean);
  }
  return {mesh.communicator.max(level.usage), mesh.communicator.max(level.most_fading)};
}

}  // namespace lamina::mechanics
