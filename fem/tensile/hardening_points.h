#pragma once

#include "fem/tensile/hardening.h"

/// The laws that are given by points, not by a formula.
namespace lamina::tensile {

[[nodiscard]] std::unique_ptr<Hardening> make_table(const Case& input);
[[nodiscard]] std::unique_ptr<Hardening> make_spline(const Case& input);

}  // namespace lamina::tensile
