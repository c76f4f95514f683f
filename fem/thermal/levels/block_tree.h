#pragma once

#include <deque>

#include "fem/thermal/levels/block.h"

namespace lamina::thermal {

/// Nested blocks of the lattice's nodes, which are level 0. A block of level l joins up to two of level l - 1 along
/// each axis, where together they are no wider than 2ˡ cells of the fine zone. Only blocks that were made take memory.
class BlockTree {
public:
  BlockTree(const Lattice& lattice, const Process& process, int levels);

  [[nodiscard]] int top() const { return static_cast<int>(levels_.size()); }
  /// The indices of all blocks of a level.
  [[nodiscard]] IndexBox all(int level) const {
    const auto& [x, y, z] = levels_[level - 1].axes;
    return {{}, {x.count(), y.count(), z.count()}};
  }
  /// Those with a node in a box, or with nodes around it.
  [[nodiscard]] IndexBox touching(int level, const Box& box) const;
  /// Null if it was not made.
  [[nodiscard]] Block* find(const Place& place) const { return levels_[place.level - 1].blocks(place.index); }
  Block& make(const Place& place);
  void drop(Block& block);

  /// The block that holds this one, or at level 0 this node.
  [[nodiscard]] Place parent(const Place& place) const {
    const auto& [x, y, z] = levels_[place.level].axes;
    return {place.level + 1, {x.holder[place.index[0]], y.holder[place.index[1]], z.holder[place.index[2]]}};
  }
  /// The lowest block at or above a place that is open or a leaf.
  [[nodiscard]] Block& in_use_at(Place place) const {
    for (;; place = parent(place)) {
      if (Block* block = find(place); block != nullptr && block->state != Block::State::covered) return *block;
    }
  }
  /// The indices of a block's children, one level down.
  [[nodiscard]] IndexBox children(const Place& place) const { return range(place, &Axis::first_child); }
  [[nodiscard]] IndexBox nodes(const Place& place) const { return range(place, &Axis::first_node); }
  /// Around its nodes.
  [[nodiscard]] Box box(const Place& place) const {
    const auto& [x, y, z] = levels_[place.level - 1].axes;
    const auto [i, j, k] = place.index;
    return {{x.low[i], y.low[j], z.low[k]}, {x.high[i], y.high[j], z.high[k]}};
  }

private:
  /// One level's blocks along one axis.
  struct Axis {
    std::vector<int> first_child, first_node, holder;
    std::vector<double> low, high, width;

    [[nodiscard]] static Axis of_nodes(const std::vector<double>& lines);
    [[nodiscard]] Axis paired(double widest) const;
    [[nodiscard]] int count() const { return static_cast<int>(width.size()); }
  };

  struct Level {
    std::array<Axis, 3> axes;
    Tiles<Block*> blocks;
  };

  [[nodiscard]] IndexBox range(const Place& place, std::vector<int> Axis::* firsts) const {
    const auto& [x, y, z] = levels_[place.level - 1].axes;
    const auto [i, j, k] = place.index;
    return {{(x.*firsts)[i], (y.*firsts)[j], (z.*firsts)[k]},
            {(x.*firsts)[i + 1], (y.*firsts)[j + 1], (z.*firsts)[k + 1]}};
  }

  std::vector<Level> levels_;  ///< from level 1 on
  std::deque<Block> blocks_;
  std::vector<Block*> free_;
};

}  // namespace lamina::thermal
