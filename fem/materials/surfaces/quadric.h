#pragma once

#include <memory>

#include "fem/materials/surfaces/hill.h"
#include "fem/materials/yield_surface.h"

namespace lamina::materials {

/// (√(σ : P σ) + friction tr σ) / (1 + friction) = σy: Hill's surface in any axes, with Drucker and Prager's term for
/// the pressure (Liu, Huang and Stout 1997). Fits call it most, so its derivatives are written out.
class Quadric final : public YieldSurface {
public:
  explicit Quadric(const Hill& hill = Hill::from_ratios(1, 1, 1, 1, 1), double friction = 0, double dilatancy = 0)
      : friction_(friction), dilatancy_(dilatancy) {
    const auto [f, g, h, l, m, n] = hill;
    form_.topLeftCorner<3, 3>() << g + h, -h, -g, -h, f + h, -f, -g, -f, f + g;
    form_.diagonal().tail<3>() << n, l, m;
  }

  /// P
  [[nodiscard]] const MandelMatrix& form() const { return form_; }
  [[nodiscard]] std::shared_ptr<const Quadric> with_form(const MandelMatrix& form) const {
    auto other = std::make_shared<Quadric>(*this);
    other->form_ = form;
    return other;
  }

  [[nodiscard]] double equivalent_stress(const Mandel<>& stress) const override {
    return (std::sqrt(std::max(stress.dot(form_ * stress), 0.0)) + friction_ * stress.head<3>().sum()) /
           (1 + friction_);
  }

  [[nodiscard]] Mandel<> normal(const Mandel<>& stress) const override {
    const Mandel<> image = form_ * stress;
    return (image / std::sqrt(stress.dot(image)) + friction_ * unit_tensor()) / (1 + friction_);
  }

  [[nodiscard]] SecondOrder potential(const Mandel<>& stress) const override {
    Mandel<> direction = form_ * stress;
    const double root = std::sqrt(stress.dot(direction));
    direction /= root;
    const double scale = 1 / (1 + dilatancy_);
    return {scale * (root + dilatancy_ * stress.head<3>().sum()), scale * (direction + dilatancy_ * unit_tensor()),
            scale / root * (form_ - direction.lazyProduct(direction.transpose()))};
  }

  [[nodiscard]] bool is_associated() const override { return friction_ == dilatancy_; }

private:
  MandelMatrix form_ = MandelMatrix::Zero();
  double friction_, dilatancy_;
};

}  // namespace lamina::materials
