#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "fem/process/process.h"

namespace lamina::thermal {

using Index = std::array<int, 3>;

/// The index one step along an axis, and that of a cell's corner.
[[nodiscard]] inline Index shifted(Index index, int axis, int step) {
  index[axis] += step;
  return index;
}
[[nodiscard]] inline Index corner_of(const Index& cell, std::size_t corner) {
  return {cell[0] + static_cast<int>(corner & 1U), cell[1] + static_cast<int>(corner >> 1U & 1U),
          cell[2] + static_cast<int>(corner >> 2U)};
}

/// The indices from `first` up to, but without, `end`.
struct IndexBox {
  Index first{};
  Index end{1, 1, 1};

  [[nodiscard]] double size() const { return 1.0 * (end[0] - first[0]) * (end[1] - first[1]) * (end[2] - first[2]); }
  [[nodiscard]] bool overlaps(const IndexBox& other) const {
    for (int a = 0; a < 3; ++a) {
      if (first[a] >= other.end[a] || other.first[a] >= end[a]) return false;
    }
    return true;
  }
  [[nodiscard]] bool holds(const Index& index) const { return overlaps({index, corner_of(index, 7)}); }
  /// The part that lies in another.
  [[nodiscard]] IndexBox within(const IndexBox& other) const {
    IndexBox part;
    for (int a = 0; a < 3; ++a) {
      part.first[a] = std::max(first[a], other.first[a]);
      part.end[a] = std::max(part.first[a], std::min(end[a], other.end[a]));
    }
    return part;
  }
  [[nodiscard]] IndexBox grown(int by) const {
    return {{first[0] - by, first[1] - by, first[2] - by}, {end[0] + by, end[1] + by, end[2] + by}};
  }
  /// Becomes the least box that holds both.
  void widen(const IndexBox& other) {
    const bool was_empty = size() == 0;
    for (int a = 0; a < 3 && other.size() > 0; ++a) {
      first[a] = was_empty ? other.first[a] : std::min(first[a], other.first[a]);
      end[a] = was_empty ? other.end[a] : std::max(end[a], other.end[a]);
    }
  }
  /// An index's number among them, x counting fastest.
  [[nodiscard]] std::size_t offset(const Index& index) const {
    return (static_cast<std::size_t>(index[2] - first[2]) * (end[1] - first[1]) + (index[1] - first[1])) *
               (end[0] - first[0]) +
           (index[0] - first[0]);
  }
  bool operator==(const IndexBox&) const = default;
  /// Calls `visit` with the first of each row along x.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    IndexBox{first, {std::min(first[0] + 1, end[0]), end[1], end[2]}}.for_each(visit);
  }
  /// Calls `visit` with each, x counting fastest.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int k = first[2]; k < end[2]; ++k) {
      for (int j = first[1]; j < end[1]; ++j) {
        for (int i = first[0]; i < end[0]; ++i) visit(Index{i, j, k});
      }
    }
  }
};

/// Cells may be wider than `mesh.cell_size` by this share of their distance from the zone that the beam heats.
inline constexpr double cell_growth = 0.2;

/// Grid lines around the whole job, close along the path. They follow the bounds of the substrate and of the deposit,
/// and the layers, where that leaves no sliver. Cell i lies between lines i and i + 1 on each axis.
class Lattice {
public:
  /// A grid too large to hold is an input error.
  explicit Lattice(const Process& process);

  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] const std::vector<double>& lines(int axis) const { return lines_[axis]; }
  [[nodiscard]] int cells_along(int axis) const {
    return axis < dimension_ ? static_cast<int>(lines_[axis].size()) - 1 : 1;
  }
  [[nodiscard]] double width(int axis, int cell) const { return lines_[axis][cell + 1] - lines_[axis][cell]; }
  [[nodiscard]] double least_width(int axis) const { return least_widths_[axis]; }
  [[nodiscard]] Point point(const Index& node) const {
    return {lines_[0][node[0]], lines_[1][node[1]], lines_[2][node[2]]};
  }
  [[nodiscard]] Box box(const Index& cell) const {
    return {point(cell), point(corner_of(cell, dimension_ == 3 ? 7 : 3))};
  }

  [[nodiscard]] Box box(const IndexBox& cells) const {
    return {point(cells.first), point({cells.end[0], cells.end[1], dimension_ == 3 ? cells.end[2] : 0})};
  }
  /// In 2D with the thickness.
  [[nodiscard]] double volume(const Index& cell) const {
    return width(0, cell[0]) * width(1, cell[1]) * (dimension_ == 3 ? width(2, cell[2]) : thickness_);
  }

  /// The corners of these cells, and the cells at these nodes.
  [[nodiscard]] IndexBox nodes_of(const IndexBox& cells) const {
    return {cells.first, corner_of(cells.end, dimension_ == 3 ? 7 : 3)};
  }
  [[nodiscard]] IndexBox cells_at(const IndexBox& nodes) const {
    return IndexBox{nodes.grown(1).first, nodes.end}.within(all_cells());
  }
  [[nodiscard]] IndexBox all_nodes() const { return nodes_of(all_cells()); }
  /// The cells that a box reaches into.
  [[nodiscard]] IndexBox cells_in(const Box& box) const;
  [[nodiscard]] IndexBox all_cells() const { return {{}, {cells_along(0), cells_along(1), cells_along(2)}}; }
  /// About how many ever hold material.
  [[nodiscard]] double material_cells() const { return material_cells_; }

private:
  int dimension_;
  double thickness_;
  std::array<std::vector<double>, 3> lines_{{{0}, {0}, {0}}};
  Point least_widths_{};
  double material_cells_ = 0;
};

/// How far below the top of a layer the cells stay fine.
[[nodiscard]] double fine_depth(const Process& process);

}  // namespace lamina::thermal
