#pragma once

#include "workflows/thermal_surrogate/training_set.h"

namespace lamina::thermal {

/// What `model.json` says of an assessed model.
[[nodiscard]] Json model_description(const FieldTrainingSet& training_set, const Result& result);

/// A sentence under the name of each key whose value in the case lies outside its range, and so is not the model's.
[[nodiscard]] Json replaced_settings(const Case& given, const Case& stored, const std::vector<Range>& ranges);

/// Puts the summary's figures into words.
void describe_training(const FieldTrainingSet& training_set, Result& result);

}  // namespace lamina::thermal
