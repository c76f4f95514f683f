#pragma once

#include "tests/support.h"
#include "workflows/thermal/commands.h"

namespace lamina::test {

struct Deposition {
  explicit Deposition(const Case& input, const Communicator& ranks = Communicator::self())
      : result(thermal::simulate(input, {.ranks = ranks})), probes(columns_of(result.files["probes.csv"])) {}

  [[nodiscard]] double figure(const char* name) const { return result.summary[name]; }

  Result result;
  std::vector<Values> probes;
};

inline double rms_gap(const Values& a, const Values& b) {
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (std::isnan(a[i] - b[i])) continue;
    sum += (a[i] - b[i]) * (a[i] - b[i]);
    ++count;
  }
  return std::sqrt(sum / count);
}

}  // namespace lamina::test
