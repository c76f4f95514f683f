#include "fem/materials/failure.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

namespace lamina::materials {

double Failure::integrity(double damage) const {
  constexpr double least = 1e-3;  // keeps the tangent regular where a point fails before its cell
  const double excess = std::pow(damage, exponent) - fading_from;
  return fades() && excess > 0 ? std::max(least, 1 - std::pow(excess / (1 - fading_from), fading_exponent)) : 1;
}

double triaxiality_of(const Eigen::Matrix3d& stress) {
  const double mean = stress.trace() / 3;
  const double von_mises = std::sqrt(1.5) * (stress - mean * Eigen::Matrix3d::Identity()).norm();
  return von_mises > 0 ? mean / von_mises : 0;
}

double largest_principal(const Eigen::Matrix3d& stress) {
  return Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>()
      .computeDirect(stress, Eigen::EigenvaluesOnly)
      .eigenvalues()[2];
}

}  // namespace lamina::materials
