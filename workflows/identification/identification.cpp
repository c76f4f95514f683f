#include "workflows/identification/identification.h"

#include "calibration/cards/card.h"
#include "core/table.h"
#include "fem/tensile/material.h"
#include "workflows/identification/necking.h"
#include "workflows/tensile/material_file.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

constexpr std::size_t any_number = 100;

/// How fast a neck grows depends on the size of the steps, so it gets many; solids are dear, and get fewer.
std::vector<double> strains_for(const VirtualSpecimen& virtual_specimen, const MeasuredTests& tests, double last,
                                bool past_peak, bool resolves_knee) {
  if (virtual_specimen.is_uniform || !past_peak) return model_strains(tests, last, resolves_knee ? 1280 : 80, 80);
  if (read_specimen(virtual_specimen.input).dimension() == 3)
    return model_strains(tests, last, resolves_knee ? 30 : 4, 100);
  return model_strains(tests, last, resolves_knee ? 640 : (are_metal(tests) ? 40 : 320), 320);
}

/// Simulates `found.material` once more, for the report. Only close points resolve the kink at first yield.
void settle(const VirtualSpecimen& virtual_specimen, const MeasuredTests& tests, Identification& found) {
  const double last = last_strain(targets_of(tests, found.is_past_peak));
  found.virtual_specimen = loaded_with(virtual_specimen, found.material, found.sizes);
  found.curve =
      finite_elements(found.virtual_specimen, strains_for(virtual_specimen, tests, last, found.is_past_peak, true))({});
  ++found.simulations;
  if (!found.curve.failure.empty()) throw failure("the material that was found does not run: {}", found.curve.failure);
  found.reach = std::max(interpolate(found.curve.strain, found.curve.plastic_strain, last), 1e-4);
  if (!found.is_past_peak || virtual_specimen.is_uniform) found.uniform_reach = found.reach;
}

/// An upper yield point, serrations and the first tears make a fitted curve fall, which no metal's yield stress does.
void keep_from_falling(const MeasuredTests& tests, Identification& found) {
  if (!are_metal(tests)) return;
  const calibration::YieldCurve fitted = yield_curve_of(found.material);
  const calibration::YieldCurve rising = calibration::never_falling(fitted, 1.02 * found.reach);
  const auto is_changed = [&](double strain) { return std::abs(rising(strain) / fitted(strain) - 1) > 2e-4; };
  if (std::ranges::none_of(found.band.strain, is_changed)) return;
  found.material = with_spline(found.material, rising, 1.02 * found.reach);
  found.notes.emplace_back("The fitted curve fell in places, and was levelled there.");
  settle(found.virtual_specimen, tests, found);
  Band& band = found.band;
  for (std::size_t i = 0; i < band.strain.size(); ++i) {
    const double lift = rising(band.strain[i]) - band.stress[i];
    for (auto* edge : {&band.stress, &band.low, &band.high}) (*edge)[i] += lift;
  }
}

/// A material that is elastic up to its break.
void identify_elastic(const Case& input, const MeasuredTests& tests, Identification& found) {
  Candidate elastic{with_law(input, "table"), {}};
  open_modulus(input, tests, elastic);
  const double strongest = 1.5 * std::ranges::max(tests, {}, &PreparedTest::strength).strength;
  found.material = elastic.input.with(keys::plastic_strains.name, std::vector{0.0, 1.0})
                       .with(keys::stresses.name, std::vector{strongest, strongest});
  settle(make_virtual_specimen(input, tests, false), tests, found);
  const double failure = breaking_stress(tests, input.number(keys::poisson_ratio));
  found.material = found.material.with(keys::stresses.name, std::vector{failure, failure});
  found.virtual_specimen = loaded_with(found.virtual_specimen, found.material, {});
  found.law = "elastic";
  found.method = Method::least_squares;
  found.yields = false;
  found.uniform_reach = 0;
}

/// Whether to fit past the peak. It says so where the user would expect that and it cannot be done.
bool goes_past_peak(const Case& input, const MeasuredTests& tests, std::vector<std::string>& reminders) {
  if ((input.has(keys::until) && input.text(keys::until) == "peak") ||
      std::ranges::none_of(tests, &PreparedTest::falls_after_peak))
    return false;
  if (can_neck(input, tests)) return true;
  const std::string lack =
      "the neck cannot be modelled without --width and --thickness, or --diameter, and --gauge-length";
  if (input.has(keys::until)) throw input.error(keys::until, "{}", lack);
  reminders.push_back(fmt::format("The fit ends at the peak force: {}.", lack));
  return false;
}

/// Where a fit without a network starts.
Candidate own_start(const Case& input, const MeasuredTests& tests, const std::vector<Curve>& targets) {
  const std::vector<Range> chosen = input.ranges(keys::fitted);
  if (chosen.empty()) return fit_directly(input, named_law(input), any_number, tests, targets);
  Candidate start{input, chosen};
  if (!input.has(keys::elastic_modulus) || input.has(calibration::keys::modulus))
    start.input = input.with({{keys::elastic_modulus.name, mean_of(tests, &PreparedTest::modulus)}});
  for (const Range& range : chosen) start.input = start.input.with({{range.name, range.at(0.5)}});
  Misfit misfit(conversion_of(start.input, tests, targets), targets);
  return {start.input.with(calibration::least_squares({misfit, chosen, start.values()}).parameters), chosen};
}

/// The network's estimate, if the method may use it.
std::optional<InverseModel::Answer> ask(const InverseModel* model, const Case& input, const MeasuredTests& tests,
                                        Identification& found) {
  const bool is_needed = needs_network(found.method);
  if (is_needed && model == nullptr) throw input.error(keys::method, "this needs a model; give --model");
  if (model == nullptr || (!is_needed && found.method != Method::automatic)) return {};
  const InverseModel::Answer answer = model->answer(input, tests);
  found.simulations += answer.parameters.empty() ? 0 : 1;
  found.network_seconds = answer.seconds;
  if (answer.doubt.empty()) return answer;
  if (!is_needed) {
    found.notes.push_back(fmt::format("The network was not used, as {}. This is a least-squares fit.", answer.doubt));
    return {};
  }
  if (answer.parameters.empty())
    throw input.error(keys::method, "the network cannot be used, as {}; use least-squares", answer.doubt);
  found.cautions.push_back(fmt::format("The network's estimate is unsure, as {}.", answer.doubt));
  return answer;
}

/// The network's estimate within the law's own, wider bounds. The tests' elastic lines bound the modulus, as they do
/// without a network.
Candidate network_start(const Case& input, const InverseModel::Answer& answer, const InverseModel& model,
                        const MeasuredTests& tests, const std::vector<Curve>& targets) {
  Candidate start{input.with(answer.parameters), model.ranges()};
  const bool has_learned_modulus = std::ranges::count(start.ranges, keys::elastic_modulus.name, &Range::name) > 0;
  if (has_learned_modulus || input.has(calibration::keys::modulus))
    open_modulus(input.without(keys::elastic_modulus.name), tests, start);
  if (const std::vector<Range> chosen = input.ranges(keys::fitted); !chosen.empty()) {
    for (const Range& range : chosen)
      start.input = start.input.with({{range.name, std::clamp(start.input.value(range.name), range.low, range.high)}});
    return {start.input, chosen};
  }
  if (input.text(keys::law) == "table") return start;
  for (const Range& wide : guess(input, input.text(keys::law), 0, tests, targets).ranges) {
    const auto own = std::ranges::find(start.ranges, wide.name, &Range::name);
    if (own == start.ranges.end() || wide.name == keys::elastic_modulus.name) continue;
    *own = {wide.name, is_yield_stress(wide.name) ? wide.low : std::min(own->low, wide.low),
            std::max(own->high, wide.high)};
  }
  return start;
}

calibration::Fit run_method(const calibration::Problem& problem, Method method, const Random& random) {
  calibration::Fit fit = method == Method::response_surface ? calibration::response_surface(problem, random)
                         : method == Method::evolution      ? calibration::evolution(problem, random)
                                                            : calibration::least_squares(problem);
  if (fit.jacobian.empty())
    fit.jacobian = calibration::jacobian_at(problem, fit.parameters, fit.residuals, fit.simulations);
  if (fit.jacobian.empty())
    throw failure(
        "the FE model fails next to the best material that was found, so that is not to be trusted; try --until peak");
  return fit;
}

/// The fit through the neck, or the one to the peak if that fails.
Identification past_the_peak(const Case& input, const VirtualSpecimen& virtual_specimen, const MeasuredTests& tests,
                             const Job& job, Identification found) {
  Identification whole = found;
  whole.is_past_peak = true;
  std::string trouble;
  try {
    fit_through_neck(virtual_specimen, tests,
                     named_law(input).value_or("spline") != "spline" || !input.ranges(keys::fitted).empty(), job,
                     whole);
    keep_from_falling(tests, whole);
    const double error = rms_error(whole.curve, tests, true);
    // The crosshead does not tell how long a metal's bar is, so a loose fit to it says nothing of the material.
    const bool is_unsure = are_metal(tests) && !tests.front().record.is_extensometer;
    if (error <= (is_unsure ? 0.02 : worst_error) || input.has(keys::until)) return whole;
    trouble = fmt::format("the best fit misses by {:.2g} % of the peak force", 100 * error);
  } catch (const Error& error) {
    if (error.status() != Status::failed || input.has(keys::until)) throw;
    trouble = error.what();
  }
  found.simulations = whole.simulations;
  found.reminders.push_back(
      fmt::format("The fit ends at the peak force. Past it {}; damage or a soft frame may be the cause.", trouble));
  return found;
}

}  // namespace

calibration::YieldCurve yield_curve_of(const Case& material) {
  return [law = Material(material)](double strain) { return law.yield_stress(strain).stress; };
}

Case with_spline(const Case& material, const calibration::YieldCurve& curve, double reach,
                 const std::vector<double>& more_strains, const calibration::YieldCurve& more) {
  calibration::Card table;
  table.modulus = material.number(keys::elastic_modulus);
  calibration::tabulate({curve}, reach, table);
  std::vector<double> strains(table.strains.begin(), std::ranges::upper_bound(table.strains, reach * (1 + 1e-9)));
  // A cubic bulges over a long straight piece, unless that has points of its own.
  std::ranges::copy(evenly_spaced(0.04 * reach, 0.96 * reach, 24), std::back_inserter(strains));
  std::ranges::sort(strains);
  strains.erase(std::ranges::unique(strains, [](double a, double b) { return b - a < 1e-6 * b; }).begin(),
                strains.end());
  std::vector<double> stresses;
  std::ranges::transform(strains, std::back_inserter(stresses), curve);
  for (const double strain : more_strains) stresses.push_back(more(strains.emplace_back(strain)));
  return with_law(material, "spline").with(keys::plastic_strains.name, strains).with(keys::stresses.name, stresses);
}

double breaking_stress(const MeasuredTests& tests, double poisson_ratio) {
  return mean_of(tests, [&](const PreparedTest& test) {
    const double elastic = std::min(test.strength / test.modulus, test.peak_strain);
    return test.strength * (1 + test.peak_strain - (1 - 2 * poisson_ratio) * elastic);
  });
}

void fit_on_specimen(const Candidate& start, const VirtualSpecimen& virtual_specimen, const MeasuredTests& tests,
                     const Job& job, Identification& found) {
  std::vector<Curve> targets = targets_of(tests, found.is_past_peak);
  const bool fits_tail = start.is_tail;
  if (fits_tail) keep_from(0.7 * std::ranges::min(tests, {}, &PreparedTest::peak_strain).peak_strain, targets);
  const auto simulator_of = [&](const VirtualSpecimen& own) {
    return finite_elements(loaded_with(own, start.input, found.sizes),
                           strains_for(virtual_specimen, tests, last_strain(targets), found.is_past_peak, false));
  };
  Simulator simulator = simulator_of(virtual_specimen);
  if (const auto coarse = fits_tail ? coarsened(virtual_specimen) : std::nullopt) {
    simulator = corrected_by(simulator, simulator_of(*coarse), start.keys_of(start.values()));
    found.simulations += 2;
  }
  Misfit misfit([&](const Parameters& open) { return simulator(start.keys_of(open)); }, targets);
  Progress progress =
      job.progress(found.is_past_peak && !virtual_specimen.is_uniform ? "fitting through the neck" : "fitting");
  calibration::Problem problem{misfit, start.ranges, start.values(), job.ranks, 1e-6, 1e-4, 30, &progress};
  if (fits_tail) problem.least_move = 0.005;
  if (!virtual_specimen.is_uniform) {
    problem.step = fits_tail ? 0.03 : (found.is_past_peak ? 3e-3 : 1e-3);
    problem.tolerance = fits_tail && read_specimen(virtual_specimen.input).dimension() == 3 ? 0.1 : 0.02;
    problem.most_iterations = fits_tail ? 8 : 12;
  }
  const calibration::Fit fit = run_method(problem, found.method, random_for(start.input, "fit"));
  found.simulations += fit.simulations;
  found.material = start.input.with(start.keys_of(fit.parameters));
  for (const Parameter& parameter : fit.parameters) {
    if (parameter.name.starts_with("specimen.")) found.sizes.push_back(parameter);
  }
  settle(virtual_specimen, tests, found);
  const calibration::Uncertainty uncertainty = calibration::uncertainty_of(fit, start.ranges);
  add_estimates(start, fit.parameters, uncertainty, tests, found.estimates);
  extend_band(start, fit.parameters, uncertainty, tests, found.reach, found.band);
}

Identification identify(const Case& input, const MeasuredTests& tests, const InverseModel* model, const Job& job) {
  Identification found{input, "", method_of(input), {input, 0, 0, true, ""}};
  if (std::ranges::none_of(tests, &PreparedTest::yields) && input.ranges(keys::fitted).empty()) {
    identify_elastic(with_usual_poisson_ratio(input, tests), tests, found);
    return found;
  }
  const bool past_peak = goes_past_peak(input, tests, found.reminders);
  const auto answer = ask(model, input, tests, found);
  if (found.method == Method::automatic) found.method = answer ? Method::network_refined : Method::least_squares;
  const Case own = answer ? model->under(input) : with_usual_poisson_ratio(input, tests);
  const VirtualSpecimen first = make_virtual_specimen(own, tests, false);
  const std::optional<VirtualSpecimen> second =
      past_peak ? std::optional(make_virtual_specimen(own, tests, true)) : std::nullopt;
  const bool necks = second && !second->is_uniform && found.method != Method::network;
  found.is_past_peak = past_peak && !necks && (found.method != Method::network || model->reaches_past_peak());
  const std::vector<Curve> targets = targets_of(tests, found.is_past_peak);

  if (found.method == Method::network) {
    const Candidate estimate{own.with(answer->parameters), model->ranges()};
    found.material = estimate.input;
    settle(first, tests, found);
    add_estimates(estimate, answer->parameters, answer->uncertainty, tests, found.estimates);
    extend_band(estimate, answer->parameters, answer->uncertainty, tests, found.reach, found.band);
  } else {
    fit_on_specimen(answer ? network_start(own, *answer, *model, tests, targets) : own_start(own, tests, targets),
                    first, tests, job, found);
  }
  found.law = found.material.text(keys::law);
  keep_from_falling(tests, found);
  if (are_metal(tests) && !std::ranges::all_of(tests, &PreparedTest::is_brittle)) {
    const bool ends_at_peak = !found.is_past_peak && std::ranges::any_of(tests, &PreparedTest::falls_after_peak);
    found.tail.emplace(yield_curve_of(found.material), found.uniform_reach, ends_at_peak);
  }
  if (second && second->is_uniform && found.is_past_peak)
    found.notes.emplace_back("The case's bar has no imperfection, so it does not neck past the peak.");
  return necks ? past_the_peak(input, *second, tests, job, found) : found;
}

}  // namespace lamina::tensile
