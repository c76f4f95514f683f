#include "fem/thermal/heat_solver.h"

#include <algorithm>
#include <cmath>

#include "fem/thermal/history/interpass.h"
#include "fem/thermal/levels/focus.h"

namespace lamina::thermal {
namespace {

constexpr double hottest_believable = 1e5;
constexpr double least_long_step = 12;  // in explicit steps; a shorter one would cost more than they do
constexpr double never = std::numeric_limits<double>::infinity();

}  // namespace

HeatSolver::HeatSolver(const Mesh& mesh, Process process, bool keeps_history, const RunState& state)
    : mesh_(mesh),
      process_(std::move(process)),
      state_(state),
      field_(mesh, process_, keeps_history, state.born_until),
      views_(mesh, field_),
      lowest_beam_(process_.path.layers().size(), never) {
  const std::vector<Pass>& passes = process_.path.passes();
  for (const std::size_t first : process_.path.layers()) layer_starts_.push_back(passes[first].start_time);
  double lowest = never;
  for (auto pass = passes.rbegin(); pass != passes.rend(); ++pass)
    lowest_beam_[pass->layer] = lowest = std::min({lowest, pass->from[process_.up()], pass->to[process_.up()]});
  state_.delays.resize(layer_starts_.size());
  for (std::size_t layer = 0; layer < layer_starts_.size(); ++layer) {
    if (state_.delays[layer] > 0) process_.delay(layer, state_.delays[layer]);
    delay_ += state_.delays[layer];
    if (process_.coarsens && layer < state_.interlayer.size()) field_.merge_planes(lowest_beam_[layer], state_.time);
  }
  if (state_.time == 0) reduce_extremes();
}

LatticeField& HeatSolver::temperatures() {
  field_.synchronise();
  return field_;
}

void HeatSolver::move_focus(double stable) {
  const Focus focus = focus_at(state_.time, stable, mesh_, process_, field_.part.unborn(), delay_);
  focus_until_ = focus.until;
  step_in_focus_ = never;
  if (std::optional<Levels>& levels = field_.levels) {
    levels->adapt(focus.box, state_.temperatures.most, state_.hottest_now, stable, state_.time);
    step_in_focus_ = levels->open_blocks().empty() ? levels->graph().stable_step() : 0;
  }
  step_in_focus_ = mesh_.communicator.min(step_in_focus_);
}

std::span<const BirthEvent> HeatSolver::births_of_layer() const {
  const std::span<const BirthEvent> born = field_.part.born();
  if (state_.interlayer.empty()) return {};
  const double start = layer_starts_[state_.interlayer.size() - 1];
  return {std::ranges::lower_bound(born, start - time_tolerance, {}, &BirthEvent::time), born.end()};
}

bool HeatSolver::delays_for_cooling(std::size_t layer) {
  if (layer == 0 || !std::isfinite(process_.interpass_temperature)) return false;
  const double hottest = hottest_of(births_of_layer(), field_, mesh_);
  if (hottest <= process_.interpass_temperature) return false;
  const double dark_since = process_.path.passes()[process_.path.layers()[layer] - 1].end_time;
  constexpr double tick = 0x1p-24;  // s; sums of such delays are exact
  const double more =
      tick * std::ceil(further_wait({state_.time, hottest}, state_.last_check, dark_since, layer, process_) / tick);
  state_.last_check = {state_.time, hottest};
  state_.delays[layer] += more;
  delay_ += more;
  process_.delay(layer, more);
  return true;
}

void HeatSolver::start_layers() {
  const ScanPath& path = process_.path;
  for (std::size_t layer = state_.interlayer.size(); layer < path.layers().size(); ++layer) {
    if (state_.time < path.passes()[path.layers()[layer]].start_time - time_tolerance) return;
    field_.synchronise();
    if (delays_for_cooling(layer)) return;
    state_.interlayer.push_back(layer == 0 ? substrate_temperatures(field_, mesh_)
                                           : note_interlayer(births_of_layer(), field_, mesh_));
    if (process_.coarsens) field_.merge_planes(lowest_beam_[layer], state_.time);
  }
}

void HeatSolver::reduce_extremes() {
  const Extremes own = field_.temperatures_so_far();
  std::array most{-own.least, own.most, field_.hottest_now()};
  mesh_.communicator.reduce(most.data(), most.size(), MPI_MAX);
  state_.temperatures = {std::min(state_.temperatures.least, -most[0]), std::max(state_.temperatures.most, most[1])};
  state_.hottest_now = most[2];
  if (!(most[1] < hottest_believable))
    throw failure("the temperature passed {:g} K after {}; check the beam's power and size", hottest_believable,
                  units::time.format(state_.time));
}

void HeatSolver::look(double time, double seconds) {
  if (field_.history) field_.history->update(time, seconds);
  const Moment moment{field_, process_, time, seconds, false, time - delay_, state_.hottest_now};
  for (Monitor* monitor : monitors_) monitor->observe(moment);
}

void HeatSolver::take_short_steps(double until, double stable, const Pass* lit) {
  // Radiation shortens the stable step as the temperature rises, so that is looked at again every so many steps.
  constexpr double most_steps = 64;
  const double to_cross = crossing_time(process_.beam, lit);
  const double steps = std::ceil((until - state_.time) / std::min(stable, to_cross / 4));
  const double step = (until - state_.time) / steps;
  const auto count = static_cast<int>(std::min(steps, most_steps));
  // The beam's load and the losses change slowly, so one of each serves several steps.
  const double longest = process_.tolerance == 0 ? 0
                                                 : std::min(to_cross / loads_per_radius(mesh_.levels > 0),
                                                            field_.longest_lag(state_.hottest_now));
  const int groups =
      static_cast<int>(std::ceil(count / std::clamp(std::floor(longest / step), 1.0, lit != nullptr ? 8.0 : 4.0)));
  // A pool is often deepest just after the beam goes out.
  const Pass& last = process_.path.passes()[process_.path.pass_at(state_.time + 2 * time_tolerance)];
  const double between_looks =
      lit != nullptr ? to_cross / 7 : (is_molten() ? crossing_time(process_.beam, &last) / 14 : never);
  int done = 0;
  int seen = 0;
  for (int group = 0; group < groups; ++group) {
    field_.take_short_steps(state_.time + done * step, step, (group + 1) * count / groups - done, lit, [&] {
      if (++done == count || done - seen >= 8 || (done - seen + 1) * step > between_looks)
        look(state_.time + done * step, (done - std::exchange(seen, done)) * step);
    });
  }
  state_.steps += count;
  state_.time = steps > most_steps ? state_.time + count * step : until;
}

const Pass* HeatSolver::handle_events(double& until) {
  const double time = state_.time;
  const Pass& pass = process_.path.passes()[process_.path.pass_at(time + 2 * time_tolerance)];
  const double next_start = process_.path.wait_at(time)[1];
  const bool is_on = next_start == time;
  if (field_.part.next_birth() + delay_ <= time + time_tolerance) {
    state_.born_until = std::max(time + time_tolerance - delay_, field_.part.next_birth());
    field_.grow_until(state_.born_until, time);
  }
  for (const double event :
       {is_on ? pass.end_time : next_start, field_.part.next_birth() + delay_, time + field_.longest_fixture_lag()})
    until = event < until - time_tolerance ? event : until;
  return is_on && pass.power > 0 ? &pass : nullptr;
}

// The elementary controller for a second-order method: Δt ← 0.85 Δt / ∛error (Hairer, Nørsett and Wanner 1993).
void HeatSolver::try_long_step(double until, double stable) {
  const double time = state_.time;
  // Past 1e5 explicit steps, rounding would grow in the stages.
  const double parts = std::ceil((until - time) / std::min(state_.long_step, 1e5 * stable));
  const double step = (until - time) / parts;
  const double excess = field_.try_long_step(time, step, stable);
  state_.long_step = step * std::clamp(0.85 / std::cbrt(excess), 0.2, 4.0);
  if (!(excess <= 1)) return;
  state_.time = parts == 1 ? until : time + step;
  if (!mesh_.is_idle()) look(state_.time, step);
  ++state_.steps;
}

void HeatSolver::step_towards(double until) {
  const double time = state_.time;
  const double output = until;
  const long steps = state_.steps;
  const bool has_levels = mesh_.levels > 0;
  start_layers();
  if (has_levels && focus_has_ended()) move_focus(field_.stable_step(2500));
  if (has_levels && focus_until_ < until - time_tolerance) until = focus_until_;
  const Pass* lit = handle_events(until);
  const double stable = field_.stable_step(std::max(lit != nullptr ? 2500.0 : 1000.0, 1.1 * state_.hottest_now));
  const bool allows_long =
      lit == nullptr && !is_molten() && process_.tolerance > 0 && until - time >= least_long_step * stable;
  if (has_levels) {
    take_short_steps(until, std::clamp(step_in_focus_, stable, std::max(stable, until - time)), lit);
    if (state_.time == output || focus_has_ended()) field_.synchronise();
  } else if (allows_long && state_.long_step >= least_long_step * stable) {
    try_long_step(until, stable);
  } else {
    const double first_long = 2 * least_long_step * stable;
    const bool long_follows = allows_long && until - time > 3 * least_long_step * stable;
    take_short_steps(long_follows ? std::min(until, time + first_long) : until, stable, lit);
    state_.long_step = allows_long ? first_long : 0;
  }
  const long between_looks = state_.long_step > 0 ? 4 : 256;
  if (field_.history && field_.merged && state_.steps / between_looks != steps / between_looks)
    field_.history->update_merged(*field_.merged, state_.time);
  field_.warm_fixtures();
  reduce_extremes();
}

void HeatSolver::write_outputs(const Observers& pictures) {
  const double time = state_.time;
  const bool is_last = time == process_.end_time;
  const Moment moment{field_, process_, time, 0, true, is_last ? time : time - delay_, state_.hottest_now};
  for (Monitor* monitor : monitors_) monitor->observe(moment);
  offer(pictures, moment.planned_time, [&] { return views_.at(time, is_last, state_.interlayer); });
  if (time >= process_.end_time * static_cast<double>(state_.balances.size()) / 100 || is_last) {
    state_.balance_times.push_back(time);
    state_.balances.push_back(field_.energy());
    state_.fixtures.push_back(field_.environment.bodies);
    if (!std::isfinite(state_.balances.back().stored))
      throw failure("the temperature stopped being finite before {}", units::time.format(time));
  }
  state_.next_output = is_last ? 2 * time : process_.next_output(time);
}

void HeatSolver::advance(const Observers& pictures) {
  if (state_.time < state_.next_output) step_towards(state_.next_output);
  if (state_.time == state_.next_output) write_outputs(pictures);
}

void simulate(const Mesh& mesh, const Process& process, const Monitors& monitors, const Observers& observers,
              Progress& progress) {
  HeatSolver solver(mesh, process, false);
  for (Monitor* monitor : monitors) solver.attach(*monitor);
  for (; !solver.is_done(); progress.update(solver.state().time / solver.process().end_time)) solver.advance(observers);
}

}  // namespace lamina::thermal
