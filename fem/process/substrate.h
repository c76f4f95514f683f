#pragma once

#include "core/case.h"
#include "fem/process/closed_surface.h"

namespace lamina::thermal {

namespace keys {
extern const Key substrate_origin;
}
[[nodiscard]] std::vector<Key> substrate_keys();

/// What is there before the job starts: a box, the cells of a Gmsh mesh, or the inside of an STL file.
struct Substrate {
  Substrate(const Case& input, int dimension);

  Box bounds = Box::empty();
  std::vector<ConvexPolytope> polytopes;
  std::optional<ClosedSurface> surface;  ///< in place of the polytopes

  [[nodiscard]] bool holds(const Point& place) const;

private:
  BoxIndex index_;  ///< of the polytopes
};

}  // namespace lamina::thermal
