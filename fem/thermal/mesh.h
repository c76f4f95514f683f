#pragma once

#include <cstdint>
#include <vector>

#include "core/communicator.h"
#include "core/field_view.h"
#include "fem/halo.h"
#include "fem/thermal/lattice.h"

namespace lamina::thermal {

/// Finds things by their lattice index, within a box of indices.
class IndexMap {
public:
  IndexMap() = default;
  IndexMap(const Index& low, const Index& high);

  /// -1 if there is nothing.
  [[nodiscard]] std::int32_t operator()(const Index& index) const;
  [[nodiscard]] std::int32_t& at(const Index& index) { return entries_[offset(index)]; }
  /// Replaces each entry that is not -1 by its rank among them, x counting fastest, and returns their indices.
  std::vector<Index> number();

private:
  [[nodiscard]] std::size_t offset(const Index& index) const;

  Index low_{}, size_{};
  std::vector<std::int32_t> entries_;
};

/// One rank's part of the finished job: every cell that will ever hold material. Births change none of it.
struct Mesh {
  Mesh(Lattice grid, const Communicator& ranks);

  Lattice lattice;
  Communicator communicator;

  // Nodes are in lattice order, x counting fastest, with ghosts among them.
  std::vector<Index> nodes;
  std::vector<Point> points;
  std::vector<std::uint8_t> is_ghost;
  IndexMap node_at;
  std::size_t all_nodes = 0;

  // Owned cells come first.
  std::vector<Index> cells;
  std::vector<std::int32_t> corners;
  std::vector<double> alloys;  ///< as a field
  std::size_t owned_cells = 0;
  IndexMap cell_at;

  Halo halo;

  [[nodiscard]] MeshView view() const { return {lattice.dimension(), 0, points, corners, owned_cells, is_ghost}; }
  /// When each cell gets its material.
  [[nodiscard]] std::vector<double> birth_times(const Process& process) const;
  /// The view that observers get of a temperature field, from the solver or from a surrogate.
  [[nodiscard]] FieldView fields(double time, std::span<const double> temperature,
                                 std::span<const std::uint8_t> is_born) const {
    return {time, view(), is_born, {{"temperature", temperature}}, {{"material", alloys}}};
  }

private:
  Halo fill();
};

inline std::size_t IndexMap::offset(const Index& index) const {
  return (static_cast<std::size_t>(index[2] - low_[2]) * size_[1] + (index[1] - low_[1])) * size_[0] +
         (index[0] - low_[0]);
}

inline std::int32_t IndexMap::operator()(const Index& index) const {
  for (int a = 0; a < 3; ++a) {
    if (index[a] < low_[a] || index[a] >= low_[a] + size_[a]) return -1;
  }
  return entries_[offset(index)];
}

/// The index one step along an axis, and that of a cell's corner.
[[nodiscard]] inline Index shifted(Index index, int axis, int step) {
  index[axis] += step;
  return index;
}
[[nodiscard]] inline Index corner_of(const Index& cell, std::size_t corner) {
  return {cell[0] + static_cast<int>(corner & 1U), cell[1] + static_cast<int>(corner >> 1U & 1U),
          cell[2] + static_cast<int>(corner >> 2U)};
}

}  // namespace lamina::thermal
