#pragma once

#include "fem/thermal/mesh/mesh.h"

namespace lamina::thermal {

/// The place that must stay fine for a while.
struct Focus {
  double until = 0;
  Box box = Box::empty();  ///< around all cells that the beam heats or that get material before then
};

/// From `time` on, for some dozens of steps of the length `stable`, and in a wait for longer and longer. It ends where
/// a layer starts or the beam jumps away. `births` are those to come, each `delay` after its own time.
[[nodiscard]] Focus focus_at(double time, double stable, const Mesh& mesh, const Process& process,
                             std::span<const BirthEvent> births, double delay);

}  // namespace lamina::thermal
