#include "workflows/campaign/campaign.h"

#include <ranges>

#include "core/table.h"
#include "fem/tensile/loading.h"
#include "workflows/campaign/elastic_lines.h"
#include "workflows/campaign/joint_fit.h"
#include "workflows/campaign/keys.h"
#include "workflows/campaign/report.h"
#include "workflows/campaign/specimens.h"
#include "workflows/tensile/material_file.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

void refuse_other_keys(const Case& input) {
  for (const Key* key :
       {&calibration::keys::files, &keys::network, &keys::each, &keys::until, &keys::method, &keys::rate_law}) {
    if (input.given(*key)) throw input.error(*key, "this does not go with [tests]; remove it");
  }
  for (const char* family : {"material.*", "calibration.vary.*"}) {
    for (const Key& key : input.members(Key::of_kind(Key::Kind::text, family, ""))) {
      if (input.given(key) && key.name != keys::density.name && key.name != keys::poisson_ratio.name)
        throw input.error(key, "a campaign finds this itself; remove it");
    }
  }
}

std::string wanted_surface(const Case& input) { return input.has(keys::yield) ? input.text(keys::yield) : ""; }

bool may_have_directions(const Case& input, const std::vector<Experiment>& tests) {
  const auto shows_them = [&](const Experiment& test) {
    return !test.is_check && (test.contraction || !read_axes(test.input).col(0).isApprox(Eigen::Vector3d::UnitX()) ||
                              test.input.has(keys::axes));
  };
  return wanted_surface(input) == "hill" || (wanted_surface(input).empty() && std::ranges::any_of(tests, shows_them));
}

CampaignModel with_surface(CampaignModel model, std::string_view name) {
  if (name == "hill") model.card.ratios = calibration::Card::isotropic_ratios;
  model.has_cone = name == "drucker-prager";
  return model;
}

/// A richer surface must cut the squared error by 40 %. Of two that do alike, a metal takes Hill's and a polymer the
/// cone.
JointFit simplest_fit(const Case& input, const Campaign& campaign, const CampaignModel& start, Stage stage,
                      TestRig& rig) {
  const std::vector<const Experiment*> tests = tests_of(campaign.tests, start, start.reference, stage);
  JointFit best = fit_jointly(start, start.reference, tests, stage, rig);
  if (input.has(keys::yield) || start.card.ratios || start.has_cone || !best.misses) return best;
  std::vector<std::string_view> richer;
  if (may_have_directions(input, campaign.tests)) richer.emplace_back("hill");
  const auto has_pressure = [](const Experiment* test) { return read_kind(test->input) != TestKind::tension; };
  if (!start.card.orthotropy && std::ranges::any_of(tests, has_pressure))
    richer.insert(tests.front()->is_metal() ? richer.end() : richer.begin(), "drucker-prager");
  const CampaignModel plain = best.model;
  for (const std::string_view name : richer) {
    JointFit other = fit_jointly(with_surface(plain, name), plain.reference, tests, stage, rig);
    if (other.cost < 0.6 * best.cost) best = std::move(other);
    if (!best.misses) break;
  }
  return best;
}

/// The surface comes from the tests at the reference temperature. Those at each other one then set its yield curve.
void fit_plasticity(const Case& input, Campaign& campaign, TestRig& rig) {
  campaign.model = with_surface(campaign.model, wanted_surface(input));
  std::vector<std::size_t> order{campaign.model.reference};
  for (std::size_t k = 0; k < campaign.model.isotherms.size(); ++k) {
    if (k != order.front()) order.push_back(k);
  }
  for (const std::size_t k : order) {
    const auto fit_stage = [&](const CampaignModel& start, Stage stage) {
      return k == start.reference ? simplest_fit(input, campaign, start, stage, rig)
                                  : fit_jointly(start, k, tests_of(campaign.tests, start, k, stage), stage, rig);
    };
    JointFit fit = fit_stage(campaign.model, Stage::quick);
    if (std::ranges::any_of(tests_of(campaign.tests, campaign.model, k, Stage::whole),
                            [](const Experiment* test) { return needs_mesh(*test); }))
      fit = fit_stage(fit.model, Stage::whole);
    campaign.model = fit.model;
    std::ranges::copy(fit.estimates, std::back_inserter(campaign.estimates));
    for (const ModelParameter& parameter : fit.parameters) campaign.remedies[parameter.range.name] = parameter.remedy;
  }
}

std::vector<BrokenTest> broken_at(const Campaign& campaign, std::size_t isotherm) {
  std::vector<BrokenTest> broken;
  for (std::size_t i = 0; i < campaign.tests.size(); ++i) {
    const Experiment& test = campaign.tests[i];
    const FlowHistory& history = campaign.simulated[i].history;
    if (!test.is_check && test.break_travel > 0 && campaign.model.isotherm_of(test) == isotherm &&
        !history.readings.empty() && history.readings.back() > 0.9 * test.break_travel)
      broken.push_back({&campaign.simulated[i], test.break_travel});
  }
  return broken;
}

/// The geometric mean of what `factor_of` gives for the tests; 1 without any.
double mean_factor(const std::vector<BrokenTest>& tests,
                   const std::function<double(const FlowHistory&, double)>& factor_of) {
  double sum = 0;
  for (const auto& [simulated, reading] : tests) sum += std::log(factor_of(simulated->history, reading));
  return std::exp(sum / std::max(1.0, static_cast<double>(tests.size())));
}

/// A principal stress knows no directions. With Hill's surface a brittle material gets a small failure strain, and so
/// breaks where it reaches that surface, as in the criterion of Tsai and Hill.
bool is_brittle(const Case& input, const Campaign& campaign) {
  if (input.has(keys::failure) && input.text(keys::failure) == "brittle") return true;
  if (campaign.card.ratios || (input.has(keys::failure) && campaign.model.isotherms[campaign.model.reference].yields))
    return false;
  return std::ranges::all_of(campaign.tests, [&](const Experiment& test) {
    return !test.is_plain || test.is_check || campaign.model.isotherm_of(test) != campaign.model.reference ||
           std::ranges::all_of(test.replicates, &PreparedTest::is_brittle);
  });
}

void fit_failure(const Case& input, Campaign& campaign, TestRig& rig) {
  calibration::Card& card = campaign.card;
  const std::vector<BrokenTest> broken = broken_at(campaign, campaign.model.reference);
  if (broken.empty()) return;
  if (is_brittle(input, campaign)) {
    card.failure_stress = mean_factor(broken, [](const FlowHistory& history, double reading) {
      return interpolate(history.readings, history.principal_stresses, reading);
    });
    const std::vector<double> stresses = card.stresses_at(card.temperature);
    card.failure_stress = std::min(card.failure_stress, std::ranges::max(stresses));
    const auto last = std::ranges::find_if(stresses, [&](double stress) { return stress >= card.failure_stress; });
    card.failure_strain = card.strains[std::min<std::size_t>(last - stresses.begin(), stresses.size() - 1)];
    return;
  }
  const DamageFit fit = fit_damage(broken, {0.5, 2, 4}, rig);
  card.damage = fit.damage;
  std::ranges::copy(fit.estimates, std::back_inserter(campaign.estimates));
  campaign.remedies["failure_decay"] = "breaks at triaxialities that lie further apart, as of sharper notches";
  const materials::Failure usual = failure_of(card, card.temperature);
  std::vector<double> factors;
  for (std::size_t k = 0; k < card.temperatures.size(); ++k) {
    factors.push_back(k == campaign.model.reference
                          ? 1
                          : mean_factor(broken_at(campaign, k), [&](const FlowHistory& history, double reading) {
                              return std::max(history.factor_to_break_at(reading, usual), 1e-3);
                            }));
  }
  card.damage.temperature_factors = factors;
}

/// A break that lies past the end of its trace is found by a run of its own, if the measured specimens broke.
void find_breaks(Campaign& campaign, TestRig& rig) {
  campaign.breaks.assign(campaign.tests.size(), 0);
  if (!campaign.card.fails()) return;
  std::vector<std::size_t> later;
  std::vector<Case> longer;
  for (std::size_t i = 0; i < campaign.tests.size(); ++i) {
    const FlowHistory& history = campaign.simulated[i].history;
    if (history.readings.empty()) continue;
    const double reading = history.find_break(failure_of(campaign.card, campaign.tests[i].temperature())).reading;
    if (reading < history.readings.back()) campaign.breaks[i] = reading;
    if (campaign.breaks[i] > 0 || campaign.tests[i].break_travel == 0) continue;
    later.push_back(i);
    longer.push_back(case_to_simulate(campaign, i));
  }
  for (const auto& [i, test] : std::views::zip(later, trace_all(longer, rig))) {
    campaign.breaks[i] = test.curve.has_broken ? test.curve.readings().back() : 0;
    if (test.curve.readings().back() > campaign.simulated[i].curve.readings().back())
      campaign.simulated[i].curve = test.curve;
  }
}

}  // namespace

Case case_to_simulate(const Campaign& campaign, std::size_t index) {
  const Experiment& test = campaign.tests[index];
  const double last =
      test.break_travel > 0 ? 1.1 * std::max(test.break_travel, test.mean.travel.back()) : test.mean.travel.back();
  const Case input = test.loaded_to(with_card(test.specimen, campaign.card, "the fit"), last,
                                    read_specimen(test.specimen).dimension() == 3 ? 40 : 200);
  std::vector<double> places = input.numbers(keys::displacements);
  const double step = places.at(places.size() - 1) - places.at(places.size() - 2);
  while (campaign.card.fails() && test.break_travel > 0 && places.back() < 2 * last)
    places.push_back(places.back() + step);
  return input.with(keys::displacements.name, places);
}

Result calibrate_campaign(const Case& input, const Job& job) {
  const Stopwatch watch;
  Result result(input);
  Campaign campaign;
  job.ranks.together([&] {
    refuse_other_keys(input);
    campaign.tests = read_experiments(input);
    require_yield_curves(campaign.tests);
  });
  describe_experiments(campaign.tests, result);
  if (job.only_checks) {
    result.report.answer.push_back(fmt::format("Read {} tests.", campaign.tests.size()));
    for (const Experiment& test : campaign.tests) result.report.parts.emplace_back(plot_of(test));
    return result;
  }

  campaign.model = first_model(input, campaign.tests, job);
  if (campaign.model.card.orthotropy || may_have_directions(input, campaign.tests))
    std::ranges::for_each(campaign.tests, allow_directions);
  TestRig rig(job);
  align_elastic_lines(campaign.model, campaign.tests, rig, result.report);
  const Stopwatch fit_watch;
  fit_plasticity(input, campaign, rig);
  result.summary["seconds"]["fit"] = seconds_of(fit_watch, job);

  campaign.card = campaign.model.tabulated();
  campaign.card.density = input.number_or(keys::density, 0);
  std::vector<Case> inputs;
  for (std::size_t i = 0; i < campaign.tests.size(); ++i) inputs.push_back(case_to_simulate(campaign, i));
  campaign.simulated = trace_all(inputs, rig);
  fit_failure(input, campaign, rig);
  find_breaks(campaign, rig);
  campaign.simulations = rig.simulations();
  result.summary["seconds"]["simulate"] = seconds_of(watch, job);
  job.ranks.together([&] { describe_campaign(campaign, result); });
  return result;
}

}  // namespace lamina::tensile
