#pragma once

#include <cstdint>
#include <vector>

#include "core/communicator.h"
#include "fem/thermal/lattice.h"

namespace lamina::thermal {

/// One rank's share of a lattice: its own cells, and the other ranks' cells that touch its nodes.
struct Partition {
  struct Cell {
    Index index;
    bool is_owned;
    std::array<std::uint64_t, 8> nodes;  ///< their global numbers
  };

  std::vector<Cell> cells;
  std::uint64_t first_node = 0;  ///< this rank owns a range of the global numbers, not all of which are in use
  std::uint64_t owned_nodes = 0;
};

/// Shares the lattice's cells out with deal.II and p4est.
[[nodiscard]] Partition partition(const Lattice& lattice, const Communicator& communicator);

}  // namespace lamina::thermal
