#include "fem/materials/orthotropy.h"

#include <Eigen/Cholesky>

#include "core/error.h"
#include "fem/materials/surfaces/quadric.h"

namespace lamina::materials {
namespace {

/// The matrix of σ → Q σ Qᵀ.
MandelMatrix rotation_of(const Eigen::Matrix3d& axes) {
  MandelMatrix rotation;
  for (int i = 0; i < 6; ++i) rotation.col(i) = to_mandel(axes * to_matrix(Mandel<>::Unit(i)) * axes.transpose());
  return rotation;
}

MandelMatrix turned(const MandelMatrix& form, const MandelMatrix& rotation) {
  return rotation.transpose().lazyProduct(form.lazyProduct(rotation).eval());
}

MandelMatrix uncoupled(const MandelMatrix& form) {
  MandelMatrix result = form.diagonal().asDiagonal();
  result.topLeftCorner<3, 3>() = form.topLeftCorner<3, 3>();
  return result;
}

class TurnedSurface final : public YieldSurface {
public:
  TurnedSurface(std::shared_ptr<const YieldSurface> surface, const MandelMatrix& rotation)
      : surface_(std::move(surface)), rotation_(rotation) {}

  [[nodiscard]] double equivalent_stress(const Mandel<>& stress) const override {
    return surface_->equivalent_stress(rotation_ * stress);
  }
  [[nodiscard]] Mandel<> normal(const Mandel<>& stress) const override {
    return rotation_.transpose() * surface_->normal(rotation_ * stress);
  }
  [[nodiscard]] SecondOrder potential(const Mandel<>& stress) const override {
    const SecondOrder own = surface_->potential(rotation_ * stress);
    return {own.value, rotation_.transpose() * own.gradient, turned(own.hessian, rotation_)};
  }
  [[nodiscard]] bool is_associated() const override { return surface_->is_associated(); }

private:
  std::shared_ptr<const YieldSurface> surface_;
  MandelMatrix rotation_;
};

}  // namespace

MandelMatrix Orthotropy::compliance() const {
  MandelMatrix matrix = MandelMatrix::Zero();
  for (int k = 0; k < 3; ++k) {
    const int i = k % 2;
    const int j = k == 0 ? 1 : 2;
    matrix(k, k) = 1 / moduli[k];
    matrix(i, j) = matrix(j, i) = -poisson_ratios[k] / moduli[i];
    matrix(3 + k, 3 + k) = 1 / (2 * shear_moduli[k]);
  }
  return matrix;
}

Material with_compliance(Material material, const MandelMatrix& compliance) {
  const Eigen::LLT<MandelMatrix> factors(compliance);
  if (factors.info() != Eigen::Success)
    throw input_error("these moduli and Poisson's ratios give no stable material; lower the ratios");
  material.anisotropy = std::make_shared<Anisotropy>(Anisotropy{factors.solve(MandelMatrix::Identity()), compliance});
  if (!material.surface) material.surface = std::make_shared<Quadric>();
  return material;
}

Material turned(Material material, const Eigen::Matrix3d& axes) {
  if (axes.isIdentity()) return material;
  const MandelMatrix rotation = rotation_of(axes);
  if (material.anisotropy) material = with_compliance(material, turned(material.compliance(), rotation));
  if (const auto* quadric = dynamic_cast<const Quadric*>(material.surface.get())) {
    material.surface = quadric->with_form(turned(quadric->form(), rotation));
  } else if (material.surface && !has_symmetry(*material.surface, axes)) {
    material.surface = std::make_shared<TurnedSurface>(material.surface, rotation);
  }
  return material;
}

Material without_shear_coupling(Material material) {
  if (material.anisotropy) material = with_compliance(material, uncoupled(material.compliance()));
  if (const auto* quadric = dynamic_cast<const Quadric*>(material.surface.get()))
    material.surface = quadric->with_form(uncoupled(quadric->form()));
  return material;
}

bool has_symmetry(const Material& material, const Eigen::Matrix3d& transformation) {
  return (!material.surface || has_symmetry(*material.surface, transformation)) &&
         turned(material.compliance(), rotation_of(transformation)).isApprox(material.compliance(), 1e-4);
}

}  // namespace lamina::materials
