#include "surrogate/libtorch/user_module.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/ones_like.h>
#include <c10/core/InferenceMode.h>
#include <fmt/ranges.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/serialization/import.h>

#include <algorithm>
#include <sstream>

namespace lamina::surrogate::libtorch {
namespace {

using at::Tensor;

torch::jit::Module load(const ModuleFile& file, at::Device device) {
  // A zip archive, which unlike that of `torch.save` has this member.
  if (file.bytes.rfind("PK", 0) != 0 || file.bytes.find("/constants.pkl") == std::string::npos)
    throw file.error("is not a TorchScript file; write one with torch.jit.script(network).save(FILE)");
  std::istringstream stream(file.bytes);
  try {
    return torch::jit::load(stream, device);
  } catch (const std::exception& error) {
    throw file.error("is damaged, or needs a later LibTorch than lamina has ({}); save it again", cause_of(error));
  }
}

/// Rows with values between 0 and 1, which every scaling gives: the fractional parts of k (√5 − 1) / 2.
Tensor trial_rows(long count, std::size_t inputs, at::Device device) {
  return at::arange(1, 1 + count * static_cast<long>(inputs)).mul(0.618034).frac().view({count, -1}).to(device);
}

void try_training(UserModule& module, const Tensor& x, const ModuleFile& file) {
  const Tensor y = module.forward(x, true);
  if (!y.isfinite().all().item<bool>())
    throw file.error("gives outputs that are not finite, for inputs between 0 and 1; check its first weights");
  const auto gradients = y.requires_grad() ? module.backward(y, at::ones_like(y)) : std::vector<Tensor>{};
  if (std::none_of(gradients.begin(), gradients.end(), [](const Tensor& one) { return one.defined(); }))
    throw file.error("gives outputs that have no gradient by any of its parameters; use them, and do not detach them");
}

/// A model is asked for any number of rows at once, and its answer for one must not depend on the others.
void try_prediction(UserModule& module, const Tensor& x, const ModuleFile& file) {
  // A last layer that starts at zero would hide all before it.
  for (const auto& [name, tensor] : module.parameters()) {
    if (!tensor.any().item<bool>()) tensor.detach().fill_(0.1);
  }
  const c10::InferenceMode as_in_a_model;
  const Tensor together = module.forward(x.clone(), false);
  const Tensor alone = module.forward(x.slice(0, -1).clone(), false);
  if (!alone.allclose(together.slice(0, -1), 1e-2, 1e-2 * together.abs().max().item<double>()))
    throw file.error(
        "gives a row other outputs alone than in a batch; after eval() it must neither mix rows nor draw random "
        "numbers");
}

}  // namespace

std::string cause_of(const std::exception& error) {
  std::string text = error.what();
  text.erase(text.find_last_not_of('\n') + 1);
  // The interpreter puts the cause after its traceback, and all others put it first.
  if (text.find("Traceback of TorchScript") != std::string::npos)
    text.erase(0, text.rfind('\n', text.rfind("\nRuntimeError: ")));
  text.erase(0, text.find_first_not_of('\n'));
  return text.substr(0, text.find('\n'));
}

UserModule::UserModule(const ModuleFile& file, std::size_t outputs, at::Device device)
    : file_(file), outputs_(static_cast<long>(outputs)), module_(load(file, device)) {
  if (!module_.find_method("forward")) throw file.error("has no method forward");
  for (const auto& named : module_.named_parameters()) {
    const Tensor& tensor = named.value;
    const auto is_tied = [&](const Parameter& earlier) { return earlier.tensor.is_same(tensor); };
    if (!tensor.requires_grad() || tensor.numel() == 0 || std::any_of(parameters_.begin(), parameters_.end(), is_tied))
      continue;
    if (tensor.scalar_type() != at::kFloat)
      throw file.error("has the parameter {} as {}, not float32; save it after float()", named.name,
                       c10::toString(tensor.scalar_type()));
    parameters_.push_back({named.name, tensor});
  }
  if (parameters_.empty())
    throw file.error("has no parameters to train; it needs some with requires_grad, and must not be frozen");
}

std::vector<Tensor> UserModule::buffers() const {
  std::vector<Tensor> all;
  for (const Tensor& buffer : module_.buffers()) all.push_back(buffer);
  return all;
}

Tensor UserModule::forward(const Tensor& x, bool is_training) {
  // The optimiser changes the kernels after a few calls, so a resumed training would end on other weights.
  const torch::jit::GraphOptimizerEnabledGuard as_written(false);
  const at::AutoGradMode records(is_training);
  const long rows = x.size(0);
  const auto fault = [&](const std::string& what) {
    return file_.error("must map inputs of shape [{}, {}] to outputs of shape [{}, {}], but {}", rows, x.size(1), rows,
                       outputs_, what);
  };
  c10::IValue result;
  try {
    if (module_.is_training() != is_training) module_.train(is_training);
    result = module_.forward({x});
  } catch (const std::exception& error) {
    throw fault(fmt::format("fails{}: {}", x.is_cpu() ? "" : " on the GPU", cause_of(error)));
  }
  if (!result.isTensor()) throw fault("gives " + result.type()->annotation_str());
  const Tensor& y = result.toTensor();
  if (!y.sizes().equals({rows, outputs_})) throw fault(fmt::format("gives [{}]", fmt::join(y.sizes().vec(), ", ")));
  return y;
}

std::vector<Tensor> UserModule::backward(const Tensor& y, const Tensor& gradient) const {
  std::vector<Tensor> tensors;
  tensors.reserve(parameters_.size());
  for (const Parameter& parameter : parameters_) tensors.push_back(parameter.tensor);
  try {
    return torch::autograd::grad({y}, tensors, {gradient}, /*retain_graph=*/false, /*create_graph=*/false,
                                 /*allow_unused=*/true);
  } catch (const std::exception& error) {
    throw file_.error("cannot be differentiated: {}", cause_of(error));
  }
}

std::string UserModule::serialise() const {
  std::ostringstream bytes;
  module_.save(bytes);
  return bytes.str();
}

std::vector<std::size_t> try_out(const ModuleFile& file, std::size_t inputs, std::size_t outputs, at::Device device) {
  // More rows than outputs, so that a transposed result does not fit by chance.
  const Tensor x = trial_rows(static_cast<long>(outputs) + 4, inputs, device);
  UserModule module(file, outputs, device);
  std::vector<Tensor> before = module.buffers();
  for (Tensor& buffer : before) buffer = buffer.clone();
  try_training(module, x.clone(), file);
  const std::vector<Tensor> after = module.buffers();
  std::vector<std::size_t> changed;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].sizes() != after[i].sizes()) throw file.error("changes the shape of a buffer while it learns");
    if (!before[i].equal(after[i])) changed.push_back(i);
  }
  try_prediction(module, x, file);
  return changed;
}

}  // namespace lamina::surrogate::libtorch
