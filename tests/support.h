#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/case.h"

namespace lamina::test {

using testing::HasSubstr;
using Values = std::vector<double>;

/// A case of inputs/cases, or an empty one for "", with keys set as after `--set`.
[[nodiscard]] Case tensile_case(const std::string& name, const std::vector<std::string>& settings = {});
[[nodiscard]] Case thermal_case(const std::string& name, const std::vector<std::string>& settings = {});
[[nodiscard]] Case changed(Case input, const std::vector<std::string>& settings);

/// A folder of this process that is removed at its end, and a new file in it.
[[nodiscard]] const std::filesystem::path& scratch();
[[nodiscard]] std::string file_with(const std::string& name, std::string_view text);

/// The columns of CSV text with a header, and of a file of tests/reference.
[[nodiscard]] std::vector<Values> columns_of(std::string_view csv);
[[nodiscard]] std::vector<Values> reference(const std::string& name);

/// The message of the input error that `step` throws; empty if it throws none.
[[nodiscard]] std::string complaint(const std::function<void()>& step);

/// The largest gap between two curves, at the first one's points.
[[nodiscard]] double largest_gap(const Values& x, const Values& y, const Values& other_x, const Values& other_y);

}  // namespace lamina::test
