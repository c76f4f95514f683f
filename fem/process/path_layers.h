#pragma once

#include <span>

#include "fem/process/readers/path_file.h"

namespace lamina::thermal {

struct BeadSize {
  double width;
  double height;
};

/// The first move of each layer. A layer may follow a curved substrate, whose highest point is at `base`.
[[nodiscard]] std::vector<std::size_t> layer_starts(std::span<const Move> moves, const BeadSize& bead, double base);

}  // namespace lamina::thermal
