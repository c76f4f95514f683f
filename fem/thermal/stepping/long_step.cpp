#include <cmath>

#include "fem/thermal/stepping/heat_field.h"

namespace lamina::thermal {
namespace {

// RKL2 of Meyer, Balsara and Aslam (2014): bⱼ = (j² + j - 2) / (2 j (j + 1)), and b₀ = b₁ = b₂ = 1/3.
double b_of(int j) { return j <= 2 ? 1.0 / 3 : (j * (j + 1.0) - 2) / (2.0 * j * (j + 1)); }

/// The weights of stage j: Yⱼ = μ (Yⱼ₋₁ + Δ F(Yⱼ₋₁)) + ν Yⱼ₋₂ + c₀ Y₀ + c₁ Y₁, where Y₁ = Y₀ + Δ F(Y₀) / 3.
RklStage weights_of(int j) {
  const double mu = (2.0 * j - 1) / j * b_of(j) / b_of(j - 1);
  const double nu = -(j - 1.0) / j * b_of(j) / b_of(j - 2);
  return {mu, nu, -3 * (1 - b_of(j - 1)) * mu};
}

/// A value that goes through the stages as the enthalpies do, from 0.
template <class Value>
struct Staged {
  Value first, now, earlier;

  void advance(const RklStage& stage, const Value& change) {
    earlier =
        std::exchange(now, Value(stage.of_step * (now + change) + stage.of_earlier * earlier + stage.of_first * first));
  }
};

}  // namespace

void HeatField::keep_enthalpy(std::vector<double>& copy) const {
  if (copy.empty()) copy = fine.enthalpy;
  fine.for_each_row([&](std::size_t /*alloy*/, const Row& row) {
    std::copy_n(&fine.enthalpy[row.first], row.count, &copy[row.first]);
  });
}

Losses HeatField::take_dark_step(double step, double until) {
  Losses lost = step * find_losses({});
  apply_loads(step, fine.enthalpy);
  conduct(step, nullptr);
  lost[0] += apply_constraints(until);
  return lost;
}

Losses HeatField::take_stages(double time, double substep, int stages) {
  keep_enthalpy(start_);
  keep_enthalpy(earlier_);
  const Losses first_loss = take_dark_step(substep / 3, time + substep / 3);
  keep_enthalpy(first_);
  Staged<Losses> lost{first_loss, first_loss, Losses(first_loss.size())};
  Staged<double> clock{substep / 3, substep / 3, 0};
  for (int j = 2; j <= stages; ++j) {
    RklStage stage = weights_of(j);
    stage.start = start_.data();
    stage.first = first_.data();
    stage.earlier = earlier_.data();
    lost.advance(stage, substep * find_losses({}));
    apply_loads(substep * stage.of_step / stage.of_earlier, earlier_);
    clock.advance(stage, substep);
    conduct(substep, &stage);
    fine.enthalpy.swap(earlier_);
    lost.now[0] += apply_constraints(time + clock.now);
  }
  return lost.now;
}

// The estimate of Sommeijer, Shampine and Verwer (1998): e = (12 (hₙ - hₙ₊₁) + 6 Δt (F(hₙ) + F(hₙ₊₁))) / 15.
double HeatField::estimate_error(double end_time, double step, double substep, double rise) {
  // One more small step gives F at the end.
  std::vector<double>& enthalpy = fine.enthalpy;
  keep_enthalpy(earlier_);
  (void)take_dark_step(substep / 3, end_time + substep / 3);
  enthalpy.swap(earlier_);
  enum : std::uint8_t { error, highest_rise, undershoot, size };
  std::vector<double> worst(size);
  worst[highest_rise] = rise;
  fine.for_each_row([&](std::size_t alloy, const Row& row) {
    const double in_kelvin = fine.tables[alloy].max_inverse_capacity();
    for (std::int32_t i = row.first; i < row.first + row.count; ++i) {
      const double slopes = (first_[i] - start_[i] + earlier_[i] - enthalpy[i]) * 3 * step / substep;
      worst[error] = std::max(worst[error], std::abs(0.8 * (start_[i] - enthalpy[i]) + 0.4 * slopes) * in_kelvin);
      // Such a step may undershoot the coldest input by a trace. Lifting that counts towards the energy's error.
      worst[undershoot] = std::max(worst[undershoot], -enthalpy[i] * in_kelvin);
      enthalpy[i] = std::max(enthalpy[i], 0.0);
    }
  });
  mesh_.communicator.max(worst);
  return std::max(worst[error] / (process_.tolerance * std::max(worst[highest_rise], 10.0)),
                  worst[undershoot] > 1e-7 ? 4.0 : 0.0);
}

double HeatField::try_long_step(double time, double step, double stable) {
  // s stages are stable for (s² + s - 2) / 4 explicit steps. An odd number damps the finest waves best.
  const int stages = std::max(3, static_cast<int>(std::ceil((std::sqrt(9 + 16 * step / stable) - 1) / 2))) | 1;
  const double substep = 4 * step / (stages * (stages + 1.0) - 2);
  const double rise = hottest_now() - process_.coldest();
  const Losses lost = take_stages(time, substep, stages);
  const double excess = estimate_error(time + step, step, substep, rise);
  if (excess <= 1) lose(lost);
  if (excess > 1) fine.enthalpy.swap(start_);
  refresh(excess <= 1 ? time + step : time);
  note_extremes();
  return excess;
}

}  // namespace lamina::thermal
