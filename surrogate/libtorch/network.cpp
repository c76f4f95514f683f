#include "surrogate/libtorch/network.h"

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include <cstring>
#include <optional>

#include "core/vectors.h"
#include "surrogate/libtorch/activation.h"
#include "surrogate/libtorch/device.h"

namespace lamina::surrogate::libtorch {
namespace {

using at::Tensor;

/// Zero with the probability `share`, else what keeps the mean at 1.
LAMINA_WIDEST_VECTORS void draw_mask(const Tensor& mask, double share, Random& random) {
  const auto limit = static_cast<std::uint16_t>(share * 65536);
  const auto kept = static_cast<float>(1 / (1 - share));
  auto* values = mask.data_ptr<float>();
  constexpr long block = 256;
  std::array<std::uint64_t, block / 4> bits{};
  std::array<std::uint16_t, block> draws{};
  for (long left = mask.numel(); left > 0; left -= block, values += block) {
    for (std::uint64_t& word : bits) word = random.bits();
    std::memcpy(draws.data(), bits.data(), sizeof(bits));
    for (long i = 0; i < std::min(left, block); ++i) values[i] = draws[i] >= limit ? kept : 0;
  }
}

/// One product with a layer's weights. A recurrent layer is unrolled into a stage for each step.
struct Stage {
  std::optional<ActivationKernels> activation;  ///< none in the output layer
  double dropout = 0;
  Tensor weights, weights_transposed, weights_gradient;
  Tensor input, input_transposed;  ///< with a last row of ones, for the bias
  Tensor z, h, output, gradient;   ///< `output` is `h` after dropout, and part of the next input
  Mirrored mask;
  Tensor part, part_place;      ///< in a recurrent step: its part of the network's inputs, and where that goes
  bool shares_weights = false;  ///< with the next stage
};

/// Backpropagation (Rumelhart, Hinton and Williams 1986), with a dropout mask D and δ = ∂loss/∂z:
///
///     forward:   z = W x,   x_next = D ∘ f(z)
///     backward:  δ = f′(z) ∘ D ∘ (W_nextᵀ δ_next),   ∂loss/∂W = δ xᵀ, summed over the stages that share W
class Perceptron final : public Network {
public:
  Perceptron(const Layers& layers, long batch, at::Device device)
      : layers_(layers),
        batch_(batch),
        device_(device),
        weights_({static_cast<long>(weight_count(layers))}, device),
        gradient_(weights_.host.sizes(), device),
        inputs_({static_cast<long>(layers.front().inputs_per_step() * layers.front().steps) + 1, batch}, device),
        outputs_({static_cast<long>(layers.back().outputs), batch}, device) {
    Tensor input = layers.front().steps > 1 ? input_of(layers.front()) : inputs_.device;
    long first_weight = 0;
    for (std::size_t i = 0; i + 1 < layers.size(); ++i) {
      for (std::size_t step = 0; step < layers[i].steps; ++step) {
        Stage& stage = add_stage(layers[i], first_weight, input);
        if (layers[i].steps > 1) read_part(stage, layers[i], step);
        input = input_of(layers[stage.shares_weights ? i : i + 1]);
        activate_into(stage, layers[i], input);
      }
      first_weight += static_cast<long>(layers[i].size());
    }
    Stage& last = add_stage(layers.back(), first_weight, input);
    last.z = last.gradient = outputs_.device;
  }

  [[nodiscard]] const Layers& layers() const override { return layers_; }
  [[nodiscard]] bool is_on_gpu() const override { return !device_.is_cpu(); }
  float* weights() override { return weights_.host.data_ptr<float>(); }

  void load(const Dataset& data, const std::vector<std::size_t>& rows) override {
    auto* inputs = inputs_.host.data_ptr<float>();
    const std::size_t batch = rows.size();
    for (std::size_t b = 0; b < batch; ++b) {
      const std::size_t ahead = rows[std::min(b + 16, batch - 1)];
      __builtin_prefetch(&data.x[ahead * data.inputs]);
      __builtin_prefetch(&data.x[(ahead + 1) * data.inputs - 1]);
      __builtin_prefetch(&data.y[ahead * data.outputs]);
      for (std::size_t i = 0; i < data.inputs; ++i) inputs[i * batch + b] = data.x[rows[b] * data.inputs + i];
    }
  }

  float* forward(Random* random) override {
    const c10::InferenceMode no_autograd;
    weights_.upload();
    inputs_.upload();
    for (Stage& stage : stages_) {
      if (stage.part.defined()) stage.part_place.copy_(stage.part);
      at::mm_out(stage.z, stage.weights, stage.input);
      if (!stage.activation) break;
      const bool drops = stage.dropout > 0 && random != nullptr;
      stage.activation->forward(stage.z, drops ? stage.h : stage.output);
      if (!drops) continue;
      draw_mask(stage.mask.host, stage.dropout, *random);
      stage.mask.upload();
      at::mul_out(stage.output, stage.h, stage.mask.device);
    }
    return outputs_.download();
  }

  float* backward() override {
    const c10::InferenceMode no_autograd;
    outputs_.upload();
    for (std::size_t i = stages_.size(); i-- > 0;) {
      Stage& stage = stages_[i];
      if (stage.dropout > 0) stage.gradient.mul_(stage.mask.device);
      if (stage.activation) stage.activation->backward(stage.z, stage.h, stage.gradient);
      if (stage.shares_weights) {
        stage.weights_gradient.addmm_(stage.gradient, stage.input_transposed);
      } else {
        at::mm_out(stage.weights_gradient, stage.gradient, stage.input_transposed);
      }
      if (i > 0) at::mm_out(stages_[i - 1].gradient, stage.weights_transposed, stage.gradient);
    }
    return gradient_.download();
  }

private:
  /// All ones: for the bias, and as a recurrent layer's outputs before its first step.
  [[nodiscard]] Tensor input_of(const Layer& layer) const {
    return at::ones({static_cast<long>(layer.inputs) + 1, batch_}, device_);
  }

  Stage& add_stage(const Layer& layer, long first_weight, const Tensor& input) {
    const auto matrix_in = [&](const Mirrored& all) {
      return all.device.narrow(0, first_weight, static_cast<long>(layer.size()))
          .view({static_cast<long>(layer.outputs), input.size(0)});
    };
    Stage& stage = stages_.emplace_back();
    stage.weights = matrix_in(weights_);
    stage.weights_gradient = matrix_in(gradient_);
    // Only the columns that meet the stage before take the gradient back.
    stage.weights_transposed = stage.weights.slice(1, layer.steps > 1 ? layer.inputs_per_step() : 0, -1).t();
    stage.input = input;
    stage.input_transposed = input.t();
    return stage;
  }

  void read_part(Stage& stage, const Layer& layer, std::size_t step) const {
    const auto size = static_cast<long>(layer.inputs_per_step());
    stage.part = inputs_.device.narrow(0, static_cast<long>(step) * size, size);
    stage.part_place = stage.input.narrow(0, 0, size);
    stage.shares_weights = step + 1 < layer.steps;
  }

  void activate_into(Stage& stage, const Layer& layer, const Tensor& next_input) const {
    stage.activation = kernels_of(layer.activation);
    stage.dropout = stage.shares_weights ? 0 : layer.dropout;
    stage.output = next_input.slice(0, -static_cast<long>(layer.outputs) - 1, -1);
    stage.z = at::empty_like(stage.output);
    stage.gradient = at::empty_like(stage.output);
    stage.h = stage.dropout > 0 ? at::empty_like(stage.output) : stage.output;
    if (stage.dropout > 0) stage.mask = {stage.output.sizes(), device_};
  }

  Layers layers_;
  long batch_;
  at::Device device_;
  Mirrored weights_, gradient_, inputs_, outputs_;
  std::vector<Stage> stages_;
};

}  // namespace

std::unique_ptr<Network> make_network(const Layers& layers, std::size_t batch, std::string_view device) {
  const c10::InferenceMode no_autograd;
  return std::make_unique<Perceptron>(layers, static_cast<long>(batch), device_for(device));
}

}  // namespace lamina::surrogate::libtorch
