#pragma once

#include <functional>

#include "core/table.h"
#include "fem/thermal/monitors/pool_window.h"

namespace lamina::thermal {

/// The melt pool at each output time; zeros while nothing is molten.
struct PoolHistory {
  std::vector<double> times;
  std::vector<double> length;  ///< along the path
  std::vector<double> width;
  std::vector<double> depth;        ///< from the top of the layer
  std::vector<double> penetration;  ///< from its bottom

  [[nodiscard]] Table table() const;
};

/// Measures the pool under the beam, or in a wait the one that it has left: the material above its liquidus,
/// interpolated along the edges of the cells.
class MeltPool final : public Monitor {
public:
  /// Both must outlive this.
  MeltPool(const Mesh& mesh, const Process& process);

  void observe(const Moment& moment) override;

  // These are collective.
  [[nodiscard]] PoolHistory history() const;
  /// One row with the greatest of each size, at any moment.
  [[nodiscard]] PoolHistory largest() const;

  /// Is shown each pool that is found, and its depth.
  std::function<void(const Moment& moment, const PoolWindow& window, double depth)> on_pool;

  TimeSeries series;  ///< for each output time, the pool's reach ahead, behind, left, right and down
  TimeSeries peaks;   ///< one row of the same form, which gives the greatest sizes

private:
  [[nodiscard]] PoolHistory sizes_of(const TimeSeries& reaches) const;

  const Mesh& mesh_;
  const Process& process_;
  PoolWindow window_;
};

}  // namespace lamina::thermal
