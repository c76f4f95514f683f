#pragma once

#include "fem/distortion/layout.h"

namespace lamina::distortion {

/// The material that one quadrature point stands for: what the finished job has in that corner's part of the cell.
struct Filling {
  static constexpr std::int32_t substrate = -1;

  double share = 0;               ///< of that part; 0 if it stays empty
  Point place{};                  ///< within the material, whose alloy, birth and temperature count for all of it
  std::int32_t pass = substrate;  ///< if it stays empty, that of the cell's fullest part
};

/// For each point of these cells.
[[nodiscard]] std::vector<Filling> fill_cells(const Process& process, const Layout& layout,
                                              std::span<const std::int32_t> cells);

}  // namespace lamina::distortion
