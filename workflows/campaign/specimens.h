#pragma once

#include "fem/tensile/material.h"
#include "workflows/campaign/experiment.h"
#include "workflows/identification/direct_fit.h"

/// The meshes on which a campaign is fitted. They are as coarse as a neck allows, unless a test sets its own.
namespace lamina::tensile {

/// Sets the specimens of a plain tension test from its replicates. Returns the sizes that their strain and stress refer
/// to.
VirtualSpecimen add_plain_specimens(Experiment& test);
/// Sets those of any other test from its case.
void add_other_specimens(bool is_metal, Experiment& test);

/// Gives a round specimen solids, as it does not stay round in a material with directions.
void allow_directions(Experiment& test);

}  // namespace lamina::tensile
