#pragma once

#include <array>
#include <limits>
#include <memory>
#include <vector>

#include "fem/materials/material.h"

/// Thermo-elasto-plasticity at small strain, with von Mises's surface and isotropic hardening.
namespace lamina::distortion {

using materials::Mandel;
using materials::MandelMatrix;

/// An alloy's mechanical properties. They are straight lines between `temperatures`, and constant outside them.
struct SolidProperties {
  static constexpr double never = std::numeric_limits<double>::infinity();

  std::vector<double> temperatures, elastic_modulus, poisson_ratio, yield_stress, hardening_modulus;
  std::vector<double> expansion;  ///< the mean from 20 °C
  /// If not null, the flow curve within `curve_range`. Beyond that `yield_stress` scales it. `hardening_modulus` then
  /// does not count.
  std::shared_ptr<const materials::Hardening> curve;
  std::array<double, 2> curve_range{};  ///< the lowest and the highest temperature
  double solidus = never;
  std::array<double, 2> annealing{never, never};  ///< where it starts, and where it is complete
};

/// The history of one quadrature point. Checkpoints hold it byte for byte.
struct PointState {
  std::array<double, 6> elastic_strain{};  ///< in Mandel's notation
  double hardening_strain = 0;             ///< the plastic strain that annealing has left
  double plastic_strain = 0;               ///< since it last froze
  double temperature = 0;                  ///< 0 while there is no material

  [[nodiscard]] bool has_material() const { return temperature > 0; }
};

/// What a point starts an increment with.
struct PointLoad {
  materials::Elasticity elasticity;
  Mandel<> trial_strain = Mandel<>::Zero();  ///< the elastic one, if the point did not deform
  double yield_stress = SolidProperties::never;
  double hardening_strain = 0;
  double temperature = 0;
  double kept_share = 0;  ///< of the increment's hardening
};

struct PointResponse {
  Mandel<> elastic_strain, stress;
  double plastic_increment = 0;
  double secant_share = 1;  ///< deviatoric stress over deviatoric trial stress
  double flow_modulus = 0;  ///< what flow adds to the tangent along the stress deviator; not positive

  [[nodiscard]] MandelMatrix tangent(const materials::Elasticity& elasticity) const;
};

class Solid {
public:
  explicit Solid(SolidProperties properties);

  /// For an increment that takes `seconds` and ends at `temperature`.
  [[nodiscard]] PointLoad load(const PointState& state, double temperature, double seconds) const;
  [[nodiscard]] PointResponse respond(const PointLoad& load, const Mandel<>& strain_increment) const;
  /// New and molten material is left free of stress and of hardening.
  [[nodiscard]] PointState after(const PointState& state, const PointLoad& load, const PointResponse& response) const;

  [[nodiscard]] Mandel<> stress(const PointState& state) const;
  [[nodiscard]] double yield_stress(const PointState& state) const;
  /// At 20 °C.
  [[nodiscard]] const materials::Material& material() const { return material_; }

private:
  /// The shares that annealing leaves of the hardening before an increment, and of what that adds.
  struct Kept {
    double earlier, added;
  };

  [[nodiscard]] materials::Elasticity elasticity_at(double temperature) const;
  [[nodiscard]] double thermal_strain(double temperature) const;
  [[nodiscard]] Kept kept_hardening(double from, double to, double seconds) const;

  SolidProperties properties_;
  materials::Material material_;
};

}  // namespace lamina::distortion
