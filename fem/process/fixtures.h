#pragma once

#include <string>
#include <vector>

#include "core/case.h"
#include "fem/process/convex_polytope.h"

namespace lamina::thermal {

[[nodiscard]] std::vector<Key> fixture_keys();

/// Tables and clamps, which take heat from the faces that they touch in place of the air: q = h (T - T_body).
struct Fixtures {
  /// Of one temperature throughout.
  struct Body {
    std::string name;
    double heat_capacity;  ///< infinite for one that keeps its temperature
    double temperature;    ///< at the start
  };
  struct Contact {
    std::string origin;  ///< for errors
    Box box;
    double conductance;
    std::size_t body;
  };

  Fixtures(const Case& input, int dimension, double ambient);

  std::vector<Body> bodies;
  std::vector<Contact> contacts;  ///< where two overlap, the later one counts

  /// Infinite if there is none.
  [[nodiscard]] double coldest() const;
  [[nodiscard]] double most_conductance() const;
};

}  // namespace lamina::thermal
