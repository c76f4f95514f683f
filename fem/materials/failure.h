#pragma once

#include "fem/materials/piecewise_linear.h"
#include "fem/materials/tensor.h"

namespace lamina::materials {

/// Ductile damage in the form of GISSMO (Neukamm, Feucht and Haufe 2008), and brittle failure (Rankine 1857).
///   dD = n D^(1 - 1/n) dp / εf(η)   is   D = ωⁿ,   ω = ∫ dp / εf(η),
/// with the triaxiality η. The material fails at ω = 1, or when its largest principal stress reaches the strength.
struct Failure {
  PiecewiseLinear strain;                   ///< εf over η; empty if the material is only brittle
  PiecewiseLinear size_factor = {};         ///< of εf, over the size of the cell
  PiecewiseLinear temperature_factor = {};  ///< of εf; `at_temperature` applies it
  double exponent = 1;                      ///< n
  double fading_from = 1;                   ///< Dc; at 1 the damage leaves the stress as it is
  double fading_exponent = 1;               ///< m
  double strength = 0;                      ///< 0 if the material is not brittle

  [[nodiscard]] bool fades() const { return !strain.empty() && fading_from < 1; }
  /// What a plastic increment adds to ω.
  [[nodiscard]] double damage_from(double plastic_increment, double triaxiality, double cell_size) const {
    return strain.empty() ? 0 : plastic_increment / (strain(triaxiality) * size_factor(cell_size));
  }
  /// The share of the stress that is left at ω: 1 - ((D - Dc) / (1 - Dc))^m.
  [[nodiscard]] double integrity(double damage) const;
};

/// The mean stress over von Mises's; 0 without stress.
[[nodiscard]] double triaxiality_of(const Eigen::Matrix3d& stress);
[[nodiscard]] double largest_principal(const Eigen::Matrix3d& stress);

}  // namespace lamina::materials
