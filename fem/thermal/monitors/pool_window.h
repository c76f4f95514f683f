#pragma once

#include "fem/thermal/monitors/temperature_box.h"

namespace lamina::thermal {

/// The molten nodes that are joined to the hottest one in a given place. Its box holds them, and two more nodes on each
/// side.
class PoolWindow : public TemperatureBox {
public:
  /// Looks for a pool among the `seeds`, and returns whether there is one. Collective.
  bool find(LatticeField& field, const IndexBox& seeds, double liquidus, const Mesh& mesh);

  IndexBox bounds{{}, {}};  ///< of the pool
  std::vector<Index> nodes;

private:
  void flood(const Index& seed, double liquidus);

  std::vector<std::uint8_t> is_taken_;
};

}  // namespace lamina::thermal
