#pragma once

#include <algorithm>

#include "core/case.h"

namespace lamina {

/// A key such as `fixtures.*.low`, in the table of this name.
[[nodiscard]] inline Key in_table(Key family, const std::string& table) {
  family.name.replace(family.name.find('*'), 1, table);
  return family;
}

/// The names of the tables in which the case gives any of these keys, in the order of the file.
[[nodiscard]] inline std::vector<std::string> table_names(const Case& input, const std::vector<Key>& families) {
  std::vector<std::string> names;
  for (const Key& family : families) {
    for (const Key& key : input.members(family)) {
      const std::string name = family.member(key.name).value_or("");
      if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
  }
  return names;
}

}  // namespace lamina
