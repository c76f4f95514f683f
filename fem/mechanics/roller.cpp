#include "fem/mechanics/roller.h"

#include <Eigen/Core>
#include <unsupported/Eigen/AutoDiff>

namespace lamina::mechanics {
namespace {

using Dual = Eigen::AutoDiffScalar<Eigen::Vector4d>;

/// Neighbouring edges hand the contact over smoothly, within this share of their length on both sides of their node.
constexpr double overlap = 0.2;

Dual ramp(const Dual& past_node) {
  const Dual t = (past_node + overlap) / (2 * overlap);
  return t.value() >= 1 ? Dual(1) : Dual(t * t * (3.0 - 2.0 * t));
}

/// The penalty force k g n on an edge from (x₀, y₀) to (x₁, y₁) (Wriggers 2006, section 9.1), where n is the edge's
/// normal into the body and g the gap. Returns false if the roller is not over the edge.
bool press(const Roller& roller, double stiffness, const std::array<Dual, 4>& ends, std::array<Dual, 4>& force) {
  const auto& [x0, y0, x1, y1] = ends;
  const Dual length = sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0));
  const Dual cosine = (x1 - x0) / length;
  const Dual sine = (y1 - y0) / length;
  const Dual dx = roller.x - x0;
  const Dual dy = roller.face - roller.radius - y0;
  const Dual along = (dx * cosine + dy * sine) / length;
  if (!(along.value() > -overlap && along.value() < 1 + overlap)) return false;
  const Dual size = stiffness * (dx * sine - dy * cosine - roller.radius) * ramp(along) * ramp(1.0 - along);
  force = {Dual(size * sine * (along - 1.0)), Dual(size * cosine * (1.0 - along)), Dual(-size * sine * along),
           Dual(size * cosine * along)};
  return true;
}

}  // namespace

void add_contact(const Roller& roller, double modulus, const CellMesh& mesh, std::span<const std::int32_t> corners,
                 const double* displacement, double* force, double* tangent) {
  const auto dim = static_cast<std::size_t>(mesh.dimension);
  for (std::size_t a = 0; a < corners.size(); ++a) {
    const Point& from = mesh.points[corners[a]];
    for (std::size_t b = 0; b < corners.size() && from[1] == roller.face; ++b) {
      const Point& to = mesh.points[corners[b]];
      if (to[1] != roller.face || to[2] != from[2] || to[0] <= from[0]) continue;
      const std::array unknowns{dim * a, dim * a + 1, dim * b, dim * b + 1};
      std::array<Dual, 4> ends;
      for (int i = 0; i < 4; ++i) ends[i] = Dual((i < 2 ? from : to)[i % 2] + displacement[unknowns[i]], 4, i);
      std::array<Dual, 4> own;
      if (!press(roller, modulus * roller.penalty_length, ends, own)) continue;
      for (int i = 0; i < 4; ++i) {
        force[unknowns[i]] += own[i].value();
        for (int j = 0; j < 4; ++j)
          tangent[unknowns[i] * dim * corners.size() + unknowns[j]] += own[i].derivatives()[j];
      }
    }
  }
}

}  // namespace lamina::mechanics
