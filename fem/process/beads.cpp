#include "fem/process/beads.h"

#include <algorithm>
#include <cmath>

namespace lamina::thermal {
namespace {

/// The normal of the face at which a bead ends, given the pass that joins it there.
Point mitre(const Pass& own, const Pass* joined) {
  const Point& ahead = own.direction;
  if (joined == nullptr || joined->speed == 0 ||
      ahead[0] * joined->direction[0] + ahead[1] * joined->direction[1] < -0.55)
    return ahead;
  return {ahead[0] + joined->direction[0], ahead[1] + joined->direction[1], 0};
}

}  // namespace

Point lowered(const Process& process, Point place, double by) {
  place[process.up()] -= by;
  return place;
}

ConvexPolytope bead_of(const Process& process, std::size_t pass) {
  const auto& passes = process.path.passes();
  const Pass& own = passes[pass];
  ConvexPolytope polytope;
  if (own.speed == 0 || process.layer_height == 0) return polytope;
  const Point left{-own.direction[1], process.dimension == 3 ? own.direction[0] : 0, 0};
  const bool goes_on = pass + 1 < passes.size() && passes[pass + 1].continues;
  for (const double end : {-1, 1}) {
    const Point& middle = end < 0 ? own.from : own.to;
    const Point normal = mitre(own, (end < 0 ? own.continues : goes_on) ? &own + static_cast<int>(end) : nullptr);
    polytope.add_face({end * normal[0], end * normal[1], 0}, middle);
    const double skew =
        -(normal[0] * left[0] + normal[1] * left[1]) / (normal[0] * own.direction[0] + normal[1] * own.direction[1]);
    for (const double side : {-1, 1}) {
      Point corner = middle;
      for (int a = 0; a < 2; ++a) corner[a] += side * process.bead_width / 2 * (left[a] + skew * own.direction[a]);
      polytope.bounds.widen(corner);
      polytope.bounds.widen(lowered(process, corner, process.layer_height));
      if (end < 0 && process.dimension == 3) polytope.add_face({side * left[0], side * left[1], 0}, corner);
    }
  }
  const double slope = (own.to[process.up()] - own.from[process.up()]) / own.length();
  Point upward{-slope * own.direction[0], -slope * own.direction[1], 0};
  upward[process.up()] = 1;
  polytope.add_face(upward, own.from);
  polytope.add_face({-upward[0], -upward[1], -upward[2]}, lowered(process, own.from, process.layer_height));
  return polytope;
}

double birth_time(const Process& process, std::size_t pass, const Point& place) {
  const Pass* lit = &process.path.passes()[pass];
  double along = std::clamp(lit->along(place), 0.0, lit->length()) - birth_front(0.0, process.beam.radius);
  while (along < 0 && lit->continues && lit[-1].speed > 0) along += (--lit)->length();
  return lit->start_time + (along > 0 ? along / lit->speed : 0);
}

}  // namespace lamina::thermal
