#pragma once

#include "workflows/campaign/campaign.h"

namespace lamina::tensile {

/// Adds what was read of each test, and any doubts about it.
void describe_experiments(const std::vector<Experiment>& tests, Result& result);
/// The measured curves of a test.
[[nodiscard]] post::Plot plot_of(const Experiment& test);

/// Holds the card against every test, and adds the cards, the tests' cases, the summary and the report.
void describe_campaign(const Campaign& campaign, Result& result);

}  // namespace lamina::tensile
