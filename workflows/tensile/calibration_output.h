#pragma once

#include "workflows/tensile/identification.h"

namespace lamina::tensile {

/// Replicate tests at one speed, and the material that was found from them.
struct Calibrated {
  Tests tests;
  Identification found;
};

/// Adds the cards, `fit.csv`, the summary and the report. Several groups give a table over strain rate.
void describe_calibration(const std::vector<Calibrated>& groups, Result& result);

}  // namespace lamina::tensile
