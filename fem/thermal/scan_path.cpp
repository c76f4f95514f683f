#include "fem/thermal/scan_path.h"

#include <algorithm>
#include <cmath>

namespace lamina::thermal {
namespace {

const Key layers =
    Key::integer("path.layers", "How often the path is run, one layer on another.").within(1, 1e5).otherwise("1");
const Key speed = Key::quantity("path.speed", units::speed, "Speed of the beam.").positive(100);
const Key direction =
    Key::choice("path.direction", {{"alternating", "back and forth"}, {"one-way", "always from the start"}},
                "Which way each layer runs.")
        .otherwise("alternating");

}  // namespace

namespace keys {
const Key path_start = Key::quantity("path.start", units::length, "Where the first layer starts: x, and y in 3D.")
                           .within(-100, 100)
                           .list();
const Key path_end = Key::quantity("path.end", units::length, "Where it ends.").within(-100, 100).list();
const Key idle_time = Key::quantity("path.idle_time", units::time, "The wait after each layer, with the beam off.")
                          .within(0, 1e6)
                          .otherwise("0 s");
const Key power_factors =
    Key::quantity("path.power_factors", units::number, "The beam's power in each layer, over beam.power.")
        .within(0, 100)
        .list();
}  // namespace keys

std::vector<Key> scan_path_keys() {
  return {keys::path_start, keys::path_end, layers, speed, keys::idle_time, direction, keys::power_factors};
}

Point Pass::position(double time) const {
  const double distance = speed * (std::clamp(time, start_time, end_time) - start_time);
  return {from[0] + distance * direction[0], from[1] + distance * direction[1], from[2] + distance * direction[2]};
}

double Pass::along(const Point& place) const {
  return (place[0] - from[0]) * direction[0] + (place[1] - from[1]) * direction[1];
}

double Pass::across(const Point& place) const {
  return (place[1] - from[1]) * direction[0] - (place[0] - from[0]) * direction[1];
}

ScanPath::ScanPath(const Case& input, int dimension, double base, double layer_height) {
  std::array<Point, 2> ends{};
  std::ranges::copy(input.numbers(keys::path_start, dimension - 1), ends[0].begin());
  std::ranges::copy(input.numbers(keys::path_end, dimension - 1), ends[1].begin());
  const double length = std::hypot(ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]);
  if (length < 1e-9) throw input.error(keys::path_end, "the path ends where it starts; move one end");

  const double duration = length / input.number(speed);
  for (long layer = 0; layer < input.integer(layers); ++layer) {
    Pass& pass = passes_.emplace_back();
    pass.start_time = static_cast<double>(layer) * (duration + input.number(keys::idle_time));
    pass.end_time = pass.start_time + duration;
    pass.speed = input.number(speed);
    if (input.has(keys::power_factors))
      pass.power_factor = input.numbers(keys::power_factors, input.integer(layers))[layer];
    pass.from = ends[0];
    pass.from[dimension - 1] = base + static_cast<double>(layer + 1) * layer_height;
    pass.direction = {(ends[1][0] - ends[0][0]) / length, (ends[1][1] - ends[0][1]) / length, 0};
    if (input.text(direction) == "alternating") std::swap(ends[0], ends[1]);
  }
}

std::size_t ScanPath::pass_at(double time) const {
  const auto later =
      std::ranges::lower_bound(passes_.begin() + 1, passes_.end(), time - instant, {}, &Pass::start_time);
  return static_cast<std::size_t>(later - passes_.begin() - 1);
}

}  // namespace lamina::thermal
