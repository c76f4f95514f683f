#pragma once

#include <vector>

#include "fem/materials/material.h"

namespace lamina::materials {

/// The yield curve at one temperature: a law times a factor.
struct Isotherm {
  double temperature;
  std::shared_ptr<const Hardening> law;
  double factor = 1;
};

/// Linear in the temperature between the isotherms, which rise, and the nearest one beyond them.
[[nodiscard]] std::unique_ptr<Hardening> over_temperature(std::vector<Isotherm> isotherms);

/// The material as it is at this temperature, whatever a step's temperature says.
[[nodiscard]] Material at_temperature(Material material, double temperature);

}  // namespace lamina::materials
