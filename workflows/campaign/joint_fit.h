#pragma once

#include "workflows/campaign/parameters.h"
#include "workflows/campaign/residuals.h"
#include "workflows/estimate.h"
#include "workflows/tensile/test_rig.h"

namespace lamina::tensile {

struct JointFit {
  CampaignModel model;
  double cost = 0;      ///< the sum of the tests' mean squared errors, each over its peak force
  bool misses = false;  ///< whether any test is off by over 1 %, and by more than its replicates leave in doubt
  std::vector<ModelParameter> parameters = {};
  std::vector<Estimate> estimates = {};  ///< one for each of them
};

/// The tests of one isotherm that a stage fits.
[[nodiscard]] std::vector<const Experiment*> tests_of(const std::vector<Experiment>& tests, const CampaignModel& model,
                                                      std::size_t isotherm, Stage stage);

/// Fits all that these tests see of one isotherm and of the yield surface, from `start`.
[[nodiscard]] JointFit fit_jointly(const CampaignModel& start, std::size_t isotherm,
                                   const std::vector<const Experiment*>& tests, Stage stage, TestRig& rig);

}  // namespace lamina::tensile
