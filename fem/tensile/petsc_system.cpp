#include "fem/tensile/petsc_system.h"

#include <petscksp.h>

#include <algorithm>

namespace lamina::tensile {
namespace {

void check(PetscErrorCode code) {
  if (code == 0) return;
  const char* text = nullptr;
  PetscErrorMessage(code, &text, nullptr);
  throw failure("PETSc: {}", text != nullptr ? text : "unknown error");
}

class PetscSystem final : public LinearSystem {
public:
  PetscSystem(const Mesh& mesh, bool use_multigrid) : mesh_(mesh), use_multigrid_(use_multigrid) {
    make_matrix();
    check(MatCreateVecs(matrix_, &solution_, &right_side_));
    check(KSPCreate(mesh.communicator.handle(), &solver_));
    check(KSPSetOperators(solver_, matrix_, matrix_));
    check(KSPSetType(solver_, KSPFGMRES));
    check(KSPGMRESSetRestart(solver_, 100));
    PC preconditioner = nullptr;
    check(KSPGetPC(solver_, &preconditioner));
    if (use_multigrid) {
      set_rigid_motions();
      check(PCSetType(preconditioner, PCGAMG));
    } else {
      // The tangent is nearly symmetric, so the factors of its upper triangle precondition it well at half the cost.
      check(MatSetOption(matrix_, MAT_SYMMETRIC, PETSC_TRUE));
      check(MatSetOption(matrix_, MAT_SYMMETRY_ETERNAL, PETSC_TRUE));
      check(PCSetType(preconditioner, PCCHOLESKY));
      check(PCFactorSetMatSolverType(preconditioner, MATSOLVERMUMPS));
    }
    check(KSPSetFromOptions(solver_));
  }

  PetscSystem(const PetscSystem&) = delete;
  PetscSystem& operator=(const PetscSystem&) = delete;

  ~PetscSystem() override {
    KSPDestroy(&solver_);
    VecDestroy(&right_side_);
    VecDestroy(&solution_);
    MatDestroy(&matrix_);
  }

  void clear() override {
    if (is_open_) close();
    check(MatZeroEntries(matrix_));
    is_open_ = true;
  }

  void add(std::span<const std::int32_t> corners, const double* matrix) override { add_to(matrix_, corners, matrix); }

  bool solve(std::span<double> vector, double tolerance) override {
    close();
    const std::size_t size = mesh_.owned_points * mesh_.dimension;
    check(VecPlaceArray(right_side_, vector.data()));
    bool converged = !is_stale_ && iterate(true, tolerance);
    if (!converged) converged = iterate(false, tolerance);
    check(VecResetArray(right_side_));
    const double* values = nullptr;
    check(VecGetArrayRead(solution_, &values));
    std::copy_n(values, size, vector.begin());
    check(VecRestoreArrayRead(solution_, &values));
    return converged;
  }

private:
  void add_to(Mat target, std::span<const std::int32_t> corners, const double* matrix) const {
    std::array<PetscInt, 8> blocks{};
    std::ranges::transform(corners, blocks.begin(),
                           [&](std::int32_t point) { return static_cast<PetscInt>(mesh_.global_points[point]); });
    const auto count = static_cast<PetscInt>(corners.size());
    check(MatSetValuesBlocked(target, count, blocks.data(), count, blocks.data(), matrix, ADD_VALUES));
  }

  static void assemble(Mat matrix) {
    check(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
    check(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
  }

  void close() {
    assemble(matrix_);
    is_open_ = false;
  }

  void make_matrix() {
    const auto create = [&](MatType type) {
      const auto size = static_cast<PetscInt>(mesh_.owned_points * mesh_.dimension);
      Mat matrix = nullptr;
      check(MatCreate(mesh_.communicator.handle(), &matrix));
      check(MatSetSizes(matrix, size, size, PETSC_DETERMINE, PETSC_DETERMINE));
      check(MatSetBlockSize(matrix, mesh_.dimension));
      check(MatSetType(matrix, type));
      return matrix;
    };
    Mat pattern = create(MATPREALLOCATOR);
    check(MatSetUp(pattern));
    const std::vector<double> zeros(std::size_t{24} * 24);
    const std::size_t corners = mesh_.corners_per_cell();
    for (std::size_t cell = 0; cell < mesh_.cells(); ++cell) {
      add_to(pattern, std::span(mesh_.corners).subspan(cell * corners, corners), zeros.data());
    }
    assemble(pattern);
    matrix_ = create(MATAIJ);
    check(MatPreallocatorPreallocate(pattern, PETSC_TRUE, matrix_));
    check(MatDestroy(&pattern));
  }

  void set_rigid_motions() {
    double* values = nullptr;
    check(VecGetArray(solution_, &values));
    for (std::size_t point = 0; point < mesh_.owned_points; ++point) {
      std::copy_n(mesh_.points[point].begin(), mesh_.dimension, values + point * mesh_.dimension);
    }
    check(VecRestoreArray(solution_, &values));
    MatNullSpace motions = nullptr;
    check(MatNullSpaceCreateRigidBody(solution_, &motions));
    check(MatSetNearNullSpace(matrix_, motions));
    check(MatNullSpaceDestroy(&motions));
  }

  bool iterate(bool reuse, double tolerance) {
    // About as many iterations as a new preconditioner costs. Counts, not clocks, so that a run repeats exactly.
    const PetscInt worth = use_multigrid_ ? 40 : 12;
    check(KSPSetReusePreconditioner(solver_, reuse ? PETSC_TRUE : PETSC_FALSE));
    check(KSPSetTolerances(solver_, tolerance, 0, PETSC_DEFAULT, reuse ? fresh_iterations_ + 2 * worth : 1000));
    check(KSPSolve(solver_, right_side_, solution_));
    KSPConvergedReason reason{};
    PetscInt iterations = 0;
    check(KSPGetConvergedReason(solver_, &reason));
    check(KSPGetIterationNumber(solver_, &iterations));
    if (!reuse) fresh_iterations_ = iterations;
    is_stale_ = reason <= 0 || iterations > fresh_iterations_ + worth / 2;
    return reason > 0;
  }

  const Mesh& mesh_;
  bool use_multigrid_;
  Mat matrix_ = nullptr;
  Vec right_side_ = nullptr;
  Vec solution_ = nullptr;
  KSP solver_ = nullptr;
  bool is_open_ = false;
  bool is_stale_ = true;
  PetscInt fresh_iterations_ = 0;
};

}  // namespace

std::unique_ptr<LinearSystem> make_petsc_system(const Mesh& mesh, bool use_multigrid) {
  return std::make_unique<PetscSystem>(mesh, use_multigrid);
}

}  // namespace lamina::tensile
