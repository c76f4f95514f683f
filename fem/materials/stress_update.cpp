#include "fem/materials/stress_update.h"

#include "fem/materials/consistency.h"

namespace lamina::materials {
namespace {

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
MandelMatrix inverse_of(MandelMatrix matrix) {
  for (int k = 0; k < 6; ++k) {
    const double reciprocal = 1 / matrix(k, k);
    matrix(k, k) = 1;
    const Mandel<> column = reciprocal * matrix.col(k);
    for (int j = 0; j < 6; ++j) {
      const double factor = matrix(k, j);
      matrix(k, j) = 0;
      matrix.col(j) -= factor * column;
    }
    matrix.col(k) = column;
  }
  return matrix;
}

/// The closest-point projection (Simo and Hughes 1998, section 3.6), with f the equivalent stress and g the potential:
///   r = C⁻¹ τ - e_trial + Δp ∂g/∂τ = 0,     f(τ) = J σy(p + Δp),     J = exp(tr e_trial) det Fp.
/// Newton's method with a line search (Scherzinger 2017) linearises r and f, with Ξ = (C⁻¹ + Δp ∂²g/∂τ²)⁻¹. It leaves
/// σy as it is, since its slope may be infinite.
class Projection {
public:
  Projection(const Material& material, const TrialState<>& trial, const StepContext& step)
      : material_(material),
        surface_(*material.surface),
        trial_(trial),
        step_(step),
        compliance_(material.compliance()),
        volume_ratio_(std::exp(trial.elastic_strain.head<3>().sum() + trial.plastic_dilatation)) {}

  /// Positive outside the surface.
  [[nodiscard]] double overstress(double equivalent_stress, double increment) const {
    return equivalent_stress - step_.stabilisation * increment -
           volume_ratio_ * material_.yield_stress_after(trial_.plastic_strain, increment, step_).stress;
  }

  [[nodiscard]] std::optional<StressUpdate<>> from(const Mandel<>& trial_stress) const {
    const double tolerance = 1e-12 * trial_.elastic_strain.norm();
    Iterate now = iterate_at(trial_stress, 0);
    for (int iteration = 0; iteration < 50; ++iteration) {
      const Linearisation linear = linearise(now);
      if (!(linear.equation.elastic_stiffness > 0)) break;
      const PlasticIncrement next = solve(linear.equation, material_, step_, now.increment);
      if (now.error <= tolerance && (now.increment > 0 || !next.flows)) return converged(now, linear, next);

      const double change = next.value - now.increment;
      const Mandel<> correction = linear.moduli * (now.residual + change * now.potential.gradient);
      Iterate tried = iterate_at(now.stress - correction, next.value);
      for (double share = 0.5; share > 1e-3 && !(tried.error < std::max(now.error, tolerance)); share /= 2)
        tried = iterate_at(now.stress - share * correction, now.increment + share * change);
      now = tried;
    }
    return std::nullopt;
  }

private:
  struct Iterate {
    Mandel<> stress;
    double increment;
    double equivalent_stress;
    SecondOrder potential;
    Mandel<> residual;
    double error;  ///< of both equations, as a strain
  };

  struct Linearisation {
    MandelMatrix moduli;  ///< Ξ
    Mandel<> normal;      ///< Ξ ∂f/∂τ
    Consistency equation;
  };

  [[nodiscard]] Iterate iterate_at(const Mandel<>& stress, double increment) const {
    const double equivalent = surface_.equivalent_stress(stress);
    const SecondOrder potential = surface_.potential(stress);
    const Mandel<> residual = compliance_ * stress - trial_.elastic_strain + increment * potential.gradient;
    const double off_surface = overstress(equivalent, increment) / (3 * material_.elasticity.shear_modulus);
    return {stress,    increment, equivalent,
            potential, residual,  std::sqrt(residual.squaredNorm() + off_surface * off_surface)};
  }

  /// dτ = -Ξ (r + dΔp ∂g/∂τ) makes f a straight line in Δp.
  [[nodiscard]] Linearisation linearise(const Iterate& at) const {
    const MandelMatrix moduli =
        at.increment > 0 ? inverse_of(compliance_ + at.increment * at.potential.hessian) : material_.stiffness();
    const Mandel<> normal = moduli * (surface_.is_associated() ? at.potential.gradient : surface_.normal(at.stress));
    const double stiffness = normal.dot(at.potential.gradient);
    const double without_flow = at.equivalent_stress - normal.dot(at.residual) + stiffness * at.increment;
    return {moduli, normal, {without_flow, stiffness, volume_ratio_, trial_.plastic_strain}};
  }

  /// dΔp = (Ξ ∂f/∂τ · de - J σy d ln J - J σy' dp) / stiffness,     dτ = Ξ (de - dΔp ∂g/∂τ).
  [[nodiscard]] StressUpdate<> converged(const Iterate& at, const Linearisation& linear,
                                         const PlasticIncrement& increment) const {
    const double yield = volume_ratio_ * increment.yield.stress;
    StressUpdate<> result{at.stress, compliance_ * at.stress, at.increment, {}};
    result.jacobian.row(6) << (linear.normal - yield * unit_tensor()).transpose(),
        -volume_ratio_ * increment.yield.slope, -yield;
    result.jacobian.row(6) /= increment.stiffness;
    result.jacobian.topRows<6>() = -(linear.moduli * at.potential.gradient) * result.jacobian.row(6);
    result.jacobian.topLeftCorner<6, 6>() += linear.moduli;
    return result;
  }

  const Material& material_;
  const YieldSurface& surface_;
  const TrialState<>& trial_;
  const StepContext& step_;
  MandelMatrix compliance_;
  double volume_ratio_;
};

}  // namespace

std::optional<StressUpdate<>> update_stress(const Material& material, const TrialState<>& trial,
                                            const StepContext& step) {
  const MandelMatrix stiffness = material.stiffness();
  StressUpdate<> elastic{stiffness * trial.elastic_strain, trial.elastic_strain, 0, {}};
  const Projection projection(material, trial, step);
  if (projection.overstress(material.surface->equivalent_stress(elastic.stress), 0) > 0)
    return projection.from(elastic.stress);
  elastic.jacobian.setZero();
  elastic.jacobian.topLeftCorner<6, 6>() = stiffness;
  return elastic;
}

// A change δr of the first equation of the projection acts as a trial strain of -δr would, but for its part in J. A
// change of f / σy acts as one of ln J.
ParameterEffect effect_of(const Material& changed, const Material& material, const TrialState<>& trial,
                          const StepContext& step, const StressUpdate<>& update) {
  const Mandel<>& stress = update.stress;
  ParameterEffect effect{{}, (changed.compliance() - material.compliance()) * stress};
  Mandel<> residual = effect.elastic_strain;
  double overstress = 0;
  if (const double increment = update.plastic_increment; increment > 0) {
    overstress = 1 - changed.yield_stress_after(trial.plastic_strain, increment, step).stress /
                         material.yield_stress_after(trial.plastic_strain, increment, step).stress;
    const YieldSurface& before = *material.surface;
    const YieldSurface& after = *changed.surface;
    residual += increment * (after.potential(stress).gradient - before.potential(stress).gradient);
    overstress += after.equivalent_stress(stress) / before.equivalent_stress(stress) - 1;
  }
  effect.trial << -residual, 0, residual.head<3>().sum() - overstress;
  return effect;
}

}  // namespace lamina::materials
