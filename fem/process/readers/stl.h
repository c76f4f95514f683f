#pragma once

#include <filesystem>

#include "fem/process/closed_surface.h"

namespace lamina::thermal {

/// The triangles of an ASCII or binary STL file, in its own unit.
[[nodiscard]] std::vector<Triangle> read_stl(const std::filesystem::path& file);

}  // namespace lamina::thermal
