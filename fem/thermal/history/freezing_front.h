#pragma once

#include "fem/thermal/stepping/fine_nodes.h"

namespace lamina::thermal {

/// The solidus isotherm, as it passes a node. Their product is the cooling rate there (Kurz and Fisher 1998).
struct FreezingFront {
  double gradient;
  double speed;
};

/// For a node that has just frozen. `froze_at` has each DoF's time, as `ThermalHistory` keeps it.
[[nodiscard]] FreezingFront freezing_front(const Index& node, double melted_at, const FineNodes& fine,
                                           std::span<const double> froze_at, const Lattice& lattice,
                                           const Process& process);

}  // namespace lamina::thermal
