#pragma once

#include <string_view>
#include <vector>

#include "core/random.h"
#include "surrogate/layer.h"

namespace lamina::surrogate {

/// One row of the table of initialisers, which are defined as in Keras 2.3.
struct Initialiser {
  std::string_view name;
  std::string_view text;
  double (*draw)(double inputs, double outputs, Random&);
};

[[nodiscard]] const std::vector<Initialiser>& initialisers();

/// Biases start at zero.
[[nodiscard]] std::vector<float> initial_weights(const Layers& layers, Random random);

}  // namespace lamina::surrogate
