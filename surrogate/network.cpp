#include "surrogate/network.h"

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include <cstring>

#include "core/vectors.h"

namespace lamina::surrogate {
namespace {

using at::Tensor;

/// h = f(z); and g, the gradient of h, becomes that of z.
struct Activation {
  std::string_view name;
  std::string_view text;
  std::string_view script;
  void (*forward)(const Tensor& z, Tensor& h);
  void (*backward)(const Tensor& z, const Tensor& h, Tensor& g);
};

constexpr double selu_alpha = 1.6732632423543772;
constexpr double selu_scale = 1.0507009873554805;

const std::vector<Activation>& activations() {
  using In = const Tensor&;
  static const std::vector<Activation> table{
      {"silu", "z / (1 + exp(-z))", "torch.silu(h)", [](In z, Tensor& h) { at::silu_out(h, z); },
       [](In z, In, Tensor& g) { at::silu_backward_out(g, g, z); }},
      {"relu", "max(z, 0)", "torch.relu(h)", [](In z, Tensor& h) { at::clamp_min_out(h, z, 0); },
       [](In z, In, Tensor& g) { at::threshold_backward_out(g, g, z, 0); }},
      {"tanh", "tanh(z)", "torch.tanh(h)", [](In z, Tensor& h) { at::tanh_out(h, z); },
       [](In, In h, Tensor& g) { at::tanh_backward_out(g, g, h); }},
      {"sigmoid", "1 / (1 + exp(-z))", "torch.sigmoid(h)", [](In z, Tensor& h) { at::sigmoid_out(h, z); },
       [](In, In h, Tensor& g) { at::sigmoid_backward_out(g, g, h); }},
      {"hard-sigmoid", "0.2 z + 0.5, held between 0 and 1", "torch.clamp(0.2 * h + 0.5, 0.0, 1.0)",
       [](In z, Tensor& h) { at::mul_out(h, z, at::scalar_tensor(0.2)).add_(0.5).clamp_(0, 1); },
       [](In z, In, Tensor& g) { at::hardtanh_backward_out(g, g, z, -2.5, 2.5).mul_(0.2); }},
      {"softplus", "log(1 + exp(z))", "torch.softplus(h)", [](In z, Tensor& h) { at::softplus_out(h, z); },
       [](In z, In, Tensor& g) { g.mul_(z.sigmoid()); }},
      {"softsign", "z / (1 + abs(z))", "h / (1 + torch.abs(h))",
       [](In z, Tensor& h) { at::div_out(h, z, z.abs().add_(1)); },
       [](In z, In, Tensor& g) { g.div_(z.abs().add_(1).square_()); }},
      {"softmax", "exp(z), scaled to a sum of 1 over the layer", "torch.softmax(h, 0)",
       [](In z, Tensor& h) { h.copy_(z.softmax(0)); },
       [](In, In h, Tensor& g) { g.sub_((g * h).sum(0, true)).mul_(h); }},
      {"elu", "z above 0, exp(z) - 1 below", "torch.elu(h)", [](In z, Tensor& h) { at::elu_out(h, z); },
       [](In, In h, Tensor& g) { at::elu_backward_out(g, g, 1, 1, 1, true, h); }},
      {"selu", "the scaled elu", "torch.selu(h)", [](In z, Tensor& h) { at::elu_out(h, z, selu_alpha, selu_scale); },
       [](In, In h, Tensor& g) { at::elu_backward_out(g, g, selu_alpha, selu_scale, 1, true, h); }},
      {"exponential", "exp(z)", "torch.exp(h)", [](In z, Tensor& h) { at::exp_out(h, z); },
       [](In, In h, Tensor& g) { g.mul_(h); }},
      {"linear", "z", "h", [](In z, Tensor& h) { h.copy_(z); }, [](In, In, Tensor&) {}},
  };
  return table;
}

at::Device device_of(std::string_view name) {
  const bool has_cuda = at::hasCUDA() && at::getNumGPUs() > 0;
  if (name == "cuda" && !has_cuda)
    throw input_error("training.device: this LibTorch has no CUDA, or finds no GPU; use cpu");
  return name != "cpu" && has_cuda ? at::kCUDA : at::kCPU;
}

/// An array of the host with its twin on the device. On the CPU they are one.
struct Mirrored {
  Mirrored() = default;
  Mirrored(at::IntArrayRef sizes, at::Device where) : host(at::ones(sizes)), device(host.to(where)) {}

  void upload() const {
    if (!device.is_cpu()) device.copy_(host);
  }
  [[nodiscard]] float* download() const {
    if (!device.is_cpu()) host.copy_(device);
    return host.data_ptr<float>();
  }

  Tensor host, device;
};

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

}  // namespace

std::vector<Choice> activation_choices() { return choices_of(activations()); }
std::string_view activation_script(std::string_view name) { return choose(activations(), name).script; }

struct Network::Tensors {
  struct Stage {
    const Activation* activation = nullptr;
    double dropout = 0;
    Tensor weights, weights_back, weights_gradient;
    Tensor input, input_turned;     ///< with a last row of ones, for the bias
    Tensor z, h, output, gradient;  ///< `output` is `h` after dropout, and part of the next input
    Mirrored mask;
    Tensor part, part_place;      ///< in a recurrent step: its part of the network's inputs, and where that goes
    bool shares_weights = false;  ///< with the next stage
  };

  Mirrored weights, gradient, inputs, outputs;
  std::vector<Stage> stages;
};

Network::Network(const Layers& layers, std::size_t batch, std::string_view device)
    : tensors_(std::make_unique<Tensors>()) {
  const c10::InferenceMode no_autograd;
  const at::Device where = device_of(device);
  const auto samples = static_cast<long>(batch);
  Tensors& t = *tensors_;
  t.weights = {{static_cast<long>(weight_count(layers))}, where};
  t.gradient = {t.weights.host.sizes(), where};
  t.inputs = {{static_cast<long>(layers.front().inputs_per_step() * layers.front().steps) + 1, samples}, where};
  t.outputs = {{static_cast<long>(layers.back().outputs), samples}, where};

  // A recurrent layer is unrolled into a stage for each step. Its outputs before the first step are ones.
  const auto input_of = [&](const Layer& layer) {
    return at::ones({static_cast<long>(layer.inputs) + 1, samples}, where);
  };
  Tensor input = layers.front().steps > 1 ? input_of(layers.front()) : t.inputs.device;
  long first = 0;
  for (const Layer& layer : layers) {
    const auto rows = static_cast<long>(layer.outputs);
    const long columns = input.size(0);
    const auto part = static_cast<long>(layer.steps > 1 ? layer.inputs_per_step() : 0);
    for (std::size_t step = 0; step < layer.steps; ++step) {
      Tensors::Stage& stage = t.stages.emplace_back();
      stage.weights = t.weights.device.narrow(0, first, rows * columns).view({rows, columns});
      stage.weights_back = stage.weights.slice(1, part, -1).t();
      stage.weights_gradient = t.gradient.device.narrow(0, first, rows * columns).view({rows, columns});
      stage.input = input;
      stage.input_turned = input.t();
      if (&layer == &layers.back()) {
        stage.z = stage.gradient = t.outputs.device;
        break;
      }
      if (part > 0) {
        stage.part = t.inputs.device.narrow(0, static_cast<long>(step) * part, part);
        stage.part_place = input.narrow(0, 0, part);
      }
      stage.shares_weights = step + 1 < layer.steps;
      input = input_of((&layer)[stage.shares_weights ? 0 : 1]);
      stage.activation = &choose(activations(), layer.activation);
      stage.dropout = stage.shares_weights ? 0 : layer.dropout;
      stage.output = input.slice(0, -rows - 1, -1);
      stage.z = at::empty_like(stage.output);
      stage.gradient = at::empty_like(stage.output);
      stage.h = stage.dropout > 0 ? at::empty_like(stage.output) : stage.output;
      if (stage.dropout > 0) stage.mask = {stage.output.sizes(), where};
    }
    first += rows * columns;
  }
}

Network::~Network() = default;

float* Network::weights() { return tensors_->weights.host.data_ptr<float>(); }
float* Network::inputs() { return tensors_->inputs.host.data_ptr<float>(); }

float* Network::forward(Random* random) {
  const c10::InferenceMode no_autograd;
  tensors_->weights.upload();
  tensors_->inputs.upload();
  for (Tensors::Stage& stage : tensors_->stages) {
    if (stage.part.defined()) stage.part_place.copy_(stage.part);
    at::mm_out(stage.z, stage.weights, stage.input);
    if (stage.activation == nullptr) break;
    const bool drops = stage.dropout > 0 && random != nullptr;
    stage.activation->forward(stage.z, drops ? stage.h : stage.output);
    if (!drops) continue;
    draw_mask(stage.mask.host, stage.dropout, *random);
    stage.mask.upload();
    at::mul_out(stage.output, stage.h, stage.mask.device);
  }
  return tensors_->outputs.download();
}

float* Network::backward() {
  const c10::InferenceMode no_autograd;
  tensors_->outputs.upload();
  auto& stages = tensors_->stages;
  for (std::size_t i = stages.size(); i-- > 0;) {
    Tensors::Stage& stage = stages[i];
    if (stage.dropout > 0) stage.gradient.mul_(stage.mask.device);
    if (stage.activation != nullptr) stage.activation->backward(stage.z, stage.h, stage.gradient);
    if (stage.shares_weights) {
      stage.weights_gradient.addmm_(stage.gradient, stage.input_turned);
    } else {
      at::mm_out(stage.weights_gradient, stage.gradient, stage.input_turned);
    }
    if (i > 0) at::mm_out(stages[i - 1].gradient, stage.weights_back, stage.gradient);
  }
  return tensors_->gradient.download();
}

}  // namespace lamina::surrogate
