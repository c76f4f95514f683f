#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "surrogate/layer.h"
#include "surrogate/module_file.h"

namespace lamina::surrogate {

/// A named set of values for the keys of a recipe, as TOML below `[training]`.
struct Preset {
  std::string_view name;
  std::string_view text;
  std::string toml;
};

namespace keys {
extern const Key user_module;
}

/// The keys that shape a network and its training. `training.recipe` chooses among `presets`; the first is the default.
[[nodiscard]] std::vector<Key> recipe_keys(const std::vector<Preset>& presets);

/// How to build and train a network.
struct Recipe {
  Layers hidden;  ///< their `inputs` are not set
  std::string output_initialiser;
  std::shared_ptr<const ModuleFile> module;  ///< if there is one, it takes the place of those two
  std::string scaling;
  std::string optimiser;
  double rate = 0;
  bool anneals = false;
  double smooth_within = 0;  ///< the loss is quadratic up to this scaled error and linear beyond; infinite for the MSE
  std::size_t batch = 0;
  double epochs = 0;  ///< 0 if `steps` is given
  long steps = 0;
  std::string device;

  [[nodiscard]] Layers layers(std::size_t inputs, std::size_t outputs) const;
};

/// The case with its preset's values for the keys that it does not give.
[[nodiscard]] Case with_preset(const Case& input, const std::vector<Preset>& presets);
/// Reads a case that came from `with_preset`.
[[nodiscard]] Recipe read_recipe(const Case& input);

}  // namespace lamina::surrogate
