#include "surrogate/model.h"

#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/serialization/import.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "core/files.h"
#include "surrogate/network.h"

namespace lamina::surrogate {
namespace {

constexpr int format_version = 1;
constexpr std::size_t largest_file = 1U << 30U;

template <class T>
at::Tensor matrix(const T* values, std::size_t rows, std::size_t columns) {
  return at::from_blob(const_cast<T*>(values), {static_cast<long>(rows), static_cast<long>(columns)},
                       c10::CppTypeToScalarType<T>::value);
}

at::Tensor column(const std::vector<double>& values) { return matrix(values.data(), values.size(), 1).clone(); }

/// The method `forward` with these statements as its body.
std::string method(const std::string& body) {
  std::string text = "def forward(self, x: Tensor) -> Tensor:\n";
  std::istringstream lines(body);
  for (std::string line; std::getline(lines, line);) text += "  " + line + "\n";
  return text;
}

}  // namespace

struct Model::Script {
  torch::jit::Module module{"Lamina"};
};

Model::Model(std::size_t arguments) : arguments_(arguments), script_(std::make_shared<Script>()) {}

Model::Model(const Wrapping& wrapping, std::size_t arguments) : Model(arguments) {
  script_->module.define(method(wrapping.features + "\nreturn f.t().double()"));
}

Model::Model(const Wrapping& wrapping, std::size_t arguments, const TrainedNetwork& network) : Model(arguments) {
  torch::jit::Module& module = script_->module;
  const Scaling& in = network.inputs;
  module.register_attribute("training", c10::BoolType::get(), false);
  module.register_buffer("input_centre", column(in.centre));
  module.register_buffer("input_factors", column(in.factors));
  module.register_buffer("output_centre", column(network.outputs.centre));
  module.register_buffer("output_factors", column(network.outputs.factors));
  std::string body = "x = x.double()\n" + wrapping.features + "\nh = f - self.input_centre\n";
  if (!in.basis.empty()) {
    module.register_buffer("input_basis", matrix(in.basis.data(), in.factors.size(), in.centre.size()).clone());
    body += "h = torch.mm(self.input_basis, h)\n";
  }
  body += "h = (h * self.input_factors).float()\n";

  const float* next = network.state.weights.data();
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    const Layer& layer = network.layers[i];
    const at::Tensor weights = matrix(std::exchange(next, next + layer.size()), layer.outputs, layer.inputs + 1);
    module.register_parameter(fmt::format("weight_{}", i), weights.slice(1, 0, -1).clone(), false);
    module.register_parameter(fmt::format("bias_{}", i), weights.slice(1, -1).clone(), false);
    if (layer.steps > 1)
      body += fmt::format("parts = torch.chunk(h, {})\nh = torch.ones_like(h[:1]).expand({}, -1)\n", layer.steps,
                          layer.outputs);
    for (std::size_t step = 0; step < layer.steps; ++step) {
      if (layer.steps > 1) body += fmt::format("h = torch.cat([parts[{}], h])\n", step);
      body += fmt::format("h = torch.addmm(self.bias_{0}, self.weight_{0}, h)\nh = {1}\n", i,
                          activation_script(layer.activation));
    }
  }
  module.define(
      method(body + "y = (h.double() / self.output_factors + self.output_centre).t()\nreturn " + wrapping.result));
}

std::vector<double> Model::operator()(const std::vector<double>& rows) const {
  const c10::InferenceMode no_autograd;
  const torch::jit::GraphOptimizerEnabledGuard no_warm_up(false);
  constexpr std::size_t chunk = 2560;  // the layers of this many rows stay in the cache
  const std::size_t count = rows.size() / arguments_;
  std::vector<double> result;
  for (std::size_t first = 0; first < count; first += chunk) {
    const at::Tensor x = matrix(&rows[first * arguments_], std::min(chunk, count - first), arguments_);
    const at::Tensor y = script_->module.forward({x}).toTensor().contiguous();
    result.reserve(count * y.size(1));
    result.insert(result.end(), y.data_ptr<double>(), y.data_ptr<double>() + y.numel());
  }
  return result;
}

void Model::save(const std::filesystem::path& folder, std::string_view problem,
                 const nlohmann::ordered_json& description) const {
  std::ostringstream network;
  script_->module.save(network);
  nlohmann::ordered_json all{{"format", "lamina model"},
                             {"version", format_version},
                             {"problem", problem},
                             {"argument_count", arguments_},
                             {"checksum", checksum(network.str())}};
  all.update(description);
  write_file(folder / "network.pt", network.str());
  write_file(folder / "model.json", all.dump(2) + "\n");
}

Model Model::load(const std::filesystem::path& folder, std::string_view problem, nlohmann::ordered_json& description) {
  const std::string file = (folder / "model.json").string();
  description = nlohmann::ordered_json::parse(read_file(file, largest_file), nullptr, false);
  if (!description.is_object() || description["format"] != "lamina model" ||
      !description["argument_count"].is_number_unsigned()) {
    throw input_error("{} is damaged or is not a model of lamina; train it again", file);
  }
  if (description["version"] != format_version) {
    throw input_error("{} has format version {}, and this lamina reads version {}; use a newer lamina", file,
                      description["version"].dump(), format_version);
  }
  if (description["problem"] != problem)
    throw input_error("{0} is not a {1} model; make one with `lamina {1} train`", file, problem);
  const std::string bytes = read_file(folder / "network.pt", largest_file);
  if (description["checksum"] != checksum(bytes)) {
    throw input_error("{} is damaged or belongs to another model; copy the whole folder, or train it again",
                      (folder / "network.pt").string());
  }
  Model model(description["argument_count"].get<std::size_t>());
  std::istringstream network(bytes);
  model.script_->module = torch::jit::load(network);
  return model;
}

}  // namespace lamina::surrogate
