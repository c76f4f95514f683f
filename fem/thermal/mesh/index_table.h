#pragma once

#include <unordered_map>

#include "fem/thermal/mesh/lattice.h"

namespace lamina::thermal {

struct IndexHash {
  [[nodiscard]] std::size_t operator()(const Index& index) const {
    return (static_cast<std::size_t>(index[2]) * 1'000'003 + index[1]) * 1'000'033 + index[0];
  }
};

/// For a few scattered indices.
template <class T>
using IndexTable = std::unordered_map<Index, T, IndexHash>;

}  // namespace lamina::thermal
