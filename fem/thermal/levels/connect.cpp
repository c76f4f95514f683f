#include <cmath>

#include "fem/thermal/levels/levels.h"

namespace lamina::thermal {

void Levels::collect(Block& block) {
  if (block.state == Block::State::leaf) {
    if (!block.sum.is_empty()) graph_.add(block);
  } else if (block.place.level == 1) {
    open_.push_back(&block);
  } else {
    for_each_child(block, [&](Block& child) { collect(child); });
  }
}

/// The smaller of two leaves makes their link, with its own area; of two equal ones, the lower does.
void Levels::link_leaf(Block& block) {
  const auto& area = block.sum.area;
  for (int side = 0; side < 2 * process_.dimension; ++side) {
    if (area[0][side] == 0 && area[1][side] == 0) continue;
    const bool is_above = side % 2 == 1;
    Block& next = tree_.in_use_at({block.place.level, shifted(block.place.index, side / 2, is_above ? 1 : -1)});
    if (next.state == Block::State::open || (next.place.level == block.place.level && !is_above)) continue;
    for (const std::size_t alloy : {0, 1}) {
      if (area[alloy][side] > 0)
        graph_.link(is_above ? block : next, is_above ? next : block, alloy, side / 2, area[alloy][side]);
    }
  }
}

/// Links the nodes on one side of an open block of level 1 to the leaf there, if there is one.
void Levels::link_nodes(const Block& block, int side) {
  const int axis = side / 2;
  const Index beside = shifted(block.place.index, axis, side % 2 * 2 - 1);
  if (beside[axis] < 0 || beside[axis] == tree_.all(1).end[axis]) return;
  Block& leaf = tree_.in_use_at({1, beside});
  if (leaf.state == Block::State::open || leaf.sum.is_empty()) return;
  IndexBox face = tree_.children(block.place);
  face.first[axis] = side % 2 == 0 ? face.first[axis] : face.end[axis] - 1;
  face.end[axis] = face.first[axis] + 1;
  const double distance = std::abs(leaf.sum.centre[axis] - mesh_.lattice.lines(axis)[face.first[axis]]);
  face.for_each([&](const Index& node) {
    const std::array<double, 2> areas = areas_of(node, side, cells_, mesh_.lattice, process_);
    for (const std::size_t alloy : {0, 1}) {
      if (const double area = areas[alloy]; area > 0)
        graph_.link(leaf, fine_.dofs.of(node, alloy), alloy, side ^ 1, area / distance);
    }
  });
}

void Levels::connect(double fine_step) {
  graph_.clear();
  open_.clear();
  for (Block* root : roots_) collect(*root);
  for (Block* leaf : graph_.blocks()) link_leaf(*leaf);
  for (const Block* block : open_) {
    for (int side = 0; side < 2 * process_.dimension; ++side) link_nodes(*block, side);
  }
  graph_.finish(fine_step);
  fine_.connect();
  is_synchronised_ = false;
}

}  // namespace lamina::thermal
