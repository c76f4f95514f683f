#pragma once

#include "calibration/cards/card.h"
#include "fem/tensile/flow_history.h"
#include "workflows/estimate.h"
#include "workflows/identification/measured_tests.h"
#include "workflows/tensile/test_rig.h"

/// The failure strain at which simulated specimens break where the measured ones did.
namespace lamina::tensile {

/// Whether the record ends at a break: by its last rows, by a neck that has cost 5 % of the force, or by the case's
/// word.
[[nodiscard]] bool has_broken(const PreparedTest& test, const Case& input);

/// A test with a material that does not fail.
struct TracedTest {
  Case input;
  SimulatedCurve curve;
  FlowHistory history;
};
[[nodiscard]] std::vector<TracedTest> trace_all(const std::vector<Case>& inputs, TestRig& rig);

struct BrokenTest {
  const TracedTest* simulated;
  double reading;  ///< at the measured break
};

struct DamageFit {
  calibration::Card::Damage damage;
  std::vector<Estimate> estimates;
};

/// Fits εf = A exp(-k (η - 1/3)) over the triaxiality η, with a value of its own in shear if a shear test broke. Where
/// the tests do not fix k it is Rice and Tracey's (1969) 1.5. One test is solved again with cells of these
/// `relative_sizes`, which gives the factors that keep its break in place.
[[nodiscard]] DamageFit fit_damage(const std::vector<BrokenTest>& tests, const std::vector<double>& relative_sizes,
                                   TestRig& rig);

/// Adds the failure curve, with the states of the tests' breaks, to the report and the summary. Returns for which
/// elements it holds.
std::string describe_damage(const calibration::Card::Damage& damage, const std::vector<FlowHistory::Break>& breaks,
                            Result& result);

/// The card's failure at one temperature.
[[nodiscard]] materials::Failure failure_of(const calibration::Card& card, double temperature);

}  // namespace lamina::tensile
