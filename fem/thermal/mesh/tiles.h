#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "fem/thermal/mesh/lattice.h"

namespace lamina::thermal {

/// Values on a lattice's indices, of which only those tiles take memory that have been written to.
template <class T>
class Tiles {
public:
  static constexpr std::size_t tile_size = 512;
  using Tile = std::array<T, tile_size>;

  /// For the indices from 0 up to `end`. All hold `blank` at first, and those outside always do.
  explicit Tiles(const Index& end, const T& blank = {}) : shifts_(end[2] > 1 ? Index{4, 3, 2} : Index{5, 4, 0}) {
    for (int a = 0; a < 3; ++a) counts_[a] = static_cast<unsigned>((end[a] - 1) >> shifts_[a]) + 1;
    blank_->fill(blank);
    table_.assign(std::size_t{counts_[0]} * counts_[1] * counts_[2], blank_.get());
  }

  [[nodiscard]] Tiles copy() const {
    Tiles other(*this, blank_, solid_);
    for (Tile*& tile : other.table_) tile = is_shared(tile) ? tile : other.keep(*tile);
    return other;
  }

  [[nodiscard]] const T& operator()(const Index& index) const {
    return is_inside(index) ? (*table_[number(index)])[offset(index)] : blank_->front();
  }
  /// Those at the corners of a cell, which in a flat lattice are the first four.
  [[nodiscard]] std::array<T, 8> corners(const Index& lowest, std::size_t count) const {
    std::array<T, 8> values{};
    bool in_one_tile = true;
    for (int a = 0; a < (count == 8 ? 3 : 2); ++a)
      in_one_tile = in_one_tile && lowest[a] >> shifts_[a] == (lowest[a] + 1) >> shifts_[a];
    if (in_one_tile && is_inside(lowest)) {
      const T* first = &(*table_[number(lowest)])[offset(lowest)];
      const std::size_t row = std::size_t{1} << shifts_[0];
      for (std::size_t c = 0; c < count; ++c)
        values[c] = first[(c & 1U) + (c >> 1U & 1U) * row + (c >> 2U) * (row << shifts_[1])];
    } else {
      for (std::size_t c = 0; c < count; ++c) values[c] = (*this)(corner_of(lowest, c));
    }
    return values;
  }
  [[nodiscard]] T& at(const Index& index) {
    Tile*& tile = table_[number(index)];
    if (is_shared(tile)) tile = keep(*tile);
    return (*tile)[offset(index)];
  }

  /// The indices of the tile that holds this one.
  [[nodiscard]] IndexBox tile_of(const Index& index) const {
    IndexBox box;
    for (int a = 0; a < 3; ++a) {
      box.first[a] = index[a] >> shifts_[a] << shifts_[a];
      box.end[a] = box.first[a] + (1 << shifts_[a]);
    }
    return box;
  }
  /// Calls `visit` with the indices of each tile that reaches into a box.
  template <class Visit>
  void for_each_tile(const IndexBox& box, const Visit& visit) const {
    IndexBox tiles;
    for (int a = 0; a < 3; ++a) {
      tiles.first[a] = std::max(box.first[a], 0) >> shifts_[a];
      tiles.end[a] = std::min(((box.end[a] - 1) >> shifts_[a]) + 1, static_cast<int>(counts_[a]));
    }
    tiles.for_each([&](const Index& tile) {
      visit(tile_of({tile[0] << shifts_[0], tile[1] << shifts_[1], tile[2] << shifts_[2]}));
    });
  }
  /// Gives a whole tile one value, which is the same for all such tiles, at no cost in memory.
  void set_solid(const Index& index, const T& value) {
    if (!solid_) (solid_ = std::make_shared<Tile>())->fill(value);
    table_[number(index)] = solid_.get();
  }
  [[nodiscard]] bool is_blank_at(const Index& index) const { return table_[number(index)] == blank_.get(); }
  /// Whether nothing was written to any tile that reaches into a box.
  [[nodiscard]] bool is_blank(const IndexBox& box) const {
    bool blank = true;
    for_each_tile(box, [&](const IndexBox& tile) { blank = blank && is_blank_at(tile.first); });
    return blank;
  }
  /// Calls `visit` with each index and value of the tiles that are not blank, within a box.
  template <class Visit>
  void for_each_written(const IndexBox& box, const Visit& visit) const {
    for_each_tile(box, [&](const IndexBox& tile) {
      const Tile* values = table_[number(tile.first)];
      if (values != blank_.get())
        tile.within(box).for_each([&](const Index& index) { visit(index, (*values)[offset(index)]); });
    });
  }

private:
  Tiles(const Tiles& other, std::shared_ptr<Tile> blank, std::shared_ptr<Tile> solid)
      : shifts_(other.shifts_),
        counts_(other.counts_),
        blank_(std::move(blank)),
        solid_(std::move(solid)),
        table_(other.table_) {}

  [[nodiscard]] bool is_inside(const Index& index) const {
    const auto along = [&](int a) { return static_cast<unsigned>(index[a] >> shifts_[a]) < counts_[a]; };
    return along(0) && along(1) && along(2);
  }
  [[nodiscard]] bool is_shared(const Tile* tile) const { return tile == blank_.get() || tile == solid_.get(); }
  Tile* keep(const Tile& values) { return own_.emplace_back(std::make_unique<Tile>(values)).get(); }
  [[nodiscard]] std::size_t number(const Index& index) const {
    return (static_cast<std::size_t>(index[2] >> shifts_[2]) * counts_[1] + (index[1] >> shifts_[1])) * counts_[0] +
           (index[0] >> shifts_[0]);
  }
  [[nodiscard]] std::size_t offset(const Index& index) const {
    const auto own = [&](int a) { return index[a] & ((1 << shifts_[a]) - 1); };
    return (own(2) << shifts_[1] | own(1)) << shifts_[0] | own(0);
  }

  Index shifts_;  ///< the logarithms of a tile's sides
  std::array<unsigned, 3> counts_{};
  std::shared_ptr<Tile> blank_ = std::make_shared<Tile>();
  std::shared_ptr<Tile> solid_;
  std::vector<Tile*> table_;
  std::vector<std::unique_ptr<Tile>> own_;
};

}  // namespace lamina::thermal
