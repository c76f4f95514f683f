#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "fem/common/halo.h"
#include "fem/common/solvers/linear_system.h"
#include "fem/mechanics/constraints.h"
#include "fem/mechanics/element.h"
#include "fem/mechanics/newton.h"

namespace lamina::mechanics {

/// A body in balance.
struct State {
  std::vector<double> displacement;  ///< ghosts included
  std::vector<PointState> points;
  std::vector<double> reactions;  ///< for each owned unknown; 0 where it is free
  double resultant = 0;           ///< of the reactions on all ranks, by the constraints' weights
};

/// The balance of a body at finite strain, in one load step.
class Equilibrium {
public:
  /// The mesh and the constraints must outlive this.
  Equilibrium(const Mesh& mesh, const Constraints& constraints, solvers::Method method);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Constraints& constraints() const { return constraints_; }
  [[nodiscard]] State unloaded() const;

  /// Brings `after`, whose displacement is a guess with the prescribed values in their place, into balance. Returns the
  /// number of iterations, or nothing if they do not converge.
  [[nodiscard]] std::optional<int> solve(const materials::Material& material, const LoadStep& step, const State& before,
                                         State& after, const Tolerance& tolerance);
  /// Solves with the tangent of the state that `solve` has just brought into balance.
  [[nodiscard]] bool solve_with_tangent(std::span<double> vector) { return system_->solve(vector, 1e-9); }

private:
  class Step;

  void suit_system_to(const materials::Material& material);
  /// Returns the norm of the residual; infinity if a cell fails.
  double assemble(const materials::Material& material, const LoadStep& step, const State& before, State& after);
  /// Returns the sum of the squares of the cells' nodal forces; infinity if a cell fails.
  template <ElementKind kind>
  double assemble_cells(const materials::Material& material, const LoadStep& step, const State& before, State& after);

  const Mesh& mesh_;
  const Constraints& constraints_;
  Halo halo_;
  solvers::Method method_;
  solvers::Symmetry symmetry_ = solvers::Symmetry::nearly_symmetric;
  std::unique_ptr<solvers::LinearSystem> system_;
  std::vector<double> residual_;
  std::vector<double> correction_;
  double reference_force_ = 0;
};

}  // namespace lamina::mechanics
