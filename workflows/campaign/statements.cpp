#include "workflows/campaign/statements.h"

#include <ranges>

#include "core/table.h"
#include "fem/tensile/loading.h"
#include "workflows/campaign/elasticity.h"
#include "workflows/campaign/joint_fit.h"
#include "workflows/identification/card_assembly.h"

namespace lamina::tensile {
namespace {

using Lines = std::vector<std::string>;

/// The kinds and sizes of the elements in which the tests were followed past uniform strain.
void add_meshes(const Campaign& campaign, Lines& lines) {
  std::map<ElementKind, std::vector<double>> sizes;
  bool is_graded = true;
  for (const Experiment& test : campaign.tests) {
    const Specimen specimen = read_specimen(test.specimen);
    if (test.is_check || specimen.kind != TestKind::tension || !follows_cell_size(specimen)) continue;
    sizes[specimen.model].push_back(specimen.cell_size);
    is_graded = is_graded && specimen.growth > 0;
  }
  for (const auto& [kind, lengths] : sizes) {
    const std::string least = units::length.format(std::ranges::min(lengths), 2);
    const std::string most = units::length.format(std::ranges::max(lengths), 2);
    lines.push_back(
        fmt::format("Past the peak force the card holds for {} that are {} long in the neck{}.", elements_text(kind),
                    least == most ? least : least + " to " + most,
                    kind == ElementKind::plane_stress || !is_graded ? "" : ", and about three times as wide"));
  }
}

/// The simplest surface may have been kept only because no test could speak against it.
void add_untested(const Campaign& campaign, Lines& lines) {
  const std::vector<const Experiment*> tests =
      tests_of(campaign.tests, campaign.model, campaign.model.reference, Stage::whole);
  const auto is_turned = [&](const Experiment* test) {
    return std::abs(read_axes(test->input).col(0).dot(read_axes(tests.front()->input).col(0))) < 0.99;
  };
  if (!campaign.card.has_directions() && std::ranges::none_of(tests, is_turned)) {
    lines.emplace_back(
        "All tests lie along one direction, so the material is ASSUMED to be isotropic. Tension at 45 and 90 deg to "
        "it would tell.");
  }
  const auto is_pressed = [](const Experiment* test) {
    return read_kind(test->input) == TestKind::compression || read_kind(test->input) == TestKind::bending;
  };
  if (!campaign.model.has_cone && std::ranges::none_of(tests, is_pressed))
    lines.emplace_back("It is ASSUMED to be as strong in compression as in tension. A compression test would tell.");
  for (const Estimate& estimate : campaign.estimates) {
    const auto remedy = campaign.remedies.find(estimate.name);
    if (!estimate.is_open || remedy == campaign.remedies.end() || remedy->second.empty()) continue;
    lines.push_back(
        fmt::format("The tests cannot fix {}, so its value of {:.3g} is partly or wholly ASSUMED. It needs {}.",
                    estimate.name, estimate.value, remedy->second));
  }
}

}  // namespace

std::string_view surface_name(const calibration::Card& card) {
  return card.ratios ? "hill" : (card.friction > 0 ? "drucker-prager" : "mises");
}

std::string_view failure_name(const calibration::Card& card) {
  return card.failure_stress > 0 ? "brittle" : (card.fails() ? "ductile" : "none");
}

std::vector<double> reaches_of(const Campaign& campaign) {
  std::vector<double> reaches(campaign.model.isotherms.size(), 1e-3);
  for (const auto& [test, simulated] : std::views::zip(campaign.tests, campaign.simulated)) {
    if (test.is_check) continue;
    const SimulatedCurve& curve = simulated.curve;
    double& reach = reaches[campaign.model.isotherm_of(test)];
    reach = std::max(reach, interpolate(curve.readings(), curve.max_plastic_strain, test.mean.travel.back()));
  }
  return reaches;
}

std::vector<std::string> statements_of(const Campaign& campaign) {
  const calibration::Card& card = campaign.card;
  const Isotherm& usual = campaign.model.isotherms[campaign.model.reference];
  Lines lines{fmt::format(
      "Yield surface: {}; elasticity: {}; failure: {}. The yield curve has the shape of {} (law {}).",
      surface_name(card), card.orthotropy ? "orthotropic" : "isotropic", failure_name(card), usual.source, usual.law)};
  if (!card.temperatures.empty()) {
    lines.push_back(fmt::format("The yield curve is known at {:g} K. It is linear between those, and level beyond.",
                                fmt::join(card.temperatures, ", ")));
  }
  if (usual.yields) {
    lines.push_back(
        fmt::format("The simulated tests {}reach a plastic strain of {:.2g}. Beyond that the curve is ASSUMED.",
                    card.temperatures.empty() ? "" : "at those temperatures ", fmt::join(reaches_of(campaign), ", ")));
  }
  add_meshes(campaign, lines);
  const auto is_apparent = [&](const Experiment& test) {
    return gives_modulus(test, campaign.tests) && test.replicates.front().modulus_is_apparent;
  };
  if (std::ranges::any_of(campaign.tests, is_apparent)) lines.emplace_back(apparent_modulus_remark);
  if (card.orthotropy)
    lines.emplace_back(
        "Moduli in directions that were not tested are ASSUMED, as near to isotropy as the others allow.");
  add_untested(campaign, lines);
  return lines;
}

std::optional<std::string> speeds_caution(const std::vector<Experiment>& tests) {
  const auto rate_of = [](const Experiment& test) {
    return test.is_plain ? mean_of(test.replicates, &PreparedTest::strain_rate) : 0;
  };
  for (const auto& [slow, fast] : std::views::cartesian_product(tests, tests)) {
    if (!(rate_of(slow) > 0 && rate_of(fast) > 10 * rate_of(slow)) ||
        std::abs(fast.temperature() - slow.temperature()) > same_temperature)
      continue;
    return fmt::format(
        "{} ran {:.0f} times as fast as {}. A campaign does not model the strain rate, and takes its effect for one "
        "of direction.",
        fast.name, rate_of(fast) / rate_of(slow), slow.name);
  }
  return {};
}

}  // namespace lamina::tensile
