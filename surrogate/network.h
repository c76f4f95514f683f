#pragma once

#include <string>
#include <vector>

#include "core/random.h"
#include "surrogate/dataset.h"
#include "surrogate/layer.h"

namespace lamina::surrogate {

/// Carries batches of one size through a network and back. `Backend::make_network` makes one.
/// Outputs have a row for each output and a column for each sample. All arrays are in the host's memory.
class Network {
public:
  virtual ~Network() = default;

  /// The matrices that lie one after another in `weights`. Those of a user's module have only their sizes.
  [[nodiscard]] virtual const Layers& layers() const = 0;
  [[nodiscard]] virtual bool is_on_gpu() const = 0;

  [[nodiscard]] virtual float* weights() = 0;
  /// Makes these rows the batch.
  virtual void load(const Dataset& data, const std::vector<std::size_t>& rows) = 0;
  /// Returns the outputs. It is a pass of training, in which units drop out, only if there is a `random`.
  [[nodiscard]] virtual float* forward(Random* random) = 0;
  /// Returns the gradient of the weights, once the outputs have been overwritten by theirs.
  [[nodiscard]] virtual float* backward() = 0;

  /// What passes of training change besides the weights, such as the running means of a batch normalisation.
  [[nodiscard]] virtual std::vector<float> statistics() const { return {}; }
  virtual void set_statistics(const std::vector<float>& /*values*/) {}
  /// A user's module as it is now, as TorchScript. Empty for lamina's own network.
  [[nodiscard]] virtual std::string trained_module() { return {}; }
};

}  // namespace lamina::surrogate
