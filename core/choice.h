#pragma once

#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/text.h"

/// A choice by name is a table of rows, each with a `name` and a `text`. Keys, help and docs all read the table.
namespace lamina {

struct Choice {
  std::string name;
  std::string text;
};

template <class Row>
[[nodiscard]] std::vector<Choice> choices_of(const std::vector<Row>& table) {
  std::vector<Choice> result;
  result.reserve(table.size());
  for (const Row& row : table) result.push_back({std::string(row.name), std::string(row.text)});
  return result;
}

template <class Row>
[[nodiscard]] std::vector<std::string> names_of(const std::vector<Row>& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const Row& row : table) names.emplace_back(row.name);
  return names;
}

/// The row called `name`, in any letter case.
template <class Row>
[[nodiscard]] const Row& choose(const std::vector<Row>& table, std::string_view name) {
  const std::string wanted = lower(name);
  for (const Row& row : table) {
    if (lower(row.name) == wanted) return row;
  }
  throw input_error("\"{}\" is not a choice here; use one of: {}", name, fmt::join(names_of(table), ", "));
}

}  // namespace lamina
