#include "fem/distortion/stress_solver.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/units.h"
#include "fem/process/beads.h"

namespace lamina::distortion {
namespace {

using Due = Increments::Due;

// What an increment leaves out of balance is taken up by the next one.
constexpr double running_tolerance = 2e-3;
constexpr double final_tolerance = 1e-7;
constexpr double small_change = 30;  // K; a third or less of what makes a held steel yield

/// The substrate's least size, and its axis. A blade stands on its edge.
std::pair<double, int> thinnest_extent(const Process& process) {
  const auto& [low, high] = process.substrate.bounds;
  std::pair<double, int> least{INFINITY, 0};
  for (int a = 0; a < process.dimension; ++a) least = std::min(least, {high[a] - low[a], a});
  return least;
}

}  // namespace

StressSolver::StressSolver(Body& body, HeatSource heat)
    : body_(body),
      heat_(std::move(heat)),
      equilibrium_(body),
      increments_(body.process, body.setup.travel),
      peaks_(body.points.size()),
      snapshot_(body, false) {}

std::vector<double> StressSolver::look() {
  Temperatures sample = heat_();
  for (std::size_t point = 0; point < peaks_.size(); ++point)
    peaks_[point] = std::fmax(peaks_[point], sample.peak[point]);
  return std::move(sample.now);
}

// A pass that is due just now may yet be put off, for the layer before to cool.
std::vector<double> StressSolver::for_body(std::vector<double> temperatures, double time) const {
  for (std::size_t point = 0; point < temperatures.size(); ++point) {
    const Filling& filling = body_.fillings[point];
    const bool is_there = body_.is_born[point] ||
                          (filling.pass != Filling::substrate &&
                           birth_time(body_.process, filling.pass, filling.place) < time - thermal::time_tolerance);
    if (!is_there || !(temperatures[point] > 0)) temperatures[point] = body_.own_temperature(point);
  }
  return temperatures;
}

std::vector<double> StressSolver::body_temperatures() const {
  std::vector<double> temperatures(body_.points.size());
  for (std::size_t point = 0; point < temperatures.size(); ++point) temperatures[point] = body_.own_temperature(point);
  return temperatures;
}

bool StressSolver::holds_anywhere(const std::function<bool(std::size_t)>& condition) const {
  bool holds = false;
  for (std::size_t point = 0; point < peaks_.size() && !holds; ++point) holds = condition(point);
  return body_.forest.communicator.max(holds ? 1 : 0) > 0;
}

bool StressSolver::advance(const std::vector<double>& temperatures, double seconds, double tolerance, int halvings) {
  if (equilibrium_.advance(temperatures, seconds, tolerance)) {
    ++state_.increments;
    return true;
  }
  std::vector<double> halfway = body_temperatures();
  for (std::size_t point = 0; point < halfway.size(); ++point)
    halfway[point] = halfway[point] > 0 ? (halfway[point] + temperatures[point]) / 2 : 0;
  return halvings > 0 && advance(halfway, seconds / 2, running_tolerance, halvings - 1) &&
         advance(temperatures, seconds / 2, tolerance, halvings - 1);
}

void StressSolver::increment(const std::vector<double>& temperatures, double seconds, double tolerance,
                             const std::string& moment) {
  if (!state_.failure.empty()) return;
  const Process& process = body_.process;
  if (!advance(temperatures, seconds, tolerance)) {
    state_.failure = fmt::format("stress found no balance {}, near {}", moment,
                                 thermal::place_text(equilibrium_.worst_place(), process.dimension));
    return;
  }
  // Small-strain theory leaves out the stretching of a bent plate, which counts from a deflection of about its
  // thickness (Timoshenko and Woinowsky-Krieger 1959).
  Snapshot next(body_, is_cut_);
  const auto [thickness, normal] = thinnest_extent(process);
  if (const double deflection = is_cut_ ? 0 : next.deflection(normal); deflection > thickness) {
    state_.failure = fmt::format(
        "the plate is bent by {} {}, most near {}. That is more than its thickness of {}, and large deflections "
        "are not modelled; use a thicker plate",
        units::length.format(deflection, 3), moment,
        thermal::place_text(next.largest_displacement().place, process.dimension), units::length.format(thickness, 3));
    return;
  }
  snapshot_ = std::move(next);
}

void StressSolver::follow(double time) {
  const Due due = state_.failure.empty() ? increments_.due(state_.looked_at, time) : Due::no;
  if (due == Due::no) return;
  state_.looked_at = time;
  const std::vector<double> now = for_body(look(), time);
  const std::vector<double> peaks = for_body(peaks_, time);
  const double coldest = body_.process.coldest();
  const auto has_changed = [&](std::size_t point) {
    const double solved = body_.own_temperature(point);
    const double allowed = due == Due::look ? small_change + 0.5 * std::max(solved - coldest, 0.0) : small_change / 3;
    return std::abs(now[point] - solved) > allowed;
  };
  const bool hides_peak = due != Due::beam_moved && holds_anywhere([&](std::size_t point) {
                            return peaks[point] > std::max(now[point], body_.own_temperature(point)) + small_change;
                          });
  // A wait for an interpass temperature seems to end many times.
  const bool may_pass = due == Due::look || (due == Due::wait_ends && !hides_peak);
  if (may_pass && !holds_anywhere(has_changed)) return;

  const std::string moment = fmt::format("at {}, in layer {}", units::time.format(time),
                                         body_.process.path.passes()[body_.process.path.pass_at(time)].layer + 1);
  const double seconds = (time - std::exchange(state_.solved_at, time)) / (hides_peak ? 2 : 1);
  if (due == Due::beam_moved || hides_peak) increment(peaks, seconds, running_tolerance, moment);
  if (due != Due::beam_moved) increment(now, seconds, running_tolerance, moment);
  std::ranges::fill(peaks_, 0);
}

// Each increment halves what is left, as those of a wait do.
void StressSolver::cool() {
  body_.end_births();
  const double ambient = body_.process.surroundings.temperature;
  for (bool is_last = false; !is_last && state_.failure.empty();) {
    std::vector<double> temperatures = body_temperatures();
    is_last = !holds_anywhere([&](std::size_t point) { return temperatures[point] > ambient + 4 * small_change; });
    for (double& temperature : temperatures)
      temperature = temperature > 0 ? std::lerp(temperature, ambient, is_last ? 1 : 0.5) : 0;
    increment(temperatures, 0, is_last ? final_tolerance : running_tolerance, "while the part cools");
  }
}

void StressSolver::release() {
  body_.supports = Supports(body_.forest);
  increment(body_temperatures(), 0, final_tolerance, "when the clamps open");
}

void StressSolver::cut(double height) {
  is_cut_ = true;
  for (std::size_t point = 0; point < body_.points.size(); ++point) {
    if (body_.fillings[point].place[body_.process.up()] < height) body_.is_born[point] = false;
  }
  body_.end_births();
  body_.share_out(false);
  increment(body_temperatures(), 0, final_tolerance, "when the part is cut");
}

std::vector<SavedCell> StressSolver::save(double time) {
  if (time > state_.looked_at) look();
  const Forest& forest = body_.forest;
  std::vector<SavedCell> saved(forest.cells());
  for (std::size_t point = 0; point < peaks_.size(); ++point) {
    const std::size_t cell = point / forest.corners_per_cell();
    const std::size_t corner = point % forest.corners_per_cell();
    saved[cell].number = forest.layout_cells[cell];
    saved[cell].points[corner] = body_.points[point];
    saved[cell].is_born[corner] = body_.is_born[point];
    saved[cell].peaks[corner] = peaks_[point];
    for (int a = 0; a < forest.dimension; ++a)
      saved[cell].displacements[3 * corner + a] = body_.displacement[forest.dimension * forest.corners[point] + a];
  }
  return saved;
}

void StressSolver::restore(std::span<const SavedCell> saved) {
  const Forest& forest = body_.forest;
  std::unordered_map<double, const SavedCell*> by_number;
  for (const SavedCell& cell : saved) by_number[cell.number] = &cell;
  for (std::size_t point = 0; point < peaks_.size(); ++point) {
    const auto found = by_number.find(forest.layout_cells[point / forest.corners_per_cell()]);
    if (found == by_number.end()) continue;
    const std::size_t corner = point % forest.corners_per_cell();
    body_.points[point] = found->second->points[corner];
    body_.is_born[point] = found->second->is_born[corner];
    peaks_[point] = found->second->peaks[corner];
    for (int a = 0; a < forest.dimension; ++a)
      body_.displacement[forest.dimension * forest.corners[point] + a] = found->second->displacements[3 * corner + a];
  }
}

void StressSolver::resume(const StressState& state) {
  state_ = state;
  body_.share_out(false);
  (void)heat_();  // the restored peaks are those of the whole run
  snapshot_ = Snapshot(body_, false);
}

}  // namespace lamina::distortion
