#pragma once

#include "workflows/job.h"

namespace lamina::thermal {

[[nodiscard]] const Schema& schema();

[[nodiscard]] Result simulate(const Case& input, const Job& job);
[[nodiscard]] Result train(const Case& input, const Job& job);
[[nodiscard]] Result calibrate(const Case& input, const Job& job);
/// From here on the case is that of the model in `surrogate.model`, with the user's changes; see `case_of_model`.
[[nodiscard]] Result predict(const Case& input, const Job& job);
[[nodiscard]] Result map(const Case& input, const Job& job);
[[nodiscard]] Result schedule(const Case& input, const Job& job);

/// The case that the model in `folder` was trained on, which names that folder.
[[nodiscard]] Case case_of_model(const std::filesystem::path& folder);

}  // namespace lamina::thermal
