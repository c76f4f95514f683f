#include "fem/distortion/forest.h"

#include <deal.II/distributed/tria.h>
#include <deal.II/dofs/dof_handler.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/lac/affine_constraints.h>

#include "core/memory.h"

namespace lamina::distortion {
namespace {

using Dof = dealii::types::global_dof_index;

template <int dim>
Point point_of(const dealii::Point<dim>& vertex) {
  Point place{};
  for (int a = 0; a < dim; ++a) place[a] = vertex[a];
  return place;
}

template <int dim>
void create_trees(const Layout& layout, dealii::Triangulation<dim>& triangulation) {
  std::map<Point, unsigned> numbers;
  std::vector<dealii::Point<dim>> vertices;
  std::vector<dealii::CellData<dim>> roots(layout.trees().size());
  for (std::size_t tree = 0; tree < roots.size(); ++tree) {
    roots[tree].material_id = layout.trees()[tree].is_split ? 1 : 0;
    for (std::size_t corner = 0; corner < layout.corners(); ++corner) {
      const Point place = corner_of(layout.box(layout.trees()[tree].low, 2), corner);
      const auto [entry, is_new] = numbers.emplace(place, vertices.size());
      roots[tree].vertices[corner] = entry->second;
      if (is_new) std::copy_n(place.begin(), dim, &vertices.emplace_back()[0]);
    }
  }
  triangulation.create_triangulation(vertices, roots, {});
  for (const auto& cell : triangulation.active_cell_iterators()) {
    if (cell->is_locally_owned() && cell->material_id() == 1) cell->set_refine_flag();
  }
  triangulation.execute_coarsening_and_refinement();
}

/// The DoFs that this rank's cells depend on, as in `Forest::corners`, and their places.
struct CornerDofs {
  std::vector<Dof> dofs;
  std::map<Dof, Point> places;
  std::size_t all = 0;
};

template <int dim>
CornerDofs discretise(const Layout& layout, Forest& forest) {
  dealii::parallel::distributed::Triangulation<dim> triangulation(forest.communicator.handle());
  create_trees(layout, triangulation);
  const dealii::FE_Q<dim> element(1);
  dealii::DoFHandler<dim> handler(triangulation);
  handler.distribute_dofs(element);
  dealii::IndexSet relevant;
  dealii::DoFTools::extract_locally_relevant_dofs(handler, relevant);
  dealii::AffineConstraints<double> hanging(relevant);
  dealii::DoFTools::make_hanging_node_constraints(handler, hanging);
  hanging.close();

  CornerDofs result{{}, {}, handler.n_dofs()};
  for (const auto& cell : handler.active_cell_iterators()) {
    const std::int32_t number = cell->is_locally_owned() ? layout.cell_at(point_of(cell->center())) : -1;
    if (number < 0) continue;
    forest.layout_cells.push_back(number);
    for (const unsigned corner : cell->vertex_indices()) {
      const auto source = hanging.is_constrained(cell->vertex_dof_index(corner, 0)) ? cell->parent()->child(corner)
                                                                                    : decltype(cell->parent())(cell);
      result.dofs.push_back(source->vertex_dof_index(corner, 0));
      result.places[result.dofs.back()] = point_of(source->vertex(corner));
    }
    const auto dofs = std::span(result.dofs).last(1U << dim);
    auto& weights = forest.interpolations.emplace_back(Forest::Interpolation::Identity(1 << dim, 1 << dim));
    for (const unsigned corner : cell->vertex_indices()) {
      const auto* entries = hanging.get_constraint_entries(cell->vertex_dof_index(corner, 0));
      if (entries == nullptr) continue;
      for (const auto& [dof, weight] : *entries) weights(corner, std::ranges::find(dofs, dof) - dofs.begin()) = weight;
    }
  }
  return result;
}

/// Only the DoFs that cells with material depend on become points. The lowest rank that uses one owns it.
void number_points(const CornerDofs& corners, Forest& forest) {
  std::vector<Dof> used;
  for (const auto& [dof, place] : corners.places) used.push_back(dof);
  const std::vector<std::size_t> counts = forest.communicator.concatenate(std::vector{used.size()});
  const std::vector<Dof> of_all = forest.communicator.concatenate(used);
  std::vector<std::int64_t> global(corners.all, -1);
  std::int64_t next = 0;
  std::int64_t first_own = 0;
  auto dof = of_all.begin();
  for (int rank = 0; rank < forest.communicator.size(); ++rank) {
    const std::int64_t first = next;
    for (std::size_t i = 0; i < counts[rank]; ++i, ++dof) global[*dof] = global[*dof] < 0 ? next++ : global[*dof];
    if (rank != forest.communicator.rank()) continue;
    first_own = first;
    forest.owned_points = next - first;
  }
  forest.all_unknowns = next * forest.dimension;

  std::ranges::stable_partition(used, [&](Dof one) { return global[one] >= first_own; });
  std::map<Dof, std::int32_t> local;
  for (const Dof one : used) {
    local[one] = static_cast<std::int32_t>(forest.points.size());
    forest.points.push_back(corners.places.at(one));
    forest.global_points.push_back(global[one]);
  }
  for (const Dof one : corners.dofs) forest.corners.push_back(local[one]);
}

}  // namespace

Forest make_forest(const Layout& layout, const Communicator& ranks) {
  Forest forest;
  forest.dimension = layout.dimension();
  forest.communicator = ranks;
  forest.all_cells = layout.cells().size();
  // Every rank holds the trees and the results; states, matrices and factors are shared out.
  const auto cells = static_cast<double>(forest.all_cells);
  const double bytes = cells * (3000 + (layout.dimension() == 3 ? 40'000.0 : 10'000.0) / ranks.size());
  require_memory(bytes, fmt::format("stress on {:.3g} cells", cells), "raise mechanics.cell_size, or use more nodes");
  ranks.together([&] { probe_memory(bytes); });  // p4est aborts if it runs out
  number_points(layout.dimension() == 3 ? discretise<3>(layout, forest) : discretise<2>(layout, forest), forest);
  return forest;
}

}  // namespace lamina::distortion
