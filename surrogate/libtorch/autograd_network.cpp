#include "surrogate/libtorch/autograd_network.h"

#include "surrogate/libtorch/device.h"
#include "surrogate/libtorch/user_module.h"
#include "surrogate/torch_dataset.h"

namespace lamina::surrogate::libtorch {
namespace {

using at::Tensor;
using Parameters = std::vector<UserModule::Parameter>;

/// Where a parameter lies among the matrices that the optimisers see.
struct Slot {
  std::size_t matrix;
  long first_column, columns;
};

/// A parameter is a matrix with a row for each index of its first axis, or one row if it has no second. As in lamina's
/// own layers, a bias is the last column of the weights before it.
struct Layout {
  explicit Layout(const Parameters& parameters) {
    for (const auto& [name, tensor] : parameters) {
      const long rows = tensor.dim() > 1 ? tensor.size(0) : 1;
      const bool is_bias = tensor.dim() == 1 && name.substr(name.rfind('.') + 1) == "bias";
      if (is_bias && !slots.empty() && slots.back().first_column == 0 &&
          tensor.numel() == static_cast<long>(matrices.back().outputs)) {
        slots.push_back({matrices.size() - 1, static_cast<long>(++matrices.back().inputs), 1});
        continue;
      }
      slots.push_back({matrices.size(), 0, tensor.numel() / rows});
      matrices.push_back({static_cast<std::size_t>(slots.back().columns - 1), static_cast<std::size_t>(rows), {}, {}});
    }
  }

  /// Each parameter's part of a flat array, in the parameter's shape.
  [[nodiscard]] std::vector<Tensor> views(const Tensor& flat, const Parameters& parameters) const {
    std::vector<Tensor> whole;
    long first = 0;
    for (const Layer& matrix : matrices) {
      const auto size = static_cast<long>(matrix.size());
      whole.push_back(flat.narrow(0, first, size).view({static_cast<long>(matrix.outputs), -1}));
      first += size;
    }
    std::vector<Tensor> parts;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const auto& [matrix, first_column, columns] = slots[i];
      parts.push_back(whole[matrix].narrow(1, first_column, columns).view(parameters[i].tensor.sizes()));
    }
    return parts;
  }

  Layers matrices;
  std::vector<Slot> slots;
};

class AutogradNetwork final : public Network {
public:
  AutogradNetwork(const ModuleFile& file, std::size_t outputs, std::size_t batch, at::Device device,
                  std::vector<std::size_t> running_buffers)
      : device_(device),
        module_(file, outputs, device),
        running_buffers_(std::move(running_buffers)),
        layout_(module_.parameters()),
        weights_({static_cast<long>(weight_count(layout_.matrices))}, device),
        gradient_(weights_.host.sizes(), device),
        outputs_({static_cast<long>(outputs), static_cast<long>(batch)}, device),
        weight_views_(layout_.views(weights_.device, module_.parameters())),
        gradient_views_(layout_.views(gradient_.device, module_.parameters())) {
    for (std::size_t i = 0; i < weight_views_.size(); ++i)
      weight_views_[i].copy_(module_.parameters()[i].tensor.detach());
    (void)weights_.download();
  }

  [[nodiscard]] const Layers& layers() const override { return layout_.matrices; }
  [[nodiscard]] bool is_on_gpu() const override { return !device_.is_cpu(); }
  float* weights() override { return weights_.host.data_ptr<float>(); }

  void load(const Dataset& data, const std::vector<std::size_t>& rows) override {
    x_ = TorchDataset(data).get_batch(rows).data.to(device_);
  }

  float* forward(Random* random) override {
    set_parameters();
    if (random != nullptr)
      at::Generator(at::globalContext().defaultGenerator(device_)).set_current_seed(random->bits());
    y_ = module_.forward(x_, random != nullptr);
    outputs_.device.copy_(y_.detach().t());
    return outputs_.download();
  }

  float* backward() override {
    outputs_.upload();
    const std::vector<Tensor> gradients = module_.backward(y_, outputs_.device.t().contiguous());
    for (std::size_t i = 0; i < gradients.size(); ++i)
      gradients[i].defined() ? gradient_views_[i].copy_(gradients[i]) : gradient_views_[i].zero_();
    return gradient_.download();
  }

  [[nodiscard]] std::vector<float> statistics() const override {
    const std::vector<Tensor> buffers = module_.buffers();
    std::vector<float> values;
    for (const std::size_t i : running_buffers_) {
      const Tensor buffer = buffers[i].detach().to(at::kCPU, at::kFloat).contiguous();
      values.insert(values.end(), buffer.data_ptr<float>(), buffer.data_ptr<float>() + buffer.numel());
    }
    return values;
  }

  void set_statistics(const std::vector<float>& values) override {
    const std::vector<Tensor> buffers = module_.buffers();
    auto* next = const_cast<float*>(values.data());
    for (const std::size_t i : running_buffers_)
      buffers[i].detach().copy_(at::from_blob(std::exchange(next, next + buffers[i].numel()), buffers[i].sizes()));
  }

  std::string trained_module() override {
    set_parameters();
    return module_.serialise();
  }

private:
  void set_parameters() const {
    const at::NoGradGuard no_autograd;
    weights_.upload();
    for (std::size_t i = 0; i < weight_views_.size(); ++i) module_.parameters()[i].tensor.copy_(weight_views_[i]);
  }

  at::Device device_;
  UserModule module_;
  std::vector<std::size_t> running_buffers_;
  Layout layout_;
  Mirrored weights_, gradient_, outputs_;
  std::vector<Tensor> weight_views_, gradient_views_;
  Tensor x_, y_;
};

}  // namespace

std::unique_ptr<Network> make_network(const ModuleFile& file, std::size_t inputs, std::size_t outputs,
                                      std::size_t batch, std::string_view device) {
  const at::Device chosen = device_for(device);
  if (!chosen.is_cpu()) try_out(file, inputs, outputs, at::kCPU);  // where the model will run
  return std::make_unique<AutogradNetwork>(file, outputs, batch, chosen, try_out(file, inputs, outputs, chosen));
}

}  // namespace lamina::surrogate::libtorch
