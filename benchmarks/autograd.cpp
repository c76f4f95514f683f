// Prints the processor seconds of one gradient and of one update by Adam: lamina's, and those of LibTorch's autograd
// and torch::optim. The arguments are the activation (relu or silu), the batch, and the widths from the inputs to the
// outputs.

#include <fmt/format.h>
#include <torch/optim/adam.h>
#include <torch/types.h>

#include <ctime>
#include <functional>
#include <numeric>

#include "core/choice.h"
#include "surrogate/backend.h"
#include "surrogate/initialiser.h"

namespace {

using namespace lamina::surrogate;

/// The best mean of five rounds of 0.05 s or more.
double seconds_of(const std::function<void()>& step) {
  double best = 1e9;
  for (int round = 0; round < 5; ++round) {
    const std::clock_t start = std::clock();
    double count = 0;
    for (; std::clock() - start < CLOCKS_PER_SEC / 20; count += 20) {
      for (int i = 0; i < 20; ++i) step();
    }
    best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / count);
  }
  return best;
}

/// Returns the norm of the gradient of half the outputs' squares, as does the next.
double time_lamina(const Layers& layers, const std::vector<float>& weights, const at::Tensor& batch) {
  const auto network = backend().make_network(layers, batch.size(0), "cpu");
  std::copy(weights.begin(), weights.end(), network->weights());
  std::vector<std::size_t> rows(batch.size(0));
  std::iota(rows.begin(), rows.end(), 0);
  network->load({layers.front().inputs,
                 1,
                 {batch.data_ptr<float>(), batch.data_ptr<float>() + batch.numel()},
                 std::vector<float>(rows.size()),
                 {}},
                rows);
  float* gradient = nullptr;
  fmt::print("lamina_gradient {}\n", seconds_of([&] {
               (void)network->forward(nullptr);
               gradient = network->backward();
             }));

  const Optimiser& adam = lamina::choose(optimisers(), "adam");
  std::vector<float> state(adam.state_size(layers));
  double step = 0;
  fmt::print("lamina_update {}\n",
             seconds_of([&] { adam.update({layers, ++step, 1e-3, gradient, network->weights(), state.data()}); }));
  return at::from_blob(gradient, {static_cast<long>(weights.size())}).norm().item<double>();
}

double time_libtorch(const Layers& layers, std::vector<float> weights, const at::Tensor& batch) {
  std::vector<at::Tensor> parameters;
  float* next = weights.data();
  for (const Layer& layer : layers) {
    const at::Tensor matrix = at::from_blob(std::exchange(next, next + layer.size()),
                                            {static_cast<long>(layer.outputs), static_cast<long>(layer.inputs) + 1});
    for (const at::Tensor& part : {matrix.slice(1, 0, -1), matrix.select(1, -1)})
      parameters.push_back(part.clone(at::MemoryFormat::Contiguous).requires_grad_());
  }
  const bool is_relu = layers.front().activation == "relu";
  fmt::print("libtorch_gradient {}\n", seconds_of([&] {
               for (const at::Tensor& parameter : parameters) parameter.mutable_grad().reset();
               at::Tensor h = batch;
               for (std::size_t i = 0; i < parameters.size(); i += 2) {
                 if (i > 0) h = is_relu ? at::relu(h) : at::silu(h);
                 h = at::linear(h, parameters[i], parameters[i + 1]);
               }
               h.backward(h.detach());
             }));

  torch::optim::Adam adam(parameters);
  fmt::print("libtorch_update {}\n", seconds_of([&] { adam.step(); }));
  double squares = 0;
  for (const at::Tensor& parameter : parameters) squares += parameter.grad().square().sum().item<double>();
  return std::sqrt(squares);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 6) return 2;
  Layers layers;
  for (int i = 4; i < argc; ++i)
    layers.push_back({std::stoul(argv[i - 1]), std::stoul(argv[i]), i + 1 < argc ? argv[1] : "linear", "he-uniform"});
  const std::vector<float> weights = initial_weights(layers, lamina::Random(1));
  const at::Tensor batch = at::rand({std::stol(argv[2]), std::stol(argv[3])});
  const double ours = time_lamina(layers, weights, batch);
  fmt::print("gradient_gap {}\n", std::abs(ours / time_libtorch(layers, weights, batch) - 1));
}
