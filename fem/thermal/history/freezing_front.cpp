#include "fem/thermal/history/freezing_front.h"

#include "core/table.h"

namespace lamina::thermal {

// Both come from differences towards the solid, as in the upwind scheme of Rouy and Tourin (1992). The gradient is
// G = θ_S |∇ ln θ| / k_S, which is exact for an exponential fall. The speed R follows from the times of freezing by
// ∇t = n / R, with the normal n from the gradient, over the axes along which a neighbour froze in the same pool.
FreezingFront freezing_front(const Index& node, double melted_at, const FineNodes& fine,
                             std::span<const double> froze_at, const Lattice& lattice, const Process& process) {
  const std::int32_t first = fine.first_dof(node);
  const Alloy& alloy = process.alloys[fine.dofs.alloy(first)];
  Point fall{};
  Point delay{};
  for (int side = 0; side < 2 * process.dimension; ++side) {
    const int axis = side / 2;
    for (std::size_t own = 0; own < fine.tables.size(); ++own) {
      const std::int32_t dof = fine.dofs.find(node, own);
      const std::int32_t other = fine.dofs.find(shifted(node, axis, side % 2 * 2 - 1), own);
      if (dof == 0 || other == 0 || fine.weights[axis][side % 2 == 0 ? other : dof] == 0) continue;
      const double width = lattice.width(axis, node[axis] + side % 2 - 1);
      const double here = fine.potential[dof];
      const double slope = here * std::log(here / std::max(fine.potential[other], 0.1 * here)) / width;
      if (!(slope > fall[axis])) continue;
      fall[axis] = slope;
      delay[axis] = froze_at[other] > melted_at ? (froze_at[first] - froze_at[other]) / width : -1;
    }
  }
  const double size = std::hypot(fall[0], fall[1], fall[2]);
  double normal = 0;
  double slowness = 0;
  for (int axis = 0; axis < process.dimension; ++axis) {
    if (delay[axis] < 0 || fall[axis] == 0) continue;
    normal = std::hypot(normal, fall[axis] / size);
    slowness = std::hypot(slowness, delay[axis]);
  }
  const double at_solidus =
      kirchhoff_potential_at(alloy, alloy.solidus) - kirchhoff_potential_at(alloy, process.coldest());
  return {
      at_solidus / fine.potential[first] * size / interpolate(alloy.temperatures, alloy.conductivity, alloy.solidus),
      slowness > 0 ? normal / slowness : 0};
}

}  // namespace lamina::thermal
