#pragma once

#include "fem/thermal/history/thermal_history.h"
#include "fem/thermal/levels/block_tree.h"

namespace lamina::thermal {

/// Keeps the history of the nodes that rest. Their peaks are those of the leaves that have stood for them, which are
/// kept on each level. Only while a leaf passes a temperature that the history counts by are its nodes looked at.
class RestingHistory {
public:
  /// A temperature that is linear in space, about the middle of a block's box. Checkpoints hold it byte for byte.
  struct Peak {
    float temperature = 0;
    std::array<float, 3> slope{};

    bool operator==(const Peak&) const = default;
  };

  /// All must outlive this.
  RestingHistory(const Mesh& mesh, const BlockTree& tree, const FineNodes& fine, const Tiles<Cell>& cells,
                 ThermalHistory& history);

  /// To be called when a block has become a leaf, each time that the levels adapt, and before it stops being one.
  void begin(Block& leaf) const;
  void follow(Block& leaf, double time);
  void keep_peak(const Block& leaf);

  /// Of what was kept.
  [[nodiscard]] double peak_of(const Index& node) const;

  std::vector<Tiles<Peak>> peaks;  ///< from level 1 on

private:
  const Mesh& mesh_;
  const BlockTree& tree_;
  const FineNodes& fine_;
  const Tiles<Cell>& cells_;
  ThermalHistory& history_;
};

}  // namespace lamina::thermal
