#include "workflows/campaign/report.h"

#include <numbers>
#include <ranges>
#include <set>

#include "core/table.h"
#include "fem/materials/surfaces/quadric.h"
#include "fem/tensile/loading.h"
#include "fem/tensile/material.h"
#include "workflows/campaign/parameters.h"
#include "workflows/campaign/statements.h"
#include "workflows/identification/card_assembly.h"
#include "workflows/identification/tests_report.h"

namespace lamina::tensile {
namespace {

using Style = post::Series::Style;

std::string percent(double share) { return units::share.format(share, 2); }
std::string travel_or_dash(double travel) { return travel > 0 ? units::length.format(travel) : "–"; }
Json travel_or_null(double travel) { return travel > 0 ? Json(units::length.show(travel)) : Json(); }

/// A miss counts only beyond the scatter of the test's own replicates.
void judge(const Experiment& test, const SimulatedCurve& curve, double error, double own_break, bool fails,
           post::Report& report) {
  const std::string_view verb = test.is_check ? "mispredicts" : "misses";
  if (!curve.failure.empty() && curve.readings().back() < test.mean.travel.back()) {
    report.faults.push_back(fmt::format("The card does not run to the end of {}: {}.", test.name, curve.failure));
  } else if (error > std::max(0.02, test.scatter)) {
    (error > std::max(worst_error, 2 * test.scatter) ? report.faults : report.cautions)
        .push_back(fmt::format("The card {} {} by {} of the peak force (RMS){}.", verb, test.name, percent(error),
                               test.scatter > 0 ? ", and its replicates scatter by " + percent(test.scatter) : ""));
  }
  if (!fails) {
    if (test.break_travel > 0 && !test.is_check)
      report.cautions.push_back(fmt::format("The specimens of {} broke, but the card never fails.", test.name));
    return;
  }
  const bool breaks_early = test.break_travel == 0 && own_break > 0 && own_break < 0.9 * test.mean.travel.back();
  if (breaks_early) {
    report.cautions.push_back(fmt::format("The card breaks at {} in {}, whose specimens held to {}.",
                                          units::length.format(own_break), test.name,
                                          units::length.format(test.mean.travel.back())));
  } else if (test.break_travel > 0 && std::abs(own_break / test.break_travel - 1) > std::max(0.1, test.break_scatter)) {
    report.cautions.push_back(fmt::format(
        "The specimens of {} broke at {}, and the card {}. It has one failure curve for all directions and tests.",
        test.name, units::length.format(test.break_travel),
        own_break > 0 ? "does at " + units::length.format(own_break) : "holds much longer"));
  }
}

void judge_strength(const Experiment& test, double peak, post::Report& report) {
  const double gap = std::abs(peak / test.strength - 1);
  if (gap <= std::max(0.03, 2 * test.strength_scatter)) return;
  (gap > 0.1 ? report.faults : report.cautions)
      .push_back(fmt::format("The card carries {} in {}, whose specimens carried {}.", units::force.format(peak),
                             test.name, units::force.format(test.strength)));
}

/// A doubt that several tests share is said once, after all their names.
void add_doubts(const std::vector<std::pair<std::string, std::string>>& by_test, std::vector<std::string>& lines) {
  std::set<std::string> said;
  for (const std::string& doubt : by_test | std::views::values) {
    if (!said.insert(doubt).second) continue;
    std::vector<std::string> names;
    for (const auto& [name, own] : by_test) {
      if (own == doubt) names.push_back(name);
    }
    lines.push_back(fmt::format("{}: {}", fmt::join(names, ", "), doubt));
  }
}

/// Adds each test's row, plot and case. Returns the largest error of those that were fitted.
double add_tests(const Campaign& campaign, Result& result) {
  post::TextTable table{
      "Tests", {"test", "role", "RMS error", "scatter", "peak force", "measured", "break", "measured"}, {}};
  Table rows{{"test", units::number, {}},
             {"displacement", units::length, {}},
             {"measured", units::force, {}},
             {"fitted", units::force, {}}};
  double worst = 0;
  for (std::size_t i = 0; i < campaign.tests.size(); ++i) {
    const Experiment& test = campaign.tests[i];
    const SimulatedCurve& curve = campaign.simulated[i].curve;
    const double error = test.rms_error(curve);
    const double own_break = campaign.breaks[i];
    ForceCurve shown{curve.readings(), curve.force};
    if (own_break > 0 && own_break < shown.travel.back()) {
      const double force = shown.at(own_break);
      std::erase_if(shown.travel, [&](double travel) { return travel >= own_break; });
      shown.force.resize(shown.travel.size());
      shown.travel.push_back(own_break);
      shown.force.push_back(force);
    }
    const double peak = std::ranges::max(shown.force);
    judge_strength(test, peak, result.report);
    if (!test.is_check) worst = std::max(worst, error);
    judge(test, curve, error, own_break, campaign.card.fails(), result.report);
    Json& entry = result.summary["tests"][test.name];
    entry.update({{"role", test.is_check ? "check" : "fit"},
                  {"rms_error_percent_of_peak", 100 * error},
                  {"peak_force_N", peak},
                  {"break_mm", travel_or_null(own_break)}});
    if (const Specimen s = read_specimen(test.specimen); follows_cell_size(s))
      entry["cell_size_mm"] = units::length.show(s.cell_size);
    if (test.contraction) entry["contraction"] = contraction_of(Material(campaign.simulated[i].input), test);
    table.rows.push_back({test.name, entry["role"], percent(error), test.scatter > 0 ? percent(test.scatter) : "–",
                          units::force.format(peak), units::force.format(test.strength), travel_or_dash(own_break),
                          travel_or_dash(test.break_travel)});
    post::Plot plot = plot_of(test);
    plot.series.push_back({test.is_check ? "predicted" : "fitted", shown.travel, shown.force, Style::line, 0});
    result.report.parts.emplace_back(plot);
    for (std::size_t k = 0; k < curve.force.size() && curve.readings()[k] <= test.mean.travel.back(); ++k) {
      const std::array row{static_cast<double>(i + 1), curve.readings()[k], test.mean.at(curve.readings()[k]),
                           curve.force[k]};
      for (std::size_t c = 0; c < row.size(); ++c) rows[c].values.push_back(row[c]);
    }
    const std::string& toml = result.files[fmt::format("tests/{}.toml", test.name)] =
        case_to_simulate(campaign, i).to_toml();
    if (test.name == campaign.model.isotherms[campaign.model.reference].source) result.files["fitted.toml"] = toml;
  }
  result.files["fit.csv"] = to_csv(rows);
  result.report.parts.insert(result.report.parts.begin(), table);
  return worst;
}

post::Plot yield_curves(const Campaign& campaign) {
  const std::vector<double> reaches = reaches_of(campaign);
  const calibration::Card& card = campaign.card;
  post::Plot plot{"Yield curve along axis 1", {"logarithmic plastic strain"}, {"Cauchy stress", units::stress}, {}};
  for (std::size_t k = 0; k < card.stresses.size(); ++k) {
    post::Series& series = plot.series.emplace_back(units::temperature.format(campaign.model.isotherms[k].temperature),
                                                    evenly_spaced(0, 1, 150), std::vector<double>{});
    for (double& strain : series.x) series.y.push_back(card.stress_at(k, strain = reaches[k] * strain * strain));
  }
  return plot;
}

post::Plot yield_surface(const CampaignModel& model) {
  const materials::Material material = model.material(model.reference);
  const double proof = material.yield_stress(0.002).stress;
  post::Plot plot{"Yield surface in plane stress",
                  {"stress along axis 1", units::stress},
                  {"stress along axis 2", units::stress},
                  {},
                  "At a plastic strain of 0.2 %."};
  const auto add = [&](std::string name, const materials::YieldSurface& surface, Style style) {
    post::Series& series =
        plot.series.emplace_back(std::move(name), std::vector<double>{}, std::vector<double>{}, style);
    for (const double angle : evenly_spaced(0, 2 * std::numbers::pi, 121)) {
      const double radius = proof / surface.equivalent_stress({std::cos(angle), std::sin(angle), 0, 0, 0, 0});
      series.x.push_back(radius * std::cos(angle));
      series.y.push_back(radius * std::sin(angle));
    }
  };
  if (material.surface) add("the card", *material.surface, Style::line);
  add("von Mises", materials::Quadric(), material.surface ? Style::dashes : Style::line);
  return plot;
}

std::vector<FlowHistory::Break> measured_breaks(const Campaign& campaign) {
  std::vector<FlowHistory::Break> breaks;
  for (std::size_t i = 0; i < campaign.tests.size(); ++i) {
    const Experiment& test = campaign.tests[i];
    const FlowHistory& history = campaign.simulated[i].history;
    if (test.break_travel > 0 && !history.readings.empty() &&
        campaign.model.isotherm_of(test) == campaign.model.reference)
      breaks.push_back(history.state_at(test.break_travel, failure_of(campaign.card, test.temperature())));
  }
  return breaks;
}

void add_material(const Campaign& campaign, Result& result) {
  const calibration::Card& card = campaign.card;
  result.summary.update({{"yield", surface_name(card)},
                         {"failure_model", failure_name(card)},
                         {"simulations", campaign.simulations},
                         {"elastic_modulus_MPa", units::stress.show(card.modulus)}});
  if (card.failure_stress > 0) result.summary["failure_stress_MPa"] = units::stress.show(card.failure_stress);
  post::TextTable table{
      "Elasticity and proof stress", {"name", "value"}, {{"modulus along axis 1", units::stress.format(card.modulus)}}};
  for (std::size_t i = 0; card.orthotropy && i < 5; ++i) {
    const std::string name = std::array{"E2", "E3", "G12", "G23", "G13"}[i];
    result.summary["moduli_MPa"][name] = units::stress.show(card.elastic_constants()[i]);
    table.rows.push_back({name, units::stress.format(card.elastic_constants()[i])});
  }
  for (std::size_t k = 0; k < card.stresses.size(); ++k) {
    const Isotherm& isotherm = campaign.model.isotherms[k];
    const double proof = card.stress_at(k, 0.002);
    result.summary["temperatures"].push_back(
        {{"temperature_K", isotherm.temperature},
         {"proof_stress_MPa", units::stress.show(proof)},
         {"elastic_modulus_MPa", units::stress.show(isotherm.modulus_factor * card.modulus)}});
    table.rows.push_back(
        {"0.2 % proof stress at " + units::temperature.format(isotherm.temperature), units::stress.format(proof)});
  }
  result.report.parts.insert(result.report.parts.begin() + 1,
                             {add_parameters(campaign.estimates, result.summary), table});
  if (card.ratios && result.summary["parameters"].contains("R31"))
    result.summary["parameters"]["R13"] = Json(result.summary["parameters"]["R31"]);
}

}  // namespace

post::Plot plot_of(const Experiment& test) {
  post::Plot plot{test.name, {"displacement", units::length}, {"force", units::force}, {}};
  for (std::size_t k = 0; k < std::min<std::size_t>(test.curves.size(), 12); ++k)
    plot.series.push_back(
        {test.replicates[k].record.name, test.curves[k].travel, test.curves[k].force, Style::dashes, 7});
  if (test.curves.size() > 1) plot.series.push_back({"their mean", test.mean.travel, test.mean.force, Style::line, 1});
  return plot;
}

void describe_experiments(const std::vector<Experiment>& tests, Result& result) {
  post::Report& report = result.report;
  report.title = "Material card from several tests";
  if (const auto caution = speeds_caution(tests)) report.cautions.push_back(*caution);
  std::vector<std::pair<std::string, std::string>> faults, cautions;
  for (const Experiment& test : tests) {
    Json& entry = result.summary["tests"][test.name] = {{"measured_peak_force_N", test.strength},
                                                        {"measured_break_mm", travel_or_null(test.break_travel)},
                                                        {"peak_force_scatter_percent", 100 * test.strength_scatter},
                                                        {"scatter_percent_of_peak", 100 * test.scatter}};
    if (test.contraction) entry["measured_contraction"] = *test.contraction;
    Result own(test.input);
    describe_tests(test.replicates, own);
    for (const Json& specimen : own.summary["specimens"])
      entry["specimens"].push_back(
          test.is_plain ? specimen
                        : Json{{"name", specimen["name"]}, {"sensor", specimen["sensor"]}, {"rows", specimen["rows"]}});
    for (const std::string& line : own.report.faults) faults.emplace_back(test.name, line);
    for (const std::string& line : own.report.cautions) cautions.emplace_back(test.name, line);
    if (test.is_cut_at_peak) {
      report.reminders.push_back(fmt::format(
          "{} counts only up to its peak force: its neck cannot be modelled without a width and a thickness, or a "
          "diameter, and a gauge length.",
          test.name));
    }
    report.notes.push_back(fmt::format("{}: {} of {}; {}; peak force {}; {}.", test.name, test.replicates.size(),
                                       keys::kind.choices[static_cast<std::size_t>(read_kind(test.input))].name,
                                       test.replicates.front().record.notes.front(), units::force.format(test.strength),
                                       test.break_travel > 0 ? "break at " + units::length.format(test.break_travel)
                                                             : (test.is_cut_at_peak ? "cut there" : "no break")));
  }
  add_doubts(faults, report.faults);
  add_doubts(cautions, report.cautions);
}

void describe_campaign(const Campaign& campaign, Result& result) {
  const double worst = add_tests(campaign, result);
  result.summary["rms_error_percent_of_peak"] = 100 * worst;
  post::Report& report = result.report;
  report.answer.push_back(
      fmt::format("The card follows every fitted test within {} of its peak force (RMS).", percent(worst)));
  std::vector<std::string> names;
  for (std::size_t i = 0; i < campaign.tests.size(); ++i) {
    const Experiment& test = campaign.tests[i];
    const SimulatedCurve& curve = campaign.simulated[i].curve;
    if (test.is_check) {
      report.answer.push_back(fmt::format("It predicts {}, which it was not fitted to, within {}.", test.name,
                                          percent(test.rms_error(curve))));
      continue;
    }
    names.push_back(test.name);
  }
  add_material(campaign, result);
  report.parts.insert(report.parts.begin() + 3, {yield_curves(campaign), yield_surface(campaign.model)});
  std::vector<std::string> lines = statements_of(campaign);
  if (!campaign.card.damage.strains.empty())
    lines.push_back(describe_damage(campaign.card.damage, measured_breaks(campaign), result));
  std::ranges::copy(lines, std::back_inserter(report.answer));
  lines.push_back(fmt::format("Not modelled: {}{}strain rate.", campaign.card.fails() ? "" : "failure, ",
                              campaign.card.temperatures.empty() ? "temperature, " : ""));
  write_cards(campaign.card, names, lines, result);
}

}  // namespace lamina::tensile
