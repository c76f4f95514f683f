#include "surrogate/backend.h"

#include "surrogate/libtorch/autograd_network.h"
#include "surrogate/libtorch/network.h"
#include "surrogate/libtorch/script.h"
#include "surrogate/libtorch/soap.h"

namespace lamina::surrogate {
namespace {

class LibTorchBackend final : public Backend {
public:
  [[nodiscard]] std::unique_ptr<Network> make_network(const Layers& layers, std::size_t batch,
                                                      std::string_view device) const override {
    return libtorch::make_network(layers, batch, device);
  }
  [[nodiscard]] std::unique_ptr<Network> make_network(const ModuleFile& file, std::size_t inputs, std::size_t outputs,
                                                      std::size_t batch, std::string_view device) const override {
    return libtorch::make_network(file, inputs, outputs, batch, device);
  }
  void soap(const Update& update) const override { libtorch::soap(update); }
  [[nodiscard]] std::unique_ptr<Script> compile(const Wrapping& wrapping,
                                                const TrainedNetwork* network) const override {
    return network != nullptr ? libtorch::compile(wrapping, *network) : libtorch::compile_features(wrapping);
  }
  [[nodiscard]] std::unique_ptr<Script> deserialise(const std::string& bytes) const override {
    return libtorch::deserialise(bytes);
  }
};

}  // namespace

const Backend* lamina_libtorch_backend() {
  static const LibTorchBackend instance;
  return &instance;
}

}  // namespace lamina::surrogate
