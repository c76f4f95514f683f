#include "fem/thermal/monitors/lattice_points.h"

#include "fem/thermal/mesh/index_table.h"

namespace lamina::thermal {

CellPlace::CellPlace(const Lattice& lattice, const Point& place) {
  for (int a = 0; a < lattice.dimension(); ++a) {
    const std::vector<double>& lines = lattice.lines(a);
    cell[a] = static_cast<int>(std::upper_bound(lines.begin() + 1, lines.end() - 1, place[a]) - lines.begin()) - 1;
    const double low = place[a] - lines[cell[a]];
    const double high = lines[cell[a] + 1] - place[a];
    share[a] = low <= length_tolerance ? 0 : (high <= length_tolerance ? 1 : low / (low + high));
  }
}

LatticePoints::LatticePoints(const Lattice& lattice, std::span<const Point> places) {
  const Box bounds = lattice.box(lattice.all_cells());
  IndexTable<std::int32_t> numbers;
  for (const Point& point : places) {
    const CellPlace place(lattice, point);
    Location location{place, {place.cell, corner_of(place.cell, bounds.holds(point) ? 7 : 0)}, {}};
    for (int a = 0; a < lattice.dimension() && location.cells.size() > 0; ++a) {
      location.cells.first[a] -= place.share[a] == 0 ? 1 : 0;
      location.cells.end[a] += place.share[a] == 1 ? 1 : 0;
    }
    for (std::size_t corner = 0; corner < 8; ++corner) {
      location.nodes[corner] = -1;
      if (place.weight(corner) == 0) continue;
      const auto [entry, is_new] = numbers.try_emplace(corner_of(place.cell, corner), nodes_.size());
      if (is_new) nodes_.push_back(entry->first);
      location.nodes[corner] = entry->second;
    }
    locations_.push_back(location);
  }
}

bool LatticePoints::has_material(std::size_t place, const Tiles<Cell>& cells) const {
  bool has = false;
  locations_[place].cells.for_each([&](const Index& cell) { has = has || cells(cell).samples > 0; });
  return has;
}

double LatticePoints::interpolate(std::size_t place, std::span<const double> values, const Tiles<Cell>& cells) const {
  if (!has_material(place, cells)) return TimeSeries::unseen;
  const Location& location = locations_[place];
  double value = 0;
  for (std::size_t corner = 0; corner < 8; ++corner) {
    if (location.nodes[corner] < 0) continue;
    if (values[location.nodes[corner]] == TimeSeries::unseen) return TimeSeries::unseen;
    value += location.place.weight(corner) * values[location.nodes[corner]];
  }
  return value;
}

std::vector<double> LatticePoints::read(LatticeField& field, const Communicator& team) const {
  if (locations_.empty()) return {};
  std::vector<double> at_nodes(nodes_.size());
  field.read(nodes_, at_nodes);
  team.max(at_nodes);
  std::vector<double> values(locations_.size());
  for (std::size_t place = 0; place < values.size(); ++place)
    values[place] = interpolate(place, at_nodes, field.cells());
  return values;
}

}  // namespace lamina::thermal
