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
  /// The surface of one that is not a box, with normals that point out. In 2D it stands on the outline, 1 m high.
  std::vector<Triangle> skin;

  [[nodiscard]] bool holds(const Point& place) const;

private:
  /// Keeps those triangles of the skin that have material on one side only, and turns them.
  void orient_skin(int dimension);

  BoxIndex index_;  ///< of the polytopes
};

}  // namespace lamina::thermal
