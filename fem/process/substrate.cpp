#include "fem/process/substrate.h"

#include <algorithm>

#include "core/text.h"
#include "fem/common/gmsh.h"
#include "fem/process/readers/stl.h"

namespace lamina::thermal {
namespace {

const Key size = Key::quantity("substrate.size", units::length, "The substrate is a box of this size, its height last.")
                     .positive(100)
                     .list();
const Key mesh_file =
    Key::of_kind(Key::Kind::path, "substrate.mesh", "A Gmsh or STL file that gives the shape, in place of the box.");
const Key mesh_unit =
    Key::of_kind(Key::Kind::text, "substrate.mesh_unit", "The unit of length in that file, such as \"mm\".");

/// From the file's coordinates to the case's.
auto placement(const Case& input, int dimension, const Point& shift) {
  return [&input, dimension, shift, unit = input.unit(mesh_unit, units::length)](const Point& written) {
    Point place{};
    for (int a = 0; a < dimension; ++a) place[a] = unit * written[a] + shift[a];
    if (!Box{{-100, -100, -100}, {100, 100, 100}}.holds(place))
      throw input.error(mesh_unit, "the mesh reaches past 100 m in this unit");
    return place;
  };
}

ClosedSurface surface_of_stl(const Case& input, int dimension, const Point& shift) {
  if (dimension == 2) throw input.error(mesh_file, "an STL file is a solid, and the case has 2 dimensions");
  const auto placed = placement(input, dimension, shift);
  std::vector<Triangle> triangles = read_stl(input.text(mesh_file));
  for (Triangle& triangle : triangles) std::ranges::transform(triangle, triangle.begin(), placed);
  ClosedSurface surface(std::move(triangles));
  if (const auto& hole = surface.hole())
    throw input.error(mesh_file, "the surface is open at {}; close it, or export a solid",
                      place_text(*hole, dimension));
  return surface;
}

std::vector<ConvexPolytope> polytopes_of_mesh(const Case& input, int dimension, const Point& shift) {
  const auto placed = placement(input, dimension, shift);
  GmshMesh mesh = read_gmsh_mesh(input.text(mesh_file));
  // A quadrilateral or a hexahedron is split around its diagonal.
  const std::vector<int> split =
      dimension == 2 ? std::vector{0, 1, 2, 0, 2, 3}
                     : std::vector{0, 6, 1, 2, 0, 6, 2, 3, 0, 6, 3, 7, 0, 6, 7, 4, 0, 6, 4, 5, 0, 6, 5, 1};
  std::vector<std::int32_t>& simplices = mesh.simplices[dimension];
  for (std::size_t first = 0; first < mesh.boxes[dimension].size(); first += 1U << dimension) {
    for (const int corner : split) simplices.push_back(mesh.boxes[dimension][first + corner]);
  }
  std::vector<ConvexPolytope> polytopes;
  std::vector<Point> corners(dimension + 1);
  for (auto point = simplices.begin(); point != simplices.end();) {
    for (Point& corner : corners) corner = placed(mesh.points[*point++]);
    if (ConvexPolytope polytope = ConvexPolytope::simplex(corners); !polytope.faces.empty())
      polytopes.push_back(std::move(polytope));
  }
  if (polytopes.empty() || (dimension == 2 && mesh.boxes[3].size() + mesh.simplices[3].size() > 0))
    throw input.error(mesh_file, "this is not a {}D mesh; if it has physical groups, put its cells in one", dimension);
  return polytopes;
}

}  // namespace

namespace keys {
const Key substrate_origin =
    Key::quantity("substrate.origin", units::length,
                  "The corner of the box's top face where x and y are least, or a shift of the mesh. The default is 0.")
        .within(-100, 100)
        .list();
}  // namespace keys

std::vector<Key> substrate_keys() { return {size, keys::substrate_origin, mesh_file, mesh_unit}; }

Substrate::Substrate(const Case& input, int dimension) {
  Point corner{};
  if (input.has(keys::substrate_origin))
    std::ranges::copy(input.numbers(keys::substrate_origin, dimension), corner.begin());
  if (input.has(mesh_file) && input.has(size))
    throw input.error(size, "the shape comes from substrate.mesh; remove this key");
  if (input.has(mesh_file) && lower(input.text(mesh_file)).ends_with(".stl")) {
    bounds = surface.emplace(surface_of_stl(input, dimension, corner)).bounds;
  } else if (input.has(mesh_file)) {
    polytopes = polytopes_of_mesh(input, dimension, corner);
  } else {
    const auto& sides = input.numbers(size, dimension);
    Box box{corner, corner};
    for (int a = 0; a + 1 < dimension; ++a) box.high[a] += sides[a];
    box.low[dimension - 1] -= sides.back();
    polytopes = {ConvexPolytope::of(box, dimension)};
  }
  std::vector<Box> boxes;
  for (const ConvexPolytope& polytope : polytopes) bounds.widen(boxes.emplace_back(polytope.bounds));
  index_ = BoxIndex(boxes);
}

bool Substrate::holds(const Point& place) const {
  if (!bounds.holds(place)) return false;
  if (!surface)
    return std::ranges::any_of(index_.touching({place, place}),
                               [&](std::size_t number) { return polytopes[number].holds(place); });
  // A place on the surface belongs to the solid, as it does to a polytope.
  const ClosedSurface::Patch patch = surface->patch({{place[0], place[1], place[2] - length_tolerance}, place});
  return std::ranges::any_of(std::array{0, 1, 2, 3}, [&](int corner) {
    return patch.holds({place[0] + (corner < 2 ? -1 : 1) * length_tolerance,
                        place[1] + (corner % 2 == 0 ? -1 : 1) * length_tolerance, place[2] - length_tolerance});
  });
}

}  // namespace lamina::thermal
