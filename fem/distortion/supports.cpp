#include "fem/distortion/supports.h"

#include <algorithm>

#include "fem/common/halo.h"

namespace lamina::distortion {
namespace {

using thermal::length_tolerance;

bool is_inside_substrate(const Process& process, const Point& place) {
  Box around{place, place};
  for (int a = 0; a < process.dimension; ++a) {
    around.low[a] -= 100 * length_tolerance;
    around.high[a] += 100 * length_tolerance;
  }
  return std::ranges::all_of(std::array{0, 1, 2, 3, 4, 5, 6, 7},
                             [&](int corner) { return process.substrate.holds(corner_of(around, corner)); });
}

bool touches(const Box& one, const Box& other) {
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int a) {
    return one.low[a] <= other.high[a] + length_tolerance && other.low[a] <= one.high[a] + length_tolerance;
  });
}

/// For each point: a cell with substrate in it depends on the point.
std::vector<bool> substrate_points(const Forest& forest, std::span<const Filling> fillings) {
  std::vector<double> counts(forest.points.size());
  for (std::size_t point = 0; point < fillings.size(); ++point) {
    if (fillings[point].share == 0 || fillings[point].pass != Filling::substrate) continue;
    for (const std::int32_t node : forest.corners_of(point / forest.corners_per_cell())) ++counts[node];
  }
  Halo halo(forest.communicator, forest.global_points, forest.owned_points);
  halo.accumulate(counts);
  halo.update(counts);
  return {counts.begin(), counts.end()};
}

}  // namespace

Eigen::Matrix<double, 3, 6> rigid_motions(const Point& place, const Box& substrate) {
  const Eigen::Vector3d low(substrate.low.data());
  const Eigen::Vector3d high(substrate.high.data());
  const Eigen::Vector3d arm = (Eigen::Vector3d(place.data()) - (low + high) / 2) / (high - low).norm();
  return Eigen::Matrix<double, 3, 6>{
      {1, 0, 0, 0, arm[2], -arm[1]}, {0, 1, 0, -arm[2], 0, arm[0]}, {0, 0, 1, arm[1], -arm[0], 0}};
}

Supports::Supports(const Forest& forest) : is_held(forest.unknowns()), table_springs(forest.corners.size()) {}

Supports::Supports(const Process& process, const Setup& setup, const Layout& layout, const Forest& forest,
                   std::span<const Filling> fillings)
    : Supports(forest) {
  const std::vector<bool> is_of_substrate = substrate_points(forest, fillings);
  for (const Clamp& clamp : setup.clamps) add_clamp(clamp, process, layout.snapped(clamp.box), forest, is_of_substrate);

  // The part has no weight, so a table acts only on one that is held down. It is a bed of springs, as stiff as a
  // second plate.
  const int up = process.up();
  const Box& bounds = process.substrate.bounds;
  const bool is_held_down = std::ranges::any_of(setup.clamps, [&](const Clamp& clamp) { return clamp.holds[up]; });
  const double bed = setup.solids.front().material().elastic_modulus() / (bounds.high[up] - bounds.low[up]);
  for (std::size_t corner = 0; setup.has_table && is_held_down && corner < forest.corners.size(); ++corner) {
    const Point& place = forest.points[forest.corners[corner]];
    if (place[up] > bounds.low[up] + length_tolerance) continue;
    const auto& [low, high] = layout.cells()[forest.layout_cells[corner / layout.corners()]].box;
    const double area = (high[0] - low[0]) / 2 * (up == 2 ? (high[1] - low[1]) / 2 : process.thickness);
    table_springs[corner] = bed * area * fillings[corner].share;
    if (table_springs[corner] > 0) restrain(place, up, process);
  }
  forest.communicator.reduce(restraint.data(), restraint.size(), MPI_SUM);
}

void Supports::add_clamp(const Clamp& clamp, const Process& process, const Box& box, const Forest& forest,
                         const std::vector<bool>& is_of_substrate) {
  double count = 0;
  for (std::size_t point = 0; point < forest.points.size(); ++point) {
    const Point& place = forest.points[point];
    if (!is_of_substrate[point] || !box.holds(place) || is_inside_substrate(process, place)) continue;
    ++count;
    for (int a = 0; a < forest.dimension; ++a) {
      if (!clamp.holds[a]) continue;
      is_held[forest.dimension * point + a] = 1;
      restrain(place, a, process);
    }
  }
  if (forest.communicator.sum(count) == 0 || !touches(clamp.box, process.substrate.bounds)) {
    throw input_error("{}: this clamp holds none of the substrate's surface. The substrate runs from {} to {}",
                      clamp.name, thermal::place_text(process.substrate.bounds.low, process.dimension),
                      thermal::place_text(process.substrate.bounds.high, process.dimension));
  }
}

void Supports::restrain(const Point& place, int axis, const Process& process) {
  const Eigen::Matrix<double, 1, 6> motions = rigid_motions(place, process.substrate.bounds).row(axis);
  restraint += motions.transpose() * motions;
}

}  // namespace lamina::distortion
