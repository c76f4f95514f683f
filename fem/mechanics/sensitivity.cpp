#include "fem/mechanics/sensitivity.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>

#include "fem/materials/surfaces/quadric.h"
#include "fem/mechanics/mixed_point.h"

namespace lamina::mechanics {
namespace {

using Eigen::Matrix3d;
using materials::Mandel;
using PointChange = Sensitivity::PointChange;

/// The fast path keeps Cp⁻¹, and in 2D only its part in the plane. Any root of it serves an isotropic material as Fp⁻¹.
PointState in_general_form(PointState point, int dimension) {
  Matrix3d metric = point.plastic_metric;
  if (dimension == 2) metric(2, 2) = 1 / metric.topLeftCorner<2, 2>().determinant();
  point.inverse_plastic_gradient = metric.llt().matrixL();
  return point;
}

/// A cell at the end of a converged step, as a linear map from changes of its displacements, its history and its
/// material to those of its forces and its new history.
template <ElementKind kind>
class LinearisedCell {
public:
  static constexpr int nodes = Element<kind>::nodes;
  using Vector = typename Element<kind>::Vector;

  bool set_up(const materials::Material& material, const std::vector<MaterialChange>& changes, const LoadStep& step,
              const QuadraturePoint* points, const Vector& displacement, const PointState* before) {
    points_ = points;
    std::array<MixedPoint, nodes> mixed;
    for (int q = 0; q < nodes; ++q)
      mixed[q].deformation = Matrix3d::Identity() + displacement_gradient<kind>(points[q], displacement);
    if (!find_stresses(material, step, kind, points, before, mixed)) return false;
    for (int q = 0; q < nodes; ++q) at_[q] = linearised(mixed[q], before[q].inverse_plastic_gradient);
    effects_.reserve(changes.size() * nodes);
    for (const auto& [changed, size] : changes) {
      for (const MixedPoint& point : mixed) {
        const auto effect = materials::effect_of(changed, material, point.trial, point.context, point.update);
        effects_.push_back({effect.trial / size, effect.elastic_strain / size});
      }
    }
    compliance_ = material.compliance();
    return true;
  }

  /// Fe = F Fp⁻¹ changes as it would by δF + F L, and P = Pe Fp⁻ᵀ by a further P Lᵀ. The shifts follow from
  /// n · δτ = δπ as in the element. If the history `advances`, it becomes that of the step's end.
  Vector force_change(std::size_t parameter, const Vector& displacement, PointChange* history, bool advances) const {
    const Mandel<> direction = open_direction(kind);
    const materials::ParameterEffect* effects = &effects_[parameter * nodes];
    std::array<TensorEntries<1>, nodes> deformation;
    std::array<Mandel<>, nodes> strain;
    std::array<Eigen::Matrix<double, 7, 1>, nodes> response;  // of the stress and the plastic increment
    double pressure = 0;
    double compliance = 0;
    for (int q = 0; q < nodes; ++q) {
      const Point& point = at_[q];
      const Matrix3d& distortion = history[q].distortion;
      deformation[q] =
          (displacement_gradient<kind>(points_[q], displacement) + point.deformation * distortion).reshaped();
      strain[q] = point.logarithm.first.lazyProduct(deformation[q]);
      Eigen::Matrix<double, 8, 1> trial;
      trial << strain[q], history[q].plastic_strain, -distortion.trace();
      response[q] = point.jacobian.lazyProduct((trial + effects[q].trial).eval());
      pressure += points_[q].volume * direction.dot(response[q].template head<6>()) / point.stiffness;
      compliance += points_[q].volume / point.stiffness;
    }
    pressure = kind == ElementKind::plane_stress ? 0 : pressure / compliance;

    Vector force = Vector::Zero();
    for (int q = 0; q < nodes; ++q) {
      const Point& point = at_[q];
      const Mandel<> shift = (pressure - direction.dot(response[q].template head<6>())) / point.stiffness * direction;
      response[q] += point.jacobian.template leftCols<6>().lazyProduct(shift);
      const Mandel<> stress = response[q].template head<6>();
      const Matrix3d carried = point.piola * history[q].distortion.transpose();
      const TensorEntries<1> piola = point.logarithm.second.lazyProduct(deformation[q]) +
                                     point.logarithm.first.transpose().lazyProduct(stress) + carried.reshaped();
      add_nodal_forces<kind, 1>(points_[q], points_[q].volume * piola, force);
      if (!advances || !point.flows) continue;
      const Matrix3d flow = materials::to_matrix(compliance_ * stress + effects[q].elastic_strain - strain[q] - shift);
      history[q].distortion +=
          point.from_axes * point.weights.cwiseProduct(point.axes.transpose() * flow * point.axes) * point.to_axes;
      history[q].plastic_strain += response[q][6];
    }
    return force;
  }

private:
  struct Point {
    Matrix3d deformation, piola;
    LogarithmicStrain::Derivatives logarithm;
    Eigen::Matrix<double, 7, 8> jacobian;
    double stiffness;
    bool flows;
    Matrix3d axes, weights, from_axes, to_axes;
  };

  /// Fp⁻¹ ← Fp⁻¹ exp(A) adds Fp⁻¹ δexp(A) exp(-A) Fp to L. In the axes of A, whose values are a, the middle factor is
  /// δA_ij (exp(a_i - a_j) - 1) / (a_i - a_j).
  static Point linearised(const MixedPoint& mixed, const Matrix3d& inverse_plastic_gradient) {
    Point point;
    point.deformation = mixed.deformation;
    point.logarithm = mixed.logarithm.derivatives(mixed.update.stress);
    point.piola.reshaped() = point.logarithm.first.transpose().lazyProduct(mixed.update.stress);
    point.jacobian = mixed.update.jacobian;
    point.stiffness = mixed.stiffness;
    point.flows = mixed.update.plastic_increment > 0;
    if (!point.flows) return point;
    const Eigen::SelfAdjointEigenSolver<Matrix3d> flow(
        materials::to_matrix(mixed.update.elastic_strain - mixed.trial.elastic_strain));
    point.axes = flow.eigenvectors();
    point.weights = Matrix3d::NullaryExpr([&](Eigen::Index i, Eigen::Index j) {
      const double gap = flow.eigenvalues()[i] - flow.eigenvalues()[j];
      return gap == 0 ? 1 : std::expm1(gap) / gap;
    });
    point.from_axes = inverse_plastic_gradient * point.axes;
    point.to_axes = point.from_axes.inverse();
    return point;
  }

  const QuadraturePoint* points_ = nullptr;
  std::array<Point, nodes> at_;
  std::vector<materials::ParameterEffect> effects_;  ///< parameter after parameter
  materials::MandelMatrix compliance_;
};

}  // namespace

Sensitivity::Sensitivity(Equilibrium& equilibrium, const materials::Material& material,
                         std::vector<MaterialChange> changes)
    : equilibrium_(equilibrium),
      is_on_fast_path_(!material.surface),
      material_(material),
      changes_(std::move(changes)) {
  const Mesh& mesh = equilibrium.mesh();
  derivatives_.assign(changes_.size(),
                      {std::vector<double>(mesh.unknowns()), std::vector<PointChange>(mesh.quadrature.size())});
  if (!is_on_fast_path_) return;
  material_.surface = std::make_shared<materials::Quadric>();
  for (MaterialChange& change : changes_) change.material.surface = material_.surface;
}

bool Sensitivity::follow(const AcceptedStep& step) {
  using enum ElementKind;
  if (step.has_snapped || changes_.empty()) return true;
  const ElementKind kind = equilibrium_.mesh().kind;
  return kind == solid ? follow_cells<solid>(step)
                       : (kind == axisymmetric ? follow_cells<axisymmetric>(step) : follow_cells<plane_stress>(step));
}

// K δu = -δr, where δr is the change of the forces at fixed displacements.
template <ElementKind kind>
bool Sensitivity::follow_cells(const AcceptedStep& step) {
  using Cell = Element<kind>;
  const Mesh& mesh = equilibrium_.mesh();
  const Constraints& constraints = equilibrium_.constraints();
  const auto unknown = [&](std::size_t cell, int i) {
    return mesh.corners_of(cell)[i / Cell::dim] * Cell::dim + i % Cell::dim;
  };
  const auto gather = [&](std::size_t cell, const std::vector<double>& values) -> typename Cell::Vector {
    return Cell::Vector::NullaryExpr([&](Eigen::Index i) { return values[unknown(cell, static_cast<int>(i))]; });
  };

  std::vector<LinearisedCell<kind>> cells(mesh.cells());
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    std::array<PointState, Cell::nodes> before;
    for (int q = 0; q < Cell::nodes; ++q) {
      const PointState& point = step.before.points[cell * Cell::nodes + q];
      before[q] = is_on_fast_path_ ? in_general_form(point, Cell::dim) : point;
    }
    if (!cells[cell].set_up(material_, changes_, step.context, &mesh.quadrature[cell * Cell::nodes],
                            gather(cell, step.after.displacement), before.data())) {
      return false;
    }
  }

  for (std::size_t parameter = 0; parameter < derivatives_.size(); ++parameter) {
    StateChange& change = derivatives_[parameter];
    const auto forces = [&](bool advances) {
      std::vector<double> sums(mesh.unknowns());
      for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        const typename Cell::Vector force = cells[cell].force_change(parameter, gather(cell, change.displacement),
                                                                     &change.points[cell * Cell::nodes], advances);
        for (int i = 0; i < Cell::dofs; ++i) sums[unknown(cell, i)] += force[i];
      }
      return sums;
    };
    std::ranges::fill(change.displacement, 0);
    const std::vector<double> residual = forces(false);
    for (std::size_t i = 0; i < residual.size(); ++i)
      change.displacement[i] = constraints.is_prescribed[i] != 0 ? 0 : -residual[i];
    if (!equilibrium_.solve_with_tangent(change.displacement)) return false;
    const std::vector<double> reactions = forces(true);
    change.resultant = 0;
    for (std::size_t i = 0; i < constraints.resultant_weights.size(); ++i)
      change.resultant += constraints.resultant_weights[i] * reactions[i];
  }
  return true;
}

}  // namespace lamina::mechanics
