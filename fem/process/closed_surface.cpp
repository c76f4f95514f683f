#include "fem/process/closed_surface.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

namespace lamina::thermal {
namespace {

using Vector = Eigen::Vector3d;

Vector vector_of(const Point& place) { return Vector(place.data()); }

Box bounds_of(const Triangle& triangle) {
  Box box = Box::empty();
  for (const Point& corner : triangle) box.widen(corner);
  return box;
}

Vector normal_of(const Triangle& triangle) {
  return (vector_of(triangle[1]) - vector_of(triangle[0])).cross(vector_of(triangle[2]) - vector_of(triangle[0]));
}

/// Whether a plane with this normal lies between the two. They may touch it.
bool separates(const Vector& normal, const Triangle& triangle, const Box& box) {
  if (normal.isZero(0)) return false;
  const Vector middle = (vector_of(box.low) + vector_of(box.high)) / 2;
  const double reach = normal.cwiseAbs().dot(vector_of(box.high) - middle);
  const auto height = [&](int corner) { return normal.dot(vector_of(triangle[corner]) - middle); };
  const auto [least, most] = std::minmax({height(0), height(1), height(2)});
  return least >= reach || most <= -reach;
}

/// 1 if a ray straight up from `place` meets the triangle's back, -1 if its front, and else 0. Neighbours evaluate
/// their common edge alike, so no ray slips between them or meets both (Sunday 2021, the winding number of a polygon).
int crossing(const Triangle& triangle, const Point& place) {
  int winding = 0;
  for (int corner = 0; corner < 3; ++corner) {
    const bool rises = triangle[corner][1] < triangle[(corner + 1) % 3][1];
    const Point& low = triangle[rises ? corner : (corner + 1) % 3];
    const Point& high = triangle[rises ? (corner + 1) % 3 : corner];
    if (low[1] <= place[1] && place[1] < high[1] &&
        (high[0] - low[0]) * (place[1] - low[1]) > (high[1] - low[1]) * (place[0] - low[0]))
      winding += rises ? 1 : -1;
  }
  if (winding == 0) return 0;
  const auto [bottom, top] = std::minmax({triangle[0][2], triangle[1][2], triangle[2][2]});
  const Vector normal = normal_of(triangle);
  const double rise = normal[2] == 0 ? 0 : normal.dot(vector_of(triangle[0]) - vector_of(place)) / normal[2];
  return std::clamp(place[2] + rise, bottom, top) >= place[2] ? winding : 0;
}

int winding_number(const ClosedSurface::Patch& patch, const Point& place) {
  int sum = 0;
  for (const Triangle* triangle : patch.triangles) sum += crossing(*triangle, place);
  return sum;
}

}  // namespace

bool ClosedSurface::Patch::holds(const Point& place) const {
  const int winding = winding_number(*this, place);
  return (is_oriented ? winding : winding % 2) != 0;
}

ClosedSurface::ClosedSurface(std::vector<Triangle> triangles) : triangles_(std::move(triangles)) {
  std::vector<Box> boxes;
  for (const Triangle& triangle : triangles_) bounds.widen(boxes.emplace_back(bounds_of(triangle)));
  index_ = BoxIndex(boxes);
  inspect_edges();
}

/// An edge without a twin that runs the other way lies at a hole, at a turned triangle, or at a corner of the
/// neighbours that does no harm. A ray through the whole solid beside it tells which.
void ClosedSurface::inspect_edges() {
  struct Edge {
    const Point *first, *second;
    int sense;
    [[nodiscard]] auto ends() const { return std::tie(*first, *second); }
  };
  std::vector<Edge> edges;
  for (const Triangle& triangle : triangles_) {
    for (int corner = 0; corner < 3; ++corner) {
      const Point &from = triangle[corner], &to = triangle[(corner + 1) % 3];
      if (from != to) edges.push_back(from < to ? Edge{&from, &to, 1} : Edge{&to, &from, -1});
    }
  }
  std::ranges::sort(edges, {}, &Edge::ends);
  // Wider than the cracks that rounding leaves.
  const double aside = 1e-4 * (vector_of(bounds.high) - vector_of(bounds.low)).norm();
  for (auto next = edges.begin(); next != edges.end() && !hole_;) {
    const Edge edge = *next;
    int balance = 0;
    for (; next != edges.end() && next->ends() == edge.ends(); ++next) balance += next->sense;
    const Vector along = vector_of(*edge.second) - vector_of(*edge.first);
    const Vector across = along.cross(Vector::UnitZ()).normalized();
    if (balance == 0 || across.isZero(0)) continue;
    const Vector on_edge = vector_of(*edge.first) + 0.437 * along;
    for (const double side : {-aside, aside}) {
      const Point below{on_edge[0] + side * across[0], on_edge[1] + side * across[1], bounds.low[2] - aside};
      const int winding = winding_number(patch({below, below}), below);
      is_oriented_ = is_oriented_ && winding == 0;
      if (winding % 2 != 0) hole_ = Point{on_edge[0], on_edge[1], on_edge[2]};
    }
  }
}

ClosedSurface::Patch ClosedSurface::patch(const Box& box) const {
  Box shaft{box.low, {box.high[0], box.high[1], std::max(box.high[2], bounds.high[2])}};
  for (int a = 0; a < 2; ++a) {
    shaft.low[a] -= 2 * length_tolerance;
    shaft.high[a] += 2 * length_tolerance;
  }
  Patch patch{{}, is_oriented_};
  for (const std::size_t number : index_.touching(shaft)) {
    const Triangle& triangle = triangles_[number];
    const auto is_beside = [&](int corner) {
      const Vector edge = vector_of(triangle[(corner + 1) % 3]) - vector_of(triangle[corner]);
      return separates(edge.cross(Vector::UnitZ()), triangle, shaft);
    };
    if (std::ranges::any_of(std::array{0, 1, 2}, is_beside)) continue;
    patch.triangles.push_back(&triangle);
    patch.cuts =
        patch.cuts || !(separates(Vector::UnitZ(), triangle, box) || separates(normal_of(triangle), triangle, box));
  }
  return patch;
}

}  // namespace lamina::thermal
