#pragma once

#include "fem/thermal/stepping/merged_planes.h"

namespace lamina::thermal {

/// The ends of the cooling time t8/5.
inline constexpr double t85_start = 1073.15;
inline constexpr double t85_end = 773.15;

/// What a node has been through, if it was ever hot. Checkpoints hold it byte for byte. A float is 0 until its event.
struct NodeHistory {
  enum class Cooling : std::uint8_t { cold, above_start, falling };

  double time_above = 0;  ///< the threshold; while it is, less the time at which it rose
  double fell_at = 0;     ///< through the start of t8/5
  double seen_at = 0;     ///< this and the next are of the last look at it while it rests
  float seen = 0;
  float t85 = 0;
  float gradient = 0;  ///< this and the next are of its last freezing
  float front_speed = 0;
  float interlayer = 0;
  std::uint16_t melts = 0;
  Cooling cooling = Cooling::cold;
  bool is_above : 1 = false;
  bool has_just_frozen : 1 = false;
  bool is_molten : 1 = false;  ///< from the liquidus until it is solid again

  bool operator==(const NodeHistory&) const = default;
};

/// What each place has been through. It looks at the solver's steps, not at the output times. A node between two alloys
/// has the substrate's history.
class ThermalHistory {
public:
  /// All three must outlive this.
  ThermalHistory(const Mesh& mesh, const Process& process, FineNodes& fine);

  /// Takes in the `seconds` up to `time`, for the nodes that are swept. Collective.
  void update(double time, double seconds);
  /// The same for those of merged planes, which change slowly.
  void update_merged(const MergedPlanes& merged, double time);
  /// To be called after a node was woken, and before it is put to rest.
  void wake(const Index& node, double time);
  void rest(const Index& node, double time);
  /// Takes in the temperature of a node that rests.
  void look_at(const Index& node, double temperature, double time);
  /// Whether a node that rests needs such a look when its temperature is somewhere between these two.
  [[nodiscard]] bool is_near_threshold(double least, double most) const;

  /// To be called once the members below have been restored.
  void resume();

  /// Of the times at which it was at work.
  [[nodiscard]] double peak_of(const Index& node) const;

  Tiles<NodeHistory> records;
  Tiles<float> peaks;  ///< up to when each node last came to rest

  // For each DoF.
  std::vector<double> peak;      ///< of enthalpy, since it was woken
  std::vector<double> last;      ///< the enthalpy at the last update, while it is hot
  std::vector<double> froze_at;  ///< since it was woken; above the solidus minus the time at which it rose, and else 0

private:
  /// Enthalpies, in one alloy.
  struct Thresholds {
    double solidus, liquidus;
    std::array<double, 3> of_time;
    double least;

    [[nodiscard]] int passed_by(double enthalpy) const;
  };

  void update_hot(const Row& row, std::size_t alloy, double time, double seconds);
  /// For a temperature that went from `before` at `start` to `now` at `end` along a straight line.
  void note_crossings(NodeHistory& record, double before, double now, double start, double end) const;
  void note_melting(std::int32_t dof, NodeHistory& record, double before, double time, double seconds);

  void note_fronts();

  const Mesh& mesh_;
  const Process& process_;
  FineNodes& fine_;
  std::vector<Thresholds> thresholds_;
  std::vector<std::pair<std::int32_t, double>>
      frozen_;                      ///< the DoFs that froze in this update, and when they had melted
  std::vector<Index> just_frozen_;  ///< the nodes that froze in the one before
};

}  // namespace lamina::thermal
