#include "core/case_files.h"

#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace lamina {

namespace fs = std::filesystem;

namespace {

fs::path path_from(const fs::path& folder, const fs::path& file) {
  const fs::path start = fs::weakly_canonical(fs::absolute(folder));
  const fs::path end = real_place(file);
  const bool share_a_folder =
      start.has_relative_path() && end.has_relative_path() && *std::next(start.begin()) == *std::next(end.begin());
  return share_a_folder ? end.lexically_relative(start) : end;
}

/// toml++ counts lines and characters from 1, and a character of UTF-8 may have several bytes.
std::size_t offset_of(const toml::source_position& place, std::string_view text) {
  std::size_t offset = 0;
  for (auto line = place.line; line > 1; --line) offset = text.find('\n', offset) + 1;
  for (auto column = place.column; column > 1; --column) {
    for (++offset; offset < text.size() && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80;) ++offset;
  }
  return offset;
}

template <class Visit>
void visit_strings(const toml::node& node, const std::string& key, const Visit& visit) {
  if (const auto* text = node.as_string()) visit(key, *text);
  if (const auto* items = node.as_array()) {
    for (const toml::node& item : *items) visit_strings(item, key, visit);
  }
  if (const auto* table = node.as_table()) {
    for (const auto& [name, child] : *table)
      visit_strings(child, (key.empty() ? key : key + ".") + std::string(name.str()), visit);
  }
}

}  // namespace

fs::path real_place(const fs::path& file) {
  const fs::path whole = fs::absolute(file);
  std::error_code unreadable;
  const fs::path folder = fs::weakly_canonical(whole.parent_path(), unreadable);
  return (unreadable ? whole : folder / whole.filename()).lexically_normal();
}

std::vector<Key> path_keys(const Case& input) {
  std::vector<Key> keys;
  for (const Key& key : input.schema().keys()) {
    if (key.kind != Key::Kind::path) continue;
    if (input.has(key)) keys.push_back(key);
    std::ranges::copy(input.members(key), std::back_inserter(keys));
  }
  return keys;
}

std::vector<fs::path> files_of(const Case& input) {
  std::vector<fs::path> files;
  for (const Key& key : path_keys(input)) files.insert(files.end(), input.words(key).begin(), input.words(key).end());
  for (const Key& key : input.schema().keys()) {
    const std::string origin = input.origin(key);  // with a line, if the key is given
    files.emplace_back(input.given(key) ? origin.substr(0, origin.rfind(':')) : origin);
  }
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  std::error_code absent;
  std::erase_if(files, [&](const fs::path& file) { return !fs::is_regular_file(file, absent); });
  return files;
}

std::string comment_out_defaults(const std::string& toml) {
  std::string result;
  std::istringstream lines(toml);
  for (std::string line; std::getline(lines, line);)
    result += (line.ends_with("  # default") ? "# " : "") + line + "\n";
  return result;
}

std::string without_folders(const std::string& toml) {
  std::string result = toml;
  for (std::size_t start = result.find("\"/"); start != std::string::npos; start = result.find("\"/", start + 1))
    result.erase(start + 1, result.rfind('/', result.find('"', start + 1)) - start);
  return result;
}

std::string with_paths_from(const fs::path& folder, std::string toml, const FileOfValue& file_of) {
  std::map<std::size_t, std::pair<std::size_t, std::string>, std::greater<>> edits;  // by start: length, new text
  visit_strings(toml::parse(toml), "", [&](const std::string& key, const toml::value<std::string>& value) {
    const auto file = file_of(key, value.get());
    if (!file) return;
    std::ostringstream spelling;
    spelling << toml::toml_formatter(toml::value<std::string>(path_from(folder, *file).string()),
                                     toml::format_flags::allow_unicode_strings);
    const std::size_t start = offset_of(value.source().begin, toml);
    edits[start] = {offset_of(value.source().end, toml) - start, spelling.str()};
  });
  for (const auto& [start, edit] : edits) toml.replace(start, edit.first, edit.second);
  return toml;
}

Case restore_case(const Schema& schema, const std::string& toml, const fs::path& file, const fs::path& old_folder) {
  const Case whole = Case(schema).with_toml(toml, file);
  Case result = Case(schema).with_toml(comment_out_defaults(toml), file);
  for (const std::string& name : whole.differences(result)) result = result.with_section(name, whole);
  if (old_folder.empty()) return result;
  for (const Key& key : path_keys(whole)) {
    std::vector<std::string> paths = whole.words(key);
    for (std::string& path : paths) {
      const fs::path moved = real_place(file.parent_path() / path_from(old_folder, path));
      if (fs::exists(moved)) path = moved;
    }
    result = result.with(key, paths, whole.origin(key));
  }
  return result;
}

}  // namespace lamina
