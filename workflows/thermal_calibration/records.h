#pragma once

#include "core/case.h"
#include "core/table.h"
#include "postprocess/report.h"

namespace lamina::thermal {

/// One measured column, in SI.
struct Record {
  std::string name;  ///< of its probe, or of a size of the melt pool
  bool is_size;
  std::size_t column;         ///< in the solver's table of probes or of the melt pool
  std::vector<double> times;  ///< empty for sizes of the steady pool
  std::vector<double> values;
};

/// The columns of `measurement.files` that match a probe or a size by name. The report hears of the others, and of rows
/// that are left out.
[[nodiscard]] std::vector<Record> read_records(const Case& input, post::Report& report);

}  // namespace lamina::thermal
