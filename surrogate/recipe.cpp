#include "surrogate/recipe.h"

#include <cmath>
#include <limits>

#include "core/files.h"
#include "surrogate/activation.h"
#include "surrogate/initialiser.h"
#include "surrogate/optimiser.h"
#include "surrogate/scaling.h"

namespace lamina::surrogate {

const Key keys::user_module = Key::of_kind(Key::Kind::path, "training.module",
                                           "A TorchScript network of your own, to train in place of lamina's.");

namespace {

constexpr std::size_t largest_module = 1U << 28U;

struct LayerKeys {
  LayerKeys(const std::string& prefix, const std::string& which)
      : width(Key::integer(prefix + "width", "Neurons of " + which).within(1, 4096)),
        activation(Key::choice(prefix + "activation", choices_of(activations()), "Activation of " + which)),
        initialiser(Key::choice(prefix + "initialiser", choices_of(initialisers()), "First weights of " + which)),
        dropout(Key::quantity(prefix + "dropout", units::number, "Share of neurons that drop out in " + which)
                    .within(0, 0.95)) {}

  Key width, activation, initialiser, dropout;
};

const LayerKeys first("training.", "the hidden layers.");
const LayerKeys later("training.later.", "the hidden layers after the first, if they differ.");
const Key depth = Key::integer("training.hidden_layers", "How many there are.").within(1, 32);
const Key output_initialiser = Key::choice("training.output_initialiser", choices_of(initialisers()),
                                           "First weights of the output layer, which is linear.");
const Key scaling = Key::choice("training.scaling", scaling_choices(), "How the inputs are scaled.");
const Key optimiser = Key::choice("training.optimiser", choices_of(optimisers()), "How the weights are updated.");
const Key rate =
    Key::quantity("training.learning_rate", units::number, "The highest rate. The default is the optimiser's.")
        .positive(100);
const Key schedule = Key::choice(
    "training.schedule", {{"one-cycle", "a short rise, then a straight fall to zero"}, {"constant", "no change"}},
    "How the rate changes.");
const Key loss = Key::choice(
    "training.loss", {{"squared", "the mean squared error"}, {"absolute", "the mean absolute error, smoothed at zero"}},
    "What is minimised, on scaled outputs.");
const Key batch = Key::integer("training.batch", "Rows in a step, over all ranks.").within(1, 1e6);
const Key steps = Key::integer("training.steps", "How long to train.").within(1, 1e9);
const Key epochs =
    Key::quantity("training.epochs", units::number, "The same in passes over the rows. Give one of the two.")
        .positive(1e6);
const Key effort =
    Key::quantity("training.effort", units::share, "Scales the steps or the epochs.").positive(1000).otherwise("100 %");
const Key device = Key::choice("training.device",
                               {{"auto", "the CPU, since the CUDA path has never been run"},
                                {"cpu", "the rank's core"},
                                {"cuda", "an NVIDIA GPU"}},
                               "Where the network runs while it learns.")
                       .otherwise("auto");

Key preset_key(const std::vector<Preset>& presets) {
  return Key::choice("training.recipe", choices_of(presets),
                     "Gives values to the keys of the network and its training that the case leaves out.")
      .otherwise(std::string(presets.front().name));
}

/// The keys that shape lamina's own network.
std::vector<Key> layer_keys() {
  return {depth,       first.width,      first.activation,  first.initialiser, first.dropout, output_initialiser,
          later.width, later.activation, later.initialiser, later.dropout};
}

std::shared_ptr<const ModuleFile> read_module(const Case& input) {
  const std::filesystem::path path = input.text(keys::user_module);
  ModuleFile file{input.origin(keys::user_module), path.filename(), {}};
  at_place(file.origin + ": " + keys::user_module.name, [&] { file.bytes = read_file(path, largest_module); });
  return std::make_shared<const ModuleFile>(std::move(file));
}

}  // namespace

std::vector<Key> recipe_keys(const std::vector<Preset>& presets) {
  return {preset_key(presets),
          keys::user_module,
          depth,
          first.width,
          first.activation,
          first.initialiser,
          first.dropout,
          output_initialiser,
          scaling,
          optimiser,
          rate,
          schedule,
          loss,
          batch,
          steps,
          epochs,
          effort,
          device,
          later.width,
          later.activation,
          later.initialiser,
          later.dropout};
}

Case with_preset(const Case& input, const std::vector<Preset>& presets) {
  if (input.has(steps) && input.has(epochs))
    throw input.error(epochs, "training.steps is given too; remove one of them");
  for (const Key& key : layer_keys()) {
    if (input.has(key) && input.has(keys::user_module))
      throw input.error(key, "this shapes lamina's own network, and training.module replaces that; remove one of them");
  }
  const Preset& preset = choose(presets, input.text(preset_key(presets)));
  Case base = Case(input.schema()).with_toml("[training]\n" + preset.toml, preset.name);
  if (input.has(steps)) base = base.without(epochs.name);
  return input.over(base);
}

Recipe read_recipe(const Case& input) {
  Recipe recipe;
  for (long i = 0; i < input.integer(depth); ++i) {
    const auto pick = [&](Key LayerKeys::* key) -> const Key& {
      return i > 0 && input.has(later.*key) ? later.*key : first.*key;
    };
    recipe.hidden.push_back({0, static_cast<std::size_t>(input.integer(pick(&LayerKeys::width))),
                             input.text(pick(&LayerKeys::activation)), input.text(pick(&LayerKeys::initialiser)),
                             input.number_or(pick(&LayerKeys::dropout), 0)});
  }
  recipe.output_initialiser = input.text(output_initialiser);
  if (input.has(keys::user_module)) recipe.module = read_module(input);
  recipe.scaling = input.text(scaling);
  recipe.optimiser = input.text(optimiser);
  recipe.rate = input.number_or(rate, choose(optimisers(), recipe.optimiser).default_rate);
  recipe.anneals = input.text(schedule) == "one-cycle";
  recipe.smooth_within = input.text(loss) == "squared" ? std::numeric_limits<double>::infinity() : 1e-3;
  recipe.batch = static_cast<std::size_t>(input.integer(batch));
  recipe.epochs = input.number(effort) * input.number_or(epochs, 0);
  recipe.steps = std::lround(std::ceil(input.number(effort) * input.number_or(steps, 0)));
  recipe.device = input.text(device);
  return recipe;
}

Layers Recipe::layers(std::size_t inputs, std::size_t outputs) const {
  Layers all = hidden;
  all.push_back({0, outputs, "linear", output_initialiser, 0});
  for (Layer& layer : all)
    layer.inputs = std::exchange(inputs, layer.outputs) / layer.steps + (layer.steps > 1 ? layer.outputs : 0);
  return all;
}

}  // namespace lamina::surrogate
