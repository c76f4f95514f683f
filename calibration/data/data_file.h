#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "calibration/data/heading.h"

namespace lamina::calibration {

struct DataColumn : Heading {
  std::size_t number = 0;      ///< its place in the file, from 1
  std::vector<double> values;  ///< as written; NaN for an empty cell
  std::string group = {};      ///< a heading above the names that spans this column

  /// For messages: `3 "Load" (N)`.
  [[nodiscard]] std::string label() const;
};

/// A named number from the text around a table, such as a specimen's width.
struct Remark : Heading {
  double value = 0;
  std::size_t column = 0;  ///< of its name, from 1
};

struct DataTable {
  std::vector<Remark> remarks;  ///< those nearest to the table come first
  std::vector<DataColumn> columns;
  std::string sheet = {};       ///< of a workbook
  bool lost_first_row = false;  ///< as it had only one number

  /// All the columns' labels.
  [[nodiscard]] std::string listing() const;
};

/// The tables of a text file or a workbook as machines and people write it, with at least `fewest_rows` rows each; or
/// with `fewest_if_alone`, where that is given and none is so long. A file with none, or of more than 1 GiB, is an
/// input error. A text file goes through `edit` first.
[[nodiscard]] std::vector<DataTable> read_tables(const std::filesystem::path& file, std::size_t fewest_rows,
                                                 std::size_t fewest_if_alone = 0,
                                                 const std::function<std::string(std::string)>& edit = std::identity());

}  // namespace lamina::calibration
