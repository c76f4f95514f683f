#pragma once

#include <cstdint>
#include <vector>

#include "fem/thermal/mesh/lattice.h"

namespace lamina::thermal {

/// Finds things by their lattice index, within a block.
class IndexMap {
public:
  IndexMap() = default;
  explicit IndexMap(const IndexBox& block) : block_(block), entries_(static_cast<std::size_t>(block.size()), -1) {}

  /// -1 if there is nothing.
  [[nodiscard]] std::int32_t operator()(const Index& index) const {
    return block_.holds(index) ? entries_[block_.offset(index)] : -1;
  }
  [[nodiscard]] std::int32_t& at(const Index& index) { return entries_[block_.offset(index)]; }
  [[nodiscard]] const IndexBox& block() const { return block_; }

private:
  IndexBox block_{{}, {}};
  std::vector<std::int32_t> entries_;
};

}  // namespace lamina::thermal
