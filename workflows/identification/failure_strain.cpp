#include "workflows/identification/failure_strain.h"

#include "calibration/cards/deck.h"
#include "calibration/data/series.h"
#include "calibration/fitting/uncertainty.h"
#include "fem/tensile/material.h"
#include "workflows/identification/virtual_specimen.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FlowHistory, readings, principal_stresses, cell_sizes, plastic_increments,
                                   triaxialities)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SimulatedCurve, displacement, force, extensometer, max_plastic_strain, failure,
                                   has_broken)

namespace {

using Damage = calibration::Card::Damage;

constexpr double usual_decay = 1.5;
/// The plastic strain at which a trace ends, as its cells are then too distorted to tell more.
constexpr double farthest_strain = 2.5;

materials::Failure failure_of(const Damage& damage) {
  return {{damage.triaxialities, damage.strains}, {damage.cell_sizes, damage.size_factors}};
}

/// From the strain in tension, the decay, and the strain in shear if there is one. Without that the curve is level
/// below tension, which is the safe side for most metals. They do not tear below a triaxiality of -1/3 (Bao and
/// Wierzbicki 2005).
void set_curve(const Parameters& values, Damage& damage) {
  const double in_tension = values[0].value;
  const double in_shear = values.size() > 2 ? values[2].value : in_tension;
  damage.triaxialities = {-1. / 3, -0.2, 0, 1. / 3, 0.4, 0.5, 0.6, 0.7, 0.85, 1};
  damage.strains = {std::max(in_shear, 10.0), in_shear, in_shear};
  for (const double triaxiality : std::span(damage.triaxialities).subspan(3))
    damage.strains.push_back(in_tension * std::exp(values[1].value * (1. / 3 - triaxiality)));
}

/// Whether the tests above uniaxial tension break at triaxialities far enough apart to show a decay.
bool shows_decay(const std::vector<BrokenTest>& tests, const Damage& damage) {
  std::vector<double> triaxialities;
  bool has_notch = false;  // plain bars differ only by how far they neck
  for (const auto& [simulated, reading] : tests) {
    const Specimen s = read_specimen(simulated->input);
    has_notch = has_notch || s.notch_radius + s.hole_diameter > 0 || !s.file.path.empty();
    triaxialities.push_back(std::max(simulated->history.state_at(reading, failure_of(damage)).triaxiality, 1. / 3));
  }
  return has_notch && std::ranges::max(triaxialities) - std::ranges::min(triaxialities) > 0.03;
}

class BreakMisfit final : public ForwardModel {
public:
  BreakMisfit(const std::vector<BrokenTest>& tests, Damage damage, bool holds_decay)
      : tests_(tests), damage_(std::move(damage)), holds_decay_(holds_decay) {}

  /// An open decay that is off by 1 counts as a break that is off by 1 %.
  Response run(const Parameters& values, const Communicator& /*communicator*/) override {
    set_curve(values, damage_);
    Response response{{(holds_decay_ ? 10 : 0.01) * (values[1].value - usual_decay)}, ""};
    for (const auto& [simulated, reading] : tests_)
      response.values.push_back(std::log(simulated->history.find_break(failure_of(damage_)).reading / reading));
    return response;
  }

private:
  const std::vector<BrokenTest>& tests_;
  Damage damage_;
  bool holds_decay_;
};

void fit_curve(const std::vector<BrokenTest>& tests, DamageFit& result) {
  std::vector<Range> ranges{{"failure_strain", 1e-5, 10}, {"failure_decay", 0, 5}};
  Parameters start{{ranges[0].name, 1}, {ranges[1].name, usual_decay}};
  set_curve(start, result.damage);
  std::vector<double> factors;
  bool has_shear = false;
  for (const auto& [simulated, reading] : tests) {
    factors.push_back(simulated->history.factor_to_break_at(reading, failure_of(result.damage)));
    has_shear = has_shear || read_specimen(simulated->input).kind == TestKind::shear;
  }
  start[0].value = std::clamp(calibration::median(factors), 1e-4, 5.0);
  if (has_shear && tests.size() > 1)
    start.push_back({ranges.emplace_back("failure_strain_in_shear", 1e-5, 10).name, start[0].value});
  const bool holds_decay = !shows_decay(tests, result.damage);
  BreakMisfit misfit(tests, result.damage, holds_decay);
  const calibration::Fit fit =
      calibration::least_squares({.residuals = misfit, .ranges = ranges, .start = start, .step = 1e-4});
  set_curve(fit.parameters, result.damage);
  // Replicates break some 2 % apart, however well one curve is met.
  const calibration::Uncertainty uncertainty = calibration::uncertainty_of(fit, ranges, 0.02 * 0.02);
  result.estimates.clear();
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const double value = fit.parameters[i].value;
    const double half = i == 1 && holds_decay ? INFINITY : uncertainty.half_width(i);
    result.estimates.push_back({ranges[i].name, units::number, value, std::max(value - half, ranges[i].low),
                                std::min(value + half, ranges[i].high), half > (i == 1 ? usual_decay : value)});
  }
}

/// The test with its cells scaled; nothing if such cells cannot follow its outline.
std::optional<Case> with_cells_scaled(const Case& input, double factor) {
  const Specimen specimen = read_specimen(input);
  Case other = input.with({{keys::cell_size.name, factor * specimen.cell_size}});
  if (specimen.outline != Specimen::Outline::top_hat) other = other.with({{keys::growth.name, specimen.growth}});
  try {
    (void)make_mesh(read_specimen(other), Communicator::self());
  } catch (const Error&) {
    return {};
  }
  return other;
}

/// A notch or a hole fixes where the neck forms, so its mesh tells most about the cell size alone.
void regularise(std::vector<BrokenTest> tests, const std::vector<double>& relative_sizes, TestRig& rig,
                Damage& damage) {
  std::erase_if(tests, [](const BrokenTest& test) {
    const Specimen s = read_specimen(test.simulated->input);
    return !follows_cell_size(s);
  });
  if (tests.empty()) return;
  const TracedTest& test =
      *std::ranges::max_element(tests, {}, [](const BrokenTest& one) {
         const Specimen s = read_specimen(one.simulated->input);
         return std::pair(s.kind == TestKind::tension,
                          s.notch_radius + s.hole_diameter > 0 ? 1 / (s.notch_radius + s.hole_diameter) : 0);
       })->simulated;
  const materials::Failure failure = failure_of(damage);
  const FlowHistory::Break own = test.history.find_break(failure);
  std::vector<Case> inputs;
  for (const double factor : relative_sizes) {
    if (const auto other = with_cells_scaled(test.input, factor)) inputs.push_back(*other);
  }
  std::map<double, double> factors{{own.cell_size, 1}};
  for (const TracedTest& other : trace_all(inputs, rig)) {
    if (other.history.readings.empty() || other.history.readings.back() < 0.97 * own.reading) continue;
    const double factor = other.history.factor_to_break_at(own.reading, failure);
    const double size = other.history.state_at(own.reading, failure).cell_size;
    const auto is_near = [&](const auto& known) { return std::abs(known.first / size - 1) < 0.1; };
    if (factor > 0 && std::ranges::none_of(factors, is_near)) factors[size] = factor;
  }
  if (factors.size() == 1) return;
  for (const auto& [size, factor] : factors) {
    damage.cell_sizes.push_back(size);
    damage.size_factors.push_back(factor);
  }
}

}  // namespace

bool has_broken(const PreparedTest& test, const Case& input) {
  using End = calibration::Pull::End;
  if (input.has(keys::failure) && input.text(keys::failure) == "none") return false;
  if (test.record.end_is_trimmed || (test.end != End::fracture && test.end != End::of_record)) return false;
  return test.end == End::fracture || input.has(keys::failure) ||
         (test.is_metal && test.curve.stress.back() < 0.95 * test.strength);
}

std::vector<TracedTest> trace_all(const std::vector<Case>& inputs, TestRig& rig) {
  const std::vector<Json> outcomes = rig.run_all(inputs, [&](std::size_t i, Solver& solver) {
    Material material(inputs[i]);
    if (!material.failure)
      material.failure = std::make_shared<materials::Failure>(materials::Failure{{{0}, {farthest_strain}}});
    FlowHistory history;
    const SimulatedCurve curve = solver.trace(inputs[i], material, history);
    return Json(nlohmann::json::array({curve, history}));
  });
  std::vector<TracedTest> tests;
  for (const nlohmann::json outcome : outcomes) tests.push_back({inputs[tests.size()], outcome[0], outcome[1]});
  return tests;
}

DamageFit fit_damage(const std::vector<BrokenTest>& tests, const std::vector<double>& relative_sizes, TestRig& rig) {
  DamageFit result;
  fit_curve(tests, result);
  regularise(tests, relative_sizes, rig, result.damage);
  fit_curve(tests, result);
  return result;
}

std::string describe_damage(const Damage& damage, const std::vector<FlowHistory::Break>& breaks, Result& result) {
  const materials::Failure failure = failure_of(damage);
  post::Series tests{"tests", {}, {}, post::Series::Style::points};
  for (const FlowHistory::Break& state : breaks) {
    tests.x.push_back(state.triaxiality);
    tests.y.push_back(state.plastic_strain / failure.size_factor(state.cell_size));
  }
  const post::Series curve{"the card",
                           {damage.triaxialities.begin() + 1, damage.triaxialities.end()},
                           {damage.strains.begin() + 1, damage.strains.end()}};
  result.report.parts.emplace_back(post::Plot{
      "Failure curve",
      {"triaxiality"},
      {"plastic strain at failure"},
      {curve, tests},
      "Each test stands at the mean triaxiality and the simulated strain of its worst cell, at its measured break."});
  const std::vector<double> sizes = calibration::scaled(damage.cell_sizes, 1 / units::length.shown_in_si);
  result.summary["failure_strain"] = failure.strain(1. / 3);
  result.summary["failure_curve"] = {{"triaxialities", damage.triaxialities},
                                     {"strains", damage.strains},
                                     {"cell_sizes_mm", sizes},
                                     {"size_factors", damage.size_factors}};
  const std::string text =
      fmt::format("The failure strain is {:.3g} in uniaxial tension. It is SIMULATED, from where the specimens broke",
                  failure.strain(1. / 3));
  if (sizes.empty()) return text + ", and has no factors over the element size.";
  result.report.parts.emplace_back(post::Plot{"Factor of the failure strain",
                                              {"element size", units::length},
                                              {"factor"},
                                              {{"the card", damage.cell_sizes, damage.size_factors}},
                                              "The size is the side of a square or a cube as large as the element."});
  return fmt::format("{}, and has factors for elements of the fit's kind from {:.2g} to {:.2g} mm.", text,
                     sizes.front(), sizes.back());
}

materials::Failure failure_of(const calibration::Card& card, double temperature) {
  materials::Failure failure = failure_of(card.damage);
  failure.strain.y = calibration::scaled(failure.strain.y, card.failure_factor_at(temperature));
  failure.strength = card.failure_stress;
  return failure;
}

}  // namespace lamina::tensile
