#include "fem/mechanics/equilibrium.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "fem/mechanics/roller.h"

namespace lamina::mechanics {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Adds the viscous force ∫ damping ∇N · ∇Δu dV, over the undeformed cell, and its derivative.
template <class Cell>
void add_damping(double damping, const QuadraturePoint* points, const typename Cell::Vector& increment,
                 typename Cell::Vector& force, typename Cell::Matrix& tangent) {
  Eigen::Matrix<double, Cell::nodes, Cell::nodes> laplacian = decltype(laplacian)::Zero();
  for (int q = 0; q < Cell::nodes; ++q) {
    const Eigen::Map<const Eigen::Matrix<double, Cell::dim, Cell::nodes>> gradients(points[q].gradients.data());
    laplacian += damping * points[q].volume * gradients.transpose().lazyProduct(gradients);
  }
  for (int i = 0; i < Cell::dofs; ++i) {
    for (int j = i % Cell::dim; j < Cell::dofs; j += Cell::dim) {
      tangent(i, j) += laplacian(i / Cell::dim, j / Cell::dim);
      force[i] += laplacian(i / Cell::dim, j / Cell::dim) * increment[j];
    }
  }
}

}  // namespace

Equilibrium::Equilibrium(const Mesh& mesh, const Constraints& constraints, solvers::Method method)
    : mesh_(mesh),
      constraints_(constraints),
      halo_(solvers::unknowns_halo(mesh)),
      method_(method),
      system_(solvers::make_linear_system(mesh, method, symmetry_)),
      residual_(mesh.unknowns()) {}

State Equilibrium::unloaded() const {
  return {std::vector<double>(mesh_.unknowns()), std::vector<PointState>(mesh_.quadrature.size()),
          std::vector<double>(mesh_.owned_unknowns())};
}

void Equilibrium::suit_system_to(const materials::Material& material) {
  const bool is_associated = !material.surface || material.surface->is_associated();
  const auto symmetry = is_associated ? solvers::Symmetry::nearly_symmetric : solvers::Symmetry::unsymmetric;
  if (symmetry == symmetry_) return;
  system_ = solvers::make_linear_system(mesh_, method_, symmetry);
  symmetry_ = symmetry;
}

template <ElementKind kind>
double Equilibrium::assemble_cells(const materials::Material& material, const LoadStep& step, const State& before,
                                   State& after) {
  using Cell = Element<kind>;
  typename Cell::Vector displacement;
  typename Cell::Vector force;
  typename Cell::Matrix tangent;
  double squares = 0;
  for (std::size_t first = 0; first < mesh_.corners.size(); first += Cell::nodes) {
    const auto corners = std::span(mesh_.corners).subspan(first, Cell::nodes);
    const auto unknown = [&](int i) { return corners[i / Cell::dim] * Cell::dim + i % Cell::dim; };
    for (int i = 0; i < Cell::dofs; ++i) displacement[i] = after.displacement[unknown(i)];
    if (!Cell::evaluate(material, step, &mesh_.quadrature[first], displacement, &before.points[first],
                        &after.points[first], force, tangent)) {
      return infinity;
    }
    if (constraints_.roller) {
      add_contact(*constraints_.roller, material.elastic_modulus(), mesh_, corners, displacement.data(), force.data(),
                  tangent.data());
    }
    if (step.damping > 0) {
      for (int i = 0; i < Cell::dofs; ++i) displacement[i] -= before.displacement[unknown(i)];
      add_damping<Cell>(step.damping, &mesh_.quadrature[first], displacement, force, tangent);
    }
    squares += force.squaredNorm();
    for (int i = 0; i < Cell::dofs; ++i) {
      residual_[unknown(i)] += force[i];
      if (constraints_.is_prescribed[unknown(i)] == 0) continue;
      const double diagonal = std::abs(tangent(i, i));
      tangent.row(i).setZero();
      tangent.col(i).setZero();
      tangent(i, i) = diagonal;
    }
    system_->add(corners, tangent.data());
  }
  return squares;
}

double Equilibrium::assemble(const materials::Material& material, const LoadStep& step, const State& before,
                             State& after) {
  using enum ElementKind;
  system_->clear();
  std::ranges::fill(residual_, 0);
  std::array<double, 3> sums{};
  auto& [residual_squares, resultant, cell_squares] = sums;
  cell_squares = mesh_.kind == solid          ? assemble_cells<solid>(material, step, before, after)
                 : mesh_.kind == axisymmetric ? assemble_cells<axisymmetric>(material, step, before, after)
                                              : assemble_cells<plane_stress>(material, step, before, after);
  halo_.accumulate(residual_);
  const bool has_resultant = !constraints_.resultant_weights.empty();
  for (std::size_t i = 0; i < mesh_.owned_unknowns(); ++i) {
    after.reactions[i] = constraints_.is_prescribed[i] != 0 ? std::exchange(residual_[i], 0) : 0;
    if (has_resultant) resultant += constraints_.resultant_weights[i] * after.reactions[i];
    residual_squares += residual_[i] * residual_[i];
  }
  mesh_.communicator.reduce(sums.data(), sums.size(), MPI_SUM);
  after.resultant = resultant;
  reference_force_ = has_resultant ? std::abs(resultant) : std::sqrt(cell_squares);
  return std::isfinite(residual_squares + cell_squares) ? std::sqrt(residual_squares) : infinity;
}

class Equilibrium::Step final : public NonlinearSystem {
public:
  Step(Equilibrium& body, const materials::Material& material, const LoadStep& step, const State& before, State& after)
      : body_(body), material_(material), step_(step), before_(before), after_(after) {}

  Residual evaluate() {
    const double norm = body_.assemble(material_, step_, before_, after_);
    return {norm, body_.reference_force_};
  }

  std::optional<double> find_correction(double forcing) override {
    body_.correction_ = body_.residual_;
    if (!body_.system_->solve(body_.correction_, forcing)) return {};
    body_.halo_.update(body_.correction_);
    return 0;
  }

  Residual move(double share) override {
    for (std::size_t i = 0; i < body_.correction_.size(); ++i) {
      if (body_.constraints_.is_prescribed[i] == 0) after_.displacement[i] -= share * body_.correction_[i];
    }
    return evaluate();
  }

private:
  Equilibrium& body_;
  const materials::Material& material_;
  const LoadStep& step_;
  const State& before_;
  State& after_;
};

std::optional<int> Equilibrium::solve(const materials::Material& material, const LoadStep& step, const State& before,
                                      State& after, const Tolerance& tolerance) {
  suit_system_to(material);
  Step system(*this, material, step, before, after);
  return solve_by_newton(system, system.evaluate(), tolerance, LineSearch::on_residual);
}

}  // namespace lamina::mechanics
