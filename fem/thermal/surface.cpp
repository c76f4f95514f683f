#include "fem/thermal/surface.h"

namespace lamina::thermal {

void Surface::change(std::int32_t slot, int sign, double convection, double radiation) {
  if (convection == 0 && radiation == 0) return;
  if (place_[slot] < 0) {
    place_[slot] = static_cast<std::int32_t>(patches_.size());
    patches_.push_back({slot});
  }
  Patch& patch = patches_[place_[slot]];
  patch.faces += sign;
  patch.convection += sign * convection;
  patch.radiation += sign * radiation;
  if (patch.faces > 0) return;
  patch = patches_.back();
  place_[patch.slot] = place_[slot];
  place_[slot] = -1;
  patches_.pop_back();
}

double Surface::cool(const EnthalpyTable& table, double ambient, double step, std::span<const double> inverse_volume,
                     std::span<double> enthalpy) const {
  const auto fourth = [](double t) { return (t * t) * (t * t); };
  double total = 0;
  for (const Patch& patch : patches_) {
    const double temperature = table.temperature(enthalpy[patch.slot]);
    const double loss =
        step * (patch.convection * (temperature - ambient) + patch.radiation * (fourth(temperature) - fourth(ambient)));
    enthalpy[patch.slot] -= loss * inverse_volume[patch.slot];
    total += loss;
  }
  return total;
}

}  // namespace lamina::thermal
