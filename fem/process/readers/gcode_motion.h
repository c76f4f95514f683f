#pragma once

#include "fem/process/readers/gcode_line.h"
#include "fem/process/readers/gcode_units.h"
#include "fem/process/readers/path_file.h"

namespace lamina::thermal {

/// A machine's axes: turns the words that place and move them into moves.
class GcodeMotion {
public:
  /// What a line has besides its words.
  struct Context {
    std::size_t line;
    double power;  ///< 0 while the beam is off
    bool may_extrude;
  };

  [[nodiscard]] static std::vector<Key> keys();
  GcodeMotion(const Case& input, GcodeUnits& units);

  /// Returns whether this G code is one of the modes of motion.
  bool set_mode(double code);
  void set_relative_extrusion(bool is_relative) { extrudes_relatively_ = is_relative; }
  void set_feed_factor(double factor) { feed_factor_ = factor; }

  // Each takes the words that it follows.
  void move(GcodeLine& words, const Context& context);
  void dwell(GcodeLine& words, const Context& context);
  /// G92.
  void rename_place(GcodeLine& words);
  /// G52.
  void shift(GcodeLine& words);
  /// To a place that only the machine knows.
  void go_home(GcodeLine& words);
  void forget_renaming() { renaming_ = {}; }

  /// The letters of x, y and z.
  [[nodiscard]] std::string_view axes() const { return std::string_view(letters_).substr(0, 3); }
  [[nodiscard]] std::size_t count() const { return moves_.size(); }
  /// The moves. In a file that never switches the beam, they are lit where they extrude.
  [[nodiscard]] std::vector<Move> take_moves(bool has_switch);
  /// Whether the program leaves the mode of E to a macro, and its values make no sense as absolute ones.
  [[nodiscard]] bool needs_relative_extrusion() const { return !extrudes_relatively_ && falling_lead_ > 0; }
  /// Whether the beam has been on for some time.
  [[nodiscard]] bool has_burnt() const;

private:
  [[nodiscard]] std::string_view letter(int axis) const { return std::string_view(letters_).substr(axis, 1); }
  [[nodiscard]] bool is_known() const { return !std::isnan(distance(place_, {})); }
  [[nodiscard]] double take_extrusion(GcodeLine& words);
  [[nodiscard]] Point take_target(GcodeLine& words);
  void assume_unnamed_axes(Point& to, std::size_t line);
  void arc(GcodeLine& words, Move move, bool extrudes);
  [[nodiscard]] std::array<double, 2> take_centre(GcodeLine& words, const Point& to);
  void add(Move move, bool extrudes);

  GcodeUnits& units_;
  std::string letters_;  ///< of x, y, z and the extruder
  double rapid_speed_;   ///< NaN if it is the feed
  double feed_;
  std::vector<Move> moves_;
  std::vector<bool> extrudes_;
  Point place_{NAN, NAN, NAN};
  Point renaming_{}, shift_{};
  std::array<bool, 3> is_named_{};
  std::array<std::size_t, 3> assumed_in_{};  ///< the line from which an axis was taken to be at 0
  std::array<int, 3> plane_{0, 1, 2};        ///< of arcs, and its normal
  int motion_ = 0;
  double feed_factor_ = 1;
  double extruded_ = 0;
  bool is_relative_ = false;
  bool has_absolute_centres_ = false;
  std::optional<bool> extrudes_relatively_;  ///< if the program says so
  long falling_lead_ = -10;                  ///< positive while more than a fifth of the beads' E words fail to rise
};

}  // namespace lamina::thermal
