#include "fem/process/convex_polytope.h"

#include <Eigen/Geometry>
#include <algorithm>

#include "core/error.h"
#include "core/units.h"

namespace lamina::thermal {

std::string place_text(const Point& place, int dimension) {
  std::vector<std::string> parts;
  for (int a = 0; a < dimension; ++a) parts.push_back(fmt::format("{:.5g}", units::length.show(place[a])));
  return fmt::format("({}) mm", fmt::join(parts, ", "));
}

void Box::widen(const Point& place) { widen(Box{place, place}); }

void Box::widen(const Box& other) {
  for (int a = 0; a < 3; ++a) {
    low[a] = std::min(low[a], other.low[a]);
    high[a] = std::max(high[a], other.high[a]);
  }
}

bool Box::holds(const Point& place) const {
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int a) {
    return place[a] >= low[a] - length_tolerance && place[a] <= high[a] + length_tolerance;
  });
}

void ConvexPolytope::add_face(Point outward, const Point& through) {
  Eigen::Map<Eigen::Vector3d>(outward.data()).normalize();
  faces.push_back({outward, Face{outward, 0}(through)});
}

bool ConvexPolytope::holds(const Point& place) const {
  return bounds.holds(place) &&
         std::ranges::all_of(faces, [&](const Face& face) { return face(place) <= length_tolerance; });
}

ConvexPolytope ConvexPolytope::of(const Box& box, int dimension) {
  ConvexPolytope polytope{box, {}};
  for (int a = 0; a < dimension; ++a) {
    for (const double side : {-1, 1}) {
      Point outward{};
      outward[a] = side;
      polytope.add_face(outward, side < 0 ? box.low : box.high);
    }
  }
  return polytope;
}

ConvexPolytope ConvexPolytope::simplex(std::span<const Point> corners) {
  ConvexPolytope polytope;
  for (std::size_t apex = 0; apex < corners.size(); ++apex) {
    const auto corner = [&](std::size_t step) {
      return Eigen::Vector3d(corners[(apex + step) % corners.size()].data());
    };
    const Eigen::Vector3d third =
        corners.size() == 3 ? Eigen::Vector3d::UnitZ() : Eigen::Vector3d(corner(3) - corner(1));
    Eigen::Vector3d normal = (corner(2) - corner(1)).cross(third).normalized();
    const double height = normal.dot(corner(0) - corner(1));
    if (!(std::abs(height) > length_tolerance)) return {};
    if (height > 0) normal = -normal;
    polytope.add_face({normal[0], normal[1], normal[2]}, corners[(apex + 1) % corners.size()]);
    polytope.bounds.widen(corners[apex]);
  }
  return polytope;
}

}  // namespace lamina::thermal
