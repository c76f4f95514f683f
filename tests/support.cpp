#include "tests/support.h"

#include <unistd.h>

#include <cmath>
#include <sstream>

#include "core/files.h"
#include "core/table.h"
#include "workflows/command.h"

namespace lamina::test {
namespace {

Case case_of(std::string_view problem, const std::string& name, const std::vector<std::string>& settings) {
  const Case empty(schema_of(problem));
  return changed(name.empty() ? empty : empty.with_file(LAMINA_SOURCE "/inputs/cases/" + name + ".toml"), settings);
}

}  // namespace

Case changed(Case input, const std::vector<std::string>& settings) {
  for (const std::string& setting : settings)
    input = input.with(setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1), "--set");
  return input;
}

Case tensile_case(const std::string& name, const std::vector<std::string>& settings) {
  return case_of("tensile", name, settings);
}
Case thermal_case(const std::string& name, const std::vector<std::string>& settings) {
  return case_of("thermal", name, settings);
}

const std::filesystem::path& scratch() {
  static const struct Folder {
    std::filesystem::path path = std::filesystem::temp_directory_path() / fmt::format("lamina-test-{}", getpid());
    ~Folder() { std::filesystem::remove_all(path); }
  } folder;
  return folder.path;
}

std::string file_with(const std::string& name, std::string_view text) {
  write_file(scratch() / name, text);
  return scratch() / name;
}

std::vector<Values> columns_of(std::string_view csv) {
  std::vector<Values> columns;
  std::istringstream lines{std::string(csv.substr(csv.find('\n') + 1))};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line + ",");
    std::size_t column = 0;
    for (std::string cell; std::getline(cells, cell, ','); ++column) {
      columns.resize(std::max(columns.size(), column + 1));
      columns[column].push_back(trim(cell).empty() ? NAN : std::stod(cell));
    }
  }
  return columns;
}

std::vector<Values> reference(const std::string& name) {
  return columns_of(read_file(LAMINA_SOURCE "/tests/reference/" + name + ".csv", 1U << 24U));
}

std::string complaint(const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& error) {
    if (error.status() != Status::bad_input) throw;
    return error.what();
  }
  return "";
}

double largest_gap(const Values& x, const Values& y, const Values& other_x, const Values& other_y) {
  double gap = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (x[i] >= other_x.front())
      gap = std::max(gap, std::isnan(y[i]) ? INFINITY : std::abs(y[i] - interpolate(other_x, other_y, x[i])));
  }
  return gap;
}

}  // namespace lamina::test
