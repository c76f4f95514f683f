#pragma once

#include <cstdint>
#include <vector>

#include "core/field_view.h"
#include "fem/thermal/field_names.h"
#include "fem/thermal/mesh/lattice.h"

namespace lamina::thermal {

/// Boxes between the lattice's nodes, listed as observers want them.
struct CellList {
  int dimension = 3;
  std::uint64_t revision = 0;

  std::vector<Index> nodes = {};
  std::vector<Point> points = {};
  std::vector<std::uint8_t> is_ghost = {};

  // Owned cells come first.
  std::vector<Index> cells = {};  ///< their lowest corners
  std::vector<std::int32_t> corners = {};
  std::vector<double> alloys = {};  ///< as a field
  std::size_t owned_cells = 0;

  [[nodiscard]] MeshView view() const { return {dimension, revision, points, corners, owned_cells, is_ghost}; }
  /// The view that observers get of a temperature field, from the solver or from a surrogate.
  [[nodiscard]] FieldView fields(double time, std::span<const double> temperature,
                                 std::span<const std::uint8_t> is_born) const {
    return {time, view(), is_born, {{temperature_field, temperature}}, {{material_field, alloys}}};
  }
};

}  // namespace lamina::thermal
