#include "fem/thermal/solver.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamina::thermal {
namespace {

constexpr double hottest_believable = 1e5;

/// This rank's cells in the order of their births, and the times at which any rank has one.
class Births {
public:
  Births(const Mesh& mesh, const Process& process) : of_cell_(mesh.birth_times(process)) {
    for (std::size_t cell = 0; cell < of_cell_.size(); ++cell) {
      if (std::isfinite(of_cell_[cell])) cells_.push_back(static_cast<std::int32_t>(cell));
    }
    std::ranges::stable_sort(cells_, {}, [&](std::int32_t cell) { return of_cell_[cell]; });
    for (const std::int32_t cell : cells_) {
      if (times_.empty() || of_cell_[cell] > times_.back()) times_.push_back(of_cell_[cell]);
    }
    times_ = mesh.communicator.concatenate(times_);
    times_.push_back(std::numeric_limits<double>::infinity());
    std::ranges::sort(times_, std::greater{});
  }

  [[nodiscard]] double next_time() const { return times_.back(); }

  std::span<const std::int32_t> take_until(double time) {
    while (times_.back() <= time) times_.pop_back();
    const std::size_t first = taken_;
    while (taken_ < cells_.size() && of_cell_[cells_[taken_]] <= time) ++taken_;
    return std::span(cells_).subspan(first, taken_ - first);
  }

private:
  std::vector<double> of_cell_;
  std::vector<std::int32_t> cells_;
  std::vector<double> times_;  ///< latest first
  std::size_t taken_ = 0;
};

/// Steps from `time` towards the next event, at the latest `until`, and returns how far it came.
double march(HeatField& field, const Process& process, double time, double until, Outcome& outcome) {
  const auto& passes = process.path.passes();
  const std::size_t current = process.path.pass_at(time + 2 * instant);
  const Pass& pass = passes[current];
  const bool is_lit = time < pass.end_time - instant;
  if (is_lit || current + 1 < passes.size()) {
    const double switch_time = is_lit ? pass.end_time : passes[current + 1].start_time;
    if (switch_time < until - instant) until = switch_time;
  }

  // Radiation shortens the stable step as the peak temperature rises, so that is looked at again every so many steps.
  constexpr double most_steps = 64;
  double longest = field.stable_step(std::max(2500.0, 1.1 * outcome.temperatures.most));
  if (is_lit) longest = std::min(longest, 0.25 * process.beam.radius / pass.speed);
  const double steps = std::ceil((until - time) / longest);
  const double step = (until - time) / steps;
  const auto count = static_cast<int>(std::min(steps, most_steps));
  for (int i = 0; i < count; ++i)
    field.advance(step, is_lit ? std::optional(pass.position(time + (i + 0.5) * step)) : std::nullopt,
                  pass.power_factor);
  outcome.steps += count;
  outcome.temperatures = field.temperatures_so_far();
  if (!(outcome.temperatures.most < hottest_believable)) {
    throw failure("the temperature passed {:g} K after {}; check the beam's power and size", hottest_believable,
                  units::time.format(time));
  }
  return steps > most_steps ? time + count * step : until;
}

}  // namespace

Outcome simulate(const Mesh& mesh, const Process& process, const Observers& observers, Progress& progress) {
  HeatField field(mesh, process);
  Births births(mesh, process);
  Outcome outcome;
  outcome.temperatures = field.temperatures_so_far();
  double time = 0;
  for (const double output_time : process.output_times()) {
    while (time < output_time) {
      if (births.next_time() <= time + instant) field.add_cells(births.take_until(time + instant));
      time = march(field, process, time, births.next_time() < output_time - instant ? births.next_time() : output_time,
                   outcome);
      progress.update(time / process.end_time);
    }
    offer(observers, time, [&] { return mesh.fields(time, field.temperature(), field.is_born()); });
    if (time >= process.end_time * static_cast<double>(outcome.balances.size()) / 100 || time == process.end_time) {
      outcome.balance_times.push_back(time);
      outcome.balances.push_back(field.energy());
      if (!std::isfinite(outcome.balances.back().stored))
        throw failure("the temperature stopped being finite before {}", units::time.format(time));
    }
  }
  return outcome;
}

}  // namespace lamina::thermal
