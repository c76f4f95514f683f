#pragma once

#include <optional>
#include <vector>

#include "core/case.h"
#include "fem/thermal/alloy.h"
#include "fem/thermal/scan_path.h"

namespace lamina::thermal {

namespace keys {
extern const Key end_time, cell_size, interval;
}
[[nodiscard]] std::vector<Key> process_keys();

struct Box {
  Point low{};
  Point high{};

  [[nodiscard]] bool holds(const Point& place, double tolerance = 0) const;
  bool operator==(const Box&) const = default;
};

/// A deposition job. Height is the last of the `dimension` coordinates.
struct Process {
  explicit Process(const Case& input);

  int dimension;
  double thickness;  ///< out of plane in 2D; 1 in 3D
  Box substrate;
  std::vector<Alloy> alloys;  ///< the substrate's, then the deposit's if there is one
  double initial_temperature;
  double layer_height;  ///< 0 without a deposit
  double feed_temperature;
  ScanPath path;
  std::optional<Box> wall;  ///< all the deposit

  struct Beam {
    double absorbed_power, radius, depth;
  } beam;
  struct Surroundings {
    double temperature, convection, bottom_convection;
  } surroundings;

  double end_time;
  double interval;  ///< between outputs
  Point cell_size{};
  bool coarsens;

  [[nodiscard]] int up() const { return dimension - 1; }
  [[nodiscard]] double coldest() const;
  /// When the beam's leading edge reaches a place in the wall; minus infinity for the substrate.
  [[nodiscard]] double birth_time(const Point& place) const;
  /// 0, then every `interval`, then `end_time`.
  [[nodiscard]] std::vector<double> output_times() const;
};

}  // namespace lamina::thermal
