// What the heat solver is compared with, on the uniform mesh of wall_3d.toml. Prints one figure in each line.

#include <deal.II/base/mpi.h>
#include <deal.II/dofs/dof_handler.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/mapping_q1.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/matrix_free/operators.h>
#include <petscdmda.h>
#include <petscksp.h>

#include <iostream>

#include "core/progress.h"

namespace {

using namespace dealii;

/// Seconds for one product with deal.II's matrix-free Laplacian on first-order elements.
void time_matrix_free() {
  Triangulation<3> box;
  GridGenerator::subdivided_hyper_rectangle(box, {160, 64, 48}, {0, 0, -7}, {40, 16, 5});
  std::set<Triangulation<3>::active_cell_iterator> air;
  for (const auto& cell : box.active_cell_iterators()) {
    const Point<3> centre = cell->center();
    if (centre[2] > 0 && (std::abs(centre[0] - 20) > 15 || std::abs(centre[1] - 8) > 1)) air.insert(cell);
  }
  Triangulation<3> part;
  GridGenerator::create_triangulation_with_removed_cells(box, air, part);
  DoFHandler<3> dofs(part);
  dofs.distribute_dofs(FE_Q<3>(1));
  AffineConstraints<double> none;
  none.close();
  const auto cells = std::make_shared<MatrixFree<3, double>>();
  MatrixFree<3, double>::AdditionalData settings;
  settings.tasks_parallel_scheme = MatrixFree<3, double>::AdditionalData::none;
  cells->reinit(MappingQ1<3>(), dofs, none, QGauss<1>(2), settings);
  MatrixFreeOperators::LaplaceOperator<3, 1> laplacian;
  laplacian.initialize(cells);
  LinearAlgebra::distributed::Vector<double> from;
  laplacian.initialize_dof_vector(from);
  LinearAlgebra::distributed::Vector<double> to(from = 1);
  constexpr int products = 100;
  const lamina::Stopwatch watch;
  for (int i = 0; i < products; ++i) laplacian.vmult(to, from);
  std::cout << "nodes " << dofs.n_dofs() << "\nlanes " << VectorizedArray<double>::size() << "\nmatrix_free "
            << watch.seconds() / products << "\n";
}

/// Seconds for one linear backward-Euler step of `ratio` explicit ones on the substrate, with the faster of two
/// preconditioners. Its set-up is not counted.
void time_implicit_step(double ratio) {
  DM grid = nullptr;
  Mat matrix = nullptr;
  Vec heat = nullptr;
  Vec solution = nullptr;
  DMDACreate3d(PETSC_COMM_SELF, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DMDA_STENCIL_STAR, 161, 65, 29, 1,
               1, 1, 1, 1, nullptr, nullptr, nullptr, &grid);
  DMSetUp(grid);
  DMCreateMatrix(grid, &matrix);
  MatCreateVecs(matrix, &heat, &solution);
  for (PetscInt node = 0; node < 161 * 65 * 29; ++node) {
    MatSetValue(matrix, node, node, 1, ADD_VALUES);
    VecSetValue(heat, node, std::exp(-std::hypot(node % 161 - 80, node / 161 % 65 - 32, node / (161 * 65)) / 10),
                INSERT_VALUES);
    for (const auto& [stride, count] : {std::pair(1, 161), std::pair(161, 65), std::pair(161 * 65, 29)}) {
      const std::array<PetscInt, 2> edge{node, node + stride};
      const std::array weights{ratio / 6, -ratio / 6, -ratio / 6, ratio / 6};
      if (node / stride % count + 1 < count)
        MatSetValues(matrix, 2, edge.data(), 2, edge.data(), weights.data(), ADD_VALUES);
    }
  }
  MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY);
  MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY);
  double best = 1e30;
  for (const PCType kind : {PCICC, PCGAMG}) {
    KSP solver = nullptr;
    PC preconditioner = nullptr;
    KSPCreate(PETSC_COMM_SELF, &solver);
    KSPSetOperators(solver, matrix, matrix);
    KSPSetType(solver, KSPCG);
    KSPGetPC(solver, &preconditioner);
    PCSetType(preconditioner, kind);
    KSPSetTolerances(solver, 1e-6, 0, PETSC_DEFAULT, 10'000);
    KSPSetUp(solver);
    const lamina::Stopwatch watch;
    KSPSolve(solver, heat, solution);
    best = std::min(best, watch.seconds());
    KSPDestroy(&solver);
  }
  std::cout << "implicit_" << ratio << " " << best << "\n";
  VecDestroy(&solution);
  VecDestroy(&heat);
  MatDestroy(&matrix);
  DMDestroy(&grid);
}

}  // namespace

int main(int argc, char** argv) {
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  time_matrix_free();
  for (const double ratio : {1e2, 1e3, 1e4, 1e5}) time_implicit_step(ratio);
}
