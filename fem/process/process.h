#pragma once

#include <optional>
#include <vector>

#include "fem/materials/alloy.h"
#include "fem/process/beam.h"
#include "fem/process/fixtures.h"
#include "fem/process/scan_path.h"
#include "fem/process/substrate.h"
#include "fem/process/surroundings.h"

namespace lamina::thermal {

namespace keys {
extern const Key layer_height, end_time, cell_size, levels, interval, interpass_temperature;
}
[[nodiscard]] std::vector<Key> process_keys();

inline constexpr int most_levels = 12;

/// A deposition job. Height is the last of the `dimension` coordinates.
struct Process {
  explicit Process(const Case& input);

  int dimension;
  double thickness;  ///< out of plane in 2D; 1 in 3D
  Substrate substrate;
  std::vector<Alloy> alloys;  ///< the substrate's, then the deposit's if there is one
  double initial_temperature;
  double layer_height;  ///< this and the next are 0 without a deposit
  double bead_width;
  Surroundings surroundings;
  Fixtures fixtures;
  double feed_temperature;
  Beam beam;
  ScanPath path;
  Box deposit_bounds = Box::empty();  ///< of the beads as they were written

  double end_time;
  double interpass_temperature;  ///< infinite if layers do not wait for one
  double interval;               ///< between outputs; 0 for close ones while the beam is on, and ever fewer in a wait
  double threshold;              ///< the temperature above which time is counted
  double tolerance;              ///< of a long step's error, over the greatest rise
  Point cell_size{};
  bool coarsens;
  std::optional<int> levels;  ///< if the case gives their number

  [[nodiscard]] int up() const { return dimension - 1; }
  [[nodiscard]] double coldest() const;
  /// Where the beam gives heat when its centre is at this place.
  [[nodiscard]] Box heated_box(const Point& centre) const;
  /// The output time that follows this one.
  [[nodiscard]] double next_output(double time) const;
  /// From 0 to `end_time`, if no wait is lengthened.
  [[nodiscard]] std::vector<double> output_times() const;
  /// Lets a layer, and all that follows, start later. An `end_time` that the case gives stays.
  void delay(std::size_t layer, double seconds);

private:
  bool ends_with_path_;
  double lit_interval_ = 0;
};

}  // namespace lamina::thermal
