#include "fem/distortion/snapshot.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "fem/materials/stress.h"

namespace lamina::distortion {
namespace {

using Matrix6 = Eigen::Matrix<double, 6, 6>;

/// The sum of f(λ) v vᵀ over the eigenvectors v of a semidefinite matrix. An eigenvalue that is rounding becomes 0.
template <class Function>
Matrix6 with_eigenvalues(const Matrix6& matrix, const Function& function) {
  const Eigen::SelfAdjointEigenSolver<Matrix6> solver(matrix);
  const double least = 1e-11 * solver.eigenvalues().maxCoeff();
  const Eigen::Matrix<double, 6, 1> values =
      solver.eigenvalues().unaryExpr([&](double value) { return function(value > least ? value : 0); });
  return solver.eigenvectors() * values.asDiagonal() * solver.eigenvectors().transpose();
}

}  // namespace

std::array<double, 6> PlaceResult::stress_components() const {
  using std::numbers::sqrt2;
  return {stress[0], stress[1], stress[2], stress[3] / sqrt2, stress[4] / sqrt2, stress[5] / sqrt2};
}

double PlaceResult::von_mises() const {
  const auto [xx, yy, zz, xy, yz, xz] = stress_components();
  return materials::von_mises<double>({xx, yy, zz, xy, yz, xz});
}

Snapshot::Cell Snapshot::result_of(const Body& body, std::size_t cell) {
  const Forest& forest = body.forest;
  const auto corners = static_cast<long>(forest.corners_per_cell());
  Cell result{forest.layout_cells[cell]};
  Eigen::Map<Mandel<>> mean(result.stress.data());
  for (long corner = 0; corner < corners; ++corner) {
    for (long node = 0; node < corners; ++node) {
      for (int a = 0; a < forest.dimension; ++a)
        result.displacements[corner][a] += forest.interpolations[cell](corner, node) *
                                           body.displacement[forest.dimension * forest.corners_of(cell)[node] + a];
    }
    const std::size_t point = cell * corners + corner;
    const PointState& state = body.points[point];
    if (!state.has_material()) continue;
    const double volume = body.volume(point);
    const Mandel<> stress = body.solid(point).stress(state);
    result.volumes[corner] = body.is_born[point] ? volume : 0;
    result.substrate_volumes[corner] = body.fillings[point].pass == Filling::substrate ? result.volumes[corner] : 0;
    result.volume += volume;
    result.fill += body.is_born[point] ? body.fillings[point].share / static_cast<double>(corners) : 0;
    result.plastic_strain += volume * state.plastic_strain;
    result.yield_stress = std::max(result.yield_stress, body.solid(point).yield_stress(state));
    mean += volume * stress;
    for (int a = 0; a < forest.dimension; ++a)
      Eigen::Map<Mandel<>>(result.slopes[a].data()) +=
          3 * gauss_coordinate(corner, a) / static_cast<double>(corners) * stress;
  }
  if (result.volume == 0) return result;
  mean /= result.volume;
  result.plastic_strain /= result.volume;
  return result;
}

template <class Visit>
void Snapshot::for_each_corner(bool only_substrate, const Visit& visit) const {
  for (const Cell& cell : cells_) {
    for (std::size_t corner = 0; corner < layout_->corners(); ++corner) {
      const double volume = only_substrate ? cell.substrate_volumes[corner] : cell.volumes[corner];
      if (volume > 0)
        visit(corner_of(layout_->cells()[cell.number].box, corner), Eigen::Vector3d(cell.displacements[corner].data()),
              volume);
    }
  }
}

Snapshot::Snapshot(const Body& body, bool is_cut) : layout_(&body.layout), process_(&body.process) {
  for (std::size_t cell = 0; cell < body.forest.cells(); ++cell) cells_.push_back(result_of(body, cell));
  std::vector<Cell> all(body.forest.all_cells);
  for (const Cell& cell : body.forest.communicator.concatenate(cells_)) all[cell.number] = cell;
  cells_ = std::move(all);

  const int up = process_->up();
  subtract(best_fit(body.supports.restraint, !is_cut));
  if (!body.setup.has_table || is_cut || body.supports.restraint(up, up) > 0) return;
  double lowest = INFINITY;
  for_each_corner(true, [&](const Point& place, const Eigen::Vector3d& displacement, double /*volume*/) {
    lowest = std::min(lowest, place[up] + displacement[up] - process_->substrate.bounds.low[up]);
  });
  subtract(lowest * Motion::Unit(up));
}

Snapshot::Motion Snapshot::best_fit(const Matrix6& restraint, bool only_substrate) const {
  Matrix6 normal = Matrix6::Zero();
  Motion right_side = Motion::Zero();
  for_each_corner(only_substrate, [&](const Point& place, const Eigen::Vector3d& displacement, double volume) {
    const Eigen::Matrix<double, 3, 6> motions = rigid_motions(place, process_->substrate.bounds);
    normal += volume * motions.transpose().lazyProduct(motions);
    right_side += volume * motions.transpose() * displacement;
  });
  const Matrix6 free = with_eigenvalues(restraint, [](double value) { return value > 0 ? 0.0 : 1.0; });
  return with_eigenvalues(free * normal * free, [](double value) { return value > 0 ? 1 / value : 0; }) * free *
         right_side;
}

void Snapshot::subtract(const Motion& motion) {
  for (Cell& cell : cells_) {
    for (std::size_t corner = 0; cell.volume > 0 && corner < layout_->corners(); ++corner)
      Eigen::Map<Eigen::Vector3d>(cell.displacements[corner].data()) -=
          rigid_motions(corner_of(layout_->cells()[cell.number].box, corner), process_->substrate.bounds) * motion;
  }
}

PlaceResult Snapshot::in_cell(std::size_t cell, const Point& place) const {
  const Cell& own = cells_[cell];
  const auto& [low, high] = layout_->cells()[cell].box;
  PlaceResult result{.stress = Mandel<>(own.stress.data()), .plastic_strain = own.plastic_strain};
  Point shares{};
  for (int a = 0; a < layout_->dimension(); ++a) {
    shares[a] = std::clamp((place[a] - low[a]) / (high[a] - low[a]), 0.0, 1.0);
    result.stress += (2 * shares[a] - 1) * Mandel<>(own.slopes[a].data());
  }
  for (std::size_t corner = 0; corner < layout_->corners(); ++corner) {
    double weight = 1;
    for (int a = 0; a < 3; ++a) weight *= side_of(corner, a) == 1 ? shares[a] : 1 - shares[a];
    result.displacement += weight * Eigen::Vector3d(own.displacements[corner].data());
  }
  if (const double equivalent = result.von_mises(); equivalent > own.yield_stress)
    result.stress *= own.yield_stress / equivalent;
  return result;
}

std::optional<PlaceResult> Snapshot::at(const Point& place) const {
  std::vector<std::int32_t> cells = layout_->cells_at(place);
  std::erase_if(cells, [&](std::int32_t cell) { return !has_material(cell); });
  if (cells.empty()) return {};
  PlaceResult mean;
  const double share = 1 / static_cast<double>(cells.size());
  for (const std::int32_t cell : cells) {
    const PlaceResult one = in_cell(cell, place);
    mean = {mean.displacement + share * one.displacement, mean.stress + share * one.stress,
            mean.plastic_strain + share * one.plastic_strain};
  }
  return mean;
}

PlaceResult Snapshot::near(const Point& place) const {
  if (const std::int32_t cell = layout_->cell_at(place); cell >= 0 && has_material(cell)) return in_cell(cell, place);
  for (const std::int32_t cell : layout_->cells_at(place)) {
    if (has_material(cell)) return in_cell(cell, place);
  }
  for (const std::int32_t cell : layout_->cells_around(place)) {
    if (has_material(cell)) return {in_cell(cell, place).displacement};
  }
  return {};
}

// Of places that symmetry makes equal, the first counts on any number of ranks.
Extreme Snapshot::largest_displacement() const {
  Extreme largest;
  for_each_corner(false, [&](const Point& place, const Eigen::Vector3d& displacement, double /*volume*/) {
    if (displacement.norm() > (1 + 1e-6) * largest.value) largest = {displacement.norm(), place};
  });
  return largest;
}

Extreme Snapshot::largest_von_mises() const {
  Extreme largest;
  for (const Cell& cell : cells_) {
    const double stress = PlaceResult{.stress = Mandel<>(cell.stress.data())}.von_mises();
    if (cell.fill >= 0.25 && stress > (1 + 1e-6) * largest.value)
      largest = {stress, layout_->cells()[cell.number].box.centre()};
  }
  return largest;
}

double Snapshot::deflection_below(double height, int axis) const {
  const Motion motion = best_fit(Matrix6::Zero(), true);
  double lowest = INFINITY;
  double highest = -lowest;
  for_each_corner(true, [&](const Point& place, const Eigen::Vector3d& displacement, double /*volume*/) {
    if (place[process_->up()] > height + thermal::length_tolerance) return;
    const double rise = (displacement - rigid_motions(place, process_->substrate.bounds) * motion)[axis];
    lowest = std::min(lowest, rise);
    highest = std::max(highest, rise);
  });
  return std::max(highest - lowest, 0.0);
}

}  // namespace lamina::distortion
