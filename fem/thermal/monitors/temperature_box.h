#pragma once

#include "fem/thermal/monitors/monitor.h"

namespace lamina::thermal {

/// The temperatures of the nodes in a box near the beam, the same on all ranks of a team.
struct TemperatureBox {
  /// Collective.
  void read(LatticeField& field, const Communicator& team) {
    values.resize(static_cast<std::size_t>(box.size()));
    field.read_near_pool(box, values);
    team.max(values);
  }
  /// `TimeSeries::unseen` outside the box, without material, and where a node rests.
  [[nodiscard]] double temperature(const Index& node) const {
    return box.holds(node) ? values[box.offset(node)] : TimeSeries::unseen;
  }

  IndexBox box{{}, {}};
  std::vector<double> values = {};  ///< x counts fastest
};

}  // namespace lamina::thermal
