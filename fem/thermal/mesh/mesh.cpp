#include "fem/thermal/mesh/mesh.h"

#include <algorithm>
#include <cmath>

#include "core/memory.h"
#include "fem/thermal/run_cost.h"

namespace lamina::thermal {
namespace {

/// Fewer cells than this take less time to step than their ghosts take to send.
constexpr double least_shared_cells = 3000;

/// Levels pay where the beam heats a small part of a large mesh, and where waits would take most of a long run;
/// docs/performance.md has the measurements. The highest then has a few blocks along the longest side.
int levels_for(const Lattice& lattice, const Process& process, Listing listing) {
  if (process.levels) return *process.levels;
  if (!process.coarsens || process.tolerance == 0 || process.surroundings.has_fixed_side()) return 0;
  const double heated = lattice.cells_in(process.heated_box(process.path.passes().back().to)).size();
  const RunCost without = estimate_cost(lattice, process, false, 0);
  const bool mostly_waits = listing == Listing::if_needed && without.in_waits > std::max(1.5, without.seconds / 2);
  if (!mostly_waits && lattice.material_cells() <= std::max(2e5, 150 * heated)) return 0;
  return std::clamp(std::ilogb(std::ranges::max(lattice.all_cells().end)) - 2, 4, most_levels);
}

std::size_t count_nodes(const Lattice& lattice, const Tiles<Cell>& cells) {
  std::size_t count = 0;
  const IndexBox all = lattice.all_nodes();
  Tiles<char>(all.end).for_each_tile(all, [&](const IndexBox& tile) {
    if (cells.is_blank(lattice.cells_at(tile))) return;
    tile.within(all).for_each(
        [&](const Index& node) { count += has_material(cells, node, lattice.dimension()) ? 1 : 0; });
  });
  return count;
}

}  // namespace

Mesh::Mesh(Lattice grid, const Process& process, const Communicator& ranks, Listing listing)
    : CellList{.dimension = process.dimension},
      lattice(std::move(grid)),
      communicator(ranks),
      levels(levels_for(lattice, process, listing)),
      team(levels > 0 ||
                   (listing == Listing::if_needed && !process.levels && lattice.material_cells() < least_shared_cells)
               ? Communicator::self()
               : ranks),
      is_listed(levels == 0 || listing == Listing::always),
      filling(lattice, process),
      all_nodes(count_nodes(lattice, filling.finished)),
      halo(list_cells(process)) {}

void Mesh::number_nodes(const IndexBox& block) {
  node_at = IndexMap(lattice.nodes_of(block));
  for (const Index& cell : cells) {
    for (std::size_t c = 0; c < view().corners_per_cell(); ++c) node_at.at(corner_of(cell, c)) = 0;
  }
  node_at.block().for_each([&](const Index& index) {
    if (node_at(index) < 0) return;
    node_at.at(index) = static_cast<std::int32_t>(nodes.size());
    nodes.push_back(index);
    points.push_back(lattice.point(index));
  });
}

Halo Mesh::list_cells(const Process& process) {
  if (!is_listed || is_idle()) return {team, {}, 0};
  const Partition share = partition(lattice, process, team);
  const int up = process.up();
  IndexBox block = share.column_at.block();
  block.end[up] = lattice.cells_along(up);
  const auto column_of = [&](const Index& cell) { return share.column_at(shifted(cell, up, -cell[up])); };
  for (const bool takes_owned : {true, false}) {
    block.for_each([&](const Index& index) {
      const Cell& cell = filling.finished(index);
      if (cell.samples == 0 || column_of(index) < 0 || share.columns[column_of(index)].is_owned != takes_owned) return;
      cells.push_back(index);
      alloys.push_back(cell.alloy);
    });
    if (takes_owned) owned_cells = cells.size();
  }
  number_nodes(block);

  const std::size_t corner_count = view().corners_per_cell();
  const std::uint64_t planes = lattice.lines(up).size();
  std::vector<std::uint64_t> global(nodes.size());
  is_ghost.resize(nodes.size());
  corners.reserve(cells.size() * corner_count);
  for (const Index& cell : cells) {
    const Partition::Column& column = share.columns[column_of(cell)];
    for (std::size_t c = 0; c < corner_count; ++c) {
      const std::int32_t node = corners.emplace_back(node_at(corner_of(cell, c)));
      const std::uint64_t edge = column.nodes[c % (corner_count / 2)];
      global[node] = edge * planes + nodes[node][up];
      is_ghost[node] = edge < share.first_node || edge >= share.first_node + share.owned_nodes ? 1 : 0;
    }
  }
  return {team, global, share.owned_nodes * planes};
}

Mesh make_mesh(const Process& process, const Communicator& ranks, Listing listing) {
  Lattice lattice(process);
  const double cells = lattice.material_cells();
  const bool has_levels = levels_for(lattice, process, listing) > 0;
  const double listed = has_levels ? (listing == Listing::always ? cells : 0) : cells / ranks.size();
  require_memory(listed * 400 + (listed > 0 ? listed / cells * 70 : 0.1) * lattice.all_cells().size() + cells * 8,
                 fmt::format("a mesh of {:.3g} cells", cells), "raise mesh.cell_size, or use more nodes");
  if (listed > 0 && listed / cells * lattice.all_cells().size() > 1e9)
    throw input_error("a mesh of {:.3g} cells is too large for so few ranks; raise mesh.cell_size, or use more", cells);
  return {std::move(lattice), process, ranks, listing};
}

}  // namespace lamina::thermal
