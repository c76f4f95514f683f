#pragma once

#include "fem/thermal/monitors/monitor.h"

namespace lamina::thermal {

/// The molten nodes that are joined to the hottest one in a given place, in a box of temperatures around them. It is
/// the same on all ranks of a team.
class PoolWindow {
public:
  /// Looks for a pool among the `seeds`, and returns whether there is one. Collective.
  bool find(LatticeField& field, const IndexBox& seeds, double liquidus, const Mesh& mesh);

  /// Of a node in `box`; `TimeSeries::unseen` without material.
  [[nodiscard]] double temperature(const Index& node) const { return temperatures_[box.offset(node)]; }

  IndexBox box{{}, {}};     ///< holds the pool, and two more nodes on each side
  IndexBox bounds{{}, {}};  ///< of the pool
  std::vector<Index> nodes;

private:
  void flood(const Index& seed, double liquidus);

  std::vector<double> temperatures_;
  std::vector<std::uint8_t> is_taken_;
};

}  // namespace lamina::thermal
