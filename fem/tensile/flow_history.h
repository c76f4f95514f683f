#pragma once

#include <vector>

#include "fem/materials/failure.h"

namespace lamina::tensile {

/// How the cells of a specimen flowed in a test without failure. Damage that does not fade the stress leaves that flow
/// as it is, so this gives the break for any such failure with no further solve.
struct FlowHistory {
  std::vector<double> readings;            ///< of the extensometer, at the end of each step
  std::vector<double> principal_stresses;  ///< the largest anywhere, likewise
  std::vector<double> cell_sizes;
  /// For each step, and in it point after point.
  std::vector<std::vector<double>> plastic_increments, triaxialities;

  struct Break {
    double reading;      ///< extrapolated, if the history ends before it
    double cell_size;    ///< of the cell that fails
    double triaxiality;  ///< its mean over that cell's flow
    double plastic_strain;
  };
  [[nodiscard]] Break find_break(const materials::Failure& failure) const;
  /// The most damaged cell at a reading.
  [[nodiscard]] Break state_at(double reading, const materials::Failure& failure) const;
  /// The factor of the failure strain with which the specimen breaks at this reading.
  [[nodiscard]] double factor_to_break_at(double reading, const materials::Failure& failure) const;

  /// Forgets the cells that flow so much less than others that they will not fail first.
  void drop_quiet_cells();
};

}  // namespace lamina::tensile
