#include "workflows/tensile/calibration_output.h"

#include "calibration/cards/card.h"
#include "core/table.h"
#include "fem/tensile/loading.h"
#include "fem/tensile/material.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

using Style = post::Series::Style;

std::string suffix_of(const std::vector<Calibrated>& groups, const Calibrated& group) {
  return groups.size() == 1 ? "" : fmt::format(" at {:.3g}/s", mean_of(group.tests, &PreparedTest::strain_rate));
}

std::string validity_of(const Identification& found) {
  if (found.curve.cell_size == 0 || !found.is_past_peak) return "";
  return fmt::format("Past the peak force the card holds for cells {} long in the neck.",
                     units::length.format(found.curve.cell_size, 3));
}

calibration::Card card_of(const std::vector<Calibrated>& groups, const Case& input, double error) {
  const Identification& first = groups.front().found;
  calibration::Card card;
  card.id = input.integer(keys::card_id);
  card.modulus = first.material.number(keys::elastic_modulus);
  card.poisson_ratio = first.material.number(keys::poisson_ratio);
  card.density = input.number_or(keys::density, 0);
  std::vector<std::function<double(double)>> curves;
  std::vector<std::string> names;
  double reach = 0;
  bool is_apparent = false;
  for (const auto& [tests, found] : groups) {
    // A curve that ends before another one stays level from there.
    curves.emplace_back([material = Material(found.material), last = 1.02 * found.reach](double strain) {
      return material.yield_stress(std::min(strain, last)).stress;
    });
    reach = std::max(reach, found.reach);
    if (groups.size() > 1) card.rates.push_back(mean_of(tests, &PreparedTest::strain_rate));
    for (const PreparedTest& test : tests) names.push_back(test.record.name);
    is_apparent = is_apparent || std::ranges::any_of(tests, &PreparedTest::modulus_is_apparent);
  }
  calibration::tabulate(curves, 1.02 * reach, card);

  const auto& units = choose(calibration::unit_systems(), input.text(keys::card_units));
  auto& lines = card.comments;
  lines.push_back(fmt::format("Written by lamina {} from {}. Units: {}, {}.", LAMINA_VERSION, fmt::join(names, ", "),
                              units.name, units.text));
  lines.push_back(fmt::format("Law: {}; fitted to the {} on {}, within {:.2g} % of the peak force (RMS).", first.law,
                              first.is_past_peak ? "break" : "peak", first.bench.text, 100 * error));
  lines.push_back(
      fmt::format("The tests reach a plastic strain of {:.3g}. Beyond that the table is ASSUMED: its slope fades, and "
                  "it ends level.",
                  reach));
  if (!validity_of(first).empty()) lines.push_back(validity_of(first));
  if (is_apparent)
    lines.emplace_back("The modulus is APPARENT: it comes from crosshead travel. Give --modulus if you know it.");
  if (!first.material.given(keys::poisson_ratio))
    lines.emplace_back("Poisson's ratio is ASSUMED. Give --poisson if you know it.");
  if (card.density == 0)
    lines.emplace_back("The density is MISSING. Give --density, or fill it in before a dynamic analysis.");
  lines.push_back(
      fmt::format("Not modelled: failure, anisotropy, temperature{}.", groups.size() > 1 ? "" : ", strain rate"));
  return card;
}

/// Adds the fit and its residuals, as plots and as `fit.csv`.
void add_fit(const std::vector<Calibrated>& groups, Result& result) {
  post::Plot fit{"Fit", {"engineering strain", units::share}, {"engineering stress", units::stress}, {}};
  post::Plot gaps{"Residuals", fit.x, {"simulated − measured, over the peak", units::share}, {}};
  Table table{{"specimen", units::number, {}}, {"strain", units::number, {}},       {"measured", units::stress, {}},
              {"fitted", units::stress, {}},   {"displacement", units::length, {}}, {"measured", units::force, {}},
              {"fitted", units::force, {}}};
  for (const Calibrated& group : groups) {
    const auto targets = targets_of(group.tests, group.found.is_past_peak);
    for (std::size_t k = 0; k < targets.size(); ++k) {
      const calibration::Record& record = group.tests[k].record;
      const Match match(group.found.curve, targets[k]);
      const int colour = static_cast<int>(gaps.series.size()) + 1;
      post::Series measured{record.name, {}, targets[k].stress, Style::points, colour};
      post::Series gap{record.name, {}, {}, Style::line, colour};
      const double area = record.sizes.area > 0 ? record.sizes.area : NAN;
      for (std::size_t i = 0; i < match.stress.size(); ++i) {
        const double strain = gap.x.emplace_back(measured.x.emplace_back(targets[k].strain[i] + match.shift));
        gap.y.push_back((match.stress[i] - measured.y[i]) / group.tests[k].strength);
        const std::array row{static_cast<double>(colour),
                             strain,
                             measured.y[i],
                             match.stress[i],
                             record.length > 0 ? strain * record.length : NAN,
                             measured.y[i] * area,
                             match.stress[i] * area};
        for (std::size_t c = 0; c < row.size(); ++c) table[c].values.push_back(row[c]);
      }
      fit.series.push_back(measured);
      gaps.series.push_back(gap);
    }
    fit.series.push_back(
        {"simulated" + suffix_of(groups, group), group.found.curve.strain, group.found.curve.stress, Style::line, 0});
  }
  result.files["fit.csv"] = to_csv(table);
  result.report.parts.insert(result.report.parts.begin(), {fit, gaps});
}

void add_yield_curve(const std::vector<Calibrated>& groups, const calibration::Card& card, Result& result) {
  post::Plot plot{"Yield curve",
                  {"logarithmic plastic strain"},
                  {"Cauchy stress", units::stress},
                  {},
                  "The dashes are the card's assumed tail, which no measurement bears out."};
  post::TextTable table{"Parameters", {"name", "value", "95 % interval"}, {}};
  std::vector<std::string> open;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const std::string suffix = suffix_of(groups, groups[g]);
    const Band& band = groups[g].found.band;
    const int colour = static_cast<int>(g);
    plot.series.push_back({"95 % band" + suffix, band.strain, band.stress, Style::band, colour, band.low, band.high});
    plot.series.push_back({"fitted" + suffix, band.strain, band.stress, Style::line, colour});
    plot.series.push_back({"",
                           {card.strains.end() - 6, card.strains.end() - 3},
                           {card.stresses[g].end() - 6, card.stresses[g].end() - 3},
                           Style::dashes,
                           colour});
    for (const Estimate& e : groups[g].found.estimates) {
      const Dimension& unit = e.dimension;
      result.summary["parameters"][e.name + suffix] = {{"value", unit.show(e.value)},
                                                       {"low", unit.show(e.low)},
                                                       {"high", unit.show(e.high)},
                                                       {"unit", unit.shown},
                                                       {"fixed_by_data", !e.is_open}};
      table.rows.push_back(
          {e.name + suffix, unit.format(e.value, 6),
           fmt::format("{} to {}", units::number.format(unit.show(e.low), 5), unit.format(e.high, 5))});
      if (e.is_open) open.push_back(e.name + suffix);
    }
  }
  if (!open.empty())
    result.report.cautions.push_back(fmt::format(
        "The data cannot fix {}: other values give nearly the same curve. Judge the card by the yield curve's band.",
        fmt::join(open, ", ")));
  result.report.parts.insert(result.report.parts.begin() + 2, {plot, table});
}

}  // namespace

void describe_calibration(const std::vector<Calibrated>& groups, Result& result) {
  const Identification& first = groups.front().found;
  post::Report& report = result.report;
  double error = 0;
  double error_to_peak = 0;
  int simulations = 0;
  for (const auto& [tests, found] : groups) {
    error = std::max(error, rms_error(found.curve, tests, found.is_past_peak));
    error_to_peak = std::max(error_to_peak, rms_error(found.curve, tests, false));
    simulations += found.simulations;
    report.notes.insert(report.notes.end(), found.notes.begin(), found.notes.end());
    report.cautions.insert(report.cautions.end(), found.cautions.begin(), found.cautions.end());
  }
  if (error > worst_error && result.input.text(keys::method) == "auto" &&
      result.input.text(keys::fitted_law) == "auto") {
    throw failure(
        "the best fit misses the test by {:.2g} % of the peak force, so no card was written; {}look at the report of "
        "--check",
        100 * error,
        first.is_past_peak ? "try --until peak, or " : (groups.front().tests.size() > 1 ? "try --each, or " : ""));
  }
  const calibration::Card card = card_of(groups, result.input, error);
  for (const auto& format : calibration::card_formats()) {
    result.files[std::string(format.name)] =
        format.write(card, choose(calibration::unit_systems(), result.input.text(keys::card_units)));
  }
  result.summary.update({{"law", first.law},
                         {"method", first.method},
                         {"until", first.is_past_peak ? "break" : "peak"},
                         {"rms_error_percent_of_peak", 100 * error},
                         {"rms_error_to_peak_percent", 100 * error_to_peak},
                         {"simulations", simulations},
                         {"elastic_modulus_MPa", units::stress.show(card.modulus)},
                         {"last_measured_plastic_strain", first.reach}});
  if (first.network_seconds > 0) result.summary["seconds"]["network"] = first.network_seconds;
  if (groups.size() > 1) result.summary["strain_rates_per_s"] = card.rates;
  report.answer.push_back(
      fmt::format("The card follows the test within {:.2g} % of the peak force (RMS), up to the {}.", 100 * error,
                  first.is_past_peak ? "break" : "peak"));
  report.answer.push_back(
      fmt::format("Law {} by {}, with {} simulations of {}; modulus {}. Cards: card.k, card.inp, card.rad.", first.law,
                  first.method, simulations, first.bench.text, units::stress.format(card.modulus, 5)));
  if (!validity_of(first).empty()) {
    report.answer.push_back(validity_of(first));
    result.summary["cell_size_mm"] = units::length.show(first.curve.cell_size);
  }
  if (error > 0.02) report.cautions.emplace_back("The fit is poor. Look at the residuals before you use the card.");
  if (card.density == 0) report.notes.emplace_back("The cards have no density; give --density to add it.");
  std::vector<double> displacements = first.curve.strain;
  for (double& displacement : displacements) displacement *= first.bench.length;
  result.files["fitted.toml"] = first.bench.input.without("measurement")
                                    .without("calibration")
                                    .without("loading")
                                    .with(keys::displacements.name, displacements)
                                    .to_toml();
  add_fit(groups, result);
  add_yield_curve(groups, card, result);
}

}  // namespace lamina::tensile
