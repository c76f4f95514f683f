#include "fem/process/substrate.h"

#include <Eigen/Geometry>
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

/// The faces that only one of the simplices has.
std::vector<Triangle> unshared_faces(std::span<const std::int32_t> simplices, std::span<const Point> points,
                                     int dimension) {
  std::vector<std::array<std::int32_t, 3>> faces;
  for (std::size_t first = 0; first < simplices.size(); first += dimension + 1) {
    for (int apex = 0; apex <= dimension; ++apex) {
      std::array face{-1, -1, -1};
      for (int i = 0; i < dimension; ++i) face[i] = simplices[first + (apex + 1 + i) % (dimension + 1)];
      std::ranges::sort(face, std::greater{});
      faces.push_back(face);
    }
  }
  std::ranges::sort(faces);
  std::vector<Triangle> triangles;
  for (const auto& face : faces) {
    if (std::ranges::equal_range(faces, face).size() > 1) continue;
    const Point& a = points[face[0]];
    const Point& b = points[face[1]];
    triangles.push_back({a, b, dimension == 3 ? points[face[2]] : Point{a[0], a[1], 1}});
    if (dimension == 2) triangles.push_back({b, Point{b[0], b[1], 1}, Point{a[0], a[1], 1}});
  }
  return triangles;
}

std::pair<std::vector<ConvexPolytope>, std::vector<Triangle>> polytopes_and_faces(const Case& input, int dimension,
                                                                                  const Point& shift) {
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
  std::ranges::transform(mesh.points, mesh.points.begin(), placed);
  std::vector<Point> corners(dimension + 1);
  for (auto point = simplices.begin(); point != simplices.end();) {
    for (Point& corner : corners) corner = mesh.points[*point++];
    if (ConvexPolytope polytope = ConvexPolytope::simplex(corners); !polytope.faces.empty())
      polytopes.push_back(std::move(polytope));
  }
  if (polytopes.empty() || (dimension == 2 && mesh.boxes[3].size() + mesh.simplices[3].size() > 0))
    throw input.error(mesh_file, "this is not a {}D mesh; if it has physical groups, put its cells in one", dimension);
  return {std::move(polytopes), unshared_faces(simplices, mesh.points, dimension)};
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
    skin = surface->triangles();
  } else if (input.has(mesh_file)) {
    std::tie(polytopes, skin) = polytopes_and_faces(input, dimension, corner);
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
  orient_skin(dimension);
}

void Substrate::orient_skin(int dimension) {
  constexpr double aside = 100 * length_tolerance;
  std::vector<Triangle> outer;
  for (const auto& [a, b, c] : skin) {
    const Eigen::Vector3d first(a.data());
    const Eigen::Vector3d normal =
        (Eigen::Vector3d(b.data()) - first).cross(Eigen::Vector3d(c.data()) - first).normalized();
    const auto has_material = [&](double side) {
      Point place{};
      for (int i = 0; i < dimension; ++i) place[i] = (a[i] + b[i] + c[i]) / 3 + side * aside * normal[i];
      return holds(place);
    };
    if (const bool behind = has_material(-1); behind != has_material(1))
      outer.push_back(behind ? Triangle{a, b, c} : Triangle{a, c, b});
  }
  skin = std::move(outer);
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
