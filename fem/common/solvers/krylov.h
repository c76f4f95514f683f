#pragma once

#include <petscksp.h>

#include <span>

#include "core/communicator.h"

namespace lamina::solvers {

/// Throws PETSc's error as a failure.
void check(PetscErrorCode code);

/// A square matrix of this type, with `size` rows on this rank in blocks of `block`.
[[nodiscard]] Mat create_matrix(const Communicator& ranks, std::size_t size, int block, MatType type);
void assemble(Mat matrix);
/// Makes `preconditioner` MUMPS's factors of the matrix's upper triangle, which need not be definite.
void factorise_as_symmetric(Mat matrix, PC preconditioner);

/// Flexible GMRES (Saad 1993) that keeps its preconditioner from one matrix to the next, for as long as that pays.
class Krylov {
public:
  /// It takes `matrix` over. A new preconditioner costs about `worth` iterations.
  Krylov(Mat matrix, int worth);
  Krylov(const Krylov&) = delete;
  Krylov& operator=(const Krylov&) = delete;
  ~Krylov();

  [[nodiscard]] Mat matrix() const { return matrix_; }
  [[nodiscard]] PC preconditioner() const;
  /// To be called once the preconditioner is chosen.
  void read_options() { check(KSPSetFromOptions(solver_)); }
  /// See `LinearSystem::solve`.
  [[nodiscard]] bool solve(std::span<double> vector, double tolerance);
  void forget_preconditioner() { is_stale_ = true; }

  /// Applies the preconditioner alone, renewed if the matrix has changed.
  void precondition(std::span<double> vector);

private:
  void fetch(std::span<double> vector);
  bool iterate(bool reuse, double tolerance);

  Mat matrix_;
  PetscInt worth_;
  Vec right_side_ = nullptr;
  Vec solution_ = nullptr;
  KSP solver_ = nullptr;
  bool is_stale_ = true;
  PetscInt fresh_iterations_ = 0;
};

}  // namespace lamina::solvers
