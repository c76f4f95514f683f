#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fem/thermal/levels/levels.h"
#include "fem/thermal/monitors/monitor.h"
#include "fem/thermal/stepping/beam_load.h"
#include "fem/thermal/stepping/step_limits.h"

namespace lamina::thermal {

/// Heat in joules since the start.
struct EnergyBalance {
  double absorbed = 0;
  double fed = 0;  ///< brought by new material, above the coldest temperature
  double lost = 0;
  double stored = 0;

  /// What the other four leave unexplained, relative to the heat absorbed.
  [[nodiscard]] double error() const;
};

/// The heat equation in enthalpy form, ∂h/∂t = Δθ(h) + q, stepped explicitly (Voller and Cross 1981). Every step
/// conserves energy, and none goes below the coldest input. All that changes it is collective.
class HeatField final : public LatticeField {
public:
  /// With the material that is born by then, all at the initial temperature. Mesh and process must outlive this.
  HeatField(const Mesh& mesh, const Process& process, bool keeps_history, double born_until = -1);
  HeatField(const HeatField&) = delete;
  HeatField& operator=(const HeatField&) = delete;

  /// Adds the deposit that is born by then, at the feed's temperature. With levels, its nodes must be at work.
  void grow_until(double born_until, double time);
  /// See `MergedPlanes::merge`.
  void merge_planes(double lowest_beam, double time);
  /// Brings the levels, if any, up to the time of the fine nodes. `energy` needs that.
  void synchronise();
  /// Gives the fixtures the heat that they have taken since the last call.
  void warm_fixtures();
  /// To be called after the enthalpy was set from outside.
  void refresh(double time);

  /// The longest explicit step that is stable while nothing is hotter than `hottest`.
  [[nodiscard]] double stable_step(double hottest) const {
    return thermal::stable_step(mesh_.lattice, process_, fine.tables, hottest);
  }
  /// How long the faces' losses may be held as they are.
  [[nodiscard]] double longest_lag(double hottest) const {
    return 0.2 / surface_rate(mesh_.lattice, process_, fine.tables, hottest);
  }
  /// How long the fixtures' temperatures may; infinite if none changes.
  [[nodiscard]] double longest_fixture_lag() const { return longest_fixture_lag_; }
  /// Explicit steps from `time`, with the beam of `lit`, if any, as it is in the middle of them.
  void take_short_steps(
      double time, double step, int count, const Pass* lit, const std::function<void()>& after_each = [] {});
  /// One step of second order without the beam, by a Runge-Kutta-Legendre method (Meyer, Balsara and Aslam 2014) whose
  /// cost grows only with the root of its length. Returns its error over the allowed one, and is undone if that is
  /// above 1.
  double try_long_step(double time, double step, double stable);

  [[nodiscard]] const Tiles<Cell>& cells() const override { return part.cells; }
  /// As `LatticeField` reads it. A node that rests is as the levels were last synchronised.
  [[nodiscard]] double temperature(const Index& node) const;
  void read(std::span<const Index> nodes, std::span<double> temperatures) override;
  void read_near_pool(const IndexBox& nodes, std::span<double> temperatures) override;

  /// On this rank, as the last step left it.
  [[nodiscard]] double hottest_now() const;
  [[nodiscard]] Extremes temperatures_so_far() const;
  /// On this rank, above the coldest temperature.
  [[nodiscard]] double heat() const;
  /// Over all ranks.
  [[nodiscard]] EnergyBalance energy() const;

  GrowingPart part;
  Environment environment;
  FineNodes fine;
  std::optional<ThermalHistory> history;
  std::optional<MergedPlanes> merged;  ///< this or the next, unless the rank is idle
  std::optional<Levels> levels;
  EnergyBalance own_energy;  ///< this rank's; `stored` is minus what there was at the start
  double node_updates = 0;   ///< on this rank

private:
  struct Load {
    std::int32_t dof;
    double rate;  ///< of its enthalpy
  };

  /// Sets `loads_` to the faces' losses, and returns those in watts.
  Losses find_losses(const std::optional<Point>& nozzle);
  /// Adds the beam's spill to `loads_`, or for so long to the levels. Returns the watts that this rank takes.
  double take_spill(double seconds);
  void apply_loads(double seconds, std::span<double> to) const;
  void lose(const Losses& heat);
  void conduct(double step, const RklStage* stage);
  /// Equilibrates the interface nodes, sets the fixed faces and updates the ghosts. Returns the heat that left through
  /// those faces.
  double apply_constraints(double time);
  void equilibrate(const DofMap::InterfaceNode& node);
  /// The stages of a long step, each of length `substep`. Returns the heat lost on this rank.
  Losses take_stages(double time, double substep, int stages);
  /// One forward Euler step without the beam that ends at `until`. Returns the heat lost on this rank.
  Losses take_dark_step(double step, double until);
  /// The error of those stages over the allowed one. `rise` is this rank's highest over the coldest input.
  double estimate_error(double end_time, double step, double substep, double rise);
  void keep_enthalpy(std::vector<double>& copy) const;
  void note_extremes();

  const Mesh& mesh_;
  const Process& process_;
  BeamLoad beam_;
  std::vector<Load> loads_;
  std::vector<double> fixture_heat_;  ///< from this rank, which they have not been given yet
  double longest_fixture_lag_ = INFINITY;
  std::vector<Extremes> now_, so_far_;           ///< of enthalpy, for each alloy
  std::array<double, 2> hottest_leaf_{};         ///< the same
  std::vector<double> start_, first_, earlier_;  ///< stages of a long step
};

}  // namespace lamina::thermal
