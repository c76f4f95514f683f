#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace lamina::surrogate {

/// A dense layer. Its weights are a matrix with a row for each output, and the bias as the last column.
/// The matrices of a network lie one after another in one flat array.
struct Layer {
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  std::string activation;
  std::string initialiser;
  double dropout = 0;
  /// Above 1 it is recurrent (Elman 1990): it reads the network's inputs in this many equal parts, each followed by its
  /// own outputs for the part before. `inputs` counts one part and those outputs.
  std::size_t steps = 1;

  [[nodiscard]] std::size_t inputs_per_step() const { return steps > 1 ? inputs - outputs : inputs; }

  [[nodiscard]] std::size_t size() const { return outputs * (inputs + 1); }
};

using Layers = std::vector<Layer>;

[[nodiscard]] inline std::size_t weight_count(const Layers& layers) {
  std::size_t count = 0;
  for (const Layer& layer : layers) count += layer.size();
  return count;
}

}  // namespace lamina::surrogate
