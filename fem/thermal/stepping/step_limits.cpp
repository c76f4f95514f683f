#include "fem/thermal/stepping/step_limits.h"

#include <cmath>

#include "fem/thermal/stepping/boundary_faces.h"

namespace lamina::thermal {

std::vector<EnthalpyTable> tables_of(const Process& process) {
  std::vector<EnthalpyTable> tables;
  tables.reserve(process.alloys.size());
  for (const Alloy& alloy : process.alloys) tables.emplace_back(alloy, process.coldest());
  return tables;
}

// A node's rate is a mean of its cells' rates, so the smallest cell, open on every side, bounds them all.
double surface_rate(const Lattice& lattice, const Process& process, std::span<const EnthalpyTable> tables,
                    double hottest) {
  double fastest = 0;
  for (std::size_t alloy = 0; alloy < tables.size(); ++alloy) {
    const double transfer = std::max(process.surroundings.most_convection(), process.fixtures.most_conductance()) +
                            4 * stefan_boltzmann * process.alloys[alloy].emissivity * std::pow(hottest, 3);
    double rate = 0;
    for (int axis = 0; axis < process.dimension; ++axis)
      rate += 2 * transfer * tables[alloy].max_inverse_capacity() / lattice.least_width(axis);
    fastest = std::max(fastest, rate);
  }
  return fastest;
}

// A step is a convex combination of old values while Δt (Σₐ 2 κ / Δxₐ² + surface rate) ≤ 1, with κ = max dθ/dh.
double stable_step(const Lattice& lattice, const Process& process, std::span<const EnthalpyTable> tables,
                   double hottest) {
  const double diffusivity = std::max(tables.front().max_diffusivity(), tables.back().max_diffusivity());
  double rate = surface_rate(lattice, process, tables, hottest);
  for (int axis = 0; axis < process.dimension; ++axis) rate += 2 * diffusivity / std::pow(lattice.least_width(axis), 2);
  return 0.98 / rate;  // at the limit itself, the finest wave would not fade
}

double crossing_time(const Beam& beam, const Pass* lit) {
  return lit != nullptr && lit->speed > 0 ? std::min(beam.radius, beam.front) / lit->speed : INFINITY;
}

}  // namespace lamina::thermal
