#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>

#include "fem/materials/material.h"
#include "fem/mechanics/mesh.h"

namespace lamina::mechanics {

/// The history of one quadrature point, and what is shown of it.
struct PointState {
  Eigen::Matrix3d plastic_metric = Eigen::Matrix3d::Identity();  ///< Cp⁻¹ = Fp⁻¹ Fp⁻ᵀ, kept by the fast path alone
  double plastic_strain = 0;
  double plastic_increment = 0;                      ///< the part of it that the last load step added
  Eigen::Matrix3d stress = Eigen::Matrix3d::Zero();  ///< Cauchy
  double thickness_stretch = 1;                      ///< in plane stress
  Eigen::Matrix3d inverse_plastic_gradient = Eigen::Matrix3d::Identity();  ///< Fp⁻¹, kept by the general path alone
  double damage = 0;     ///< ω of `Failure`; the load stepper keeps it
  double integrity = 1;  ///< the share of the stress that this damage leaves in the next step
};

/// What a cell needs to know of the load step.
struct LoadStep : materials::StepContext {
  double damping = 0;  ///< a modulus that resists this step's displacement gradient, elastic or plastic
  /// Whether this is a further pseudo-step of one load step. They share its time, so the rate is their summed plastic
  /// strain over its duration.
  bool is_continued = false;

  [[nodiscard]] materials::StepContext at(const PointState& point) const {
    return {inverse_duration, temperature, stabilisation, is_continued ? point.plastic_increment : 0};
  }
};

/// A bilinear or trilinear cell with 2 Gauss points a side. Except in plane stress, which does not lock, the pressure
/// is one number for the cell (Simo, Taylor and Pister 1985), so that flow does not constrain the volume at every
/// point.
template <ElementKind kind>
struct Element {
  static constexpr int dim = dimension_of(kind);
  static constexpr int nodes = 1 << dim;  ///< also the number of quadrature points
  static constexpr int dofs = dim * nodes;
  using Vector = Eigen::Matrix<double, dofs, 1>;  ///< node after node
  using Matrix = Eigen::Matrix<double, dofs, dofs, Eigen::RowMajor>;

  /// Finds the internal force and its exact derivative at `displacement`, and the states that `before` would go to.
  /// Returns false if the cell has turned inside out, or the material finds no stress.
  static bool evaluate(const materials::Material& material, const LoadStep& step, const QuadraturePoint* points,
                       const Vector& displacement, const PointState* before, PointState* after, Vector& force,
                       Matrix& tangent) {
    const auto path = material.surface ? evaluate_general : evaluate_j2;
    if (!material.failure || !material.failure->fades())
      return path(material, step, points, displacement, before, after, force, tangent);
    // A damaged point works as a smaller one of sound material.
    std::array<QuadraturePoint, nodes> sound;
    std::copy_n(points, nodes, sound.begin());
    for (int q = 0; q < nodes; ++q) sound[q].volume *= before[q].integrity;
    if (!path(material, step, sound.data(), displacement, before, after, force, tangent)) return false;
    for (int q = 0; q < nodes; ++q) after[q].stress *= before[q].integrity;
    return true;
  }

private:
  static bool evaluate_j2(const materials::Material& material, const LoadStep& step, const QuadraturePoint* points,
                          const Vector& displacement, const PointState* before, PointState* after, Vector& force,
                          Matrix& tangent);
  static bool evaluate_general(const materials::Material& material, const LoadStep& step, const QuadraturePoint* points,
                               const Vector& displacement, const PointState* before, PointState* after, Vector& force,
                               Matrix& tangent);
};

}  // namespace lamina::mechanics
