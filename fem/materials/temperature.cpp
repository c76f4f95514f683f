#include "fem/materials/temperature.h"

#include <algorithm>
#include <cmath>

namespace lamina::materials {
namespace {

class OverTemperature final : public Hardening {
public:
  explicit OverTemperature(std::vector<Isotherm> isotherms) : isotherms_(std::move(isotherms)) {}

  [[nodiscard]] Point yield_stress(double plastic_strain, double rate, double temperature) const override {
    const auto on = [&](const Isotherm& isotherm, double weight) -> Point {
      const Point own = isotherm.law->yield_stress(plastic_strain, rate, isotherm.temperature);
      const double scale = weight * isotherm.factor;
      return {scale * own.stress, scale * own.slope, scale * own.rate_slope};
    };
    const auto hot = std::ranges::lower_bound(isotherms_, temperature, {}, &Isotherm::temperature);
    if (hot == isotherms_.end()) return on(hot[-1], 1);
    if (hot == isotherms_.begin() || hot->temperature == temperature) return on(*hot, 1);
    const double weight = (temperature - hot[-1].temperature) / (hot->temperature - hot[-1].temperature);
    const Point a = on(hot[-1], 1 - weight);
    const Point b = on(*hot, weight);
    return {a.stress + b.stress, a.slope + b.slope, a.rate_slope + b.rate_slope};
  }

private:
  std::vector<Isotherm> isotherms_;
};

}  // namespace

std::unique_ptr<Hardening> over_temperature(std::vector<Isotherm> isotherms) {
  return std::make_unique<OverTemperature>(std::move(isotherms));
}

Material at_temperature(Material material, double temperature) {
  if (temperature != room_temperature) material.hardening = over_temperature({{temperature, material.hardening}});
  const double factor = material.modulus_factor(temperature);
  material.modulus_factor = {};
  material.elasticity.bulk_modulus *= factor;
  material.elasticity.shear_modulus *= factor;
  if (material.anisotropy) {
    material.anisotropy =
        std::make_shared<Anisotropy>(Anisotropy{factor * material.stiffness(), material.compliance() / factor});
  }
  if (material.failure) {
    Failure failure = *material.failure;
    for (double& strain : failure.strain.y) strain *= failure.temperature_factor(temperature);
    failure.temperature_factor = {};
    material.failure = std::make_shared<Failure>(std::move(failure));
  }
  return material;
}

}  // namespace lamina::materials
