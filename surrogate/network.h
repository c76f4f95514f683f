#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/choice.h"
#include "core/random.h"
#include "surrogate/layer.h"

namespace lamina::surrogate {

/// The activations, defined as in Keras 2.3, and each as a TorchScript expression in `h`.
[[nodiscard]] std::vector<Choice> activation_choices();
[[nodiscard]] std::string_view activation_script(std::string_view name);

/// Carries batches of one size through a multilayer perceptron and back, on LibTorch's kernels. It records no graph
/// and allocates nothing, which on networks this small costs more than the arithmetic.
/// Batches have a row for each input or output and a column for each sample. All arrays are in the host's memory.
class Network {
public:
  /// `device` is auto, cpu or cuda.
  Network(const Layers& layers, std::size_t batch, std::string_view device);
  ~Network();

  [[nodiscard]] float* weights();
  [[nodiscard]] float* inputs();
  /// Returns the outputs. Units drop out only if there is a `random`.
  [[nodiscard]] float* forward(Random* random);
  /// Returns the gradient of the weights, once the outputs have been overwritten by theirs.
  [[nodiscard]] float* backward();

private:
  struct Tensors;
  std::unique_ptr<Tensors> tensors_;
};

}  // namespace lamina::surrogate
