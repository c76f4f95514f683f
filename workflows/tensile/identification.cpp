#include "workflows/tensile/identification.h"

#include "calibration/uncertainty.h"
#include "core/table.h"
#include "fem/tensile/material.h"
#include "workflows/tensile/necking.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

constexpr std::size_t any_number = 100;

std::string short_name(const std::string& key, const Case& material) {
  if (key.starts_with(keys::stresses.name))
    return fmt::format("stress_at_{:g}",
                       material.value(keys::plastic_strains.name + key.substr(keys::stresses.name.size())));
  return key.substr(key.rfind('.') + 1);
}

/// Adds the estimates, and the band past the strains that it has so far.
void add_uncertainty(const std::vector<Range>& ranges, const calibration::Uncertainty& uncertainty,
                     Identification& found) {
  const Material material(found.material);
  std::vector<std::pair<Material, double>> moved;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const auto& [name, low, high] = ranges[i];
    const double value = found.material.value(name);
    const double half = uncertainty.half_width(i);
    const bool is_open = half > 0.5 * std::abs(value) || half > 0.4 * (high - low);
    std::erase_if(found.estimates,
                  [&, &n = name](const Estimate& old) { return old.name == short_name(n, found.material); });
    found.estimates.push_back({short_name(name, found.material), found.material.dimension(name), value,
                               low > 0 ? std::max(value - half, 0.0) : value - half, value + half, is_open});
    const double step = 1e-7 * (value < (low + high) / 2 ? high - low : low - high);
    moved.emplace_back(Material(found.material.with({{name, value + step}})), step);
  }
  Band& band = found.band;
  const double start = band.strain.empty() ? 0 : std::min(band.strain.back(), found.reach);
  for (const double share : evenly_spaced(0, 1, 80)) {
    const double strain = std::lerp(start, found.reach, share * share);
    const double stress = material.yield_stress(strain).stress;
    std::vector<double> slopes;
    for (const auto& [other, step] : moved) slopes.push_back((other.yield_stress(strain).stress - stress) / step);
    band.strain.push_back(strain);
    band.stress.push_back(stress);
    band.low.push_back(std::max(0.0, stress - uncertainty.half_width(slopes)));
    band.high.push_back(stress + uncertainty.half_width(slopes));
  }
}

/// How fast a neck grows depends on the size of the steps, so it gets many.
std::size_t points_for(const Bench& bench, bool past_peak) { return bench.is_uniform || !past_peak ? 160 : 640; }

/// Simulates `found.material` once more, for the report.
void settle(Bench bench, const Tests& tests, double last, Identification& found) {
  // Only close points resolve the kink at first yield. A neck keeps the steps that it was fitted with.
  const std::vector<double> fitted = model_strains(tests, last, points_for(bench, found.is_past_peak));
  std::vector<double> strains = model_strains(tests, last, 2560);
  strains.resize(strains.size() / 2);
  strains.insert(strains.end(), fitted.begin() + std::ssize(fitted) / 2, fitted.end());
  bench.input = bench.input.with_section("material", found.material);
  found.curve = finite_elements(bench, strains)({});
  found.bench = bench;
  ++found.simulations;
  if (!found.curve.failure.empty()) throw failure("the material that was found does not run: {}", found.curve.failure);
  found.reach = std::max(interpolate(found.curve.strain, found.curve.plastic_strain, last), 1e-4);
}

bool falls_after_peak(const PreparedTest& test) {
  return test.curve.strain.back() - test.peak_strain > 0.02 * test.peak_strain &&
         test.curve.stress.back() < 0.99 * test.strength - 4 * test.noise;
}

/// Whether to fit past the peak. It says so where the user would expect that and it cannot be done.
bool goes_past_peak(const Case& input, const Tests& tests, std::vector<std::string>& cautions) {
  if ((input.has(keys::until) && input.text(keys::until) == "peak") || std::ranges::none_of(tests, falls_after_peak))
    return false;
  if (can_neck(input, tests)) return true;
  const std::string lack =
      "the neck cannot be modelled without --width and --thickness, or --diameter, and --gauge-length";
  if (input.has(keys::until)) throw input.error(keys::until, "{}", lack);
  cautions.push_back(fmt::format("The fit ends at the peak force: {}.", lack));
  return false;
}

std::string law_of(const Case& input) {
  if (input.text(keys::fitted_law) != "auto") return input.text(keys::fitted_law);
  return input.has(keys::law) ? input.text(keys::law) : "auto";
}

/// Where a fit without a network starts.
Candidate own_start(const Case& input, const Tests& tests, const std::vector<Curve>& targets) {
  const std::vector<Range> chosen = input.ranges(keys::fitted);
  if (chosen.empty()) return fit_directly(input, law_of(input), any_number, tests, targets);
  Candidate start{input, chosen};
  if (!input.has(keys::elastic_modulus))
    start.input = input.with({{keys::elastic_modulus.name, mean_of(tests, &PreparedTest::modulus)}});
  for (const Range& range : chosen) start.input = start.input.with({{range.name, range.at(0.5)}});
  Misfit misfit(conversion_of(start.input, tests, targets), targets);
  return {start.input.with(calibration::least_squares({misfit, chosen, start.values()}).parameters), chosen};
}

/// The network's estimate, if the method may use it.
std::optional<InverseModel::Answer> ask(const InverseModel* model, const Case& input, const Tests& tests,
                                        Identification& found) {
  const bool needs_network = found.method.starts_with("network");
  if (needs_network && model == nullptr) throw input.error(keys::method, "this needs a model; give --model");
  if (model == nullptr || (!needs_network && found.method != "auto")) return {};
  const InverseModel::Answer answer = model->answer(input, tests);
  found.simulations += answer.parameters.empty() ? 0 : 1;
  found.network_seconds = answer.seconds;
  if (answer.doubt.empty()) return answer;
  if (!needs_network) {
    found.notes.push_back(fmt::format("The network was not used, as {}. This is a least-squares fit.", answer.doubt));
    return {};
  }
  if (answer.parameters.empty())
    throw input.error(keys::method, "the network cannot be used, as {}; use least-squares", answer.doubt);
  found.cautions.push_back(fmt::format("The network's estimate is unsure, as {}.", answer.doubt));
  return answer;
}

/// The network's estimate within the law's own, wider bounds.
Candidate network_start(const Case& input, const InverseModel::Answer& answer, const InverseModel& model,
                        const Tests& tests, const std::vector<Curve>& targets) {
  Candidate start{input.with(answer.parameters), model.ranges()};
  if (input.has(calibration::keys::modulus)) {
    start.input = start.input.with({{keys::elastic_modulus.name, input.number(calibration::keys::modulus)}});
    std::erase_if(start.ranges, [](const Range& range) { return range.name == keys::elastic_modulus.name; });
  }
  if (const std::vector<Range> chosen = input.ranges(keys::fitted); !chosen.empty()) {
    for (const Range& range : chosen)
      start.input = start.input.with({{range.name, std::clamp(start.input.value(range.name), range.low, range.high)}});
    return {start.input, chosen};
  }
  if (input.text(keys::law) == "table") return start;
  for (const Range& wide : guess(input, input.text(keys::law), 0, tests, targets).ranges) {
    const auto own = std::ranges::find(start.ranges, wide.name, &Range::name);
    if (own != start.ranges.end()) *own = {wide.name, std::min(own->low, wide.low), std::max(own->high, wide.high)};
  }
  return start;
}

}  // namespace

void fit_on_bench(const Candidate& start, const Bench& bench, const Tests& tests, const Job& job,
                  Identification& found) {
  const std::vector<Curve> targets = targets_of(tests, found.is_past_peak);
  const double last = last_strain(targets);
  Bench loaded = bench;
  loaded.input = bench.input.with_section("material", start.input);
  const Simulator simulator =
      finite_elements(loaded, model_strains(tests, last, points_for(bench, found.is_past_peak)));
  Misfit misfit(simulator, targets);
  Progress progress = job.progress(found.is_past_peak && !bench.is_uniform ? "fitting through the neck" : "fitting");
  calibration::Problem problem{misfit, start.ranges, start.values(), job.ranks, 1e-6, 1e-4, 30, &progress};
  if (!bench.is_uniform) {
    problem.step = found.is_past_peak ? 3e-3 : 1e-3;
    problem.tolerance = 0.02;
    problem.most_iterations = 12;
  }
  const Random random = random_for(start.input, "fit");
  calibration::Fit fit = found.method == "response-surface" ? calibration::response_surface(problem, random)
                         : found.method == "evolution"      ? calibration::evolution(problem, random)
                                                            : calibration::least_squares(problem);
  if (fit.slopes.empty()) fit.slopes = calibration::slopes_at(problem, fit.parameters, fit.residuals, fit.simulations);
  if (fit.slopes.empty())
    throw failure(
        "the FE model fails next to the best material that was found, so that is not to be trusted; try --until peak");
  found.simulations += fit.simulations;
  found.material = start.input.with(fit.parameters);
  settle(bench, tests, last, found);
  add_uncertainty(start.ranges, calibration::uncertainty_of(fit, start.ranges), found);
}

Identification identify(const Case& input, const Tests& tests, const InverseModel* model, const Job& job) {
  Identification found{input, "", input.text(keys::method), {input, 0, 0, true, ""}};
  const bool past_peak = goes_past_peak(input, tests, found.cautions);
  const auto answer = ask(model, input, tests, found);
  if (found.method == "auto") found.method = answer ? "network-refined" : "least-squares";
  const Case own = answer ? model->under(input) : input;
  const Bench first = make_bench(own, tests, false);
  const std::optional<Bench> second = past_peak ? std::optional(make_bench(own, tests, true)) : std::nullopt;
  const bool necks = second && !second->is_uniform && found.method != "network";
  found.is_past_peak = past_peak && !necks && (found.method != "network" || model->reaches_past_peak());
  const std::vector<Curve> targets = targets_of(tests, found.is_past_peak);

  if (found.method == "network") {
    found.material = own.with(answer->parameters);
    settle(first, tests, last_strain(targets), found);
    add_uncertainty(model->ranges(), answer->uncertainty, found);
  } else {
    fit_on_bench(answer ? network_start(own, *answer, *model, tests, targets) : own_start(own, tests, targets), first,
                 tests, job, found);
  }
  found.law = found.material.text(keys::law);
  if (second && second->is_uniform && found.is_past_peak)
    found.notes.emplace_back("The case's bar has no imperfection, so it does not neck past the peak.");
  if (!necks) return found;

  Identification whole = found;
  whole.is_past_peak = true;
  std::string trouble;
  try {
    fit_through_neck(*second, tests,
                     (law_of(input) != "auto" && law_of(input) != "spline") || !input.ranges(keys::fitted).empty(), job,
                     whole);
    const double error = rms_error(whole.curve, tests, true);
    if (error <= worst_error || input.has(keys::until)) return whole;
    trouble = fmt::format("the best fit misses by {:.2g} % of the peak force", 100 * error);
  } catch (const Error& error) {
    if (error.status() != Status::failed || input.has(keys::until)) throw;
    trouble = error.what();
  }
  found.simulations = whole.simulations;
  found.cautions.push_back(
      fmt::format("The fit ends at the peak force. Past it {}; damage or a soft frame may be the cause.", trouble));
  return found;
}

}  // namespace lamina::tensile
