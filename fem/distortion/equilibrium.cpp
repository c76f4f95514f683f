#include "fem/distortion/equilibrium.h"

#include <Eigen/LU>
#include <algorithm>
#include <bit>
#include <cmath>

namespace lamina::distortion {
namespace {

/// Of the diagonal, in the tangent alone. It lets a part be free, or hinged, and leaves such motions as they are.
constexpr double floating_stiffness = 1e-12;

/// To seven binary digits, which is within a hundredth.
double rounded(double modulus) {
  constexpr std::uint64_t unit = std::uint64_t{1} << 46U;
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(modulus) + unit / 2) & ~(unit - 1));
}

}  // namespace

Equilibrium::Equilibrium(Body& body)
    : body_(body),
      nodal_unknowns_(body.forest.dimension * static_cast<long>(body.layout.corners())),
      halo_(solvers::unknowns_halo(body.forest)),
      system_(
          solvers::make_linear_system(body.forest, solvers::Method::automatic, solvers::Symmetry::nearly_symmetric)),
      tangents_(body.forest.cells()),
      loads_(body.points.size()),
      responses_(body.points.size()) {}

std::size_t Equilibrium::unknown(std::size_t cell, long local) const {
  const Forest& forest = body_.forest;
  return forest.dimension == 3 ? 3 * forest.corners[8 * cell + local / 3] + local % 3
                               : 2 * forest.corners[4 * cell + local / 2] + local % 2;
}

double Equilibrium::penetration(std::size_t corner) const {
  const std::size_t up = body_.forest.dimension * (body_.forest.corners[corner] + 1) - 1;
  return body_.supports.table_springs[corner] > 0 ? -(body_.displacement[up] + increment_[up]) : -1;
}

Element::Vector Equilibrium::cell_force(std::size_t cell) {
  const auto corners = static_cast<long>(body_.layout.corners());
  Element::Vector unknowns(nodal_unknowns_ + cells_[cell].modes.size());
  for (long i = 0; i < nodal_unknowns_; ++i) unknowns[i] = increment_[unknown(cell, i)];
  unknowns.tail(cells_[cell].modes.size()) = cells_[cell].modes;
  Element::PointValues values = body_.element(cell).strains(unknowns);
  for (long corner = 0; corner < corners; ++corner) {
    const std::size_t point = cell * corners + corner;
    responses_[point] = body_.solid(point).respond(loads_[point], values.segment<6>(6 * corner));
    values.segment<6>(6 * corner) = body_.volume(point) * responses_[point].stress;
  }
  Element::Vector force = body_.element(cell).force(values);
  for (long corner = 0; corner < corners; ++corner) {
    const std::size_t point = cell * corners + corner;
    force[body_.forest.dimension * (corner + 1) - 1] -=
        body_.supports.table_springs[point] * std::max(penetration(point), 0.0);
  }
  return force;
}

double Equilibrium::slope() const {
  double sum = 0;
  for (std::size_t i = 0; i < body_.forest.owned_unknowns(); ++i) sum += residual_[i] * correction_[i];
  for (const Cell& cell : cells_) sum += cell.residual.dot(cell.correction);
  return sum;
}

Equilibrium::Residual Equilibrium::evaluate() {
  std::array<double, 3> sums{};
  auto& [residual_squares, cell_squares, energy_slope] = sums;
  std::ranges::fill(residual_, 0);
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    const Element::Vector force = cell_force(cell);
    for (long i = 0; i < nodal_unknowns_; ++i) residual_[unknown(cell, i)] += force[i];
    cells_[cell].residual = force.tail(force.size() - nodal_unknowns_);
    residual_squares += cells_[cell].residual.squaredNorm();
    cell_squares += force.squaredNorm();
  }
  halo_.accumulate(residual_);
  for (std::size_t i = 0; i < residual_.size(); ++i) {
    if (i >= body_.forest.owned_unknowns() || body_.supports.is_held[i] != 0) residual_[i] = 0;
    residual_squares += residual_[i] * residual_[i];
  }
  energy_slope = slope();
  body_.forest.communicator.reduce(sums.data(), sums.size(), MPI_SUM);
  return {std::sqrt(residual_squares), std::sqrt(cell_squares), energy_slope};
}

// Most cells stay elastic, and keep their matrix. It is made with rounded moduli, so that a resumed run has the same.
void Equilibrium::update_tangent(std::size_t cell) {
  const std::size_t corners = body_.layout.corners();
  Tangent& tangent = tangents_[cell];
  const bool flows = std::ranges::any_of(std::span(responses_).subspan(cell * corners, corners),
                                         [](const PointResponse& response) { return response.plastic_increment > 0; });
  std::array<double, 8> stiffnesses{};
  for (std::size_t corner = 0, point = cell * corners; corner < corners && !flows; ++corner, ++point)
    stiffnesses[corner] = body_.volume(point) * (rounded(loads_[point].elasticity.shear_modulus) +
                                                 rounded(loads_[point].elasticity.bulk_modulus));
  if (!flows && stiffnesses == tangent.stiffnesses) return;
  std::array<MandelMatrix, 8> materials;
  for (std::size_t corner = 0, point = cell * corners; corner < corners; ++corner, ++point) {
    const auto [bulk, shear] = loads_[point].elasticity;
    materials[corner] =
        body_.volume(point) * responses_[point].tangent({rounded(bulk), flows ? shear : rounded(shear)});
  }
  const Element::Matrix whole = body_.element(cell).stiffness(std::span(materials).first(corners));
  const long modes = whole.rows() - nodal_unknowns_;
  tangent.stiffnesses = stiffnesses;
  tangent.inverse = whole.bottomRightCorner(modes, modes);
  tangent.inverse = tangent.inverse.inverse().eval();
  tangent.coupling = tangent.inverse.lazyProduct(whole.bottomLeftCorner(modes, nodal_unknowns_));
  tangent.nodal = whole.topLeftCorner(nodal_unknowns_, nodal_unknowns_);
  for (long mode = nodal_unknowns_; mode < whole.rows(); ++mode)
    tangent.nodal.noalias() -= whole.col(mode).head(nodal_unknowns_) * tangent.coupling.row(mode - nodal_unknowns_);
  tangent.nodal.diagonal() *= 1 + floating_stiffness;
}

void Equilibrium::add_to_system(std::size_t cell) {
  const int dim = body_.forest.dimension;
  Element::Matrix matrix = tangents_[cell].nodal;
  for (long i = 0; i < nodal_unknowns_; ++i) {
    const std::size_t corner = cell * body_.layout.corners() + i / dim;
    if (i % dim == dim - 1 && penetration(corner) >= 0) matrix(i, i) += body_.supports.table_springs[corner];
    if (body_.supports.is_held[unknown(cell, i)] == 0) continue;
    const double diagonal = matrix(i, i);
    matrix.row(i).setZero();
    matrix.col(i).setZero();
    matrix(i, i) = diagonal;
  }
  system_->add(body_.forest.corners_of(cell), matrix.data());
}

// (K_nn - K_nm K_mm⁻¹ K_mn) δ_n = r_n - K_nm K_mm⁻¹ r_m,   δ_m = K_mm⁻¹ (r_m - K_mn δ_n).
std::optional<double> Equilibrium::find_correction(double forcing) {
  const auto clear_held = [&] {
    for (std::size_t i = 0; i < correction_.size(); ++i) correction_[i] *= body_.supports.is_held[i] != 0 ? 0 : 1;
  };
  ++iterations_;
  system_->clear();
  correction_ = residual_;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    update_tangent(cell);
    add_to_system(cell);
    const Element::Vector passed = tangents_[cell].coupling.transpose().lazyProduct(cells_[cell].residual);
    for (long i = 0; i < nodal_unknowns_; ++i) correction_[unknown(cell, i)] -= passed[i];
  }
  halo_.accumulate(correction_);
  clear_held();
  if (!system_->solve(correction_, forcing)) return {};
  halo_.update(correction_);
  clear_held();
  Element::Vector nodal(nodal_unknowns_);
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    for (long i = 0; i < nodal_unknowns_; ++i) nodal[i] = correction_[unknown(cell, i)];
    const Tangent& tangent = tangents_[cell];
    cells_[cell].correction = tangent.inverse.lazyProduct(cells_[cell].residual) - tangent.coupling.lazyProduct(nodal);
  }
  return body_.forest.communicator.sum(slope());
}

Equilibrium::Residual Equilibrium::move(double share) {
  for (std::size_t i = 0; i < increment_.size(); ++i) increment_[i] -= share * correction_[i];
  for (Cell& cell : cells_) cell.modes -= share * cell.correction;
  return evaluate();
}

void Equilibrium::commit() {
  std::vector<double> has_material(increment_.size());
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    for (long i = 0; i < nodal_unknowns_; ++i) {
      if (body_.is_laid(cell * body_.layout.corners() + i / body_.forest.dimension)) has_material[unknown(cell, i)] = 1;
    }
  }
  halo_.accumulate(has_material);
  halo_.update(has_material);
  for (std::size_t i = 0; i < increment_.size(); ++i) body_.displacement[i] += has_material[i] > 0 ? increment_[i] : 0;
  for (std::size_t point = 0; point < loads_.size(); ++point)
    body_.points[point] = body_.solid(point).after(body_.points[point], loads_[point], responses_[point]);
}

bool Equilibrium::advance(std::span<const double> temperatures, double seconds, double tolerance) {
  for (auto* values : {&increment_, &residual_, &correction_}) values->assign(body_.forest.unknowns(), 0);
  const Modes none = Modes::Zero(Element::modes_in(body_.forest.dimension));
  cells_.assign(body_.forest.cells(), {none, none, none});
  const std::vector<double> everywhere = body_.spread(temperatures);
  double volume = 0;
  for (std::size_t point = 0; point < loads_.size(); ++point) {
    loads_[point] = body_.solid(point).load(body_.points[point], everywhere[point], seconds);
    volume += body_.volume(point);
  }
  // A hundredth of the force with which a face of a mean cell yields, for a part that has no stress.
  const double cell_volume = body_.forest.communicator.sum(volume) / static_cast<double>(body_.forest.all_cells);
  const double face =
      body_.forest.dimension == 3 ? std::pow(cell_volume, 2.0 / 3) : std::sqrt(cell_volume * body_.process.thickness);
  const double least_force = 0.01 * body_.setup.solids.front().material().yield_stress(0).stress * face;
  // The pool has moved, so the last increment's factors would serve badly. Within an increment they are kept.
  system_->forget_preconditioner();
  if (!solve_by_newton(*this, evaluate(), {tolerance, least_force}, mechanics::LineSearch::on_energy)) return false;
  commit();
  for (std::size_t point = 0; point < loads_.size(); ++point) body_.is_born[point] = temperatures[point] > 0;
  body_.share_out(true);
  return true;
}

Point Equilibrium::worst_place() const {
  struct Worst {
    double force = -1;
    Point place{};
  } worst;
  for (std::size_t i = 0; i < body_.forest.owned_unknowns(); ++i) {
    const double force = std::isfinite(residual_[i]) ? std::abs(residual_[i]) : INFINITY;
    if (force > worst.force) worst = {force, body_.forest.points[i / body_.forest.dimension]};
  }
  return std::ranges::max(body_.forest.communicator.concatenate(std::vector{worst}), {}, &Worst::force).place;
}

}  // namespace lamina::distortion
