#pragma once

#include <string>
#include <vector>

#include "core/case.h"

namespace lamina::calibration {

namespace keys {
extern const Key files, force, stress, extension, strain, sensor, width, thickness, diameter, area, gauge_length,
    grip_distance, compliance, frame_stiffness, modulus;
}
[[nodiscard]] std::vector<Key> measurement_keys();

/// The size of a specimen; 0 where it is not known.
struct Sizes {
  double width = 0, thickness = 0, diameter = 0, area = 0, gauge_length = 0, grip_distance = 0;
};

/// One specimen's test as it was recorded, as engineering stress and strain.
struct Record {
  std::string name;
  Sizes sizes;
  bool is_extensometer = false;
  bool frame_is_removed = false;
  double length = 0;         ///< the extension over the strain; 0 if it is not known
  double flowing_share = 1;  ///< of that length; shoulders stretch, but hardly yield
  std::vector<double> strain, stress;
  std::vector<double> time;  ///< may be empty

  /// Without an area, `stress` holds the force; without a length, `strain` holds the extension.
  bool lacks_area = false;
  bool lacks_length = false;
  std::vector<std::string> notes;  ///< the columns, units and sizes that were used
};

/// Reads the files of `measurement.files`. Sizes come from the case's `measurement`, else from the file, else from
/// `usual`.
[[nodiscard]] std::vector<Record> read_records(const Case& input, const Sizes& usual);

}  // namespace lamina::calibration
