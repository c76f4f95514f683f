#pragma once

#include "tests/calibration/steel_cards.h"

/// The steel's card with each further model.
namespace lamina::test {

inline calibration::Card with_directions(calibration::Card card) {
  card.orthotropy = {150e9, 120e9, 60e9, 45e9, 50e9, 0.32, 0.28};
  card.ratios = {1.15, 0.9, 0.85, 1.1, 1.25};
  return card;
}

inline calibration::Card with_cone(calibration::Card card) {
  card.friction = 0.1;
  return card;
}

/// Its curve and its modulus fall to 60 % and 80 % at 700 K.
inline calibration::Card with_temperatures(calibration::Card card) {
  card.temperatures = {293.15, 500, 700};
  card.modulus_factors = {1, 0.9, 0.8};
  for (const double factor : {0.85, 0.6}) {
    for (double& stress : card.stresses.emplace_back(card.stresses.front())) stress *= factor;
  }
  return card;
}

inline calibration::Card with_damage(calibration::Card card) {
  card.damage = {{-0.3, -0.2, 0.1, 1. / 3, 0.7}, {0.3, 0.05, 0.05, 0.08, 0.03}, {1e-3, 2e-3, 8e-3}, {1.2, 1, 0.6}, {}};
  if (!card.temperatures.empty()) card.damage.temperature_factors = {1, 1.1, 1.2};
  return card;
}

}  // namespace lamina::test
