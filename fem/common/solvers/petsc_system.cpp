#include "fem/common/solvers/petsc_system.h"

#include <algorithm>
#include <array>
#include <utility>

#include "fem/common/solvers/krylov.h"

namespace lamina::solvers {
namespace {

void add_to(Mat target, const CellMesh& mesh, std::span<const std::int32_t> corners, const double* matrix) {
  std::array<PetscInt, 8> blocks{};
  std::ranges::transform(corners, blocks.begin(),
                         [&](std::int32_t point) { return static_cast<PetscInt>(mesh.global_points[point]); });
  const auto count = static_cast<PetscInt>(corners.size());
  check(MatSetValuesBlocked(target, count, blocks.data(), count, blocks.data(), matrix, ADD_VALUES));
}

Mat matrix_for(const CellMesh& mesh) {
  const std::size_t size = mesh.owned_unknowns();
  Mat pattern = create_matrix(mesh.communicator, size, mesh.dimension, MATPREALLOCATOR);
  check(MatSetUp(pattern));
  const std::vector<double> zeros(std::size_t{24} * 24);
  for (std::size_t cell = 0; cell < mesh.cells(); ++cell) add_to(pattern, mesh, mesh.corners_of(cell), zeros.data());
  assemble(pattern);
  Mat matrix = create_matrix(mesh.communicator, size, mesh.dimension, MATAIJ);
  check(MatPreallocatorPreallocate(pattern, PETSC_TRUE, matrix));
  check(MatDestroy(&pattern));
  return matrix;
}

void set_rigid_motions(Mat matrix, const CellMesh& mesh) {
  Vec places = nullptr;
  double* values = nullptr;
  check(MatCreateVecs(matrix, &places, nullptr));
  check(VecGetArray(places, &values));
  for (std::size_t point = 0; point < mesh.owned_points; ++point)
    std::copy_n(mesh.points[point].begin(), mesh.dimension, values + point * mesh.dimension);
  check(VecRestoreArray(places, &values));
  MatNullSpace motions = nullptr;
  check(MatNullSpaceCreateRigidBody(places, &motions));
  check(MatSetNearNullSpace(matrix, motions));
  check(MatNullSpaceDestroy(&motions));
  check(VecDestroy(&places));
}

class PetscSystem final : public LinearSystem {
public:
  PetscSystem(const CellMesh& mesh, Preconditioner preconditioner)
      : mesh_(mesh), krylov_(matrix_for(mesh), preconditioner == Preconditioner::multigrid ? 40 : 12) {
    if (preconditioner == Preconditioner::multigrid) {
      set_rigid_motions(krylov_.matrix(), mesh);
      check(PCSetType(krylov_.preconditioner(), PCGAMG));
    } else if (preconditioner == Preconditioner::lu) {
      check(PCSetType(krylov_.preconditioner(), PCLU));
      check(PCFactorSetMatSolverType(krylov_.preconditioner(), MATSOLVERMUMPS));
    } else {
      factorise_as_symmetric(krylov_.matrix(), krylov_.preconditioner());
    }
    krylov_.read_options();
  }

  void clear() override {
    if (std::exchange(is_open_, true)) assemble(krylov_.matrix());
    check(MatZeroEntries(krylov_.matrix()));
  }

  void add(std::span<const std::int32_t> corners, const double* matrix) override {
    add_to(krylov_.matrix(), mesh_, corners, matrix);
  }

  bool solve(std::span<double> vector, double tolerance) override {
    assemble(krylov_.matrix());
    is_open_ = false;
    return krylov_.solve(vector, tolerance);
  }

  void forget_preconditioner() override { krylov_.forget_preconditioner(); }

private:
  const CellMesh& mesh_;
  Krylov krylov_;
  bool is_open_ = false;
};

}  // namespace

std::unique_ptr<LinearSystem> make_petsc_system(const CellMesh& mesh, Preconditioner preconditioner) {
  return std::make_unique<PetscSystem>(mesh, preconditioner);
}

}  // namespace lamina::solvers
