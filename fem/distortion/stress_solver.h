#pragma once

#include <functional>

#include "fem/distortion/equilibrium.h"
#include "fem/distortion/increments.h"
#include "fem/distortion/snapshot.h"

namespace lamina::distortion {

/// At the body's quadrature points; NaN where the heat solver has no material.
struct Temperatures {
  std::vector<double> now;
  std::vector<double> peak;  ///< since they were last asked for
};

/// How far a run has come, apart from its fields. It is the same on all ranks.
struct StressState {
  double looked_at = 0;  ///< this and the next are times
  double solved_at = 0;
  long increments = 0;
  std::string failure;  ///< why it has stopped; empty if it has not
};

/// One cell as checkpoints hold it, byte for byte. Its number in the layout suits any number of ranks.
struct SavedCell {
  double number;
  std::array<PointState, 8> points;
  std::array<bool, 8> is_born;
  std::array<double, 8> peaks;
  std::array<double, 24> displacements;
};

/// Takes a body through a job's heat, and then through cooling, release and cut. After a failure it does nothing more.
/// All calls are collective.
class StressSolver {
public:
  using HeatSource = std::function<Temperatures()>;

  /// The body must outlive this.
  StressSolver(Body& body, HeatSource heat);

  /// To be called after each advance of the heat, which is now at this time.
  void follow(double time);
  /// To the surroundings' temperature.
  void cool();
  void release();
  void cut(double height);

  [[nodiscard]] const StressState& state() const { return state_; }
  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }
  [[nodiscard]] const Increments& increments() const { return increments_; }
  [[nodiscard]] long iterations() const { return equilibrium_.iterations(); }

  /// Past `looked_at` this takes the peaks so far, which changes the next increment slightly.
  [[nodiscard]] std::vector<SavedCell> save(double time);
  /// Takes those cells that this rank has. `resume` follows the last of them, once the heat is restored too.
  void restore(std::span<const SavedCell> saved);
  void resume(const StressState& state);

private:
  /// Raises `peaks_`, and returns the temperatures now.
  std::vector<double> look();
  /// With 0 where there is no material at this time, and the last value where the heat solver has none.
  [[nodiscard]] std::vector<double> for_body(std::vector<double> temperatures, double time) const;
  [[nodiscard]] std::vector<double> body_temperatures() const;
  [[nodiscard]] bool holds_anywhere(const std::function<bool(std::size_t point)>& condition) const;
  /// Tries halves of an increment that fails.
  bool advance(const std::vector<double>& temperatures, double seconds, double tolerance, int halvings = 3);
  /// `moment` names it in a failure.
  void increment(const std::vector<double>& temperatures, double seconds, double tolerance, const std::string& moment);

  Body& body_;
  HeatSource heat_;
  Equilibrium equilibrium_;
  Increments increments_;
  StressState state_;
  std::vector<double> peaks_;  ///< since the last increment
  bool is_cut_ = false;
  Snapshot snapshot_;
};

}  // namespace lamina::distortion
