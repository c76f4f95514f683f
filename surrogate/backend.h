#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "surrogate/module_file.h"
#include "surrogate/network.h"
#include "surrogate/optimiser.h"
#include "surrogate/script.h"

namespace lamina::surrogate {

struct TrainedNetwork;

/// All that needs LibTorch. Loading that library takes longer than most simulations, so `surrogate/libtorch/` is a
/// module which only work with a network opens.
class Backend {
public:
  virtual ~Backend() = default;

  /// `device` is auto, cpu or cuda.
  [[nodiscard]] virtual std::unique_ptr<Network> make_network(const Layers& layers, std::size_t batch,
                                                              std::string_view device) const = 0;
  /// The file must outlive the network. A module that does not suit these sizes is an input error.
  [[nodiscard]] virtual std::unique_ptr<Network> make_network(const ModuleFile& file, std::size_t inputs,
                                                              std::size_t outputs, std::size_t batch,
                                                              std::string_view device) const = 0;
  virtual void soap(const Update& update) const = 0;

  /// Without a `network`, the script gives only the features.
  [[nodiscard]] virtual std::unique_ptr<Script> compile(const Wrapping& wrapping,
                                                        const TrainedNetwork* network) const = 0;
  /// Bytes that this LibTorch cannot read are an input error.
  [[nodiscard]] virtual std::unique_ptr<Script> deserialise(const std::string& bytes) const = 0;
};

/// The first call loads LibTorch, so make it before starting a stopwatch. A module that does not load is a failure.
const Backend& backend();

/// What the module exports.
extern "C" [[gnu::visibility("default")]] const Backend* lamina_libtorch_backend();

}  // namespace lamina::surrogate
