#include "fem/mechanics/load_stepper.h"

#include <algorithm>
#include <cmath>

namespace lamina::mechanics {
namespace {

/// The plastic strain that a point should gain in a step, at most. It bounds the error of backward Euler where stress
/// paths turn.
constexpr double wanted_increment = 0.04;

/// The share of its stress that a point should lose to damage in a step, at most. The loss takes effect one step late.
constexpr double wanted_fading = 0.01;

double volume_of(const Mesh& mesh) {
  double volume = 0;
  for (const QuadraturePoint& point : mesh.quadrature) volume += point.volume;
  return mesh.communicator.sum(volume);
}

}  // namespace

double largest_plastic_increment(const Mesh& mesh, const State& before, const State& after) {
  double largest = 0;
  for (std::size_t point = 0; point < before.points.size(); ++point)
    largest = std::max(largest, after.points[point].plastic_strain - before.points[point].plastic_strain);
  return mesh.communicator.max(largest);
}

LoadStepper::LoadStepper(Equilibrium& equilibrium, const materials::Material& material, LoadPath path)
    : equilibrium_(equilibrium),
      material_(material),
      path_(std::move(path)),
      state_(equilibrium.unloaded()),
      trial_(state_),
      mode_(path_.first_mode),
      yield_load_(path_.length * material.yield_stress(0).stress / material.elastic_modulus()),
      // The guess for a long first step has a large tension in all directions, which only von Mises's surface ignores.
      step_size_(path_.is_uniform && !material.surface ? path_.length * wanted_increment : yield_load_),
      rounding_force_(1e-13 * material.elastic_modulus() * volume_of(equilibrium.mesh()) / path_.length) {}

bool LoadStepper::advance_to(double target, const Observer& observer) {
  int failures = 0;
  while (load_ < target && !has_broken()) {
    const double steps_left = std::ceil((target - load_) / step_size_ * (1 - 1e-9));
    double next = steps_left > 1 ? load_ + (target - load_) / steps_left : target;
    const double size = next - load_;
    if (!step_to(next, observer)) {
      if (++failures < 3 && size > 1e-3 * std::max(yield_load_, 0.1 * load_)) {
        step_size_ = size / 4;
        continue;
      }
      if (!snap_to(next, observer)) return false;
      step_size_ = 4 * size;
    }
    load_ = next;
    failures = 0;
  }
  return true;
}

/// An ordinary step, after which the step size follows the number of iterations and the plastic flow. One that
/// would pass the break, or fade the stress by much, is shortened.
bool LoadStepper::step_to(double& load, const Observer& observer) {
  std::optional<Attempt> result;
  LoadStep context;
  for (int tries = 1;; ++tries) {
    predict(load);
    context = {{path_.speed / (load - load_)}};
    result = attempt(context);
    if (!result) return false;
    const auto [usage, fading] = result->damage;
    if (tries == 30 || (usage <= 1.002 && fading <= 2 * wanted_fading)) break;
    // Far past the break the usage is no straight line, as flow may have begun late in the step.
    const double to_break = usage > 3 ? 0.4 : (usage > 1 ? (1 - usage_) / (usage - usage_) : 1);
    load = std::lerp(load_, load, std::min(to_break, wanted_fading / fading));
    step_size_ = load - load_;
  }
  const double size = load - load_;
  const double growth =
      std::min({result->iterations <= 5 ? 2 : (result->iterations <= 9 ? 1.2 : 0.8),
                wanted_increment / result->plastic_increment, wanted_fading / result->damage.most_fading});
  step_size_ = growth >= 1 ? std::max(step_size_, growth * size) : growth * size;
  for (std::size_t i = 0; i < mode_.size(); ++i) mode_[i] = (trial_.displacement[i] - state_.displacement[i]) / size;
  accept(*result);
  if (observer) observer({trial_, state_, load_, load, peak_resultant_, false, context});
  return true;
}

/// Crosses a snap-back, where no equilibrium lies near the last one. With the load held, plastic flow is given a
/// viscosity (Perzyna 1966), which is taken away as the body settles. That cannot hold a neck whose stress passes the
/// modulus, where Hencky's law is itself unstable, so a second try damps all motion. The last solve has no viscosity,
/// so the state is a true equilibrium.
bool LoadStepper::snap_to(double& load, const Observer& observer) {
  const State before = state_;
  const double usage = usage_;
  bool has_settled = settle(load, &LoadStep::stabilisation, 1e-3);
  if (!has_settled) {
    state_ = before;
    usage_ = usage;
    has_settled = settle(load, &LoadStep::damping, 1e-7);
  }
  if (has_broken()) {  // on the way, so the last equilibrium is the break
    state_ = before;
    load = load_;
    return true;
  }
  if (!has_settled) return false;
  if (observer) observer({before, state_, load_, load, peak_resultant_, true});
  return true;
}

/// Takes pseudo-steps while one kind of viscosity falls to `least` times the first yield stress, and then to zero.
bool LoadStepper::settle(double load, double LoadStep::* kind, double least) {
  LoadStep step{{path_.speed / (load - load_)}};
  predict(load);
  const double modulus = material_.elastic_modulus();
  least *= material_.yield_stress(0).stress;
  double& viscosity = step.*kind = modulus / 10;
  for (int count = 0; count < 2000 && viscosity < 1e3 * modulus; ++count) {
    const std::vector<double> start = trial_.displacement;
    const auto result = attempt(step);
    if (!result) {
      viscosity = 3 * std::max(viscosity, least);
      trial_.displacement = start;
      continue;
    }
    accept(*result);
    if (viscosity == 0 || has_broken()) return true;
    trial_.displacement = state_.displacement;
    step.is_continued = true;
    viscosity *= result->plastic_increment < wanted_increment / 2 ? 0.4 : 0.8;
    if (viscosity < least) viscosity = 0;
  }
  return false;
}

/// Extrapolates the last step.
void LoadStepper::predict(double load) {
  const Constraints& constraints = equilibrium_.constraints();
  for (std::size_t i = 0; i < mode_.size(); ++i) {
    trial_.displacement[i] = constraints.is_prescribed[i] != 0 ? load * constraints.per_load[i]
                                                               : state_.displacement[i] + (load - load_) * mode_[i];
  }
}

std::optional<LoadStepper::Attempt> LoadStepper::attempt(const LoadStep& step) {
  const Tolerance tolerance{path_.tolerance, std::max(0.05 * peak_resultant_, rounding_force_ / path_.tolerance)};
  const std::optional<int> iterations = equilibrium_.solve(material_, step, state_, trial_, tolerance);
  if (!iterations) return std::nullopt;
  iterations_ += *iterations;
  const double increment = largest_plastic_increment(equilibrium_.mesh(), state_, trial_);
  if (increment > 3 * wanted_increment) return std::nullopt;
  return Attempt{
      *iterations, increment,
      material_.failure ? add_damage(equilibrium_.mesh(), *material_.failure, state_, trial_) : DamageLevel{}};
}

void LoadStepper::accept(const Attempt& result) {
  usage_ = result.damage.usage;
  std::swap(state_, trial_);
  peak_resultant_ = std::max(peak_resultant_, state_.resultant);
  ++steps_;
}

}  // namespace lamina::mechanics
