#pragma once

#include <array>
#include <vector>

#include "fem/thermal/process.h"

namespace lamina::thermal {

using Index = std::array<int, 3>;

/// Grid lines that fit the substrate and every layer. Cell i lies between lines i and i + 1 on each axis.
class Lattice {
public:
  /// A grid too large to hold is an input error.
  explicit Lattice(const Process& process);

  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] const std::vector<double>& lines(int axis) const { return lines_[axis]; }
  [[nodiscard]] int cells_along(int axis) const {
    return axis < dimension_ ? static_cast<int>(lines_[axis].size()) - 1 : 1;
  }
  [[nodiscard]] double width(int axis, int cell) const { return lines_[axis][cell + 1] - lines_[axis][cell]; }
  [[nodiscard]] double least_width(int axis) const { return least_widths_[axis]; }
  [[nodiscard]] Point point(const Index& node) const {
    return {lines_[0][node[0]], lines_[1][node[1]], lines_[2][node[2]]};
  }
  [[nodiscard]] Point centre(const Index& cell) const;

  /// The first alloy that fills any of the `span` cells along each axis from `first`; -1 if none does.
  [[nodiscard]] int alloy_in(const Index& first, int span = 1) const;
  /// Of the cells that ever hold material.
  [[nodiscard]] double cells() const;

  bool operator==(const Lattice&) const = default;

private:
  struct Block {
    Index first{};
    Index end{1, 1, 1};
    bool operator==(const Block&) const = default;
  };

  int dimension_;
  std::array<std::vector<double>, 3> lines_{{{0}, {0}, {0}}};
  Point least_widths_{};
  std::vector<Block> blocks_;  ///< one for each alloy
};

}  // namespace lamina::thermal
