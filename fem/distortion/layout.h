#pragma once

#include <cstdint>
#include <map>

#include "fem/distortion/setup.h"
#include "fem/thermal/mesh/lattice.h"

namespace lamina::distortion {

using thermal::Index;
using thermal::IndexBox;

/// Bit `axis` of a corner's number is its side of the cell. Quadrature points are numbered like corners.
[[nodiscard]] inline int side_of(std::size_t corner, int axis) { return static_cast<int>(corner >> axis & 1U); }
[[nodiscard]] Point corner_of(const Box& box, std::size_t corner);

/// The cells of the finished job, the same on all ranks. They are the leaves of a forest: each tree is a box, two grid
/// intervals wide, and is split near the path, at the edges of clamps, and where the plate is thin beside it.
class Layout {
public:
  struct Tree {
    Index low;
    bool is_split;
  };
  struct Cell {
    Box box;
    std::vector<std::uint32_t> passes;  ///< whose beads reach into it, in order
  };

  /// `lines` bound the trees along each axis.
  Layout(const Process& process, const Setup& setup, const std::array<std::vector<double>, 3>& lines);

  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] std::size_t corners() const { return dimension_ == 3 ? 8 : 4; }
  [[nodiscard]] const std::vector<Tree>& trees() const { return trees_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  /// Of `span` grid intervals along each axis.
  [[nodiscard]] Box box(const Index& low, int span) const;
  /// The cells that hold a place, each once.
  [[nodiscard]] std::vector<std::int32_t> cells_at(const Point& place) const;
  /// Those within one grid interval of a place.
  [[nodiscard]] std::vector<std::int32_t> cells_around(const Point& place) const;
  /// One that holds the place; -1 if the grid has none there.
  [[nodiscard]] std::int32_t cell_at(const Point& place) const;
  /// The box with its faces moved to grid lines. One that had a width keeps one.
  [[nodiscard]] Box snapped(const Box& box) const;

private:
  using Beads = std::map<std::size_t, std::vector<std::uint32_t>>;  ///< by the offset of a grid cell

  /// The grid cells that come within `margin` of a box; a negative one asks for overlap.
  [[nodiscard]] IndexBox range(const Box& box, double margin) const;
  [[nodiscard]] std::vector<std::int32_t> cells_in(const IndexBox& range) const;
  [[nodiscard]] Beads find_beads(const Process& process) const;
  /// For each grid cell.
  [[nodiscard]] std::vector<bool> find_heated(const Process& process) const;
  [[nodiscard]] bool misses_a_clamp(const Box& tree, const Setup& setup) const;
  void add_cell(const Index& low, int span, std::vector<std::uint32_t> passes);

  int dimension_;
  std::array<std::vector<double>, 3> lines_;
  IndexBox grid_;
  std::vector<Tree> trees_;
  std::vector<Cell> cells_;
  std::vector<std::int32_t> cell_at_;
};

}  // namespace lamina::distortion
