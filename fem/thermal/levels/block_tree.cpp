#include "fem/thermal/levels/block_tree.h"

#include <cmath>
#include <numeric>

namespace lamina::thermal {

BlockTree::Axis BlockTree::Axis::of_nodes(const std::vector<double>& lines) {
  Axis axis{{}, std::vector<int>(lines.size() + 1), {}, lines, lines, {}};
  std::iota(axis.first_node.begin(), axis.first_node.end(), 0);
  for (std::size_t i = 0; i < lines.size(); ++i)
    axis.width.push_back((lines[std::min(i + 1, lines.size() - 1)] - lines[i > 0 ? i - 1 : 0]) / 2);
  return axis;
}

BlockTree::Axis BlockTree::Axis::paired(double widest) const {
  Axis pairs;
  for (int first = 0; first < count();) {
    const int last = first + 1 < count() && width[first] + width[first + 1] <= widest ? first + 1 : first;
    pairs.holder.resize(last + 1, pairs.count());
    pairs.first_child.push_back(first);
    pairs.first_node.push_back(first_node[first]);
    pairs.low.push_back(low[first]);
    pairs.high.push_back(high[last]);
    pairs.width.push_back(width[first] + (last > first ? width[last] : 0));
    first = last + 1;
  }
  pairs.first_child.push_back(count());
  pairs.first_node.push_back(first_node.back());
  return pairs;
}

BlockTree::BlockTree(const Lattice& lattice, const Process& process, int levels) {
  constexpr double slack = 1.3;  // lets the first cells of the graded zone pair too
  std::array<Axis, 3> axes;
  for (int a = 0; a < 3; ++a) axes[a] = Axis::of_nodes(lattice.lines(a));
  for (int number = 1; number <= levels; ++number) {
    for (int a = 0; a < 3; ++a) axes[a] = axes[a].paired(slack * std::ldexp(process.cell_size[a], number));
    levels_.push_back({axes, Tiles<Block*>({axes[0].count(), axes[1].count(), axes[2].count()}, nullptr)});
  }
}

IndexBox BlockTree::touching(int level, const Box& box) const {
  IndexBox blocks;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = levels_[level - 1].axes[a];
    blocks.first[a] = static_cast<int>(std::ranges::lower_bound(axis.high, box.low[a]) - axis.high.begin());
    blocks.end[a] = static_cast<int>(std::ranges::upper_bound(axis.low, box.high[a]) - axis.low.begin());
  }
  return blocks;
}

Block& BlockTree::make(const Place& place) {
  if (free_.empty()) free_.push_back(&blocks_.emplace_back());
  Block& block = *(levels_[place.level - 1].blocks.at(place.index) = free_.back());
  free_.pop_back();
  return block = {.place = place};
}

void BlockTree::drop(Block& block) {
  free_.push_back(std::exchange(levels_[block.place.level - 1].blocks.at(block.place.index), nullptr));
}

}  // namespace lamina::thermal
