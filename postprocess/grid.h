#pragma once

#include <cstdint>
#include <vector>

#include "core/field_view.h"

namespace lamina::post {

/// The cells of a view that hold material, and their points, numbered and ordered as VTK wants them.
struct Grid {
  Grid(const FieldView& view, bool with_ghost_cells);

  /// The field at the kept points or cells, in its unit for files.
  template <class T>
  [[nodiscard]] static std::vector<T> values(const Field& field, const std::vector<std::size_t>& kept) {
    std::vector<T> result;
    result.reserve(kept.size() * field.components);
    for (const std::size_t i : kept) {
      for (const double value : field.values.subspan(i * field.components, field.components))
        result.push_back(static_cast<T>(value / field.shown_in_si));
    }
    return result;
  }

  std::vector<std::size_t> points;  ///< their numbers in the view, rising
  std::vector<std::size_t> cells;
  std::vector<std::int32_t> corners;
  std::uint8_t cell_type;
  Field places;  ///< of all the view's points
};

}  // namespace lamina::post
