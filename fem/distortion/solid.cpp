#include "fem/distortion/solid.h"

#include <algorithm>
#include <cmath>

#include "core/table.h"
#include "fem/materials/consistency.h"

namespace lamina::distortion {
namespace {

using materials::Elasticity;
using materials::room_temperature;
using materials::unit_tensor;

// Shares of the values at 20 °C.
constexpr double least_share = 0.01;  // of a hot solid's modulus and yield stress, and of the melt's bulk modulus
constexpr double melt_shear_share = 1e-3;
constexpr double void_share = 1e-6;  // what is not there yet follows the part, and carries nothing

double value_at(const SolidProperties& properties, const std::vector<double>& values, double temperature) {
  return interpolate(properties.temperatures, values, temperature);
}

/// σy = σ₀(T) + H(T) p, or a card's curve at the nearest temperature Tc that it covers, times σ₀(T) / σ₀(Tc).
class HotHardening final : public materials::Hardening {
public:
  explicit HotHardening(SolidProperties properties)
      : properties_(std::move(properties)), cold_(value_at(properties_, properties_.yield_stress, room_temperature)) {}

  [[nodiscard]] Point yield_stress(double plastic_strain, double /*rate*/, double temperature) const override {
    const double initial = first_yield(temperature);
    if (properties_.curve) {
      const double covered = std::clamp(temperature, properties_.curve_range[0], properties_.curve_range[1]);
      const Point point = properties_.curve->yield_stress(plastic_strain, 0, covered);
      const double factor = initial / first_yield(covered);
      return {factor * point.stress, factor * point.slope};
    }
    const double slope = value_at(properties_, properties_.hardening_modulus, temperature);
    return {initial + slope * plastic_strain, slope};
  }

private:
  [[nodiscard]] double first_yield(double temperature) const {
    return std::max(value_at(properties_, properties_.yield_stress, temperature), least_share * cold_);
  }

  SolidProperties properties_;
  double cold_;
};

Mandel<> deviator_of(const Mandel<>& tensor) { return tensor - tensor.head<3>().mean() * unit_tensor(); }

Mandel<> hooke(const Elasticity& elasticity, const Mandel<>& strain) {
  return 2 * elasticity.shear_modulus * deviator_of(strain) +
         elasticity.bulk_modulus * strain.head<3>().sum() * unit_tensor();
}

}  // namespace

MandelMatrix PointResponse::tangent(const Elasticity& elasticity) const {
  MandelMatrix matrix = Elasticity{elasticity.bulk_modulus, secant_share * elasticity.shear_modulus}.stiffness();
  if (plastic_increment == 0) return matrix;
  const Mandel<> normal = deviator_of(stress).normalized();
  return matrix + flow_modulus * normal * normal.transpose();
}

Solid::Solid(SolidProperties properties)
    : properties_(std::move(properties)),
      material_(Elasticity::isotropic(value_at(properties_, properties_.elastic_modulus, room_temperature),
                                      value_at(properties_, properties_.poisson_ratio, room_temperature)),
                std::make_shared<HotHardening>(properties_)) {}

Elasticity Solid::elasticity_at(double temperature) const {
  return Elasticity::isotropic(std::max(value_at(properties_, properties_.elastic_modulus, temperature),
                                        least_share * material_.elastic_modulus()),
                               value_at(properties_, properties_.poisson_ratio, temperature));
}

double Solid::thermal_strain(double temperature) const {
  const double solid = std::min(temperature, properties_.solidus);
  return value_at(properties_, properties_.expansion, solid) * (solid - room_temperature);
}

// Recovery takes time: at the share f of the way through the range, each second erases the share f of what is left.
// The temperature and the plastic strain are taken to change evenly over the increment.
Solid::Kept Solid::kept_hardening(double from, double to, double seconds) const {
  constexpr int parts = 16;
  const auto [start, end] = properties_.annealing;
  if (to >= end) return {0, 0};
  if (std::max(from, to) <= start) return {1, 1};
  Kept kept{1, 0};
  for (int part = 0; part < parts; ++part) {
    const double temperature = std::lerp(std::min(from, properties_.solidus), to, (part + 0.5) / parts);
    const double share = temperature >= end     ? 0
                         : temperature <= start ? 1
                                                : std::pow((end - temperature) / (end - start), seconds / parts);
    kept = {share * kept.earlier, share * (kept.added + 1.0 / parts)};
  }
  return kept;
}

PointLoad Solid::load(const PointState& state, double temperature, double seconds) const {
  const auto [bulk, shear] = material_.elasticity;
  if (!state.has_material()) return {.elasticity = {void_share * bulk, void_share * shear}, .temperature = temperature};
  const Mandel<> expansion = (thermal_strain(temperature) - thermal_strain(state.temperature)) * unit_tensor();
  if (temperature >= properties_.solidus)
    return {{least_share * bulk, melt_shear_share * shear}, -expansion, SolidProperties::never, 0, temperature};
  const Kept kept = kept_hardening(state.temperature, temperature, seconds);
  const double left = kept.earlier * state.hardening_strain;
  return {elasticity_at(temperature),
          Mandel<>(state.elastic_strain.data()) - expansion,
          material_.yield_stress(left, 0, temperature).stress,
          left,
          temperature,
          kept.added};
}

// The radial return (Simo and Hughes 1998, box 3.2), with e the trial elastic strain and k the kept share:
//   q = √6 G |dev e|,   q - 3 G Δp = σy(p + k Δp, T),   σ = K tr(e) I + 2 G (1 - 3 G Δp / q) dev e.
PointResponse Solid::respond(const PointLoad& load, const Mandel<>& strain_increment) const {
  constexpr double least_hardening = 1e-4;  // over 3 G, in the tangent alone; it keeps that definite
  const double shear = load.elasticity.shear_modulus;
  PointResponse response{load.trial_strain + strain_increment, {}};
  const Mandel<> deviator = deviator_of(response.elastic_strain);
  const double trial = shear * std::sqrt(6 * deviator.squaredNorm());
  if (trial > (1 + 1e-9) * load.yield_stress) {
    const double kept = std::max(load.kept_share, 1e-9);
    const materials::PlasticIncrement hardening =
        solve({trial, 3 * shear / kept, 1, load.hardening_strain}, material_, {.temperature = load.temperature}, 0);
    const double stiffness = std::max(kept * hardening.stiffness, (1 + least_hardening) * 3 * shear);
    response.plastic_increment = hardening.value / kept;
    response.secant_share = 1 - 3 * shear * response.plastic_increment / trial;
    response.flow_modulus = 6 * shear * shear * (response.plastic_increment / trial - 1 / stiffness);
    response.elastic_strain -= (1 - response.secant_share) * deviator;
  }
  response.stress = hooke(load.elasticity, response.elastic_strain);
  return response;
}

PointState Solid::after(const PointState& state, const PointLoad& load, const PointResponse& response) const {
  PointState next{.temperature = load.temperature};
  if (!state.has_material() || load.temperature >= properties_.solidus) return next;
  std::ranges::copy(response.elastic_strain, next.elastic_strain.begin());
  next.hardening_strain = load.hardening_strain + load.kept_share * response.plastic_increment;
  next.plastic_strain = state.plastic_strain + response.plastic_increment;
  return next;
}

Mandel<> Solid::stress(const PointState& state) const {
  return hooke(elasticity_at(state.temperature), Mandel<>(state.elastic_strain.data()));
}

double Solid::yield_stress(const PointState& state) const {
  return material_.yield_stress(state.hardening_strain, 0, state.temperature).stress;
}

}  // namespace lamina::distortion
