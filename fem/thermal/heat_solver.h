#pragma once

#include <optional>
#include <vector>

#include "core/field_view.h"
#include "core/progress.h"
#include "fem/thermal/thermal_history.h"

namespace lamina::thermal {

/// How far a run has come, apart from its fields. It is the same on all ranks.
struct RunState {
  double time = 0;
  double born_until = -1;
  std::size_t outputs = 0;  ///< that are done
  double long_step = 0;     ///< the next to try
  double hottest_now = 0;
  Extremes temperatures{1e300, 0};  ///< over all nodes and steps
  long steps = 0;
  std::vector<double> balance_times;
  std::vector<EnergyBalance> balances;  ///< at about a hundred times; the last is the end of the run
  /// At the start of each layer so far: the mean and the highest temperature of what the layer before laid.
  std::vector<std::array<double, 2>> interlayer;
};

/// One DoF as checkpoints hold it, byte for byte. Its key suits any number of ranks.
struct SavedDof {
  double key;  ///< twice its node's place in the whole lattice, plus its alloy
  double enthalpy, peak, last;
  ThermalHistory::NodeHistory history;
};

/// Steps one job through its births, passes and output times. All calls are collective.
class HeatSolver {
public:
  /// Mesh and process must outlive this. A history costs about a tenth more time.
  HeatSolver(const Mesh& mesh, const Process& process, bool keeps_history);

  [[nodiscard]] bool is_done() const { return state_.outputs == output_times_.size(); }
  /// Goes on by a few steps. At an output time `histories` are offered the temperature, and `pictures` all fields.
  /// Cells that are due just then come after that.
  void advance(const Observers& histories, const Observers& pictures);

  /// Promises that `histories` read only these points, and those in and beside the pool. Returns the list that then
  /// holds all molten points at each output time, or null if any point may be.
  [[nodiscard]] const std::vector<std::int32_t>* show_only(std::vector<std::int32_t> points);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Process& process() const { return process_; }
  [[nodiscard]] const RunState& state() const { return state_; }
  [[nodiscard]] const HeatField& field() const { return field_; }
  [[nodiscard]] const std::optional<ThermalHistory>& history() const { return history_; }

  /// With levels, a run can be saved only when they are about to adapt.
  [[nodiscard]] bool can_be_saved() const { return !uses_levels_ || focus_has_ended(); }
  /// The state of this rank's DoFs. It needs a history, like the next four.
  [[nodiscard]] std::vector<SavedDof> save_dofs();
  /// None if the run has no levels. The root's count.
  [[nodiscard]] std::optional<std::vector<double>> save_levels() const;
  /// Takes a new solver to where another was: this, then `restore_dofs` in any portions, then `resume`.
  /// A run that began without levels goes on without them.
  void rebuild_until(const RunState& state, bool had_levels);
  /// Takes those that this rank owns.
  void restore_dofs(std::span<const SavedDof> saved);
  void resume(const EnergyBalance& so_far, std::span<const double> leaves);

private:
  friend class PointSampler;

  void activate_until(double until);
  [[nodiscard]] bool focus_has_ended() const { return state_.time >= focus_until_ - time_tolerance; }
  Levels& levels();
  void move_focus(double stable);
  void start_layer(std::size_t layer);
  /// Starts the layers and activates the cells that are due, and lowers `until` to the next event. Returns the lit
  /// pass, or null.
  const Pass* handle_events(double& until);
  void step_towards(double until);
  void try_long_step(double until, double stable);
  void take_short_steps(double until, double stable, const Pass* lit);
  void reduce_extremes();
  void write_outputs(const Observers& histories, const Observers& pictures);

  const Mesh& mesh_;
  const Process& process_;
  HeatField field_;
  std::optional<ThermalHistory> history_;
  std::vector<double> output_times_;
  std::vector<double> birth_times_;  ///< at which any rank still has a birth, the latest first
  std::vector<double> lowest_beam_;  ///< from each layer on
  std::size_t births_done_ = 0;
  RunState state_;
  bool uses_levels_;
  double focus_until_ = 0;
  double step_in_focus_ = 0;  ///< above 0 while no fine node works: the levels' own stable step
  std::optional<std::vector<std::int32_t>> shown_;
};

/// Runs the whole job, and offers the temperature at each of its output times.
void simulate(const Mesh& mesh, const Process& process, const Observers& observers, Progress& progress);

}  // namespace lamina::thermal
