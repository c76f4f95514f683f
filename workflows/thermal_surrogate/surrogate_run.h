#pragma once

#include "core/progress.h"
#include "fem/thermal/monitors/monitor.h"
#include "workflows/thermal_surrogate/field_model.h"

namespace lamina::thermal {

/// Feeds monitors and observers from a network, as the solver would.
class SurrogateRun final : private LatticeField {
public:
  /// The mesh must be listed. It and the process must outlive this.
  SurrogateRun(FieldModel model, const Mesh& mesh, const Process& process);

  /// The view of the whole field, valid until the next call.
  [[nodiscard]] FieldView whole_field(double time);
  /// Shows every output time to `monitors` and `pictures`. The network is asked ahead for `nodes`, and for those around
  /// the beam.
  void run(const Monitors& monitors, const std::vector<Index>& nodes, const PoolSize& pool, const Observers& pictures,
           Progress& progress);

  /// Of all the temperatures that were computed, on this rank.
  [[nodiscard]] double coldest() const { return coldest_; }
  [[nodiscard]] double hottest() const { return hottest_; }

private:
  void add_near_beam(double time, const PoolSize& pool, std::vector<std::int32_t>& points) const;
  /// Forgets all temperatures.
  void move_to(double time);
  [[nodiscard]] bool is_born(std::int32_t point, double time) const {
    return point_births_[point] < time - time_tolerance;
  }
  void take(std::span<const std::int32_t> points, std::span<const double> values);
  /// Asks the network for those that have material and are not known yet.
  void find(std::vector<std::int32_t> points);

  [[nodiscard]] const Tiles<Cell>& cells() const override { return part_.cells; }
  void read(std::span<const Index> nodes, std::span<double> temperatures) override;
  void read_near_pool(const IndexBox& nodes, std::span<double> temperatures) override;
  [[nodiscard]] double known_temperature(const Index& node) const;

  FieldModel model_;
  const Mesh& mesh_;
  const Process& process_;
  double time_ = 0;
  GrowingPart part_;
  std::vector<double> point_births_;
  std::vector<std::uint8_t> is_born_;
  std::vector<double> temperature_;  ///< NaN where it is not known
  double coldest_ = std::numeric_limits<double>::max();
  double hottest_ = 0;
};

}  // namespace lamina::thermal
