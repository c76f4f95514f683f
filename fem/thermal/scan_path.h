#pragma once

#include <vector>

#include "core/case.h"
#include "core/field_view.h"

namespace lamina::thermal {

namespace keys {
extern const Key path_start, path_end, idle_time, power_factors;
}
[[nodiscard]] std::vector<Key> scan_path_keys();

/// Two times closer than this are one.
inline constexpr double instant = 1e-9;

/// One straight, lit stretch of the path. Its points lie at the top of its layer.
struct Pass {
  double start_time = 0;
  double end_time = 0;
  Point from{};
  Point direction{};  ///< a unit vector
  double speed = 0;
  double power_factor = 1;

  [[nodiscard]] Point position(double time) const;
  /// How far `place` lies along the pass from its start, and to the left of it.
  [[nodiscard]] double along(const Point& place) const;
  [[nodiscard]] double across(const Point& place) const;
};

/// Where the beam is, and when. It is off between passes.
class ScanPath {
public:
  /// Layers of `layer_height` stack up from the height `base`; passes over a bare substrate have none.
  ScanPath(const Case& input, int dimension, double base, double layer_height);

  [[nodiscard]] const std::vector<Pass>& passes() const { return passes_; }
  /// The last pass that began before `time`; the first one if none did.
  [[nodiscard]] std::size_t pass_at(double time) const;

private:
  std::vector<Pass> passes_;
};

}  // namespace lamina::thermal
