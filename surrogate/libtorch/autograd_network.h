#pragma once

#include <memory>
#include <string_view>

#include "surrogate/module_file.h"
#include "surrogate/network.h"

namespace lamina::surrogate::libtorch {

/// A user's module, differentiated by autograd. It starts from the weights in the file.
[[nodiscard]] std::unique_ptr<Network> make_network(const ModuleFile& file, std::size_t inputs, std::size_t outputs,
                                                    std::size_t batch, std::string_view device);

}  // namespace lamina::surrogate::libtorch
