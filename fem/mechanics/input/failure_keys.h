#pragma once

#include <memory>

#include "core/case.h"
#include "fem/materials/failure.h"

namespace lamina::mechanics {

/// The keys below a section such as `material.failure`.
struct FailureKeys {
  explicit FailureKeys(const std::string& section);
  [[nodiscard]] std::vector<Key> all() const;

  Key strains, triaxialities, cell_sizes, size_factors, temperature_factors;
  Key exponent, fading_from, fading_exponent, strength;
};

/// The values of `y` over those of `x`, which must rise; empty if the case has no `y`.
[[nodiscard]] materials::PiecewiseLinear read_curve(const Case& input, const Key& x, const Key& y);

/// Null if the material never fails.
[[nodiscard]] std::shared_ptr<const materials::Failure> read_failure(const Case& input, const FailureKeys& keys,
                                                                     const Key& temperatures);

}  // namespace lamina::mechanics
