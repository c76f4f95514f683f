#include "surrogate/initialiser.h"

#include "core/choice.h"

namespace lamina::surrogate {
namespace {

double uniform(double variance, Random& random) { return std::sqrt(3 * variance) * random.uniform(-1, 1); }

/// A normal distribution cut off at two standard deviations, and widened to keep its variance.
double truncated(double variance, Random& random) {
  double value = random.normal();
  while (std::abs(value) > 2) value = random.normal();
  return std::sqrt(variance) / 0.87962566103423978 * value;
}

}  // namespace

const std::vector<Initialiser>& initialisers() {
  static const std::vector<Initialiser> table{
      {"normal", "standard deviation 0.05", [](double, double, Random& r) { return 0.05 * r.normal(); }},
      {"uniform", "within ±0.05", [](double, double, Random& r) { return r.uniform(-0.05, 0.05); }},
      {"zero", "all zero", [](double, double, Random&) { return 0.0; }},
      {"glorot-uniform", "variance 2 / (inputs + outputs)",
       [](double in, double out, Random& r) { return uniform(2 / (in + out), r); }},
      {"glorot-normal", "the same, from a truncated normal",
       [](double in, double out, Random& r) { return truncated(2 / (in + out), r); }},
      {"he-uniform", "variance 2 / inputs", [](double in, double, Random& r) { return uniform(2 / in, r); }},
      {"he-normal", "the same, from a truncated normal",
       [](double in, double, Random& r) { return truncated(2 / in, r); }},
      {"lecun-uniform", "variance 1 / inputs", [](double in, double, Random& r) { return uniform(1 / in, r); }},
  };
  return table;
}

std::vector<float> initial_weights(const Layers& layers, Random random) {
  std::vector<float> weights;
  for (const Layer& layer : layers) {
    const auto draw = choose(initialisers(), layer.initialiser).draw;
    for (std::size_t row = 0; row < layer.outputs; ++row) {
      for (std::size_t column = 0; column < layer.inputs; ++column) {
        weights.push_back(
            static_cast<float>(draw(static_cast<double>(layer.inputs), static_cast<double>(layer.outputs), random)));
      }
      weights.push_back(0);
    }
  }
  return weights;
}

}  // namespace lamina::surrogate
