#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fem/thermal/enthalpy_table.h"

namespace lamina::thermal {

inline constexpr double stefan_boltzmann = 5.670374419e-8;

/// The free faces of one alloy, lumped to its slots.
class Surface {
public:
  explicit Surface(std::size_t slots) : place_(slots, -1) {}

  /// Adds a piece of face to a slot (`sign` 1) or buries it (-1). Convection is in W/K, radiation in W/K⁴.
  void change(std::int32_t slot, int sign, double convection, double radiation);

  /// Takes the step's losses from the enthalpy and returns them, in joules.
  double cool(const EnthalpyTable& table, double ambient, double step, std::span<const double> inverse_volume,
              std::span<double> enthalpy) const;

private:
  struct Patch {
    std::int32_t slot = 0;
    int faces = 0;
    double convection = 0;
    double radiation = 0;
  };

  std::vector<Patch> patches_;
  std::vector<std::int32_t> place_;
};

}  // namespace lamina::thermal
