#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "calibration/data/heading.h"

namespace lamina::calibration {

struct DataColumn : Heading {
  std::size_t number = 0;      ///< its place in the file, from 1
  std::vector<double> values;  ///< as written; NaN for an empty cell

  /// For messages: `3 "Load" (N)`.
  [[nodiscard]] std::string label() const;
};

/// A named number from the text around a table, such as a specimen's width.
struct Remark : Heading {
  double value = 0;
};

struct DataTable {
  std::vector<Remark> remarks;  ///< those nearest to the table come first
  std::vector<DataColumn> columns;

  /// All the columns' labels.
  [[nodiscard]] std::string listing() const;
};

/// The tables of a text file as machines and spreadsheets write it, with at least `fewest_rows` rows each.
/// A file with none, or of more than 1 GiB, is an input error.
[[nodiscard]] std::vector<DataTable> read_tables(const std::filesystem::path& file, std::size_t fewest_rows);

}  // namespace lamina::calibration
