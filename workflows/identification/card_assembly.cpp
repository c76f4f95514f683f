#include "workflows/identification/card_assembly.h"

#include "calibration/cards/rate_law.h"
#include "calibration/data/series.h"
#include "core/table.h"
#include "core/text.h"
#include "fem/tensile/loading.h"
#include "fem/tensile/material.h"
#include "fem/tensile/specimen.h"
#include "workflows/identification/failure_strain.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

using calibration::Card;

/// The fitted curve, and past its reach a metal's assumed tail; any other curve stays level from there.
calibration::YieldCurve whole_curve(const Identification& found) {
  const calibration::YieldCurve fitted = yield_curve_of(found.material);
  if (!found.tail) return [=, last = 1.02 * found.reach](double strain) { return fitted(std::min(strain, last)); };
  const double last = found.reach > found.uniform_reach ? 1.02 * found.reach : found.reach;
  return calibration::continued_by(fitted, last, [tail = *found.tail](double strain) { return tail.mean(strain); });
}

bool are_brittle(const MeasuredTests& tests) { return std::ranges::all_of(tests, &PreparedTest::is_brittle); }

bool fails_by_stress(const Case& input, const Calibrated& group) {
  if (!input.has(keys::failure)) return are_brittle(group.tests);
  return input.text(keys::failure) == "brittle" || (input.text(keys::failure) == "ductile" && !group.found.yields);
}

void add_failure(const Calibrated& group, Card& card) {
  const std::vector<double>& stresses = card.stresses.front();
  card.failure_stress = std::min(breaking_stress(group.tests, card.poisson_ratio),
                                 yield_curve_of(group.found.material)(group.found.reach));
  const std::size_t last =
      std::min<std::size_t>(stresses.size() - 1, calibration::first_above(stresses, card.failure_stress));
  card.failure_stress = std::min(card.failure_stress, stresses[last]);
  if (last > 0)
    card.failure_strain = interpolate(std::span(stresses).subspan(last - 1, 2),
                                      std::span(card.strains).subspan(last - 1, 2), card.failure_stress);
}

/// Fits both laws of rate for the summary, and puts the one that was asked for on the card.
void add_rate_laws(double reach, Card& card, Result& result) {
  const Card table = card;
  for (const calibration::RateLaw& law :
       {calibration::fit_cowper_symonds(table, reach), calibration::fit_johnson_cook(table, reach)}) {
    const std::string name = lower(law.name);
    Json& entry =
        result.summary["rate_laws"][name] = {{"equation", law.equation}, {"rms_error_percent", 100 * law.rms_error}};
    std::vector<std::string> values;
    for (const Parameter& parameter : law.parameters) {
      entry[parameter.name] = parameter.value;
      values.push_back(fmt::format("{} = {:.4g}", parameter.name, parameter.value));
    }
    result.report.notes.push_back(fmt::format(
        "The factor {} with {} (rates in 1/s) follows the curves within {:.2g} %; --rate-law {} puts it on the cards.",
        law.equation, fmt::join(values, " and "), 100 * law.rms_error, name));
    if (!result.input.has(keys::rate_law) || result.input.text(keys::rate_law) != name) continue;
    card = calibration::with_rate_law(table, law);
    if (law.rms_error > 0.02)
      result.report.cautions.push_back(
          fmt::format("The law {} misses the speeds' own curves by {:.2g} %.", name, 100 * law.rms_error));
  }
}

std::string reach_of(const Identification& found, const Card& card) {
  if (card.failure_stress > 0) {
    return fmt::format("The specimen {} broke, so the card fails in tension at {}.",
                       found.yields ? "hardly yielded before it" : "did not yield before it",
                       units::stress.format(card.failure_stress));
  }
  std::string text = fmt::format("The tests measure the curve up to a plastic strain of {:.3g}.", found.uniform_reach);
  if (found.reach > found.uniform_reach)
    text += fmt::format(" From there to {:.2g} it is inferred: that strain is SIMULATED in the neck.", found.reach);
  return text + (found.tail ? " Beyond that it is ASSUMED, with the mean slope of Swift's and Voce's extrapolations."
                            : " Beyond that it is ASSUMED: its slope fades, and it ends level.");
}

}  // namespace

std::string_view element_of(const Identification& found) {
  const ElementKind model = read_specimen(found.virtual_specimen.input).model;
  return model == ElementKind::solid ? "C3D8I" : (model == ElementKind::axisymmetric ? "CAX8R" : "CPS4");
}

std::string_view elements_text(ElementKind kind) {
  if (kind == ElementKind::plane_stress) return "plane-stress elements or shells";
  return kind == ElementKind::solid ? "solids" : "axisymmetric solids";
}

std::string validity_of(const Identification& found) {
  if (!found.is_past_peak || found.virtual_specimen.is_uniform) return "";
  return fmt::format("Past the peak force the card holds for {}, such as {}, that are {} long in the neck.",
                     elements_text(read_specimen(found.virtual_specimen.input).model), element_of(found),
                     units::length.format(neck_cell_size(found), 3));
}

double neck_cell_size(const Identification& found) {
  return found.curve.cell_size > 0 ? found.curve.cell_size : read_specimen(found.virtual_specimen.input).cell_size;
}

Card assemble_card(const std::vector<Calibrated>& groups, Result& result) {
  const Identification& first = groups.front().found;
  Card card;
  card.damage = first.damage;
  card.modulus = first.material.number(keys::elastic_modulus);
  card.poisson_ratio = first.material.number(keys::poisson_ratio);
  card.density = result.input.number_or(keys::density, 0);
  std::vector<calibration::YieldCurve> curves;
  std::vector<double> reaches;
  for (const auto& [tests, found] : groups) {
    curves.push_back(whole_curve(found));
    reaches.push_back(found.reach);
    if (groups.size() > 1) card.rates.push_back(mean_of(tests, &PreparedTest::strain_rate));
  }
  const double last = std::max(1.02 * std::ranges::max(reaches), first.tail ? calibration::last_tail_strain : 0);
  if (groups.size() == 1) {
    if (result.input.has(keys::rate_law) && result.input.text(keys::rate_law) != "table")
      throw result.input.error(keys::rate_law, "this needs tests at two speeds or more");
    calibration::tabulate(curves, last, card);
    if (fails_by_stress(result.input, groups.front())) add_failure(groups.front(), card);
    return card;
  }

  const calibration::RateCurves ordered = calibration::order_by_rate(curves, reaches, last);
  calibration::tabulate(ordered.curves, last, card);
  if (ordered.largest_lift > 0.002) {
    (ordered.largest_lift > 0.02 ? result.report.cautions : result.report.notes)
        .push_back(fmt::format("A faster test lies up to {:.2g} % below a slower one, as from heating or scatter. Its "
                               "curve was lifted, since crossing curves make solvers unstable.",
                               100 * ordered.largest_lift));
  }
  if (are_brittle(groups.front().tests))
    result.report.cautions.emplace_back(
        "The specimens are brittle, but a card of several speeds does not fail; use --each.");
  result.summary["strain_rates_per_s"] = card.rates;
  add_rate_laws(std::ranges::min(reaches), card, result);
  return card;
}

void write_cards(Card card, const std::vector<std::string>& sources, const std::vector<std::string>& statements,
                 Result& result) {
  if (result.input.has(keys::failure) && result.input.text(keys::failure) != "none" && !card.fails()) {
    throw result.input.error(keys::failure,
                             "these tests give no failure. That takes records at one speed which are not trimmed, and "
                             "a fit that follows them to their break; or remove this key");
  }
  card.id = result.input.integer(keys::card_id);
  if (result.input.has(keys::card_name)) card.name = result.input.text(keys::card_name);
  const auto& units = choose(calibration::unit_systems(), result.input.text(keys::card_units));
  std::vector<std::string> lines{fmt::format("Written by lamina {} from {}. Units: {}, {}.", LAMINA_VERSION,
                                             fmt::join(sources, ", "), units.name, units.text),
                                 fmt::format("Trust: {}.", result.report.trust())};
  for (const std::string& reason : result.report.doubts()) lines.push_back("- " + reason);
  lines.insert(lines.end(), statements.begin(), statements.end());
  if (!result.input.given(keys::poisson_ratio))
    lines.push_back(result.report.notes.emplace_back(
        fmt::format("Poisson's ratio is ASSUMED to be {:g}. Give --poisson if you know it.", card.poisson_ratio)));
  if (card.density == 0) {
    lines.push_back(
        result.report.reminders.emplace_back("The density is MISSING, so the card cannot run yet in LS-DYNA, "
                                             "OpenRadioss or any dynamic analysis. Give --density, or fill it in."));
  }
  card.comments.insert(card.comments.begin(), lines.begin(), lines.end());
  for (const auto& format : calibration::card_formats()) {
    const std::string_view obstacle = format.obstacle(card);
    if (obstacle.empty()) {
      result.files[std::string(format.name)] = format.write(card, units);
    } else {
      result.summary["cards_left_out"][format.name] = obstacle;
      result.report.reminders.push_back(
          fmt::format("There is no {}, since {} cannot hold this model: {}.", format.name, format.text, obstacle));
    }
  }
}

void add_cards(Card card, const std::vector<Calibrated>& groups, double error, Result& result) {
  const Identification& first = groups.front().found;
  std::vector<std::string> names;
  for (const Calibrated& group : groups) {
    for (const PreparedTest& test : group.tests) names.push_back(test.record.name);
  }
  std::vector<std::string> lines{
      fmt::format("Law: {}; fitted to the {} on {}, within {:.2g} % of the peak force (RMS).", first.law,
                  first.is_past_peak ? "break" : "peak", first.virtual_specimen.text, 100 * error)};
  lines.push_back(result.report.answer.emplace_back(reach_of(first, card)));
  if (!validity_of(first).empty()) lines.push_back(result.report.answer.emplace_back(validity_of(first)));
  if (std::ranges::any_of(groups.front().tests, &PreparedTest::modulus_is_apparent))
    lines.emplace_back(apparent_modulus_remark);
  if (!first.breaks.empty()) {
    lines.push_back(result.report.answer.emplace_back(describe_damage(card.damage, first.breaks, result)));
    lines.emplace_back("How it changes with the triaxiality is ASSUMED, after Rice and Tracey.");
  }
  lines.push_back(fmt::format("Not modelled: {}anisotropy, temperature{}.", card.fails() ? "" : "failure, ",
                              groups.size() > 1 ? "" : ", strain rate"));
  write_cards(std::move(card), names, lines, result);
}

void add_failure_strain(const Case& input, Calibrated& group, const Job& job) {
  auto& [tests, found] = group;
  const auto broken = std::ranges::count_if(tests, [&](const PreparedTest& test) { return has_broken(test, input); });
  const bool is_whole = found.is_past_peak || std::ranges::none_of(tests, &PreparedTest::falls_after_peak);
  if (2 * broken <= std::ssize(tests) || !is_whole || fails_by_stress(input, group)) return;
  const VirtualSpecimen& bar = found.virtual_specimen;
  const double travel = mean_of(tests, &PreparedTest::fracture_strain) * bar.length;
  Case pull = bar.input.with(keys::displacements.name,
                             evenly_spaced(0, 1.02 * travel, read_specimen(bar.input).dimension() == 3 ? 41 : 161));
  if (pull.has(keys::grip_distance)) pull = pull.with({{keys::gauge_length.name, pull.number(keys::grip_distance)}});
  TestRig rig(job);
  const TracedTest traced = trace_all({pull}, rig).front();
  if (traced.history.readings.empty() || traced.history.readings.back() < 0.97 * travel) return;
  found.damage = fit_damage({{&traced, travel}}, {2, 4, 8}, rig).damage;
  Card card;
  card.damage = found.damage;
  found.breaks = {traced.history.state_at(travel, failure_of(card, 0))};
  found.simulations += rig.simulations();
}

}  // namespace lamina::tensile
