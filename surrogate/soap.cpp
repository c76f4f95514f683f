#include "surrogate/soap.h"

#include <ATen/ops/eye.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/mm.h>
#include <c10/core/InferenceMode.h>

#include <cmath>

namespace lamina::surrogate {
namespace {

constexpr double mean_memory = 0.95;
constexpr double square_memory = 0.99;
constexpr long steps_between_turns = 20;

/// Hands out consecutive matrices of a flat array.
class Cursor {
public:
  explicit Cursor(const float* values) : next_(const_cast<float*>(values)) {}

  at::Tensor take(long rows, long columns) {
    return at::from_blob(std::exchange(next_, next_ + rows * columns), {rows, columns});
  }

private:
  float* next_;
};

/// One step of subspace iteration, which follows the slowly changing eigenvectors and keeps them in order.
void turn(const at::Tensor& covariance, at::Tensor& basis, bool is_first) {
  const at::Tensor start = is_first ? at::eye(basis.size(0)) : basis;
  basis.copy_(
      std::get<0>(at::linalg_qr(at::mm(covariance.div(covariance.trace().add(1e-30)), start).add_(start, 1e-7))));
}

}  // namespace

std::size_t soap_state_size(const Layers& layers) {
  std::size_t size = 0;
  for (const Layer& layer : layers)
    size += 2 * (layer.size() + layer.outputs * layer.outputs + (layer.inputs + 1) * (layer.inputs + 1));
  return size;
}

void soap(const Update& update) {
  const c10::InferenceMode no_autograd;
  const auto step = static_cast<long>(update.number);
  const double rate = update.rate * std::sqrt(1 - std::pow(square_memory, step)) / (1 - std::pow(mean_memory, step));
  Cursor gradients(update.gradient);
  Cursor weights(update.weights);
  Cursor state(update.state);
  for (const Layer& layer : update.layers) {
    const auto rows = static_cast<long>(layer.outputs);
    const auto columns = static_cast<long>(layer.inputs + 1);
    const at::Tensor gradient = gradients.take(rows, columns);
    at::Tensor mean = state.take(rows, columns);  // this and the next are kept turned
    const at::Tensor square = state.take(rows, columns);
    const at::Tensor left = state.take(rows, rows);
    const at::Tensor right = state.take(columns, columns);
    at::Tensor left_basis = state.take(rows, rows);
    at::Tensor right_basis = state.take(columns, columns);

    left.addmm_(gradient, gradient.t(), square_memory, 1);
    right.addmm_(gradient.t(), gradient, square_memory, 1);
    if (step < steps_between_turns || step % steps_between_turns == 0) {
      const at::Tensor plain = left_basis.mm(mean).mm(right_basis.t());
      turn(left, left_basis, step == 1);
      turn(right, right_basis, step == 1);
      at::mm_out(mean, left_basis.t().mm(plain), right_basis);
    }

    const at::Tensor turned = left_basis.t().mm(gradient).mm(right_basis);
    float* __restrict g = turned.data_ptr<float>();
    float* __restrict m = mean.data_ptr<float>();
    float* __restrict v = square.data_ptr<float>();
    for (long i = 0; i < rows * columns; ++i) {
      m[i] += static_cast<float>(1 - mean_memory) * (g[i] - m[i]);
      v[i] += static_cast<float>(1 - square_memory) * (g[i] * g[i] - v[i]);
      g[i] = m[i] / (std::sqrt(v[i]) + 1e-12F);
    }
    weights.take(rows, columns).addmm_(left_basis.mm(turned), right_basis.t(), 1, -rate);
  }
}

}  // namespace lamina::surrogate
