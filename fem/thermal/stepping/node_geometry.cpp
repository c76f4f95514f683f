#include "fem/thermal/stepping/node_geometry.h"

#include "fem/thermal/mesh/true_area.h"

namespace lamina::thermal {
namespace {

/// The cells around one node, and the node's part of each.
struct Neighbourhood {
  Neighbourhood(const Index& index, const Tiles<Cell>& all, const Lattice& grid, const Process& process)
      : node(index), lattice(grid), cells(cells_around(all, index, process.dimension)) {
    halves[2] = {process.thickness, 0};
    for (int a = 0; a < process.dimension; ++a) {
      halves[a] = {node[a] > 0 ? lattice.width(a, node[a] - 1) / 2 : 0,
                   node[a] < lattice.cells_along(a) ? lattice.width(a, node[a]) / 2 : 0};
    }
  }

  [[nodiscard]] double half(std::size_t cell, int axis) const { return halves[axis][cell >> axis & 1U]; }
  [[nodiscard]] double section(std::size_t cell, int axis) const {
    return half(cell, (axis + 1) % 3) * half(cell, (axis + 2) % 3);
  }

  [[nodiscard]] double area(std::size_t cell, int axis) const { return cells[cell].fill() * section(cell, axis); }

  /// Calls `visit` with the axis, the lower of the two cells, the fuller one and the true area of each open face.
  template <class Visit>
  void for_each_open_face(const Visit& visit) const {
    const int up = lattice.dimension() - 1;
    for (int axis = 0; axis <= up; ++axis) {
      for (std::size_t lower = 0; lower < std::size_t{2} << up; ++lower) {
        const Cell& a = cells[lower];
        const Cell& b = cells[lower | 1U << axis];
        if (a.samples == b.samples) continue;
        const double share = share_of_step(a, b);
        const double factor = axis == up ? share * a.top_factor + (1 - share) * b.top_factor
                                         : share * a.side_factor + (1 - share) * b.side_factor;
        visit(axis, lower, a.samples > b.samples ? a : b,
              std::abs(a.fill() - b.fill()) * section(lower, axis) * factor / Cell::unit_factor);
      }
    }
  }

  /// The share of such a face that lies in a box. In a cell that is filled in part, the surface may lie anywhere.
  [[nodiscard]] double share_in(const Box& box, int axis, std::size_t lower) const {
    const Point place = lattice.point(node);
    const auto depth = [&](std::size_t cell) {
      return (cells[cell].samples > 0 && !cells[cell].is_full() ? 2 * half(cell, axis) : 0) + length_tolerance;
    };
    if (box.high[axis] < place[axis] - depth(lower) || box.low[axis] > place[axis] + depth(lower | 1U << axis))
      return 0;
    double share = 1;
    for (int a = 0; a < lattice.dimension(); ++a) {
      const double low = place[a] - ((lower >> a & 1U) == 0 ? half(lower, a) : 0);
      const double overlap = std::min(low + half(lower, a), box.high[a]) - std::max(low, box.low[a]);
      if (a != axis) share *= overlap > length_tolerance ? overlap / half(lower, a) : 0;
    }
    return share;
  }

  const Index& node;
  const Lattice& lattice;
  std::array<Cell, 8> cells;
  std::array<std::array<double, 2>, 3> halves{};  ///< of the cells' widths below and above the node
};

void add_open_faces(const Neighbourhood& around, const Process& process, std::array<NodeGeometry, 2>& alloys) {
  around.for_each_open_face([&](int axis, std::size_t lower, const Cell& fuller, double area) {
    NodeGeometry& own = alloys[fuller.alloy];
    const int index = around.node[axis];
    const int side =
        index == 0 ? 2 * axis : (index == around.lattice.cells_along(axis) ? 2 * axis + 1 : int{Surroundings::rest});
    double in_air = 1;
    const auto& contacts = process.fixtures.contacts;
    for (auto contact = contacts.rbegin(); contact != contacts.rend(); ++contact) {
      const double share = std::min(in_air, around.share_in(contact->box, axis, lower));
      own.face.add({.contact = share * area * contact->conductance, .body = static_cast<int>(contact->body)});
      in_air -= share;
    }
    const Surroundings::Side& outside = process.surroundings.sides[side];
    own.face.add({in_air * area * outside.convection, outside.is_free ? in_air * area : 0});
    if (outside.is_fixed()) own.fixed_side = side;
  });
}

}  // namespace

std::array<NodeGeometry, 2> geometry_of(const Index& node, const Tiles<Cell>& cells, const Lattice& lattice,
                                        const Process& process) {
  const Neighbourhood around(node, cells, lattice, process);
  std::array<NodeGeometry, 2> alloys{};
  const auto cells_there = std::span(around.cells).first(std::size_t{1} << process.dimension);
  const Cell first = cells_there.front();
  if (std::ranges::all_of(cells_there, [&](const Cell& cell) { return cell.is_like(first); })) {
    const auto width = [&](int a) { return around.halves[a % 3][0] + around.halves[a % 3][1]; };
    NodeGeometry& own = alloys[first.alloy];
    own.volume = first.fill() * width(0) * width(1) * width(2);
    for (int side = 0; side < 2 * process.dimension; ++side)
      own.areas[side] = first.fill() * width(side / 2 + 1) * width(side / 2 + 2);
    return alloys;
  }
  for (std::size_t c = 0; c < cells_there.size(); ++c) {
    const Cell& cell = cells_there[c];
    if (cell.samples == 0) continue;
    NodeGeometry& own = alloys[cell.alloy];
    own.volume += around.area(c, 2) * around.half(c, 2);
    for (int a = 0; a < process.dimension; ++a) own.areas[2 * a + (c >> a & 1U)] += around.area(c, a);
  }
  add_open_faces(around, process, alloys);
  return alloys;
}

std::array<double, 2> areas_of(const Index& node, int side, const Tiles<Cell>& cells, const Lattice& lattice,
                               const Process& process) {
  const Neighbourhood around(node, cells, lattice, process);
  std::array<double, 2> areas{};
  for (std::size_t c = 0; c < 8; ++c) {
    if (static_cast<int>(c >> side / 2 & 1U) == side % 2) areas[around.cells[c].alloy] += around.area(c, side / 2);
  }
  return areas;
}

std::vector<double> fixture_conductances(const Tiles<Cell>& substrate, const Lattice& lattice, const Process& process) {
  std::vector<double> conductances(process.fixtures.bodies.size());
  for (const Fixtures::Contact& contact : process.fixtures.contacts) {
    double touched = 0;
    lattice.cells_in(contact.box).grown(2).within(lattice.all_nodes()).for_each([&](const Index& node) {
      const Neighbourhood around(node, substrate, lattice, process);
      around.for_each_open_face([&](int axis, std::size_t lower, const Cell&, double area) {
        touched += area * around.share_in(contact.box, axis, lower);
      });
    });
    if (touched == 0)
      throw input_error("{}: this touches no face of the substrate, which runs from {} to {}", contact.origin,
                        place_text(process.substrate.bounds.low, process.dimension),
                        place_text(process.substrate.bounds.high, process.dimension));
    conductances[contact.body] += touched * contact.conductance;
  }
  return conductances;
}

}  // namespace lamina::thermal
