#pragma once

#include <optional>
#include <string>
#include <vector>

#include "calibration/data/data_file.h"

namespace lamina::calibration {

/// A column with a known meaning.
struct Channel {
  std::string label;
  std::vector<double> values;  ///< in SI
  bool is_true = false;        ///< a true stress or strain, not an engineering one
  bool is_plastic = false;
};

/// The user's choice of columns, each as NAME or NUMBER with an optional ":UNIT"; empty to let the names decide.
struct ChannelChoice {
  std::string force, stress, extension, strain, time;
  std::optional<bool> is_extensometer;
  std::string transverse = {};
};

/// At least one of force and stress, and one of extension and strain. Where there are both, they come from one sensor.
struct Channels {
  std::optional<Channel> force, stress, extension, strain, time, transverse;
  std::optional<Channel> crosshead;  ///< beside an extensometer
  bool is_extensometer = false;
  bool time_lacks_unit = false;
  std::vector<std::string> notes;
};

/// Finds the columns of a tensile test. Any doubt is an input error that lists them and names the option that settles
/// it.
[[nodiscard]] Channels find_channels(const DataTable& table, const ChannelChoice& choice);

/// One table for each specimen, if the table holds several side by side.
[[nodiscard]] std::vector<DataTable> split_specimens(DataTable table);

}  // namespace lamina::calibration
