#pragma once

#include "fem/mechanics/load_stepper.h"

namespace lamina::mechanics {

/// The material with one of its parameters moved by `step`, which is about a millionth of it.
struct MaterialChange {
  materials::Material material;
  double step;
};

/// The derivatives of a body's states by its material's parameters, by direct differentiation of the converged steps
/// (Vidal and Haber 1993). Each costs one back-substitution a step. Damage must not fade the stress, and the mesh lies
/// on one rank.
class Sensitivity {
public:
  /// The derivative of a point's history.
  struct PointChange {
    Eigen::Matrix3d distortion = Eigen::Matrix3d::Zero();  ///< L = δ(Fp⁻¹) Fp
    double plastic_strain = 0;
  };

  struct StateChange {
    std::vector<double> displacement;
    std::vector<PointChange> points;
    double resultant = 0;
  };

  /// The equilibrium must outlive this. A material without a surface can only be changed into others without one.
  Sensitivity(Equilibrium& equilibrium, const materials::Material& material, std::vector<MaterialChange> changes);

  /// Follows the step that the equilibrium has just solved. Returns false if its tangent is singular. A snap has no
  /// derivative, and leaves them as they were.
  [[nodiscard]] bool follow(const AcceptedStep& step);

  /// One for each parameter.
  [[nodiscard]] const std::vector<StateChange>& derivatives() const { return derivatives_; }

private:
  template <ElementKind kind>
  bool follow_cells(const AcceptedStep& step);

  Equilibrium& equilibrium_;
  bool is_on_fast_path_;
  materials::Material material_;
  std::vector<MaterialChange> changes_;
  std::vector<StateChange> derivatives_;
};

}  // namespace lamina::mechanics
