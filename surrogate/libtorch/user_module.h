#pragma once

#include <torch/csrc/jit/api/module.h>

#include "surrogate/module_file.h"

namespace lamina::surrogate::libtorch {

/// The one line of an error of LibTorch that names the cause.
[[nodiscard]] std::string cause_of(const std::exception& error);

/// A user's network, loaded on a device. Each of its faults is an input error.
class UserModule {
public:
  struct Parameter {
    std::string name;
    at::Tensor tensor;
  };

  /// The file must outlive it.
  UserModule(const ModuleFile& file, std::size_t outputs, at::Device device);

  /// Those that require a gradient, in the module's order, and tied ones once.
  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
  [[nodiscard]] std::vector<at::Tensor> buffers() const;

  /// From a row of inputs for each sample to a row of outputs.
  [[nodiscard]] at::Tensor forward(const at::Tensor& x, bool is_training);
  /// The gradient of each parameter, from that of `y`. It is undefined for one that `y` does not depend on.
  [[nodiscard]] std::vector<at::Tensor> backward(const at::Tensor& y, const at::Tensor& gradient) const;
  [[nodiscard]] std::string serialise() const;

private:
  const ModuleFile& file_;
  long outputs_;
  torch::jit::Module module_;
  std::vector<Parameter> parameters_;
};

/// Tries all that a training and a model will ask of the module. Returns the numbers of the buffers that training
/// changes.
std::vector<std::size_t> try_out(const ModuleFile& file, std::size_t inputs, std::size_t outputs, at::Device device);

}  // namespace lamina::surrogate::libtorch
