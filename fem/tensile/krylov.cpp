#include "fem/tensile/krylov.h"

#include <algorithm>

#include "core/error.h"

namespace lamina::tensile {

void check(PetscErrorCode code) {
  if (code == 0) return;
  const char* text = nullptr;
  PetscErrorMessage(code, &text, nullptr);
  throw failure("PETSc: {}", text != nullptr ? text : "unknown error");
}

Mat create_matrix(const Communicator& ranks, std::size_t size, int block, MatType type) {
  Mat matrix = nullptr;
  check(MatCreate(ranks.handle(), &matrix));
  check(
      MatSetSizes(matrix, static_cast<PetscInt>(size), static_cast<PetscInt>(size), PETSC_DETERMINE, PETSC_DETERMINE));
  check(MatSetBlockSize(matrix, block));
  check(MatSetType(matrix, type));
  return matrix;
}

void assemble(Mat matrix) {
  check(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
  check(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
}

void factorise_as_symmetric(Mat matrix, PC preconditioner) {
  check(MatSetOption(matrix, MAT_SYMMETRIC, PETSC_TRUE));
  check(MatSetOption(matrix, MAT_SYMMETRY_ETERNAL, PETSC_TRUE));
  check(PCSetType(preconditioner, PCCHOLESKY));
  check(PCFactorSetMatSolverType(preconditioner, MATSOLVERMUMPS));
}

Krylov::Krylov(Mat matrix, int worth) : matrix_(matrix), worth_(worth) {
  check(MatCreateVecs(matrix_, &solution_, &right_side_));
  check(KSPCreate(PetscObjectComm(reinterpret_cast<PetscObject>(matrix_)), &solver_));
  check(KSPSetOperators(solver_, matrix_, matrix_));
  check(KSPSetType(solver_, KSPFGMRES));
  check(KSPGMRESSetRestart(solver_, 100));
}

Krylov::~Krylov() {
  KSPDestroy(&solver_);
  VecDestroy(&right_side_);
  VecDestroy(&solution_);
  MatDestroy(&matrix_);
}

PC Krylov::preconditioner() const {
  PC own = nullptr;
  check(KSPGetPC(solver_, &own));
  return own;
}

bool Krylov::solve(std::span<double> vector, double tolerance) {
  check(VecPlaceArray(right_side_, vector.data()));
  bool converged = !is_stale_ && iterate(true, tolerance);
  if (!converged) converged = iterate(false, tolerance);
  fetch(vector);
  return converged;
}

void Krylov::precondition(std::span<double> vector) {
  check(VecPlaceArray(right_side_, vector.data()));
  check(PCApply(preconditioner(), right_side_, solution_));
  fetch(vector);
}

void Krylov::fetch(std::span<double> vector) {
  check(VecResetArray(right_side_));
  PetscInt size = 0;
  const double* values = nullptr;
  check(VecGetLocalSize(solution_, &size));
  check(VecGetArrayRead(solution_, &values));
  std::copy_n(values, size, vector.begin());
  check(VecRestoreArrayRead(solution_, &values));
}

// It goes by counts, not clocks, so that a run repeats exactly.
bool Krylov::iterate(bool reuse, double tolerance) {
  check(KSPSetReusePreconditioner(solver_, reuse ? PETSC_TRUE : PETSC_FALSE));
  check(KSPSetTolerances(solver_, tolerance, 0, PETSC_DEFAULT, reuse ? fresh_iterations_ + 2 * worth_ : 1000));
  check(KSPSolve(solver_, right_side_, solution_));
  KSPConvergedReason reason{};
  PetscInt iterations = 0;
  check(KSPGetConvergedReason(solver_, &reason));
  check(KSPGetIterationNumber(solver_, &iterations));
  if (!reuse) fresh_iterations_ = iterations;
  is_stale_ = reason <= 0 || iterations > fresh_iterations_ + worth_ / 2;
  return reason > 0;
}

}  // namespace lamina::tensile
