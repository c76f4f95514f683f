#pragma once

#include <vector>

#include "fem/process/beam_motion.h"
#include "fem/process/convex_polytope.h"
#include "fem/process/readers/path_file.h"

namespace lamina::thermal {

namespace keys {
extern const Key path_start, path_end, speed, idle_time, power_factors;
}
[[nodiscard]] std::vector<Key> scan_path_keys();

/// One straight, lit stretch of the path, or a spot. Its points lie at the top of its layer.
struct Pass {
  double start_time = 0;
  double end_time = 0;
  Point from{};
  Point to{};
  Point direction{1, 0, 0};  ///< a level unit vector
  double speed = 0;          ///< along that
  double power = 0;
  std::size_t layer = 0;
  std::size_t line = 0;    ///< of the path's file
  bool continues = false;  ///< the one before, with no break

  [[nodiscard]] double length() const { return speed * (end_time - start_time); }
  [[nodiscard]] Point position(double time) const;
  /// How far `place` lies along the pass from its start, and to the left of it.
  [[nodiscard]] double along(const Point& place) const;
  [[nodiscard]] double across(const Point& place) const;
};

/// Where the beam is, and when. It is off between passes.
class ScanPath {
public:
  /// Without a file, layers of `layer_height` stack up from the height `base`; passes over a bare substrate have none.
  ScanPath(const Case& input, int dimension, double base, double layer_height, double bead_width);

  [[nodiscard]] const std::vector<Pass>& passes() const { return passes_; }
  /// The last pass that began before `time`; the first one if none did.
  [[nodiscard]] std::size_t pass_at(double time) const;
  /// When the beam went out, and when it lights again, which may be never. Both are `time` itself while it is on.
  [[nodiscard]] std::array<double, 2> wait_at(double time) const;
  /// The first pass of each layer.
  [[nodiscard]] const std::vector<std::size_t>& layers() const { return layers_; }
  /// Whether it is one straight pass, run again and again at even intervals.
  [[nodiscard]] bool is_wall() const { return beads_ == 1; }
  [[nodiscard]] double end_time() const { return end_time_; }
  /// Of the lit path as it was written.
  [[nodiscard]] const Box& bounds() const { return bounds_; }

  /// Joins passes of one power and layer that follow without a break, where the beam then is never further than
  /// `tolerance` from its written place. The work of a run then does not depend on how finely its path was cut.
  void join_passes(double tolerance);

  /// Lengthens the wait before a layer.
  void delay(std::size_t layer, double seconds);

  /// An input error that names the pass's line in the path's file.
  [[nodiscard]] Error error(const Pass& pass, std::string_view message) const;

private:
  void add(const Move& from, const Move& move, int dimension);

  std::vector<Pass> passes_;
  std::vector<std::size_t> layers_;
  Box bounds_ = Box::empty();
  std::string origin_;
  std::size_t beads_ = 0;  ///< in each layer; 0 for a path from a file
  double end_time_ = 0;
};

}  // namespace lamina::thermal
