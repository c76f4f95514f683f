#pragma once

#include <optional>
#include <vector>

#include "core/progress.h"
#include "fem/thermal/saved_part.h"
#include "fem/thermal/views/field_views.h"

namespace lamina::thermal {

/// How far a run has come, apart from its fields. It is the same on all ranks.
struct RunState {
  double time = 0;
  double born_until = -1;  ///< as the path was written
  double next_output = 0;  ///< past the end once the run is done
  double long_step = 0;    ///< the next to try
  double hottest_now = 0;
  Extremes temperatures{1e300, 0};  ///< over all nodes and steps
  long steps = 0;
  // These three are for about a hundred times, the last of which is the end of the run.
  std::vector<double> balance_times;
  std::vector<EnergyBalance> balances;
  std::vector<std::vector<BodyState>> fixtures;
  /// At the start of each layer so far: the mean and the highest temperature of what the layer before laid.
  std::vector<std::array<double, 2>> interlayer;
  std::vector<double> delays;          ///< by which the wait before each layer has been lengthened
  std::array<double, 2> last_check{};  ///< the time and the temperature at which it last was
};

/// Steps one job through its births, passes and output times. All calls are collective.
class HeatSolver {
public:
  /// The mesh must outlive this. A history costs about a tenth more time. With the `state` of another run, its saved
  /// parts must be restored, in any order, and `resume` must follow.
  HeatSolver(const Mesh& mesh, Process process, bool keeps_history, const RunState& state = {});

  /// It is shown the field every few steps, and at each output time.
  void attach(Monitor& monitor) { monitors_.push_back(&monitor); }
  [[nodiscard]] bool is_done() const { return state_.next_output > process_.end_time; }
  /// Goes on by a few steps. At an output time `pictures` are offered all fields; they are asked by the time without
  /// the lengthened waits. Cells that are due just then come after that.
  void advance(const Observers& pictures);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  /// With its waits as they have been lengthened so far.
  [[nodiscard]] const Process& process() const { return process_; }
  [[nodiscard]] const RunState& state() const { return state_; }
  [[nodiscard]] const HeatField& field() const { return field_; }
  /// As they are now, at all nodes.
  [[nodiscard]] LatticeField& temperatures();

  /// With levels, a run can be saved only when they are about to adapt.
  [[nodiscard]] bool can_be_saved() const { return mesh_.levels == 0 || focus_has_ended(); }
  /// This rank's parts of the fields. It needs a history, like the next.
  [[nodiscard]] std::vector<SavedPart> save();
  /// Takes what this rank owns, and passes over the kinds that it does not know.
  void restore(const SavedPart& part);
  void resume(const EnergyBalance& so_far);

private:
  [[nodiscard]] bool focus_has_ended() const { return state_.time >= focus_until_ - time_tolerance; }
  [[nodiscard]] bool is_molten() const {
    return state_.hottest_now >= std::min(process_.alloys.front().solidus, process_.alloys.back().solidus);
  }
  void move_focus(double stable);
  /// Those of the layer that is being laid, or before the first none.
  [[nodiscard]] std::span<const BirthEvent> births_of_layer() const;
  /// Starts the layers that are due, or lets them wait.
  void start_layers();
  [[nodiscard]] bool delays_for_cooling(std::size_t layer);
  /// Activates the cells that are due, and lowers `until` to the next event. Returns the lit pass, or null.
  const Pass* handle_events(double& until);
  void step_towards(double until);
  void try_long_step(double until, double stable);
  void take_short_steps(double until, double stable, const Pass* lit);
  /// For the history and the monitors, of the `seconds` up to `time`.
  void look(double time, double seconds);
  void reduce_extremes();
  void write_outputs(const Observers& pictures);

  const Mesh& mesh_;
  Process process_;
  RunState state_;
  HeatField field_;
  FieldViews views_;
  Monitors monitors_;
  std::vector<double> layer_starts_;  ///< as the path was written
  std::vector<double> lowest_beam_;   ///< from each layer on
  double delay_ = 0;                  ///< the sum of the state's
  double focus_until_ = 0;
  double step_in_focus_ = 0;  ///< above 0 while no fine node works: the levels' own stable step
};

/// Runs the whole job without a history. `observers` are offered the temperature at each of its output times.
void simulate(const Mesh& mesh, const Process& process, const Monitors& monitors, const Observers& observers,
              Progress& progress);

}  // namespace lamina::thermal
