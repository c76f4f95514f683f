#pragma once

#include <optional>
#include <type_traits>

#include "fem/materials/material.h"

/// The tensor interface of a material, in logarithmic strain space (Miehe, Apel and Lambrecht 2002). It has the form of
/// a small-strain return map; all that is finite about the strain stays in the element.
namespace lamina::materials {

/// A point after an elastic trial step, in the material's axes.
template <class Scalar = double>
struct TrialState {
  Mandel<Scalar> elastic_strain;  ///< logarithmic
  Scalar plastic_strain;          ///< the accumulated one, p
  Scalar plastic_dilatation;      ///< ln det Fp
};

template <class Scalar = double>
struct StressUpdate {
  Mandel<Scalar> stress;  ///< Kirchhoff, conjugate to the logarithmic strain
  Mandel<Scalar> elastic_strain;
  Scalar plastic_increment;
  /// d (stress, plastic_increment) / d (the eight numbers of the trial state)
  Eigen::Matrix<double, 7, 8> jacobian;

  /// d stress / d trial strain
  [[nodiscard]] MandelMatrix tangent() const { return jacobian.template topLeftCorner<6, 6>(); }
};

/// Empty if no stress on the surface is found, as beyond the apex of a cone. The material must have a `surface`.
[[nodiscard]] std::optional<StressUpdate<>> update_stress(const Material& material, const TrialState<>& trial,
                                                          const StepContext& step);

/// What a slightly different material does to a converged return, to first order and at a fixed trial state.
struct ParameterEffect {
  /// The change of the trial state that has the same effect on the stress and the plastic increment.
  Eigen::Matrix<double, 8, 1> trial;
  Mandel<> elastic_strain;  ///< its change at a fixed stress
};
[[nodiscard]] ParameterEffect effect_of(const Material& changed, const Material& material, const TrialState<>& trial,
                                        const StepContext& step, const StressUpdate<>& update);

/// The same as `update_stress` for a dual number with `value()`, such as Eigen's `AutoDiffScalar`. By the implicit
/// function theorem its derivatives pass through the converged return, not through the iterations.
template <class Scalar>
[[nodiscard]] std::optional<StressUpdate<Scalar>> update_stress(const Material& material,
                                                                const TrialState<Scalar>& trial,
                                                                const StepContext& step) {
  Eigen::Matrix<Scalar, 8, 1> input;
  input << trial.elastic_strain, trial.plastic_strain, trial.plastic_dilatation;
  Eigen::Matrix<double, 8, 1> values;
  for (int j = 0; j < 8; ++j) values[j] = input[j].value();
  const auto plain = update_stress(material, TrialState<>{values.head<6>(), values[6], values[7]}, step);
  if (!plain) return std::nullopt;

  const auto lifted = [&](double value, const Eigen::Matrix<double, 1, 8>& gradient) {
    Scalar sum = gradient[0] * (input[0] - values[0]) + value;
    for (int j = 1; j < 8; ++j) sum += gradient[j] * (input[j] - values[j]);
    return sum;
  };
  const Eigen::Matrix<double, 6, 8> of_strain = material.compliance() * plain->jacobian.topRows(6);
  StressUpdate<Scalar> result{{}, {}, lifted(plain->plastic_increment, plain->jacobian.row(6)), plain->jacobian};
  for (int i = 0; i < 6; ++i) {
    result.stress[i] = lifted(plain->stress[i], plain->jacobian.row(i));
    result.elastic_strain[i] = lifted(plain->elastic_strain[i], of_strain.row(i));
  }
  return result;
}

}  // namespace lamina::materials
