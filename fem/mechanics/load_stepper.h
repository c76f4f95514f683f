#pragma once

#include <functional>

#include "fem/mechanics/damage.h"

namespace lamina::mechanics {

/// How the load parameter λ, which is a length, strains the body.
struct LoadPath {
  double length = 0;               ///< λ over the strain that it gives, roughly
  double speed = 0;                ///< dλ / dt; 0 if rates do not count
  double tolerance = 0;            ///< of Newton's method, relative
  std::vector<double> first_mode;  ///< a guess at du / dλ, for each unknown
  bool is_uniform = false;  ///< whether strain stays the same everywhere, so that first yield needs no short steps
};

/// A step that has converged.
struct AcceptedStep {
  const State& before;
  const State& after;
  double load_before;
  double load_after;
  double peak_resultant;  ///< up to its end
  bool has_snapped;       ///< whether it needed a viscosity
  LoadStep context = {};
};

/// Raises the load in steps that adapt to the plastic flow and to Newton's method.
class LoadStepper {
public:
  using Observer = std::function<void(const AcceptedStep&)>;

  /// The equilibrium and the material must outlive this.
  LoadStepper(Equilibrium& equilibrium, const materials::Material& material, LoadPath path);

  /// Stops early where the material fails. Returns false if no equilibrium is found on the way.
  [[nodiscard]] bool advance_to(double target, const Observer& observer = {});

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] double load() const { return load_; }
  [[nodiscard]] bool has_broken() const { return usage_ >= 0.998; }
  [[nodiscard]] int steps() const { return steps_; }
  [[nodiscard]] int iterations() const { return iterations_; }

private:
  struct Attempt {
    int iterations;
    double plastic_increment;  ///< the largest anywhere
    DamageLevel damage;
  };

  bool step_to(double& load, const Observer& observer);
  bool snap_to(double& load, const Observer& observer);
  bool settle(double load, double LoadStep::* kind, double least);
  void predict(double load);
  /// Empty if Newton's method fails, or the step is too long to be trusted.
  std::optional<Attempt> attempt(const LoadStep& step);
  void accept(const Attempt& result);

  Equilibrium& equilibrium_;
  const materials::Material& material_;
  LoadPath path_;
  State state_, trial_;
  std::vector<double> mode_;  ///< du / dλ in the last step
  double yield_load_;
  double step_size_;
  double rounding_force_;  ///< what the last digits of the strain are worth
  double load_ = 0;
  double peak_resultant_ = 0;
  double usage_ = 0;
  int steps_ = 0;
  int iterations_ = 0;
};

/// The most plastic strain that any point of any rank gains.
[[nodiscard]] double largest_plastic_increment(const Mesh& mesh, const State& before, const State& after);

}  // namespace lamina::mechanics
