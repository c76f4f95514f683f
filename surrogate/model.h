#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "surrogate/trainer.h"

namespace lamina::surrogate {

/// What lies between a model's arguments and its network, as TorchScript, so that training, lamina and Python all run
/// the same code.
struct Wrapping {
  /// Statements that turn `x`, doubles with a row for each sample, into `f`, with a row for each input of the network.
  std::string features = "f = x.t()";
  /// An expression in `y`, the network's outputs.
  std::string result = "y";
  std::vector<std::string> names = {};  ///< of the network's inputs, for people
};

/// A TorchScript module that maps rows of doubles to rows of doubles. A cheap handle.
class Model {
public:
  /// Gives only the features, to fill a data set with.
  Model(const Wrapping& wrapping, std::size_t arguments);
  Model(const Wrapping& wrapping, std::size_t arguments, const TrainedNetwork& network);

  /// Reads what `save` wrote. Another problem's model, a later format or a damaged file is an input error.
  [[nodiscard]] static Model load(const std::filesystem::path& folder, std::string_view problem,
                                  nlohmann::ordered_json& description);
  /// Writes `network.pt`, and `description` as `model.json`.
  void save(const std::filesystem::path& folder, std::string_view problem,
            const nlohmann::ordered_json& description) const;

  /// Takes and gives one row after another.
  [[nodiscard]] std::vector<double> operator()(const std::vector<double>& rows) const;

private:
  struct Script;
  explicit Model(std::size_t arguments);

  std::size_t arguments_;
  std::shared_ptr<Script> script_;
};

}  // namespace lamina::surrogate
