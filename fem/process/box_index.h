#pragma once

#include <memory>
#include <vector>

#include "fem/process/convex_polytope.h"

namespace lamina::thermal {

/// Finds boxes by their place.
class BoxIndex {
public:
  explicit BoxIndex(const std::vector<Box>& boxes = {});

  /// The numbers of those that touch `box`.
  [[nodiscard]] std::vector<std::size_t> touching(const Box& box) const;

private:
  struct Tree;
  std::shared_ptr<const Tree> tree_;
};

}  // namespace lamina::thermal
