#pragma once

#include "workflows/campaign/model.h"
#include "workflows/tensile/test_rig.h"

namespace lamina::tensile {

/// Holds each test's elastic line against the model's. What the crosshead travels beyond that is taken off as the
/// frame's. A test whose gap no frame explains contradicts the others, and becomes a check.
void align_elastic_lines(const CampaignModel& model, std::vector<Experiment>& tests, TestRig& rig,
                         post::Report& report);

}  // namespace lamina::tensile
