#pragma once

#include "fem/mechanics/sensitivity.h"
#include "workflows/campaign/experiment.h"

/// How one test of a campaign is simulated for a fit, and how far a material misses it.
namespace lamina::tensile {

/// How much of the tests a fit sees: only what their quick specimens show, or their necks and meshes too.
enum class Stage { quick, whole };

/// Whether the whole stage sees more of the test than the quick one.
[[nodiscard]] bool needs_mesh(const Experiment& test);
/// Slipping grips scatter a polymer's curves far more than their peaks, so its strength is a reading of its own.
[[nodiscard]] inline bool counts_strength(const Experiment& test) { return test.is_plain && !test.is_metal(); }

/// The specimen with its travel.
[[nodiscard]] Case loaded_for_fit(const Experiment& test, Stage stage);

/// Their squares add up to the test's mean squared error, over its peak force. A strength that counts comes first.
struct Residuals {
  std::vector<double> values;
  std::vector<std::vector<double>> jacobian;  ///< a column for each change of the material
};
[[nodiscard]] Residuals residuals_of(const Experiment& test, Stage stage, const SimulatedCurve& curve,
                                     const materials::Material& material,
                                     const std::vector<mechanics::MaterialChange>& changes);

}  // namespace lamina::tensile
