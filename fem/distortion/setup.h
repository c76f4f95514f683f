#pragma once

#include <optional>
#include <string>

#include "fem/distortion/solid.h"
#include "fem/process/process.h"

namespace lamina::distortion {

using thermal::Box;
using thermal::Process;

/// Holds the substrate's surface within a box.
struct Clamp {
  std::string name;  ///< with its origin, for messages
  Box box;
  std::array<bool, 3> holds{};  ///< along each axis
};

/// What stress needs to know beside the `Process`.
struct Setup {
  std::vector<Solid> solids;  ///< one for each of its alloys
  std::vector<Clamp> clamps;
  bool has_table = false;
  std::optional<double> cut_height;
  std::optional<Point> cell_size;
  std::optional<double> travel;  ///< of the beam, in one increment
};

}  // namespace lamina::distortion
