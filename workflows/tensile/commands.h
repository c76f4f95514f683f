#pragma once

#include "workflows/job.h"

namespace lamina::tensile {

[[nodiscard]] const Schema& schema();

[[nodiscard]] Result simulate(const Case& given, const Job& job);
[[nodiscard]] Result train(const Case& given, const Job& job);
[[nodiscard]] Result calibrate(const Case& given, const Job& job);

}  // namespace lamina::tensile
