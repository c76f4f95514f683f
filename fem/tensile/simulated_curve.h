#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lamina::tensile {

/// The outcome of one test. The curve starts at zero and holds only points that converged.
struct SimulatedCurve {
  std::vector<double> displacement;
  std::vector<double> force;
  std::vector<double> extensometer;        ///< empty if it spans the whole specimen
  std::vector<double> max_plastic_strain;  ///< anywhere in the specimen
  std::string failure;                     ///< why the curve ends early; empty if it does not

  /// From here on most of the specimen unloads, and the curve depends on the cell size.
  struct Localisation {
    double displacement;
    double cell_size;
  };
  std::optional<Localisation> localisation;
  std::vector<double> jumps;  ///< displacements at which the specimen snapped to a new equilibrium
  int steps = 0;
  int iterations = 0;
  bool has_broken = false;  ///< then the last point is the break
  /// By each parameter, at each point; only `Solver::differentiate` gives them.
  std::vector<std::vector<double>> force_derivatives, reading_derivatives;

  /// What the extensometer shows.
  [[nodiscard]] const std::vector<double>& readings() const {
    return extensometer.empty() ? displacement : extensometer;
  }
};

/// Programs written for version 0.1 know it by this name.
using Test = SimulatedCurve;

}  // namespace lamina::tensile
