#pragma once

#include "workflows/thermal/harvest.h"

namespace lamina::thermal {

/// The `count` settings at which two briefly trained networks disagree the most, kept apart from one another.
/// Collective.
[[nodiscard]] std::vector<Parameters> least_sure_settings(const Harvest& harvest, std::size_t count,
                                                          const surrogate::Wrapping& wrapping, surrogate::Recipe recipe,
                                                          const Case& input, const Job& job);

}  // namespace lamina::thermal
