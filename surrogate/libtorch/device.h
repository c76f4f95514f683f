#pragma once

#include <ATen/core/Tensor.h>

#include <string_view>

namespace lamina::surrogate::libtorch {

/// The device that a value of `training.device` stands for.
[[nodiscard]] at::Device device_for(std::string_view name);

/// An array of the host with its twin on the device, all ones at first. On the CPU they are one.
struct Mirrored {
  Mirrored() = default;
  Mirrored(at::IntArrayRef sizes, at::Device where);

  void upload() const {
    if (!device.is_cpu()) device.copy_(host);
  }
  [[nodiscard]] float* download() const {
    if (!device.is_cpu()) host.copy_(device);
    return host.data_ptr<float>();
  }

  at::Tensor host, device;
};

}  // namespace lamina::surrogate::libtorch
