#include "surrogate/libtorch/script.h"

#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/serialization/import.h>

#include <sstream>

#include "surrogate/libtorch/activation.h"
#include "surrogate/libtorch/user_module.h"

namespace lamina::surrogate::libtorch {
namespace {

template <class T>
at::Tensor matrix(const T* values, std::size_t rows, std::size_t columns) {
  return at::from_blob(const_cast<T*>(values), {static_cast<long>(rows), static_cast<long>(columns)},
                       c10::CppTypeToScalarType<T>::value);
}

at::Tensor column(const std::vector<double>& values) { return matrix(values.data(), values.size(), 1).clone(); }

/// The method `forward` with these statements as its body.
std::string method(const std::string& body) {
  std::string text = "def forward(self, x: Tensor) -> Tensor:\n";
  std::istringstream lines(body);
  for (std::string line; std::getline(lines, line);) text += "  " + line + "\n";
  return text;
}

class TorchScript final : public Script {
public:
  explicit TorchScript(const torch::jit::Module& module) : module_(module) {}

  std::vector<double> run(const std::vector<double>& rows, std::size_t width) override {
    const c10::InferenceMode no_autograd;
    const torch::jit::GraphOptimizerEnabledGuard no_warm_up(false);
    constexpr std::size_t chunk = 2560;  // the layers of this many rows stay in the cache
    const std::size_t count = rows.size() / width;
    std::vector<double> result;
    for (std::size_t first = 0; first < count; first += chunk) {
      const at::Tensor x = matrix(&rows[first * width], std::min(chunk, count - first), width);
      const at::Tensor y = module_.forward({x}).toTensor().contiguous();
      result.reserve(count * y.size(1));
      result.insert(result.end(), y.data_ptr<double>(), y.data_ptr<double>() + y.numel());
    }
    return result;
  }

  [[nodiscard]] std::string serialise() const override {
    std::ostringstream bytes;
    module_.save(bytes);
    return bytes.str();
  }

private:
  torch::jit::Module module_;
};

/// Stores the scalings in the module, and returns the statements that turn the features `f` into the network's input
/// `h`.
std::string add_scalings(const Scaling& inputs, const Scaling& outputs, torch::jit::Module& module) {
  module.register_buffer("input_centre", column(inputs.centre));
  module.register_buffer("input_factors", column(inputs.factors));
  module.register_buffer("output_centre", column(outputs.centre));
  module.register_buffer("output_factors", column(outputs.factors));
  std::string statements = "h = f - self.input_centre\n";
  if (!inputs.basis.empty()) {
    module.register_buffer("input_basis",
                           matrix(inputs.basis.data(), inputs.factors.size(), inputs.centre.size()).clone());
    statements += "h = torch.mm(self.input_basis, h)\n";
  }
  return statements + "h = (h * self.input_factors).float()\n";
}

/// Stores the layer's weights in the module, and returns the statements that take `h` through it.
std::string add_layer(const Layer& layer, std::size_t number, const float* values, torch::jit::Module& module) {
  const at::Tensor weights = matrix(values, layer.outputs, layer.inputs + 1);
  module.register_parameter(fmt::format("weight_{}", number), weights.slice(1, 0, -1).clone(), false);
  module.register_parameter(fmt::format("bias_{}", number), weights.slice(1, -1).clone(), false);
  std::string product = fmt::format("h = torch.addmm(self.bias_{0}, self.weight_{0}, h)\nh = {1}\n", number,
                                    kernels_of(layer.activation).script);
  if (layer.steps == 1) return product;
  std::string statements = fmt::format("parts = torch.chunk(h, {})\nh = torch.ones_like(h[:1]).expand({}, -1)\n",
                                       layer.steps, layer.outputs);
  for (std::size_t step = 0; step < layer.steps; ++step)
    statements += fmt::format("h = torch.cat([parts[{}], h])\n{}", step, product);
  return statements;
}

torch::jit::Module load_on_cpu(const std::string& bytes) {
  std::istringstream stream(bytes);
  return torch::jit::load(stream, at::kCPU);
}

/// The same for a user's module, which takes a row for each sample.
std::string add_user_module(const std::string& bytes, torch::jit::Module& module) {
  torch::jit::Module trained = load_on_cpu(bytes);
  trained.eval();
  for (const at::Tensor& parameter : trained.parameters()) parameter.requires_grad_(false);
  module.register_module("network", trained);
  return "h = self.network.forward(h.t().contiguous()).t()\n";
}

std::string add_network(const TrainedNetwork& network, torch::jit::Module& module) {
  if (!network.module.empty()) return add_user_module(network.module, module);
  std::string statements;
  const float* weights = network.state.weights.data();
  for (std::size_t i = 0; i < network.layers.size(); weights += network.layers[i++].size())
    statements += add_layer(network.layers[i], i, weights, module);
  return statements;
}

}  // namespace

std::unique_ptr<Script> compile_features(const Wrapping& wrapping) {
  torch::jit::Module module("Lamina");
  module.define(method(wrapping.features + "\nreturn f.t().double()"));
  return std::make_unique<TorchScript>(module);
}

std::unique_ptr<Script> compile(const Wrapping& wrapping, const TrainedNetwork& network) {
  torch::jit::Module module("Lamina");
  module.register_attribute("training", c10::BoolType::get(), false);
  std::string body =
      "x = x.double()\n" + wrapping.features + "\n" + add_scalings(network.inputs, network.outputs, module);
  body += add_network(network, module);
  module.define(
      method(body + "y = (h.double() / self.output_factors + self.output_centre).t()\nreturn " + wrapping.result));
  return std::make_unique<TorchScript>(module);
}

std::unique_ptr<Script> deserialise(const std::string& bytes) {
  try {
    return std::make_unique<TorchScript>(load_on_cpu(bytes));
  } catch (const std::exception& error) {
    throw input_error("this LibTorch cannot read it ({}); use a lamina that was built with the one that trained it",
                      cause_of(error));
  }
}

}  // namespace lamina::surrogate::libtorch
