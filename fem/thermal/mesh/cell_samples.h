#pragma once

#include <bitset>

#include "fem/process/closed_surface.h"
#include "fem/thermal/mesh/cell_filling.h"

namespace lamina::thermal {

using SampleMask = std::bitset<Cell::all_samples>;

/// Which of a cell's sample points a solid holds. They form the rank-1 lattice xₖ = ((k g mod 256) + ½) / 256 (Sloan
/// and Joe 1994), so a face along the axes is found to 0.2 % of the cell.
[[nodiscard]] SampleMask samples_inside(const ConvexPolytope& polytope, const Box& cell);
[[nodiscard]] SampleMask samples_inside(const ClosedSurface& surface, const Box& cell);

/// Whether all of a box lies inside. It may say no where that is hard to tell.
[[nodiscard]] bool holds_whole(const ConvexPolytope& polytope, const Box& box);
[[nodiscard]] bool holds_whole(const ClosedSurface& surface, const Box& box);

}  // namespace lamina::thermal
