#pragma once

#include <memory>

#include "fem/materials/elasticity.h"
#include "fem/materials/failure.h"
#include "fem/materials/hardening.h"
#include "fem/materials/yield_surface.h"

namespace lamina::materials {

/// What a return map needs to know of the load step at its point.
struct StepContext {
  double inverse_duration = 0;  ///< 0 if rates do not count
  double temperature = room_temperature;
  double stabilisation = 0;      ///< an extra hardening modulus that acts on this step's plastic strain only
  double earlier_increment = 0;  ///< plastic strain from earlier parts of the step, which counts towards its rate
};

/// Elasticity with directions, in Mandel's notation.
struct Anisotropy {
  MandelMatrix stiffness, compliance;
};

/// Plasticity at finite strain with isotropic hardening. The equivalent stress of the Cauchy stress τ / J is at most
/// the yield stress.
struct Material {
  Material(const Elasticity& moduli, std::shared_ptr<const Hardening> law,
           std::shared_ptr<const YieldSurface> yield_surface = nullptr)
      : elasticity(moduli),
        hardening(std::move(law)),
        surface(std::move(yield_surface)),
        least_stress(1e-3 * hardening->yield_stress(0, 0, room_temperature).stress) {}

  Elasticity elasticity;
  std::shared_ptr<const Hardening> hardening;
  std::shared_ptr<const YieldSurface> surface;  ///< null for von Mises's by the radial return, which is the fast path
  double least_stress;                          ///< a floor under the yield stress, so that a return always exists
  /// If set, it takes the place of `elasticity`, which then only gives scales. It needs a `surface`.
  std::shared_ptr<const Anisotropy> anisotropy;
  std::shared_ptr<const Failure> failure;  ///< null if the material never fails
  PiecewiseLinear modulus_factor;          ///< over the temperature; `at_temperature` applies it

  [[nodiscard]] MandelMatrix stiffness() const { return anisotropy ? anisotropy->stiffness : elasticity.stiffness(); }
  [[nodiscard]] MandelMatrix compliance() const {
    return anisotropy ? anisotropy->compliance : elasticity.compliance();
  }

  [[nodiscard]] Hardening::Point yield_stress(double plastic_strain, double rate = 0,
                                              double temperature = room_temperature) const {
    const Hardening::Point point = hardening->yield_stress(plastic_strain, rate, temperature);
    return point.stress > least_stress ? point : Hardening::Point{least_stress};
  }
  /// At the end of a step that adds `increment` to the plastic strain.
  [[nodiscard]] Hardening::Point yield_stress_after(double plastic_strain, double increment,
                                                    const StepContext& step) const {
    return yield_stress(plastic_strain + increment, (step.earlier_increment + increment) * step.inverse_duration,
                        step.temperature);
  }
  [[nodiscard]] double elastic_modulus() const { return elasticity.elastic_modulus(); }
};

}  // namespace lamina::materials
