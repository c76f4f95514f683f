#pragma once

#include "workflows/campaign/model.h"
#include "workflows/identification/failure_strain.h"

namespace lamina::tensile {

/// One material, from several tests.
struct Campaign {
  std::vector<Experiment> tests;
  CampaignModel model;
  calibration::Card card = {};
  std::vector<Estimate> estimates = {};
  std::map<std::string, std::string> remedies = {};  ///< for each parameter, the further test that would fix it
  std::vector<TracedTest> simulated = {};            ///< each test on the card without its failure
  std::vector<double> breaks = {};                   ///< each test's reading where the card fails; 0 if it does not
  int simulations = 0;
};

/// `tensile calibrate` for a case with `[tests.NAME]`.
[[nodiscard]] Result calibrate_campaign(const Case& input, const Job& job);

/// The test with the card's material, as far as its measured end or, if it breaks, well past that.
[[nodiscard]] Case case_to_simulate(const Campaign& campaign, std::size_t test);

}  // namespace lamina::tensile
