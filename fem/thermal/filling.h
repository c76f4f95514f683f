#pragma once

#include "fem/thermal/partition.h"

namespace lamina::thermal {

/// Material that appears in one cell at one time.
struct Piece {
  double time;  ///< minus infinity for the substrate
  std::int32_t cell;
  float fill;  ///< as a share of the cell
};

/// The cells of a rank's columns that ever hold material. Beads and substrate need not line up with them: a cell that
/// a face cuts through is filled in part, and where beads overlap the material is there once.
struct Filling {
  struct Cell {
    Index index;
    int alloy;    ///< of its first piece
    float slant;  ///< the true area of its bead's sides, over that of the steps that the cells make of them
  };

  Filling(const Lattice& lattice, const Process& process, const Partition& share);

  std::vector<Cell> cells;
  IndexMap cell_at;
  std::vector<Piece> pieces;
};

}  // namespace lamina::thermal
