#pragma once

#include "core/case.h"
#include "surrogate/recipe.h"

namespace lamina::tensile {

namespace keys {
extern const Key material_file, material_units, material_id;
extern const Key force_noise, strain_offset, strength_spread, extension_spread, test_curve, folds;
extern const Key fitted_law, method, network, until, failure, each, fitted;
extern const Key card_units, card_id, card_name, rate_law;
}  // namespace keys

/// The choices of `calibration.method`, in their order.
enum class Method { automatic, least_squares, network, network_refined, response_surface, evolution };

[[nodiscard]] Method method_of(const Case& input);
[[nodiscard]] const std::string& name_of(Method method);
[[nodiscard]] inline bool needs_network(Method method) {
  return method == Method::network || method == Method::network_refined;
}

/// The law that `calibration.law` names, else the case's own; nothing if the fit is to choose.
[[nodiscard]] std::optional<std::string> named_law(const Case& input);

[[nodiscard]] const std::vector<surrogate::Preset>& presets();

}  // namespace lamina::tensile
