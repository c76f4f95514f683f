#pragma once

#include <span>

#include "fem/thermal/mesh/lattice.h"
#include "fem/thermal/stepping/enthalpy_table.h"

namespace lamina::thermal {

/// One for each of the process's alloys.
[[nodiscard]] std::vector<EnthalpyTable> tables_of(const Process& process);

/// The fastest rate at which the faces cool a node, while nothing is hotter than `hottest`.
[[nodiscard]] double surface_rate(const Lattice& lattice, const Process& process, std::span<const EnthalpyTable> tables,
                                  double hottest);

/// The longest explicit step that is stable until then.
[[nodiscard]] double stable_step(const Lattice& lattice, const Process& process, std::span<const EnthalpyTable> tables,
                                 double hottest);

/// How long the beam takes to move by its own radius; infinite if it stands or is null.
[[nodiscard]] double crossing_time(const Beam& beam, const Pass* lit);

/// How often the beam's load is renewed in that time. Beside the small sweep of a travelling zone it weighs more.
[[nodiscard]] constexpr double loads_per_radius(bool with_levels) { return with_levels ? 6 : 20; }

}  // namespace lamina::thermal
