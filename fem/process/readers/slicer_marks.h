#pragma once

#include <string_view>

namespace lamina::thermal {

/// What a slicer for printers leaves in its G-code.
struct SlicerMarks {
  explicit SlicerMarks(std::string_view text);

  bool is_sliced = false;
  std::size_t first_layer_line = 0;  ///< where the start script ends; 0 if nothing tells
};

}  // namespace lamina::thermal
