#pragma once

#include "core/key.h"
#include "surrogate/recipe.h"

namespace lamina::thermal {

namespace keys {
extern const Key probes;
extern const Key features, hold_out, training_layers, most_rows, shown_run;
extern const Key model, extrapolate, verify;
}  // namespace keys

[[nodiscard]] const std::vector<surrogate::Preset>& presets();

}  // namespace lamina::thermal
