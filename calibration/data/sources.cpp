#include "calibration/data/sources.h"

#include <algorithm>

#include "calibration/data/record.h"
#include "calibration/data/series.h"
#include "core/text.h"

namespace lamina::calibration {
namespace {

std::vector<std::filesystem::path> files_of(const Case& input) {
  std::vector<std::filesystem::path> files;
  for (const std::string& name : input.words(keys::files)) {
    if (!std::filesystem::is_directory(name)) {
      files.emplace_back(name);
      continue;
    }
    const auto first = static_cast<std::ptrdiff_t>(files.size());
    for (const auto& entry : std::filesystem::directory_iterator(name)) {
      if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.')) files.push_back(entry.path());
    }
    if (std::ssize(files) == first) throw input_error("the folder {} holds no files", name);
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

std::vector<DataTable> tables_of(const std::filesystem::path& file, const Case& input) {
  std::vector<DataTable> tables = read_tables(file, fewest_rows, fewest_points);
  if (!input.has(keys::sheet)) return tables;
  std::vector<std::string> sheets;
  for (const DataTable& table : tables) sheets.push_back(table.sheet);
  sheets.erase(std::ranges::unique(sheets).begin(), sheets.end());
  std::erase_if(tables,
                [&](const DataTable& table) { return lower(table.sheet) != lower(trim(input.text(keys::sheet))); });
  if (!tables.empty()) return tables;
  if (sheets.front().empty()) throw input.error(keys::sheet, "{} is not a workbook", file.string());
  throw input.error(keys::sheet, "{} has no such sheet with a table; it has {}", file.string(),
                    fmt::join(sheets, ", "));
}

/// The file's curves. Beside those, a table of something else is passed over with a note.
std::vector<Source> sources_of(const std::filesystem::path& file, const Case& input) {
  const auto text = [&](const Key& key) { return input.has(key) ? input.text(key) : ""; };
  const ChannelChoice choice{
      text(keys::force),
      text(keys::stress),
      text(keys::extension),
      text(keys::strain),
      text(keys::time),
      input.has(keys::sensor) ? std::optional(text(keys::sensor) == "extensometer") : std::nullopt,
      text(keys::transverse)};
  std::vector<DataTable> tables = tables_of(file, input);
  const auto rows = [](const DataTable& table) { return table.columns.front().values.size(); };
  const std::size_t most_rows = rows(*std::ranges::max_element(tables, {}, rows));
  const bool has_sheets = tables.front().sheet != tables.back().sheet;
  std::vector<Source> sources;
  std::vector<std::string> passed_over;
  std::vector<std::pair<std::string, Error>> errors;  // with the columns of their tables
  for (DataTable& table : tables) {
    const std::string name = file.filename().string() + (has_sheets ? ", " + table.sheet : "");
    // Beside a long curve, a short table is one of results.
    const bool is_short = rows(table) < 50 && 20 * rows(table) < most_rows;
    for (DataTable& part : split_specimens(std::move(table))) {
      try {
        if (is_short) throw input_error("{}: it has only {}", name, rows_text(rows(part)));
        Channels channels;
        at_place(name, [&] { channels = find_channels(part, choice); });
        sources.push_back({name, std::move(part), std::move(channels)});
      } catch (const Error& error) {
        if (!is_short) errors.emplace_back(part.listing(), error);
        passed_over.push_back(fmt::format("passed over a table of {}", error.what()));
      }
    }
  }
  for (const auto& [columns, error] : errors) {
    if (sources.empty() || columns == sources.front().table.listing()) throw error;
  }
  sources.front().notes = passed_over;
  std::vector<std::string> names;
  for (const Source& source : sources) names.push_back(source.name);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (std::ranges::count(names, names[i]) > 1)
      sources[i].name +=
          fmt::format(" #{}", std::count(names.begin(), names.begin() + static_cast<std::ptrdiff_t>(i) + 1, names[i]));
  }
  return sources;
}

}  // namespace

std::vector<Source> read_sources(const Case& input) {
  std::vector<Source> sources;
  for (const auto& file : files_of(input)) std::ranges::move(sources_of(file, input), std::back_inserter(sources));
  if (!input.has(keys::specimens)) return sources;
  std::vector<Source> chosen;
  for (const double number : input.numbers(keys::specimens)) {
    if (number > static_cast<double>(sources.size()))
      throw input.error(keys::specimens, "the files hold only {} curves", sources.size());
    chosen.push_back(sources[static_cast<std::size_t>(number) - 1]);
  }
  return chosen;
}

}  // namespace lamina::calibration
