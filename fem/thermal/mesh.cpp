#include "fem/thermal/mesh.h"

#include <algorithm>
#include <limits>

#include "fem/thermal/partition.h"

namespace lamina::thermal {

IndexMap::IndexMap(const Index& low, const Index& high) : low_(low) {
  for (int a = 0; a < 3; ++a) size_[a] = std::max(0, high[a] - low[a] + 1);
  entries_.assign(static_cast<std::size_t>(size_[0]) * size_[1] * size_[2], -1);
}

std::vector<Index> IndexMap::number() {
  std::vector<Index> indices;
  auto entry = entries_.begin();
  for (int k = 0; k < size_[2]; ++k) {
    for (int j = 0; j < size_[1]; ++j) {
      for (int i = 0; i < size_[0]; ++i, ++entry) {
        if (*entry < 0) continue;
        *entry = static_cast<std::int32_t>(indices.size());
        indices.push_back({low_[0] + i, low_[1] + j, low_[2] + k});
      }
    }
  }
  return indices;
}

Mesh::Mesh(Lattice grid, const Communicator& ranks) : lattice(std::move(grid)), communicator(ranks), halo(fill()) {}

Halo Mesh::fill() {
  Partition share = partition(lattice, communicator);
  std::ranges::sort(share.cells, {}, [](const Partition::Cell& cell) {
    return std::tuple(!cell.is_owned, cell.index[2], cell.index[1], cell.index[0]);
  });
  const std::size_t corner_count = view().corners_per_cell();

  Index low{lattice.cells_along(0), lattice.cells_along(1), lattice.cells_along(2)};
  Index high{-1, -1, -1};
  for (const auto& cell : share.cells) {
    for (int a = 0; a < 3; ++a) {
      low[a] = std::min(low[a], cell.index[a]);
      high[a] = std::max(high[a], cell.index[a]);
    }
  }
  cell_at = IndexMap(low, high);
  node_at = IndexMap(low, corner_of(high, corner_count - 1));
  for (const auto& cell : share.cells) {
    for (std::size_t c = 0; c < corner_count; ++c) node_at.at(corner_of(cell.index, c)) = 0;
  }
  nodes = node_at.number();

  std::vector<std::uint64_t> global(nodes.size());
  for (const auto& cell : share.cells) {
    cell_at.at(cell.index) = static_cast<std::int32_t>(cells.size());
    cells.push_back(cell.index);
    alloys.push_back(lattice.alloy_in(cell.index));
    owned_cells += cell.is_owned ? 1 : 0;
    for (std::size_t c = 0; c < corner_count; ++c)
      global[corners.emplace_back(node_at(corner_of(cell.index, c)))] = cell.nodes[c];
  }
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    points.push_back(lattice.point(nodes[node]));
    is_ghost.push_back(global[node] < share.first_node || global[node] >= share.first_node + share.owned_nodes ? 1 : 0);
  }
  all_nodes = static_cast<std::size_t>(communicator.sum(static_cast<double>(std::ranges::count(is_ghost, 0))));
  return {communicator, global, share.owned_nodes};
}

std::vector<double> Mesh::birth_times(const Process& process) const {
  std::vector<double> times(cells.size());
  std::ranges::transform(cells, times.begin(),
                         [&](const Index& cell) { return process.birth_time(lattice.centre(cell)); });
  return times;
}

}  // namespace lamina::thermal
