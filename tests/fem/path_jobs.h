#pragma once

#include "fem/process/process.h"
#include "tests/support.h"

namespace lamina::test {

/// Beads of 2 × 0.5 mm on the plate of wall_3d.toml, along the path in a file.
inline Case job_with(const std::string& name, const std::string& text, const std::vector<std::string>& settings = {}) {
  return changed(thermal_case("wall_3d", {"path={}", "path.file=" + file_with(name, text),
                                          "mesh.cell_size=['1 mm', '1 mm', '0.5 mm']", "output={interval='1 s'}"})
                     .without("end_time"),
                 settings);
}

/// Start, end, places in mm and power of each pass, one after another.
inline Values passes_of(const Case& input) {
  const thermal::Process process(input);
  Values all;
  for (const thermal::Pass& pass : process.path.passes()) {
    all.insert(all.end(), {pass.start_time, pass.end_time, pass.power});
    for (const Point& place : {pass.from, pass.to})
      all.insert(all.end(), {1e3 * place[0], 1e3 * place[1], 1e3 * place[2]});
  }
  return all;
}

inline auto is_near(const Values& expected) { return testing::Pointwise(testing::DoubleNear(1e-3), expected); }

}  // namespace lamina::test
