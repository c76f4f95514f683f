#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/field_view.h"
#include "fem/process/beam_motion.h"

namespace lamina::thermal {

namespace keys {
extern const Key path_file, length_unit, power_unit, travel_time, feed_unit, power;
}
[[nodiscard]] std::vector<Key> path_file_keys();
[[nodiscard]] std::vector<Key> gcode_keys();

inline constexpr std::size_t most_moves = 5'000'000;

/// A straight move of the nozzle from where the one before ended. Places are x, y and height.
struct Move {
  Point to{};
  double seconds = 0;
  double power = 0;
  std::size_t line = 0;    ///< of the file; a line in a loop makes many moves
  bool is_lit = false;     ///< then it lays a bead, even if a case gives it no power
  bool is_travel = false;  ///< if it is dark: its time comes from a speed, and is no wait

  /// Whether the beam is on for long enough to count.
  [[nodiscard]] bool is_pass() const { return is_lit && seconds > 10 * time_tolerance; }
};

/// The moves of `path.file`, with their power in watts. The first one is dark, and gives the start.
[[nodiscard]] std::vector<Move> read_path_file(const Case& input);

/// What the reader of one format gives.
struct WrittenPath {
  std::vector<Move> moves;  ///< with the power as it is written: 0 where the beam is off, and 1 where it is only "on"
  std::optional<double> watts = {};  ///< for a power of 1, if the file says so
};

[[nodiscard]] WrittenPath read_gcode(std::string_view text, const Case& input);
[[nodiscard]] WrittenPath read_events(std::string_view text, const Case& input);
/// Rows of `mode x y z power value`, with lengths in `usual_unit` unless the case says otherwise.
[[nodiscard]] WrittenPath read_segments(std::string_view text, const Case& input, double usual_unit);
/// The name of the format that such a table has; empty if its header leaves that open.
[[nodiscard]] std::string format_of_table(std::string_view text, const Case& input);

/// What one of the unit that a key names is in SI, if it names one.
[[nodiscard]] std::optional<double> given_unit(const Case& input, const Key& key, const Dimension& dimension);
[[nodiscard]] double distance(const Point& a, const Point& b);

}  // namespace lamina::thermal
