#include "fem/thermal/mesh/true_area.h"

#include <Eigen/Geometry>
#include "fem/thermal/mesh/index_table.h"

namespace lamina::thermal {
namespace {

using Vector = Eigen::Vector3d;
using Polygon = std::vector<Vector>;
using Areas = IndexTable<double>;

/// The parts below and above a plane along the axes (Sutherland and Hodgman 1974).
std::array<Polygon, 2> halves_of(const Polygon& polygon, int axis, double plane) {
  std::array<Polygon, 2> halves;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vector& from = polygon[i];
    const Vector& to = polygon[(i + 1) % polygon.size()];
    halves[from[axis] < plane ? 0 : 1].push_back(from);
    if ((from[axis] < plane) == (to[axis] < plane)) continue;
    for (Polygon& half : halves) half.emplace_back(from + (to - from) * (plane - from[axis]) / (to[axis] - from[axis]));
  }
  return halves;
}

/// Adds the polygon's area to the cells that it lies in, all of which are in `block`.
void share_out(const Polygon& polygon, IndexBox block, const Lattice& lattice, Areas& areas) {
  if (polygon.size() < 3) return;
  for (int a = 0; a < lattice.dimension(); ++a) {
    if (block.end[a] - block.first[a] < 2) continue;
    IndexBox upper = block;
    upper.first[a] = block.end[a] = (block.first[a] + block.end[a]) / 2;
    const auto [below, above] = halves_of(polygon, a, lattice.lines(a)[block.end[a]]);
    share_out(below, block, lattice, areas);
    share_out(above, upper, lattice, areas);
    return;
  }
  Vector twice = Vector::Zero();
  for (std::size_t i = 2; i < polygon.size(); ++i)
    twice += (polygon[i - 1] - polygon[0]).cross(polygon[i] - polygon[0]);
  areas[block.first] += twice.norm() / 2;
}

double stepped_area(const Tiles<Cell>& cells, const Lattice& lattice, const Index& index) {
  const Cell& own = cells(index);
  const Box box = lattice.box(index);
  double area = 0;
  for (int side = 0; side < 2 * lattice.dimension(); ++side) {
    const Cell& other = cells(shifted(index, side / 2, side % 2 * 2 - 1));
    double face = std::abs(own.fill() - other.fill()) * share_of_step(own, other);
    for (int a = 0; a < lattice.dimension(); ++a) face *= a == side / 2 ? 1 : box.high[a] - box.low[a];
    area += face;
  }
  return area;
}

}  // namespace

void set_area_factors(Tiles<Cell>& cells, const Lattice& lattice, std::span<const Triangle> skin) {
  // A face on a lattice plane, or nearer to it than the sample points are, belongs to the cell behind it.
  const double depth = lattice.least_width(lattice.dimension() - 1) / 100;
  Areas areas;
  for (const Triangle& triangle : skin) {
    Polygon polygon;
    for (const Point& corner : triangle) polygon.emplace_back(corner.data());
    const Vector inward = -depth * (polygon[1] - polygon[0]).cross(polygon[2] - polygon[0]).normalized();
    Box bounds = Box::empty();
    for (Vector& corner : polygon) {
      corner += inward;
      bounds.widen(Point{corner[0], corner[1], corner[2]});
    }
    const IndexBox block = lattice.cells_in(bounds);
    share_out(polygon, block.grown(1).within(lattice.all_cells()), lattice, areas);
  }
  for (const auto& [index, area] : areas) {
    const double stepped = stepped_area(cells, lattice, index);
    if (stepped == 0) continue;
    Cell& cell = cells.at(index);
    cell.side_factor = cell.top_factor = Cell::factor_of(area / stepped);
  }
}

}  // namespace lamina::thermal
