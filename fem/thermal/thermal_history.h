#pragma once

#include "fem/thermal/stepping/heat_field.h"

namespace lamina::thermal {

/// What each place has been through. It looks at the solver's steps, not at the output times.
class ThermalHistory {
public:
  /// Of one DoF. NaN stands for what has not happened.
  struct NodeHistory {
    double melts = 0;
    double time_above = 0;
    double liquidus_time = NAN;  ///< when it last fell through that, until it is solid
    double cooling_rate = NAN;   ///< this and the next are of its last freezing
    double gradient = NAN;
    double interlayer = NAN;
  };

  /// All three must outlive this.
  ThermalHistory(const Mesh& mesh, const Process& process, HeatField& field);

  /// Takes in the `seconds` up to `time`. Merged DoFs change slowly, and have a call of their own.
  void update(double time, double seconds);
  void update_merged(double seconds);
  /// See `Levels::Recorder`.
  void add_rest(std::int32_t dof, double highest, double seconds_above) {
    peak[dof] = std::max(peak[dof], highest);
    records[dof].time_above += seconds_above;
  }
  /// Notes the temperature of the material laid since the last call. Returns its mean and its highest. Collective.
  std::array<double, 2> start_layer();

  /// Each node's highest temperature since the last call. Collective.
  [[nodiscard]] std::vector<double> take_recent_peaks();
  /// Of enthalpy, over the whole run.
  [[nodiscard]] double highest(std::int32_t dof) const {
    return earlier_peak_.empty() ? peak[dof] : std::max(peak[dof], earlier_peak_[dof]);
  }

  /// The point fields, valid until the next call. Collective.
  [[nodiscard]] std::vector<Field> fields();
  /// The share of the deposit that has not been molten. Collective.
  [[nodiscard]] double unfused_share() const;

  // For each DoF.
  std::vector<double> peak;  ///< of enthalpy, since the recent peaks were last taken
  std::vector<double> last;  ///< the enthalpy at the last update, while it is hot
  std::vector<NodeHistory> records;

private:
  struct Thresholds {
    double solidus, liquidus, threshold;
  };

  void update_hot(const Row& row, std::size_t alloy, double time, double seconds);
  [[nodiscard]] double gradient_at(const Row& row, std::int32_t offset) const;

  const Mesh& mesh_;
  const Process& process_;
  HeatField& field_;
  Halo halo_;
  std::vector<Thresholds> thresholds_;  ///< enthalpies, for each alloy
  std::vector<double> earlier_peak_;
  std::array<std::vector<double>, 8> values_;
};

}  // namespace lamina::thermal
