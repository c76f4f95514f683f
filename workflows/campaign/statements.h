#pragma once

#include "workflows/campaign/campaign.h"

/// What a campaign's card is and what it assumes, for the report and the cards alike.
namespace lamina::tensile {

/// As `calibration.yield` and `calibration.failure` name them.
[[nodiscard]] std::string_view surface_name(const calibration::Card& card);
[[nodiscard]] std::string_view failure_name(const calibration::Card& card);

/// The largest plastic strain of each isotherm's fitted tests.
[[nodiscard]] std::vector<double> reaches_of(const Campaign& campaign);

[[nodiscard]] std::vector<std::string> statements_of(const Campaign& campaign);

/// Says so if the tension tests at one temperature ran at speeds far apart, which a fit would take for directions.
[[nodiscard]] std::optional<std::string> speeds_caution(const std::vector<Experiment>& tests);

}  // namespace lamina::tensile
