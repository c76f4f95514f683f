#include "fem/tensile/mesh.h"

#include <algorithm>
#include <cmath>

#include "fem/tensile/gmsh_file.h"

namespace lamina::tensile {
namespace {

/// The point nearest to the specimen's axis among those nearest to `x`.
std::int32_t point_near(const Layout& layout, double x) {
  return *std::ranges::min_element(layout.corners, {}, [&](std::int32_t point) {
    const Point& p = layout.points[point];
    return std::abs(p[0] - x) + 1e-3 * std::hypot(p[1], p[2]);
  });
}

void add_extensometer(const Specimen& specimen, const Layout& layout, Mesh& mesh) {
  if (specimen.gauge_length == 0 || specimen.gauge_length >= mesh.length * (1 - 1e-9)) return;
  const std::int32_t ahead = point_near(layout, specimen.gauge_length / 2);
  const std::int32_t behind = point_near(layout, mesh.is_mirrored[0] ? 0 : -specimen.gauge_length / 2);
  const double distance = layout.points[ahead][0] - layout.points[behind][0];
  const double span = mesh.is_mirrored[0] ? 2 * distance : distance;
  if (specimen.is_uniform() ? span == 0 : std::abs(span / specimen.gauge_length - 1) > 0.2) {
    throw input_error(
        "the mesh is too coarse for the extensometer: specimen.gauge_length is {}, and the nodes nearest to its ends "
        "are {} apart; use more cells along the specimen",
        units::length.format(specimen.gauge_length), units::length.format(span));
  }
  const double weight = mesh.sign * specimen.gauge_length / distance;
  mesh.extensometer.resize(mesh.points.size() + 1);
  for (std::size_t i = 0; i < mesh.owned_points; ++i) {
    if (mesh.layout_points[i] == ahead) mesh.extensometer[i] = weight;
    if (mesh.layout_points[i] == behind) mesh.extensometer[i] = -weight;
  }
}

/// A beam's nose presses on the middle of its height.
GrippedLayout built_in(const Specimen& specimen) {
  GrippedLayout result{lay_out(specimen), {}, {}};
  const auto is_at = [&](double place, double wanted) { return std::abs(place - wanted) < 1e-9 * specimen.length; };
  const bool is_beam = specimen.kind == TestKind::bending;
  for (const Point& point : result.layout.points) {
    result.is_moving.push_back(is_beam ? is_at(point[0], 0) && is_at(point[1], 0)
                                       : is_at(point[0], specimen.length / 2));
    result.is_fixed.push_back(is_at(point[0], -specimen.length / 2));
  }
  return result;
}

mechanics::Mesh checked_cells(const Specimen& specimen, const Layout& layout, const Communicator& communicator) {
  const bool is_from_file = !specimen.file.path.empty();
  const std::string name = is_from_file ? specimen.file.path.string() : "the specimen";
  mechanics::Mesh mesh;
  try {
    const auto numbering =
        is_from_file || specimen.is_whole ? mechanics::Numbering::cuthill_mckee : mechanics::Numbering::by_cell;
    mesh = mechanics::make_mesh(layout, specimen.model, specimen.depth(), numbering, communicator);
  } catch (const mechanics::InvalidCells&) {
    if (!is_from_file) throw;
    throw input_error("{}: the cells do not form a valid mesh; look for flat, doubled or tangled cells", name);
  }
  mesh.communicator.together([&] {
    if (std::ranges::all_of(mesh.quadrature, [](const auto& point) { return point.volume > 0; })) return;
    throw input_error("{}: a cell is inside out, or lies at a negative radius", name);
  });
  return mesh;
}

double length_between_grips(const GrippedLayout& gripped) {
  double reach = std::numeric_limits<double>::infinity();
  for (std::size_t point = 0; point < gripped.layout.points.size(); ++point) {
    if (gripped.is_moving[point]) reach = std::min(reach, gripped.layout.points[point][0]);
  }
  return 2 * reach;
}

/// An even stretch or shear, or an elastic beam whose sections turn with its line.
Point first_mode_at(const Specimen& specimen, const Mesh& mesh, const Point& place) {
  Point mode{};
  mode[mesh.direction] = mesh.sign * (place[0] / mesh.length + (mesh.is_mirrored[0] ? 0 : 0.5));
  if (specimen.kind != TestKind::bending) return mode;
  const double from_support = 1 - 2 * place[0] / mesh.length;
  const double inside = std::max(from_support, 0.0);
  return {-3 * place[1] * (1 - inside * inside) / mesh.length, -1.5 * from_support + 0.5 * std::pow(inside, 3), 0};
}

/// A mirror across the load halves the moving grip's way, and each other one doubles its force. Free ends only keep
/// their planes, and one point holds the rest. A uniform bar in shear has all its points prescribed in the plane.
void add_grips(const Specimen& specimen, const GrippedLayout& gripped, Mesh& mesh) {
  const double images = (mesh.is_mirrored[1 - mesh.direction] ? 2 : 1) * (mesh.is_mirrored[2] ? 2 : 1);
  const double travel = mesh.sign * (mesh.is_mirrored[mesh.direction] ? 0.5 : 1);
  const bool is_simple_shear = specimen.kind == TestKind::shear && specimen.is_uniform();
  const std::int32_t anchor = specimen.is_whole ? point_near(gripped.layout, -mesh.length / 2) : -1;
  for (const std::int32_t point : mesh.layout_points) {
    const Point& place = gripped.layout.points[point];
    const bool is_gripped = gripped.is_fixed[point] || gripped.is_moving[point];
    for (int a = 0; a < mesh.dimension; ++a) {
      const bool has_plane = mesh.is_mirrored[a] || (a == 1 && mesh.kind == ElementKind::axisymmetric);
      const bool is_held = (has_plane && std::abs(place[a]) < 1e-12 * mesh.length) ||
                           (is_gripped && (specimen.is_clamped || a == mesh.direction)) ||
                           ((point == anchor || is_simple_shear) && a < 2);
      const bool is_pulled = a == mesh.direction && gripped.is_moving[point];
      const double mode = first_mode_at(specimen, mesh, place)[a];
      mesh.constraints.is_prescribed.push_back(is_held ? 1 : 0);
      mesh.constraints.per_load.push_back(is_pulled ? travel : (is_simple_shear ? mode : 0));
      mesh.constraints.resultant_weights.push_back(is_pulled ? mesh.sign * images : 0);
      mesh.first_mode.push_back(mode);
    }
  }
  if (specimen.kind != TestKind::bending) return;
  mesh.constraints.roller = {specimen.length / 2, -specimen.thickness / 2, specimen.support_radius,
                             mesh.dimension == 3 ? specimen.thickness : specimen.width};
}

}  // namespace

Mesh make_mesh(const Specimen& specimen, const Communicator& communicator) {
  const bool is_from_file = !specimen.file.path.empty();
  const bool is_beam = specimen.kind == TestKind::bending;
  const bool is_hat = specimen.outline == Specimen::Outline::top_hat;
  GrippedLayout gripped;
  communicator.together([&] { gripped = is_from_file ? read_gmsh(specimen) : built_in(specimen); });
  Mesh mesh;
  static_cast<mechanics::Mesh&>(mesh) = checked_cells(specimen, gripped.layout, communicator);
  const bool is_part = !is_from_file && !specimen.is_whole;
  mesh.is_mirrored = {is_part && !is_hat, is_part && !is_beam && mesh.kind != ElementKind::axisymmetric,
                      !is_from_file && mesh.dimension == 3};
  mesh.direction = is_beam || (specimen.kind == TestKind::shear && !is_hat) ? 1 : 0;
  mesh.sign = is_beam || is_hat || specimen.kind == TestKind::compression ? -1 : 1;
  mesh.length = is_beam ? specimen.length : length_between_grips(gripped);
  add_grips(specimen, gripped, mesh);
  add_extensometer(specimen, gripped.layout, mesh);
  return mesh;
}

}  // namespace lamina::tensile
