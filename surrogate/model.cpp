#include "surrogate/model.h"

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "surrogate/backend.h"

namespace lamina::surrogate {
namespace {

constexpr int format_version = 1;
constexpr std::size_t largest_file = 1U << 30U;

}  // namespace

Model::Model(std::size_t arguments, std::shared_ptr<Script> script)
    : arguments_(arguments), script_(std::move(script)) {}

Model::Model(const Wrapping& wrapping, std::size_t arguments)
    : Model(arguments, backend().compile(wrapping, nullptr)) {}

Model::Model(const Wrapping& wrapping, std::size_t arguments, const TrainedNetwork& network)
    : Model(arguments, backend().compile(wrapping, &network)) {}

std::vector<double> Model::operator()(const std::vector<double>& rows) const { return script_->run(rows, arguments_); }

void Model::save(const std::filesystem::path& folder, std::string_view problem,
                 const nlohmann::ordered_json& description) const {
  const std::string network = script_->serialise();
  nlohmann::ordered_json all{{"format", "lamina model"},
                             {"version", format_version},
                             {"problem", problem},
                             {"argument_count", arguments_},
                             {"checksum", checksum(network)}};
  all.update(description);
  write_file(folder / "network.pt", network);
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
  const Backend& libtorch = backend();
  std::shared_ptr<Script> script;
  at_place((folder / "network.pt").string(), [&] { script = libtorch.deserialise(bytes); });
  return {description["argument_count"].get<std::size_t>(), script};
}

}  // namespace lamina::surrogate
