#pragma once

#include "fem/tensile/material.h"
#include "fem/tensile/simulated_curve.h"
#include "workflows/job.h"

namespace lamina::tensile {

/// Adds `curve.csv`, the summary and the report of a simulated test.
void describe_test(const SimulatedCurve& test, const materials::Material& material, Result& result);

}  // namespace lamina::tensile
