#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/case.h"

namespace lamina::calibration {

namespace keys {
extern const Key files, sheet, specimens, force, stress, extension, strain, transverse, time, rate, sensor, negative;
extern const Key width, thickness, diameter, area, gauge_length, grip_distance;
extern const Key compliance, frame_stiffness, modulus, modulus_window, from, to, material_class;
}  // namespace keys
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
  double slack_stress = 0;   ///< below it the frame has play, or the sensor sticks

  std::vector<double> strain;  ///< ends in NaN if its sensor was taken off
  std::vector<double> stress;
  std::vector<double> time;        ///< may be empty
  std::vector<double> crosshead;   ///< its travel beside an extensometer's strain; may be empty
  std::vector<double> transverse;  ///< the strain across the width; may be empty
  std::size_t points = 0;          ///< of a data sheet, between which the rows were filled in; else 0

  /// Without an area, `stress` holds the force; without a length, `strain` holds the extension.
  bool lacks_area = false;
  bool lacks_length = false;
  bool time_lacks_unit = false;
  bool is_pull = true;      ///< false if its force is negative, as in compression
  bool was_true = false;    ///< whether a column held true values, which were converted as those of tension
  bool is_nominal = false;  ///< whether stress and strain are only scaled force and travel

  // What the file's header states; 0 where it does not.
  double stated_strength = 0;
  double stated_modulus = 0;

  // What the user said.
  struct Window {
    double low, high;
    bool is_strain;
  };
  std::optional<Window> modulus_window;
  std::optional<bool> is_metal;
  double strain_rate = 0;
  bool pulls_negative = false;
  bool end_is_trimmed = false;
  bool ends_at_break = false;

  std::vector<std::string> notes;     ///< the columns, units and sizes that were used, and what was mended
  std::vector<std::string> cautions;  ///< reasons to doubt it

  /// Keeps these rows, which rise, or those from `first` to before `last`.
  void keep_rows(const std::vector<std::size_t>& rows);
  void keep_rows(std::size_t first, std::size_t last);
  /// Multiplies stress and strain, which makes them nominal.
  void rescale(double stress_factor, double strain_factor);
};

/// Reads the files of `measurement.files`. Sizes come from the case's `measurement`, else from the file, else from
/// `usual`.
[[nodiscard]] std::vector<Record> read_records(const Case& input, const Sizes& usual);

}  // namespace lamina::calibration
