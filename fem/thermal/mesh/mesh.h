#pragma once

#include "core/communicator.h"
#include "fem/common/halo.h"
#include "fem/thermal/mesh/cell_filling.h"
#include "fem/thermal/mesh/cell_list.h"
#include "fem/thermal/mesh/partition.h"

namespace lamina::thermal {

/// `always` is for those who need the whole field on a fixed mesh: it lists the cells even of a mesh with levels, and
/// shares even a tiny one among the ranks.
enum class Listing : std::uint8_t { if_needed, always };

/// A job on its lattice. Every rank has the whole filling. The list, if there is one, has this rank's part of the cells
/// that will ever hold material; its nodes are in lattice order, x counting fastest, with ghosts among them.
struct Mesh : CellList {
  Mesh(Lattice grid, const Process& process, const Communicator& ranks, Listing listing = Listing::always);

  Lattice lattice;
  Communicator communicator;
  int levels;  ///< the number of coarse levels that the solver uses
  /// The ranks that step together. Where the root works alone, each rank is on its own, and the others own no node.
  Communicator team;
  bool is_listed;
  CellFilling filling;
  std::size_t all_nodes = 0;  ///< that ever have material

  IndexMap node_at;  ///< this and the next are of the list
  Halo halo;

  [[nodiscard]] bool is_idle() const { return team.size() == 1 && !communicator.is_root(); }

private:
  Halo list_cells(const Process& process);
  void number_nodes(const IndexBox& block);
};

/// The process's mesh on these ranks. One too large for the memory is refused first.
[[nodiscard]] Mesh make_mesh(const Process& process, const Communicator& ranks, Listing listing = Listing::always);

}  // namespace lamina::thermal
