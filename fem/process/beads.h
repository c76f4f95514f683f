#pragma once

#include "fem/process/process.h"

namespace lamina::thermal {

[[nodiscard]] Point lowered(const Process& process, Point place, double by);

/// The material of one pass. Where the path goes on round a corner, the two beads are mitred, so that together they
/// hold their length times their section. A spot has none.
[[nodiscard]] ConvexPolytope bead_of(const Process& process, std::size_t pass);

/// When the beam's leading edge, one radius ahead along the path, reaches a place of that bead.
[[nodiscard]] double birth_time(const Process& process, std::size_t pass, const Point& place);

/// A bead that touches nothing or lies inside the substrate, or a beam that meets no material, is an input error.
void check_support(const Process& process);

}  // namespace lamina::thermal
