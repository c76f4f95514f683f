#pragma once

#include "calibration/fitting/sampling.h"
#include "surrogate/model.h"
#include "workflows/job.h"

/// What the two problems' trainings share.
namespace lamina {

namespace keys {
extern const Key vary, simulations, validation_simulations, training_range, validation_range, sampling;
}
/// Those keys, and the network's.
[[nodiscard]] std::vector<Key> learning_keys(int simulations, int validation_simulations,
                                             const std::vector<surrogate::Preset>& presets);

/// The points of the unit cube to train on, or to validate on.
[[nodiscard]] calibration::Design design_of(const Case& input, std::size_t dimensions, bool is_validation);

/// Whether to write the data set as `data.h5`.
[[nodiscard]] bool exports(const Case& input, const Job& job);

/// Refuses a module or a device that cannot serve, before any simulation. A check is told which shapes a module needs.
void check_recipe(const surrogate::Recipe& recipe, std::size_t inputs, std::size_t outputs, const Job& job,
                  Result& result);

/// Trains with progress and checkpoints, and adds the time, the recipe and the learning curve to the result.
[[nodiscard]] surrogate::TrainedNetwork learn(const Case& input, const surrogate::Recipe& recipe,
                                              surrogate::Dataset training, surrogate::Dataset validation,
                                              const Job& job, Result& result);

/// Writes `model/` with the case inside its description, unless the job writes nothing.
void save_model(const surrogate::Model& model, std::string_view problem, Json description, const Case& input,
                const Job& job);

/// A model as it was saved.
struct StoredModel {
  /// A fault in the folder is an input error.
  StoredModel(const std::filesystem::path& folder, std::string_view problem);

  Json description;
  surrogate::Model network;
  Case input;  ///< what it was trained on
};

/// Ranges as a table for a report, and as JSON in SI.
[[nodiscard]] post::TextTable table_of(const std::vector<Range>& ranges, const Case& input);
[[nodiscard]] Json json_of(const std::vector<Range>& ranges, const Case& input);
[[nodiscard]] std::vector<Range> ranges_from(const Json& json);

}  // namespace lamina
