#pragma once

#include <span>

#include "fem/materials/stress_update.h"
#include "fem/mechanics/element.h"
#include "fem/mechanics/logarithmic_strain.h"

/// The points of the general path, which the element and its derivatives share.
namespace lamina::mechanics {

/// The entries of a 3 × 3 tensor, column after column, for each of several cases.
template <int cases>
using TensorEntries = Eigen::Matrix<double, 9, cases, cases == 1 ? Eigen::ColMajor : Eigen::RowMajor>;

/// One quadrature point. The displacements leave one strain open, along a direction n: that of the thickness in plane
/// stress, else the volume, of which they fix only the cell's mean. The trial strain is e = ½ ln(Feᵀ Fe) + shift n.
struct MixedPoint {
  Eigen::Matrix3d deformation;  ///< F, with F_zz = 1 in plane stress
  LogarithmicStrain logarithm;
  materials::TrialState<> trial;
  materials::StepContext context;
  materials::StressUpdate<> update;
  double shift = 0;
  double stiffness = 0;  ///< k = n · dτ/de n
  double share = 0;      ///< of the cell's volume
};

/// n
[[nodiscard]] inline materials::Mandel<> open_direction(ElementKind kind) {
  return kind == ElementKind::plane_stress ? materials::Mandel<>(materials::Mandel<>::Unit(2))
                                           : materials::unit_tensor();
}

/// Finds the shifts and the stresses of a cell's points, whose `deformation` is set. Returns false if the cell has
/// turned inside out, or the material finds no stress.
[[nodiscard]] bool find_stresses(const materials::Material& material, const LoadStep& step, ElementKind kind,
                                 const QuadraturePoint* points, const PointState* before, std::span<MixedPoint> at);

/// F - I = G u
template <ElementKind kind>
[[nodiscard]] Eigen::Matrix3d displacement_gradient(const QuadraturePoint& point,
                                                    const typename Element<kind>::Vector& displacement) {
  constexpr int dim = Element<kind>::dim;
  using Nodal = Eigen::Map<const Eigen::Matrix<double, dim, Element<kind>::nodes>>;
  const Nodal u(displacement.data());
  Eigen::Matrix3d gradient = Eigen::Matrix3d::Zero();
  gradient.topLeftCorner<dim, dim>() = u.lazyProduct(Nodal(point.gradients.data()).transpose());
  if constexpr (kind == ElementKind::axisymmetric)
    gradient(2, 2) = u.row(1).dot(Eigen::Map<const Eigen::RowVector4d>(point.over_radius.data()));
  return gradient;
}

/// Adds Gᵀ `stresses`, which takes first Piola stresses to nodal forces.
template <ElementKind kind, int cases, class Forces>
void add_nodal_forces(const QuadraturePoint& point, const TensorEntries<cases>& stresses, Forces& forces) {
  constexpr int dim = Element<kind>::dim;
  for (int node = 0; node < Element<kind>::nodes; ++node) {
    const double* slope = &point.gradients[dim * node];
    for (int i = 0; i < dim; ++i) {
      const auto in_plane = slope[0] * stresses.row(i) + slope[1] * stresses.row(i + 3);
      if constexpr (dim == 3) {
        forces.row(dim * node + i) += in_plane + slope[2] * stresses.row(i + 6);
      } else {
        forces.row(dim * node + i) += in_plane;
      }
    }
    if constexpr (kind == ElementKind::axisymmetric)
      forces.row(dim * node + 1) += point.over_radius[node] * stresses.row(8);
  }
}

}  // namespace lamina::mechanics
