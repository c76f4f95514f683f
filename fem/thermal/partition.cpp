#include "fem/thermal/partition.h"

#include <deal.II/distributed/tria.h>
#include <deal.II/dofs/dof_accessor.h>
#include <deal.II/dofs/dof_handler.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/grid/grid_generator.h>

namespace lamina::thermal {
namespace {

// The triangulation has the lattice's indices for coordinates. Every rank holds its coarse cells, so each of those is a
// block of many lattice cells. Blocks are refined where they hold material.
template <int dim>
Partition partition(const Lattice& lattice, const Communicator& communicator) {
  constexpr int levels = 3;
  std::vector<unsigned> blocks(dim);
  dealii::Point<dim> far_corner;
  for (int a = 0; a < dim; ++a) {
    blocks[a] = ((lattice.cells_along(a) - 1) >> levels) + 1;
    far_corner[a] = blocks[a] << levels;
  }
  std::unique_ptr<dealii::Triangulation<dim>> triangulation;
  if (communicator.size() > 1) {
    triangulation = std::make_unique<dealii::parallel::distributed::Triangulation<dim>>(communicator.handle());
  } else {
    triangulation = std::make_unique<dealii::Triangulation<dim>>();
  }
  dealii::GridGenerator::subdivided_hyper_rectangle(*triangulation, blocks, dealii::Point<dim>(), far_corner);
  const auto index_of = [](const auto& cell) {
    Index index{};
    for (int a = 0; a < dim; ++a) index[a] = static_cast<int>(std::lround(cell->vertex(0)[a]));
    return index;
  };
  const auto has_material = [&](const auto& cell) {
    return lattice.alloy_in(index_of(cell), 1 << (levels - cell->level())) >= 0;
  };
  for (int level = 0; level < levels; ++level) {
    for (const auto& cell : triangulation->active_cell_iterators()) {
      if (cell->is_locally_owned() && cell->level() == level && has_material(cell)) cell->set_refine_flag();
    }
    triangulation->execute_coarsening_and_refinement();
  }

  dealii::DoFHandler<dim> dofs(*triangulation);
  dofs.distribute_dofs(dealii::FE_Q<dim>(1));
  Partition result;
  result.owned_nodes = dofs.locally_owned_dofs().n_elements();
  result.first_node = result.owned_nodes > 0 ? dofs.locally_owned_dofs().nth_index_in_set(0) : 0;
  for (const auto& cell : dofs.active_cell_iterators()) {
    if (cell->is_artificial() || !has_material(cell)) continue;
    result.cells.push_back({index_of(cell), cell->is_locally_owned(), {}});
    for (const unsigned corner : cell->vertex_indices())
      result.cells.back().nodes[corner] = cell->vertex_dof_index(corner, 0);
  }
  return result;
}

}  // namespace

Partition partition(const Lattice& lattice, const Communicator& communicator) {
  return lattice.dimension() == 3 ? partition<3>(lattice, communicator) : partition<2>(lattice, communicator);
}

}  // namespace lamina::thermal
