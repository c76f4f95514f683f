#pragma once

#include <filesystem>
#include <string_view>

namespace lamina::test {

/// Gives the file to one of the readers: tables, paths, cards or units. An error meant for the user is no fault.
void read_as(std::string_view reader, const std::filesystem::path& file);

}  // namespace lamina::test
