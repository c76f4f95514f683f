#include "fem/thermal/levels/levels.h"

#include <cmath>

namespace lamina::thermal {
namespace {

using State = Block::State;

/// Children may merge if their temperatures differ by less than this share of the rise to the solidus.
constexpr double spread_share = 0.03;
/// In a wait the rise to the hottest node counts instead, down to this share of that one.
constexpr double least_cooled_share = 0.1;
/// Above this level that share halves with each, since a large block's error is felt far away.
constexpr int last_small_level = 4;
/// A block opens again at this multiple of that, so that it does not change each time.
constexpr double hysteresis = 1.4;
/// Blocks keep about so many of their own widths from the focus.
constexpr double clearance = 1.5;
/// Covered blocks below this level are dropped, and summed again from the cells when they are needed.
constexpr int lowest_kept_level = 3;

}  // namespace

Levels::Levels(const Mesh& mesh, const Process& process, FineNodes& fine, const Tiles<Cell>& cells,
               const Environment& environment, ThermalHistory* node_history, const std::array<double, 2>& enthalpy)
    : mesh_(mesh),
      process_(process),
      fine_(fine),
      cells_(cells),
      node_history_(node_history),
      first_enthalpy_(enthalpy),
      tree_(mesh.lattice, process, mesh.levels),
      graph_(process, fine, environment),
      solidus_(std::min(process.alloys.front().solidus, process.alloys.back().solidus)) {
  if (node_history != nullptr) history.emplace(mesh, tree_, fine, cells, *node_history);
  tree_.all(tree_.top()).for_each([&](const Index& index) { roots_.push_back(&make({tree_.top(), index})); });
}

void Levels::step(double seconds, const std::optional<Point>& nozzle) {
  graph_.step(seconds, nozzle);
  is_synchronised_ = false;
}

void Levels::synchronise() {
  if (!std::exchange(is_synchronised_, true)) graph_.synchronise(tree_);
}

void Levels::adapt(const Box& focus, double hottest, double hottest_now, double fine_step, double time) {
  synchronise();
  time_ = time;
  near_focus_.clear();
  for (int level = 1; level <= tree_.top(); ++level) {
    Box near = focus;
    for (int a = 0; a < process_.dimension; ++a) {
      const double margin = clearance * ((1 << level) - 2) * process_.cell_size[a] + length_tolerance;
      near.low[a] -= margin;
      near.high[a] += margin;
    }
    near_focus_.push_back(tree_.touching(level, near));
  }
  const double rise = std::max((std::isfinite(solidus_) ? solidus_ : hottest) - process_.coldest(), 10.0);
  spread_ = spread_share * rise;
  cooled_share_ = std::clamp((hottest_now - process_.coldest()) / rise, least_cooled_share, 1.0);
  for (Block* leaf : graph_.blocks()) {
    if (history) history->follow(*leaf, time);
  }
  for (Block* root : roots_) adapt_block(*root);
  connect(fine_step);
}

void Levels::adapt_block(Block& block) {
  bool must_open = near_focus_[block.place.level - 1].holds(block.place.index);
  if (block.state == State::leaf) {
    if (!must_open && !is_too_coarse(block)) return;
    if (block.sum.is_empty() && mesh_.filling.finished.is_blank(mesh_.lattice.cells_at(tree_.nodes(block.place))))
      return;
    must_open = true;
    open(block);
  }
  if (block.place.level > 1) {
    for_each_child(block, [&](Block& child) {
      adapt_block(child);
      must_open = must_open || child.state == State::open;
    });
  }
  if (!must_open && has_even_children(block)) merge(block);
}

double Levels::most_spread(const Block& block) const {
  return spread_ / (1 << std::max(block.place.level - last_small_level, 0));
}

bool Levels::is_too_coarse(const Block& block) const {
  if (block.sum.is_empty()) return false;
  const double enthalpy = block.sum.now.enthalpy[block.sum.alloy()];
  const EnthalpyTable::Line& line = fine_.tables[block.sum.alloy()].temperature_line(enthalpy);
  const Box box = tree_.box(block.place);
  for (int a = 0; a < process_.dimension; ++a) {
    const double extent = box.high[a] - box.low[a];
    const double between_children = std::min(extent, (extent + process_.cell_size[a]) / 2);
    if (line.slope * block.steepest[a] * between_children > hysteresis * most_spread(block)) return true;
  }
  return line(enthalpy) > solidus_ - 2 * spread_;
}

bool Levels::has_even_children(const Block& block) const {
  Extremes range{INFINITY, 0};
  const auto note = [&](std::size_t alloy, double enthalpy) {
    const double temperature = fine_.tables[alloy].temperature(enthalpy);
    range = {std::min(range.least, temperature), std::max(range.most, temperature)};
  };
  if (block.place.level == 1) {
    tree_.children(block.place).for_each([&](const Index& node) {
      fine_.for_each_dof(node, [&](std::size_t alloy, std::int32_t dof) { note(alloy, fine_.enthalpy[dof]); });
    });
  } else {
    for_each_child(block, [&](const Block& child) {
      if (!child.sum.is_empty()) note(child.sum.alloy(), child.sum.now.enthalpy[child.sum.alloy()]);
    });
  }
  return range.most - range.least < cooled_share_ * most_spread(block) && range.most < solidus_ - 2.5 * spread_;
}

/// As a leaf if its material is in one piece, and else open.
Block& Levels::make(const Place& place) {
  Block& block = tree_.make(place);
  const IndexBox children = tree_.children(place);
  if (cells_.is_blank(mesh_.lattice.cells_at(tree_.nodes(place)))) {
    become_leaf(block, {});
  } else if (place.level > 1) {
    bool are_leaves = true;
    children.for_each(
        [&](const Index& index) { are_leaves = make({place.level - 1, index}).state == State::leaf && are_leaves; });
    if (are_leaves) merge(block);
  } else {
    BlockSum sum(children);
    children.for_each([&](const Index& node) {
      sum.add_node(fine_.geometry(node), first_enthalpy_, node, mesh_.lattice.point(node));
    });
    const std::optional<FiniteVolume> total = sum.total();
    if (total) become_leaf(block, *total);
    block.sum.now.enthalpy = first_enthalpy_;
    if (!total) wake_nodes(block);
  }
  return block;
}

void Levels::become_leaf(Block& block, const FiniteVolume& sum) {
  block.sum = sum;
  block.state = State::leaf;
  block.steepest = {};
  block.bends = {};
  if (history) history->begin(block);
}

void Levels::merge(Block& block) {
  const IndexBox children = tree_.children(block.place);
  BlockSum sum(children);
  if (block.place.level == 1) {
    children.for_each([&](const Index& node) {
      std::array<double, 2> enthalpy{};
      fine_.for_each_dof(node, [&](std::size_t alloy, std::int32_t dof) { enthalpy[alloy] = fine_.enthalpy[dof]; });
      sum.add_node(fine_.geometry(node), enthalpy, node, mesh_.lattice.point(node));
    });
  } else {
    for_each_child(block, [&](const Block& child) { sum.add(child.sum, child.place.index); });
  }
  const std::optional<FiniteVolume> total = sum.total();
  if (!total) return;
  become_leaf(block, *total);
  if (block.place.level == 1) {
    children.for_each([&](const Index& node) {
      if (node_history_ != nullptr) node_history_->rest(node, time_);
      fine_.rest(node);
    });
    return;
  }
  for_each_child(block, [&](Block& child) {
    if (history) history->keep_peak(child);
    child.state = State::covered;
    if (child.place.level < lowest_kept_level || child.sum.is_empty()) tree_.drop(child);
  });
}

void Levels::wake_nodes(const Block& block) {
  tree_.children(block.place).for_each([&](const Index& node) {
    fine_.wake(node, block.sum.now.moved(block.sum.centre, mesh_.lattice.point(node)).enthalpy);
    if (node_history_ != nullptr) node_history_->wake(node, time_);
  });
}

void Levels::open(Block& block) {
  if (history) history->keep_peak(block);
  block.state = State::open;
  if (block.place.level == 1) {
    wake_nodes(block);
    return;
  }
  tree_.children(block.place).for_each([&](const Index& index) {
    const Place place{block.place.level - 1, index};
    Block& child = tree_.find(place) != nullptr ? *tree_.find(place) : make(place);
    child.sum.now = block.sum.now.moved(block.sum.centre, child.sum.centre);
    become_leaf(child, child.sum);
    child.steepest = block.steepest;
    child.last_shown = block.last_shown + child.last_seen - block.last_seen;
  });
}

void Levels::uncover(const Place& place) {
  if (place.level == tree_.top()) return;
  const Place above = tree_.parent(place);
  if (const Block* known = tree_.find(above); known != nullptr && known->state == State::open) return;
  uncover(above);
  open(*tree_.find(above));
}

}  // namespace lamina::thermal
