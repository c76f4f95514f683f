#pragma once

#include "calibration/cards/card.h"
#include "calibration/cards/extrapolation.h"
#include "fem/tensile/flow_history.h"
#include "workflows/identification/estimates.h"
#include "workflows/identification/inverse_model.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {

/// A fit that misses by more than this share of the peak force gives no card, unless the user named its law or method.
inline constexpr double worst_error = 0.05;

/// A material that was found from tests.
struct Identification {
  Case material;
  std::string law;
  Method method;
  VirtualSpecimen virtual_specimen;  ///< with this material
  bool is_past_peak = false;
  StressCurve curve = {};
  double uniform_reach = 0;  ///< the plastic strain at the peak force, up to which the tests measure it
  double reach = 0;  ///< the last plastic strain that the tests bear out; past the peak it is the simulated neck's
  std::optional<calibration::Extrapolations> tail = {};  ///< of a ductile metal, from the peak force
  bool yields = true;
  Parameters sizes = {};  ///< of the specimen, where they were fitted too
  std::vector<Estimate> estimates = {};
  Band band = {};
  calibration::Card::Damage damage = {};
  std::vector<FlowHistory::Break> breaks = {};  ///< where that was found; empty if there is none
  int simulations = 0;
  double network_seconds = 0;
  std::vector<std::string> notes = {}, cautions = {}, reminders = {};
};

/// Finds the material of replicate tests. `model` may be null.
[[nodiscard]] Identification identify(const Case& input, const MeasuredTests& tests, const InverseModel* model,
                                      const Job& job);

/// Fits the candidate's open keys on the virtual specimen by `found.method`, and adds the outcome to `found`.
void fit_on_specimen(const Candidate& start, const VirtualSpecimen& virtual_specimen, const MeasuredTests& tests,
                     const Job& job, Identification& found);

[[nodiscard]] calibration::YieldCurve yield_curve_of(const Case& material);

/// The mean Cauchy stress at which brittle specimens broke.
[[nodiscard]] double breaking_stress(const MeasuredTests& tests, double poisson_ratio);

/// The case with a spline that follows the curve up to `reach`, and goes on through these further points.
[[nodiscard]] Case with_spline(const Case& material, const calibration::YieldCurve& curve, double reach,
                               const std::vector<double>& more_strains = {}, const calibration::YieldCurve& more = {});

}  // namespace lamina::tensile
