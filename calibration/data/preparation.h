#pragma once

#include <optional>
#include <string>
#include <vector>

#include "calibration/data/record.h"

namespace lamina::calibration {

/// Engineering stress against a rising engineering strain.
struct Curve {
  std::vector<double> strain, stress;
  std::vector<double> rows;  ///< how many rows of the file each point is the mean of
};

/// A test with its toe, unloading and break taken out, and its properties by ISO 527-1 or ISO 6892-1.
struct PreparedTest {
  Record record;
  Curve curve;         ///< a few hundred points, whose elastic line passes through zero
  double shift = 0;    ///< what was taken off the recorded strain
  double toe_end = 0;  ///< the strain from which the curve is the material's
  double noise = 0;    ///< of the stress in one row

  double modulus = 0;
  double modulus_error = 0;            ///< its standard error, relative to it
  bool modulus_is_apparent = false;    ///< the frame's and the grips' travel are in it
  std::optional<double> proof_stress;  ///< at 0.2 % offset
  std::optional<double> yield_point;   ///< the first maximum
  double strength = 0;
  double peak_strain = 0;
  std::optional<double> elongation;  ///< at the break, if the sensor saw it
  double strain_rate = 0;            ///< 0 if the file has no time

  std::string defect;  ///< why no card can come from this test; empty if one can
};

/// `modulus`, if not 0, is the material's, and the rest of the elastic travel is then taken off as the frame's.
[[nodiscard]] PreparedTest prepare(Record record, double modulus);

}  // namespace lamina::calibration
