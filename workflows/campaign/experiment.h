#pragma once

#include "fem/tensile/simulated_curve.h"
#include "workflows/identification/measured_tests.h"

namespace lamina::tensile {

/// Tests nearer than this count as being at one temperature.
inline constexpr double same_temperature = 5;

/// Force over a rising travel, from zero.
struct ForceCurve {
  std::vector<double> travel, force;

  [[nodiscard]] double at(double place) const;
};

/// One test of a campaign: its replicates, and the finite-element specimens that stand for them.
struct Experiment {
  std::string name;
  Case input;  ///< of this test alone
  bool is_check = false;
  /// Whether it is a bar or a named shape in tension, whose replicates are true curves of stress and strain. Those of
  /// other tests are scaled to look like such.
  bool is_plain = false;
  MeasuredTests replicates = {};

  Case specimen = input;           ///< meshed, with the test's loading but no travel
  std::optional<Case> quick = {};  ///< of a few cells; it holds up to the peak force, or throughout if nothing necks
  bool quick_holds_throughout = false;
  bool is_cut_at_peak = false;  ///< since too little is known of the specimen to model its neck

  std::vector<ForceCurve> curves = {};     ///< of the replicates, as if they had the specimen's sizes
  ForceCurve mean = {};                    ///< up to where half of them tear or end
  double peak_force = 0, peak_travel = 0;  ///< of that mean
  double strength = 0;                     ///< the mean of the replicates' own peak forces
  double strength_scatter = 0;             ///< their standard deviation, over it
  double stiffness = 0;                    ///< of the elastic line
  double scatter = 0;                      ///< the RMS standard deviation of the replicates' force, over the peak
  double break_travel = 0;                 ///< 0 if they did not break
  double break_scatter = 0;                ///< its standard deviation, over it
  std::optional<double> contraction = {};  ///< plastic strain across the width, over that along the length
  double outer_compliance = 0;             ///< the grips' travel beyond the extensometer's, for each unit of force

  [[nodiscard]] double temperature() const;
  [[nodiscard]] bool is_metal() const { return are_metal(replicates); }
  /// Takes the travel of a frame of this compliance off all curves, and gives them back a toe that is the specimen's.
  void correct_travel(double compliance, double toe);
  /// The specimen's case with the travel of its grips, to a reading of `last`. It has `count` points past the knee.
  [[nodiscard]] Case loaded_to(const Case& own_specimen, double last, std::size_t count) const;
  /// The RMS gap between a simulated curve and the mean one, evenly in travel, over the peak force.
  [[nodiscard]] double rms_error(const SimulatedCurve& curve) const;
};

/// Reads every test of the case.
[[nodiscard]] std::vector<Experiment> read_experiments(const Case& input);

}  // namespace lamina::tensile
