#include "workflows/learning.h"

#include "core/case_files.h"
#include "workflows/checkpoint.h"
#include "workflows/command.h"

namespace lamina {

namespace surrogate {
// The checkpoints of release 0.1.0 have no statistics.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TrainingState, step, weights, optimiser, epochs, training_loss,
                                                validation_loss, statistics)
}  // namespace surrogate

namespace keys {
const Key vary = Key::of_kind(Key::Kind::range, "training.vary.*", "The range of any numeric key.");
const Key simulations = Key::integer("training.simulations", "Runs to train on.").within(2, 1e7);
const Key validation_simulations =
    Key::integer("training.validation_simulations", "Further runs, to judge the network on.").within(1, 1e7);
const Key training_range =
    Key::quantity("training.training_range", units::share, "The middle share of each range to train on.")
        .positive(1)
        .otherwise("100 %");
const Key validation_range = Key::quantity("training.validation_range", units::share,
                                           "The same for validation. Errors are scaled by the full ranges.")
                                 .positive(1)
                                 .otherwise("100 %");
const Key sampling =
    Key::choice("training.sampling", choices_of(calibration::samplers()), "How the runs are spread over the ranges.")
        .otherwise("latin-hypercube");
}  // namespace keys

namespace {

const Key export_data =
    Key::of_kind(Key::Kind::flag, "training.export", "Also write the data set, in SI, as data.h5.").otherwise("false");

/// A folder of results stands for the model in it.
std::filesystem::path model_folder(const std::filesystem::path& folder) {
  return std::filesystem::exists(folder / "model" / "model.json") ? folder / "model" : folder;
}

std::string layers_text(const surrogate::TrainedNetwork& network, const surrogate::Recipe& recipe) {
  if (recipe.module)
    return fmt::format("{} → {} → {}", network.inputs.factors.size(), recipe.module->name,
                       network.outputs.factors.size());
  const surrogate::Layers& layers = network.layers;
  std::string text = std::to_string(layers.front().inputs);
  for (const surrogate::Layer& layer : layers)
    text += fmt::format(" → {}{}", layer.outputs, &layer == &layers.back() ? "" : " " + layer.activation);
  return text;
}

}  // namespace

std::vector<Key> learning_keys(int simulations, int validation_simulations,
                               const std::vector<surrogate::Preset>& presets) {
  return Schema({{keys::simulations.otherwise(std::to_string(simulations)),
                  keys::validation_simulations.otherwise(std::to_string(validation_simulations)), keys::training_range,
                  keys::validation_range, keys::sampling, export_data, keys::vary},
                 surrogate::recipe_keys(presets)})
      .keys();
}

bool exports(const Case& input, const Job& job) { return input.flag(export_data) && !job.folder.empty(); }

calibration::Design design_of(const Case& input, std::size_t dimensions, bool is_validation) {
  const Key& count = is_validation ? keys::validation_simulations : keys::simulations;
  calibration::Design design;
  at_place(count.name, [&] {
    design = choose(calibration::samplers(), input.text(keys::sampling))
                 .draw(input.integer(count), dimensions, random_for(input, count.name));
  });
  const double share = input.number(is_validation ? keys::validation_range : keys::training_range);
  for (auto& point : design) {
    for (double& coordinate : point) coordinate = 0.5 + share * (coordinate - 0.5);
  }
  return design;
}

void check_recipe(const surrogate::Recipe& recipe, std::size_t inputs, std::size_t outputs, const Job& job,
                  Result& result) {
  job.ranks.together([&] { surrogate::check_network(recipe, inputs, outputs); });
  if (job.only_checks)
    result.report.notes.push_back(
        fmt::format("A network of your own, as training.module, must map [rows, {}] to [rows, {}].",
                    surrogate::most_scaled_values(recipe.scaling, inputs), outputs));
}

surrogate::TrainedNetwork learn(const Case& input, const surrogate::Recipe& recipe, surrogate::Dataset training,
                                surrogate::Dataset validation, const Job& job, Result& result) {
  const Stopwatch watch;
  Checkpoint checkpoint(job, input.to_toml() + input.file_checksums());
  surrogate::TrainingRun run{
      recipe, random_for(input, "network"), job.ranks, {}, [&](const surrogate::TrainingState& state) {
        checkpoint.offer(20, [&] { return Json(nlohmann::json(state)); });
      }};
  if (const Json saved = checkpoint.load(); !saved.is_null())
    run.start = nlohmann::json(saved).get<surrogate::TrainingState>();
  Progress progress = job.progress("training");
  surrogate::TrainedNetwork network = surrogate::train(std::move(training), std::move(validation), run, progress);

  const surrogate::TrainingState& state = network.state;
  result.summary["seconds"]["train"] = seconds_of(watch, job);
  result.summary["network"] = {{"layers", layers_text(network, recipe)},
                               {"weights", state.weights.size()},
                               {"optimiser", recipe.optimiser},
                               {"learning_rate", recipe.rate},
                               {"batch", recipe.batch},
                               {"steps", state.step},
                               {"epochs", state.epochs.back()},
                               {"device", network.used_gpu ? "cuda" : "cpu"}};
  result.summary["learning_curve"] = {
      {"epoch", state.epochs}, {"training_loss", state.training_loss}, {"validation_loss", state.validation_loss}};
  result.report.notes.push_back(fmt::format("Network {}; {} steps of {} rows with {}{}.", layers_text(network, recipe),
                                            state.step, recipe.batch, recipe.optimiser,
                                            network.used_gpu ? ", on the GPU" : ""));
  result.report.parts.emplace_back(post::Plot{
      "Learning curve",
      {"epoch"},
      {"loss on scaled outputs", units::number, true},
      {{"training", state.epochs, state.training_loss}, {"validation", state.epochs, state.validation_loss}}});
  return network;
}

void save_model(const surrogate::Model& model, std::string_view problem, Json description, const Case& input,
                const Job& job) {
  description["lamina"] = LAMINA_VERSION;
  description["case"] = input.to_toml();
  // The job's folder is a draft, and the checkpoint lies where the results will.
  if (!job.checkpoint.empty() && !path_keys(input).empty())
    description["folder"] = real_place(job.checkpoint.parent_path() / "model");
  job.ranks.on_root([&] {
    if (!job.folder.empty()) model.save(job.folder / "model", problem, description);
  });
}

StoredModel::StoredModel(const std::filesystem::path& folder, std::string_view problem)
    : network(surrogate::Model::load(model_folder(folder), problem, description)),
      input(restore_case(schema_of(problem), description.value("case", ""), model_folder(folder) / "model.json",
                         description.value("folder", ""))) {}

post::TextTable table_of(const std::vector<Range>& ranges, const Case& input) {
  post::TextTable table{"Ranges", {"key", "from", "to"}, {}};
  for (const auto& [name, low, high] : ranges)
    table.rows.push_back({name, input.dimension(name).format(low, 5), input.dimension(name).format(high, 5)});
  return table;
}

Json json_of(const std::vector<Range>& ranges, const Case& input) {
  Json list = Json::array();
  for (const auto& [name, low, high] : ranges)
    list.push_back({{"name", name}, {"unit", input.dimension(name).si}, {"low", low}, {"high", high}});
  return list;
}

std::vector<Range> ranges_from(const Json& json) {
  std::vector<Range> ranges;
  for (const Json& range : json) ranges.push_back({range.at("name"), range.at("low"), range.at("high")});
  return ranges;
}

}  // namespace lamina
