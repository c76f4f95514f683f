// The general path of the element: any yield surface, through the tensor interface of its material.

#include <Eigen/LU>
#include <array>
#include <cmath>

#include "fem/mechanics/mixed_point.h"

namespace lamina::mechanics {
namespace {

using materials::Mandel;

/// Finds the shifts s by Newton's method, so that n · τ = π at every point. In plane stress π = 0. Otherwise π is three
/// times the cell's mean stress, and Σ share s = 0. It starts with the same elastic `dilatation` at all points.
bool find_shifts(const materials::Material& material, const Mandel<>& direction, bool is_plane, double dilatation,
                 std::span<MixedPoint> points) {
  for (MixedPoint& point : points)
    point.shift = (dilatation - point.logarithm.strain().head<3>().sum()) / direction.sum();
  for (int iteration = 0; iteration < 30; ++iteration) {
    double compliance = 0;
    double weighted = 0;
    double size = 0;
    for (MixedPoint& point : points) {
      point.trial.elastic_strain = point.logarithm.strain() + point.shift * direction;
      const auto update = materials::update_stress(material, point.trial, point.context);
      if (!update) return false;
      point.update = *update;
      point.stiffness = direction.dot(update->tangent() * direction);
      compliance += point.share / point.stiffness;
      weighted += point.share * (direction.dot(update->stress) / point.stiffness - point.shift);
      size = std::max(size, point.logarithm.strain().norm());
    }
    const double target = is_plane ? 0 : weighted / compliance;
    const auto change = [&](const MixedPoint& point) {
      return (target - direction.dot(point.update.stress)) / point.stiffness;
    };
    if (std::ranges::all_of(points, [&](const MixedPoint& point) { return std::abs(change(point)) <= 1e-11 * size; })) {
      // The last step is too small to need another return.
      for (MixedPoint& point : points) point.update.stress += change(point) * point.update.tangent() * direction;
      return true;
    }
    for (MixedPoint& point : points) point.shift += change(point);
  }
  return false;
}

/// Fp⁻¹ ← Fp⁻¹ exp(e_elastic - e_trial), with no plastic spin (Eterovic and Bathe 1990), and σ = R τ Rᵀ / J.
void advance(const MixedPoint& point, bool is_plane, const PointState& before, PointState& next) {
  const double increment = point.update.plastic_increment;
  next.plastic_strain = before.plastic_strain + increment;
  next.plastic_increment = point.context.earlier_increment + increment;
  next.inverse_plastic_gradient = before.inverse_plastic_gradient;
  if (increment > 0)
    next.inverse_plastic_gradient *= exponential(point.update.elastic_strain - point.trial.elastic_strain);
  const double volume_ratio = std::exp(point.trial.elastic_strain.head<3>().sum() + point.trial.plastic_dilatation);
  const Eigen::Matrix3d rotation = point.logarithm.rotation();
  next.stress = rotation * materials::to_matrix(point.update.stress) * rotation.transpose() / volume_ratio;
  if (is_plane) next.thickness_stretch = volume_ratio / point.deformation.determinant();
}

}  // namespace

bool find_stresses(const materials::Material& material, const LoadStep& step, ElementKind kind,
                   const QuadraturePoint* points, const PointState* before, std::span<MixedPoint> at) {
  double volume = 0;
  for (std::size_t q = 0; q < at.size(); ++q) volume += points[q].volume;
  double mean_dilatation = 0;
  for (std::size_t q = 0; q < at.size(); ++q) {
    MixedPoint& point = at[q];
    if (!(point.deformation.determinant() > 0 && (kind == ElementKind::solid || point.deformation(2, 2) > 0)))
      return false;
    point.logarithm = LogarithmicStrain(point.deformation, before[q].inverse_plastic_gradient);
    point.trial.plastic_strain = before[q].plastic_strain;
    point.trial.plastic_dilatation = -std::log(before[q].inverse_plastic_gradient.determinant());
    point.context = step.at(before[q]);
    point.share = points[q].volume / volume;
    mean_dilatation += point.share * point.logarithm.strain().head<3>().sum();
  }
  // The mean is the answer where flow keeps the volume. No dilatation is the start farthest from a cone's apex.
  const bool is_plane = kind == ElementKind::plane_stress;
  return (!is_plane && find_shifts(material, open_direction(kind), is_plane, mean_dilatation, at)) ||
         find_shifts(material, open_direction(kind), is_plane, 0, at);
}

// With B = de/du at fixed shifts and D = dτ/de, the force is Σ V Bᵀ τ. Its derivative is
//   Σ V (Bᵀ D (B + n ds/du) + τ : d²e/du²),   ds = (dπ - n · D B du) / k,
// where dπ is 0 in plane stress, and otherwise follows from Σ V ds = 0.
template <ElementKind kind>
bool Element<kind>::evaluate_general(const materials::Material& material, const LoadStep& step,
                                     const QuadraturePoint* points, const Vector& displacement,
                                     const PointState* before, PointState* after, Vector& force, Matrix& tangent) {
  constexpr bool is_plane = kind == ElementKind::plane_stress;
  const Mandel<> direction = open_direction(kind);
  std::array<MixedPoint, nodes> at;
  for (int q = 0; q < nodes; ++q)
    at[q].deformation = Eigen::Matrix3d::Identity() + displacement_gradient<kind>(points[q], displacement);
  if (!find_stresses(material, step, kind, points, before, at)) return false;

  force.setZero();
  tangent.setZero();
  Vector by_pressure = Vector::Zero();  // d force / dπ
  Vector of_pressure = Vector::Zero();  // dπ / du, times the compliance
  double compliance = 0;
  for (int q = 0; q < nodes; ++q) {
    const MixedPoint& point = at[q];
    const double volume = points[q].volume;
    const auto [first, second] = point.logarithm.derivatives(point.update.stress);
    const materials::MandelMatrix moduli = point.update.tangent();
    const Eigen::Matrix<double, 9, 6> turned = first.transpose();
    const Eigen::Matrix<double, 9, 6> weighted = turned.lazyProduct(moduli);
    const TensorEntries<1> column = weighted.lazyProduct(direction) / point.stiffness;
    const TensorEntries<1> row = turned.lazyProduct((moduli.transpose() * direction).eval()) / point.stiffness;
    const Eigen::Matrix<double, 9, 9> condensed =
        volume * (weighted.lazyProduct(first) + second - (point.stiffness * column).lazyProduct(row.transpose()));
    Eigen::Matrix<double, dofs, 9, Eigen::RowMajor> half = decltype(half)::Zero();
    add_nodal_forces<kind, 9>(points[q], condensed.transpose(), half);
    add_nodal_forces<kind, dofs>(points[q], half.transpose(), tangent);
    add_nodal_forces<kind, 1>(points[q], volume * turned.lazyProduct(point.update.stress), force);
    add_nodal_forces<kind, 1>(points[q], volume * column, by_pressure);
    add_nodal_forces<kind, 1>(points[q], volume * row, of_pressure);
    compliance += points[q].volume / point.stiffness;
    advance(point, is_plane, before[q], after[q]);
  }
  if (!is_plane) tangent += by_pressure * of_pressure.transpose() / compliance;
  return true;
}

template bool Element<ElementKind::plane_stress>::evaluate_general(const materials::Material&, const LoadStep&,
                                                                   const QuadraturePoint*, const Vector&,
                                                                   const PointState*, PointState*, Vector&, Matrix&);
template bool Element<ElementKind::axisymmetric>::evaluate_general(const materials::Material&, const LoadStep&,
                                                                   const QuadraturePoint*, const Vector&,
                                                                   const PointState*, PointState*, Vector&, Matrix&);
template bool Element<ElementKind::solid>::evaluate_general(const materials::Material&, const LoadStep&,
                                                            const QuadraturePoint*, const Vector&, const PointState*,
                                                            PointState*, Vector&, Matrix&);

}  // namespace lamina::mechanics
