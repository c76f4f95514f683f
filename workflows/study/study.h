#pragma once

#include "workflows/job.h"

/// Runs one command of a problem over settings and seeds.
namespace lamina::study {

[[nodiscard]] const Schema& schema();
[[nodiscard]] Result run(std::string_view problem, const Case& input, const Job& job);

}  // namespace lamina::study
