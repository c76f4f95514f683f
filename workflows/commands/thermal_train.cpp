#include "workflows/thermal/commands.h"
#include "workflows/thermal/schema.h"
#include "workflows/thermal/wording.h"
#include "workflows/thermal_surrogate/assessment.h"
#include "workflows/thermal_surrogate/training.h"
#include "workflows/thermal_surrogate/training_report.h"

namespace lamina::thermal {

Result train(const Case& input, const Job& job) {
  if (input.has(keys::interpass_temperature))
    throw input.error(keys::interpass_temperature, "a surrogate must know its waits beforehand; give path.idle_time");
  const Case prepared = surrogate::with_preset(input, presets());
  const surrogate::Recipe recipe = recipe_for(prepared, input);
  FieldTrainingSet training_set(prepared);
  // `predict` starts from this case, so its settings must lie in the ranges.
  Result result(within(input, training_set.ranges));
  check_training(training_set, input, job);
  const surrogate::Wrapping wrapping = wrapping_for(prepared, training_set.ranges);
  check_recipe(recipe, wrapping.names.size(), 1, job, result);
  result.report.title = "Thermal surrogate";
  result.report.notes.push_back(
      fmt::format("{} over {}; at most {} rows to train on.", counted(training_set.runs.size(), "run", "runs"),
                  counted(training_set.ranges.size(), "varied key", "varied keys"), input.integer(keys::most_rows)));
  const Json replaced = replaced_settings(input, result.input, training_set.ranges);
  for (const Json& sentence : replaced) result.report.cautions.push_back(sentence);
  if (job.only_checks) {
    result.report.answer = {"The case is sound."};
    return result;
  }

  fill(training_set, wrapping, recipe, input, job, result);
  const surrogate::Model model = fit_model(training_set, wrapping, recipe, input, job, result);
  assess(training_set, model, job, result);
  Json description = model_description(training_set, result);
  if (!replaced.empty()) description["replaced_settings"] = replaced;
  save_model(model, "thermal", description, result.input, job);
  describe_training(training_set, result);
  return result;
}

}  // namespace lamina::thermal
