#pragma once

#include "core/case.h"
#include "fem/distortion/solid.h"
#include "postprocess/report.h"

namespace lamina::distortion {

/// The keys of the table `mechanics` of one alloy, such as `substrate.material`.
struct SolidKeys {
  explicit SolidKeys(const std::string& alloy);
  [[nodiscard]] std::vector<Key> all() const;

  std::string owner;  ///< "substrate" or "deposit"
  Key temperatures, elastic_modulus, poisson_ratio, expansion, yield_stress, hardening_modulus, annealing, card;
};

/// Doubts about the data go into `report`.
[[nodiscard]] SolidProperties read_solid(const Case& input, const SolidKeys& keys, double solidus,
                                         post::Report& report);

}  // namespace lamina::distortion
