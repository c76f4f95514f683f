#include "workflows/campaign/model.h"

#include "core/table.h"
#include "fem/materials/hardening_points.h"
#include "fem/materials/orthotropy.h"
#include "fem/materials/surfaces/quadric.h"
#include "fem/tensile/loading.h"
#include "fem/tensile/material.h"
#include "workflows/campaign/elasticity.h"
#include "workflows/campaign/keys.h"
#include "workflows/identification/identification.h"

namespace lamina::tensile {
namespace {

/// The plastic strain past the peak up to which a metal's tail is followed. Necks of a campaign's tests reach far.
constexpr double tail_length = 2;

/// The plain tension test that lies most along axis 1.
const Experiment* source_at(double temperature, const std::vector<Experiment>& tests) {
  const Experiment* best = nullptr;
  const auto alignment = [](const Experiment& test) { return std::abs(read_axes(test.input)(0, 0)); };
  for (const Experiment& test : tests) {
    if (!test.is_plain || test.is_check || std::abs(test.temperature() - temperature) > same_temperature) continue;
    if (best == nullptr || alignment(test) > alignment(*best) + 1e-9) best = &test;
  }
  return best;
}

/// A metal's neck is left to the joint fit. A polymer's tail has a free shape, which its own test gives.
Identification identify_alone(const Experiment& test, const Job& job) {
  Case input = test.input.without("loading").without("mesh");
  if (input.text(keys::shape) == "bar") input = input.without("specimen");
  if (test.is_metal() || test.quick_holds_throughout) input = input.with(keys::until, {"peak"}, "the campaign");
  return identify(input, test.replicates, nullptr, job);
}

}  // namespace

std::shared_ptr<const materials::Hardening> Isotherm::curve() const {
  std::vector<double> strains = evenly_spaced(0, 1, 81);
  std::vector<double> stresses;
  for (double& strain : strains) stresses.push_back(shape(strain = reach * strain * strain * strain));
  std::vector<double> further = evenly_spaced(0, 1, 31);
  for (double& strain : further) strain = reach + tail_length * strain * strain;
  const std::vector<double> blend =
      tail ? tail->blend(further, swift_share_at_peak, swift_share_in_neck) : std::vector(further.size(), 0.0);
  for (std::size_t i = 1; i < further.size(); ++i) {
    strains.push_back(further[i]);
    stresses.push_back(shape(reach) + blend[i] - blend[0]);
  }
  const double proof = shape(std::min(0.002, reach));
  for (double& stress : stresses) stress = strength * (stress + (hardening - 1) * std::max(stress - proof, 0.0));
  return materials::make_spline(std::move(strains), std::move(stresses));
}

std::size_t CampaignModel::isotherm_of(const Experiment& test) const {
  const auto gap = [own = test.temperature()](const Isotherm& isotherm) {
    return std::abs(isotherm.temperature - own);
  };
  return static_cast<std::size_t>(std::ranges::min_element(isotherms, {}, gap) - isotherms.begin());
}

materials::Material CampaignModel::material(std::size_t isotherm) const {
  using namespace materials;
  const double factor = isotherms[isotherm].modulus_factor;
  materials::Material result(Elasticity::isotropic(factor * card.modulus, card.poisson_ratio),
                             isotherms[isotherm].curve());
  if (card.ratios || has_cone) {
    const auto [r22, r33, r12, r23, r31] = card.ratios.value_or(calibration::Card::isotropic_ratios);
    result.surface =
        std::make_shared<Quadric>(Hill::from_ratios(r22, r33, r12, r23, r31), card.friction, card.dilatancy);
  }
  if (!card.orthotropy) return result;
  const auto [e2, e3, g12, g23, g13, nu23, nu13] = *card.orthotropy;
  return with_compliance(
      result,
      Orthotropy{{card.modulus, e2, e3}, {g12, g23, g13}, {card.poisson_ratio, nu23, nu13}}.compliance() / factor);
}

calibration::Card CampaignModel::tabulated() const {
  calibration::Card whole = card;
  whole.temperature = isotherms[reference].temperature;
  std::vector<calibration::YieldCurve> curves;
  double last = 0;
  for (const Isotherm& isotherm : isotherms) {
    curves.emplace_back([law = isotherm.curve()](double strain) { return law->yield_stress(strain, 0, 0).stress; });
    last = std::max(last, 1.02 * isotherm.reach + (isotherm.tail ? 0.9 * tail_length : 0));
    if (isotherms.size() == 1) continue;
    whole.temperatures.push_back(isotherm.temperature);
    whole.modulus_factors.push_back(isotherm.modulus_factor);
  }
  calibration::tabulate(curves, last, whole);
  return whole;
}

void require_yield_curves(const std::vector<Experiment>& tests) {
  for (const Experiment& test : tests) {
    if (test.is_check || source_at(test.temperature(), tests) != nullptr) continue;
    throw input_error(
        "tests.{}: no tension test of a bar gives the yield curve at its {}; add one, or set role = \"check\"",
        test.name, units::temperature.format(test.temperature()));
  }
}

CampaignModel first_model(const Case& input, const std::vector<Experiment>& tests, const Job& job) {
  CampaignModel model;
  std::vector<const Experiment*> sources;
  for (const Experiment& test : tests) {
    if (test.is_check) continue;
    const Experiment* source = source_at(test.temperature(), tests);
    const auto is_near = [&](const Experiment* other) {
      return std::abs(other->temperature() - source->temperature()) <= same_temperature;
    };
    if (std::ranges::none_of(sources, is_near)) sources.push_back(source);
  }
  std::ranges::sort(sources, {}, &Experiment::temperature);
  const auto warmth = [](const Experiment* test) {
    return std::abs(test->temperature() - materials::room_temperature);
  };
  model.reference = static_cast<std::size_t>(std::ranges::min_element(sources, {}, warmth) - sources.begin());

  std::vector<double> corrections;  // a law's own modulus, over its test's comparable one
  for (const Experiment* source : sources) {
    at_place("tests." + source->name, [&] {
      const Identification found = identify_alone(*source, job);
      model.isotherms.push_back({source->temperature(), 1, source->name, found.law, yield_curve_of(found.material),
                                 found.tail ? found.uniform_reach : 1.02 * found.reach, found.tail, found.yields});
      corrections.push_back(found.material.number(keys::elastic_modulus) /
                            mean_of(source->replicates, comparable_modulus));
      if (source == sources[model.reference]) model.card.poisson_ratio = found.material.number(keys::poisson_ratio);
    });
  }
  set_elasticity(tests, corrections, !input.has(keys::yield) || input.text(keys::yield) != "drucker-prager", model);
  return model;
}

}  // namespace lamina::tensile
