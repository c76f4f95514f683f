#pragma once

#include <array>

#include "fem/materials/material.h"

/// Materials with axes, and how a specimen sees them.
namespace lamina::materials {

/// Engineering constants. A pull along i contracts j by ν_ij times its own strain.
struct Orthotropy {
  std::array<double, 3> moduli;          ///< x, y, z
  std::array<double, 3> shear_moduli;    ///< xy, yz, xz
  std::array<double, 3> poisson_ratios;  ///< xy, yz, xz

  [[nodiscard]] MandelMatrix compliance() const;
};

/// The material with this elasticity in place of its own. A compliance that is not positive definite is an input error.
[[nodiscard]] Material with_compliance(Material material, const MandelMatrix& compliance);

/// The material in other axes, which are the columns of `axes`.
[[nodiscard]] Material turned(Material material, const Eigen::Matrix3d& axes);

/// The mean of the material and its mirror images, in which no normal stress causes shear. In uniaxial stress along an
/// axis it has the material's own modulus, yield stress and lateral strains. Only elasticity and quadrics are changed.
[[nodiscard]] Material without_shear_coupling(Material material);

/// Whether elasticity, yield surface and flow potential stay the same under an orthogonal `transformation`.
[[nodiscard]] bool has_symmetry(const Material& material, const Eigen::Matrix3d& transformation);

}  // namespace lamina::materials
