#pragma once

#include <memory>

#include "fem/thermal/heat_solver.h"
#include "fem/thermal/monitors/bonding.h"
#include "fem/thermal/monitors/melt_pool.h"
#include "workflows/job.h"

namespace lamina::thermal {

/// Lets the root follow the bonding in the pools that are found. Null on other ranks, and without a deposit that melts.
[[nodiscard]] std::unique_ptr<Bonding> follow_bonding(const Mesh& mesh, const Process& process, MeltPool& pool);

/// Adds `beads.csv`, and what it says about bonding and dilution.
void describe_beads(const Bonding& bonding, const HeatSolver& solver, Result& result);

}  // namespace lamina::thermal
