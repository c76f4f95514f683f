#pragma once

#include <memory>
#include <span>

#include "fem/common/cell_mesh.h"
#include "fem/common/halo.h"

namespace lamina::solvers {

enum class Method { automatic, direct, multigrid };

/// Whether the factors of one triangle of the matrix precondition it well.
enum class Symmetry { nearly_symmetric, unsymmetric };

/// The tangent matrix of a mesh, and a way to solve with it.
class LinearSystem {
public:
  virtual ~LinearSystem() = default;
  virtual void clear() = 0;
  /// Adds a cell's matrix, given row after row.
  virtual void add(std::span<const std::int32_t> corners, const double* matrix) = 0;
  /// Replaces the owned part of the right-hand side by the solution, leaving at most `tolerance` of its norm.
  [[nodiscard]] virtual bool solve(std::span<double> vector, double tolerance) = 0;
  /// Makes the next solve independent of the earlier ones.
  virtual void forget_preconditioner() {}
};

[[nodiscard]] Halo unknowns_halo(const CellMesh& mesh);

/// The mesh must outlive the system.
[[nodiscard]] std::unique_ptr<LinearSystem> make_linear_system(const CellMesh& mesh, Method method, Symmetry symmetry);

}  // namespace lamina::solvers
