#pragma once

#include "fem/thermal/levels/coarse_graph.h"
#include "fem/thermal/levels/resting_history.h"

namespace lamina::thermal {

/// Keeps the lattice's nodes at work only near the beam and where the temperature is steep or near melting. Elsewhere
/// they rest and take no memory, and the leaves of a `BlockTree` stand for them, which `CoarseGraph` steps. Merging
/// sums the heat, and opening hands it down by a limited slope, so both keep it.
class Levels {
public:
  /// As coarse as can be, with one enthalpy for each alloy. All arguments but that must outlive this; `history` may be
  /// null.
  Levels(const Mesh& mesh, const Process& process, FineNodes& fine, const Tiles<Cell>& cells,
         const Environment& environment, ThermalHistory* history, const std::array<double, 2>& enthalpy);

  /// Opens and merges blocks, so that the nodes in `focus` work. `hottest` is the highest temperature so far.
  void adapt(const Box& focus, double hottest, double hottest_now, double fine_step, double time);
  /// To be called before each sweep of the fine nodes.
  void step(double seconds, const std::optional<Point>& nozzle);
  /// Brings the leaves up to the time of the fine nodes.
  void synchronise();

  /// Null if the node does not rest.
  [[nodiscard]] Block* leaf_over(const Index& node) const {
    Block& block = tree_.in_use_at(tree_.parent({0, node}));
    return block.state == Block::State::leaf ? &block : nullptr;
  }
  /// The blocks of level 1 whose nodes work.
  [[nodiscard]] const std::vector<Block*>& open_blocks() const { return open_; }
  [[nodiscard]] const BlockTree& tree() const { return tree_; }
  [[nodiscard]] CoarseGraph& graph() { return graph_; }
  [[nodiscard]] const CoarseGraph& graph() const { return graph_; }

  /// For a run that resumes: opens what covers a block, or at level 0 a node. `connect` must follow.
  void uncover(const Place& place);
  void connect(double fine_step);

  std::optional<RestingHistory> history;

private:
  void adapt_block(Block& block);
  [[nodiscard]] double most_spread(const Block& block) const;
  [[nodiscard]] bool is_too_coarse(const Block& block) const;
  [[nodiscard]] bool has_even_children(const Block& block) const;
  Block& make(const Place& place);
  void merge(Block& block);
  void become_leaf(Block& block, const FiniteVolume& sum);
  void open(Block& block);
  void wake_nodes(const Block& block);

  void collect(Block& block);
  void link_leaf(Block& block);
  void link_nodes(const Block& block, int side);

  /// Calls `visit` with each child of an open block above level 1.
  template <class Visit>
  void for_each_child(const Block& block, const Visit& visit) const {
    tree_.children(block.place).for_each([&](const Index& index) {
      visit(*tree_.find({block.place.level - 1, index}));
    });
  }

  const Mesh& mesh_;
  const Process& process_;
  FineNodes& fine_;
  const Tiles<Cell>& cells_;
  ThermalHistory* node_history_;
  std::array<double, 2> first_enthalpy_;
  BlockTree tree_;
  CoarseGraph graph_;
  std::vector<Block*> roots_, open_;
  bool is_synchronised_ = true;

  // Of the last adapting.
  double time_ = 0;
  std::vector<IndexBox> near_focus_;  ///< the blocks that must be open, from level 1 on
  double solidus_;
  double spread_ = 0;        ///< of temperature, among the children of a small block that may merge
  double cooled_share_ = 1;  ///< of that, which is left for merging while the whole part cools
};

}  // namespace lamina::thermal
