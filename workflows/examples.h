#pragma once

#include <filesystem>
#include <string>

#include "core/communicator.h"

namespace lamina {

/// Writes the shipped inputs into a new folder, and says how to start.
[[nodiscard]] std::string copy_examples(const std::filesystem::path& folder, const Communicator& ranks);

}  // namespace lamina
