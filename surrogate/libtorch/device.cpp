#include "surrogate/libtorch/device.h"

#include <ATen/Context.h>
#include <ATen/ops/ones.h>

#include "core/error.h"

namespace lamina::surrogate::libtorch {

at::Device device_for(std::string_view name) {
  if (name != "cuda") return at::kCPU;
  if (!at::hasCUDA() || at::getNumGPUs() == 0)
    throw input_error("training.device: this LibTorch has no CUDA, or finds no GPU; use cpu");
  return {at::kCUDA, 0};
}

Mirrored::Mirrored(at::IntArrayRef sizes, at::Device where) : host(at::ones(sizes)), device(host.to(where)) {}

}  // namespace lamina::surrogate::libtorch
