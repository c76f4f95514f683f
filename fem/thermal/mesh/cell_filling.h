#pragma once

#include <span>

#include "fem/thermal/mesh/tiles.h"

namespace lamina::thermal {

/// The material in one cell of the lattice.
struct Cell {
  static constexpr unsigned all_samples = 256;
  static constexpr unsigned unit_factor = 256;

  unsigned samples : 9 = 0;  ///< of its sample points, that lie in material
  unsigned alloy : 1 = 0;    ///< of its first material
  /// The true area of its surface over that of the steps that the cells make of it, for its sides and for its top and
  /// bottom.
  unsigned side_factor : 11 = unit_factor;
  unsigned top_factor : 11 = unit_factor;

  [[nodiscard]] double fill() const { return samples / double{all_samples}; }
  [[nodiscard]] bool is_full() const { return samples == all_samples; }
  [[nodiscard]] bool is_like(const Cell& other) const { return samples == other.samples && alloy == other.alloy; }
  [[nodiscard]] static unsigned factor_of(double ratio) {
    return static_cast<unsigned>(std::lround(std::min(ratio, 7.99) * unit_factor));
  }
};

/// The cells that have a node for a corner. Bit a of a cell's number is its side of the node along axis a; in 2D the
/// last four are empty.
[[nodiscard]] inline std::array<Cell, 8> cells_around(const Tiles<Cell>& cells, const Index& node, int dimension) {
  return cells.corners({node[0] - 1, node[1] - 1, node[2] - (dimension - 2)}, std::size_t{1} << dimension);
}

/// A bit for each alloy that a node has around it.
[[nodiscard]] inline unsigned alloys_at(const Tiles<Cell>& cells, const Index& node, int dimension) {
  unsigned alloys = 0;
  for (const Cell& cell : cells_around(cells, node, dimension)) alloys |= (cell.samples > 0 ? 1U : 0U) << cell.alloy;
  return alloys;
}

[[nodiscard]] inline bool has_material(const Tiles<Cell>& cells, const Index& node, int dimension) {
  return cells(node).samples > 0 || alloys_at(cells, node, dimension) != 0;
}

/// Material that appears in one cell at one time: the inactive-element method (Michaleris 2014), in parts of cells.
struct BirthEvent {
  double time;  ///< as the path was written, before any wait was lengthened
  Index cell;
  unsigned samples;
};

/// What the lattice's cells hold, over the whole job. Beads and substrate need not line up with them: a cell that a
/// face cuts through is filled in part, and where beads overlap the material is there once.
struct CellFilling {
  CellFilling(const Lattice& lattice, const Process& process);

  Tiles<Cell> substrate;
  Tiles<Cell> finished;
  std::vector<BirthEvent> births;    ///< in the order of their times
  std::vector<double> pass_volumes;  ///< of the material that each pass adds
};

/// The material that is there so far.
class GrowingPart {
public:
  /// The substrate alone. The filling must outlive this.
  explicit GrowingPart(const CellFilling& filling) : cells(filling.substrate.copy()), filling_(&filling) {}

  [[nodiscard]] std::span<const BirthEvent> born() const { return std::span(filling_->births).first(born_); }
  [[nodiscard]] std::span<const BirthEvent> unborn() const { return std::span(filling_->births).subspan(born_); }
  /// Infinite if there is none.
  [[nodiscard]] double next_birth() const { return unborn().empty() ? INFINITY : unborn().front().time; }
  /// Takes in the next birth.
  const BirthEvent& grow();
  void grow_until(double time) {
    while (!unborn().empty() && next_birth() <= time) grow();
  }

  Tiles<Cell> cells;

private:
  const CellFilling* filling_;
  std::size_t born_ = 0;
};

}  // namespace lamina::thermal
