#pragma once

#include "workflows/campaign/model.h"

namespace lamina::tensile {

/// A metal's modulus. A polymer's curve bends from the start, so its directions compare better by the secant at 60 % of
/// the strength.
[[nodiscard]] double comparable_modulus(const PreparedTest& test);

/// Whether the test's elastic line counts towards the modulus. Crosshead travel does only where no plain tension test
/// has an extensometer.
[[nodiscard]] bool gives_modulus(const Experiment& test, const std::vector<Experiment>& tests);

/// Sets the moduli and their factors over temperature, from those values times one correction for each isotherm.
/// The material is orthotropic if it `may_have_directions`, and those differ by over 10 % and by more than their
/// scatter.
void set_elasticity(const std::vector<Experiment>& tests, const std::vector<double>& corrections,
                    bool may_have_directions, CampaignModel& model);

}  // namespace lamina::tensile
