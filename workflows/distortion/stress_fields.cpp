#include "workflows/distortion/stress_fields.h"

#include <algorithm>

#include "core/units.h"

namespace lamina::distortion {

FieldView StressFields::added_to(FieldView view, const Snapshot& snapshot) {
  const MeshView& mesh = view.mesh;
  displacement_.assign(3 * mesh.points.size(), 0);
  stress_.assign(6 * mesh.cells(), 0);
  von_mises_.assign(mesh.cells(), 0);
  plastic_strain_.assign(mesh.cells(), 0);
  std::vector<bool> is_done(mesh.points.size());
  for (std::size_t cell = 0; cell < mesh.cells(); ++cell) {
    if (!view.has_material(cell)) continue;
    for (const std::int32_t point : mesh.cell(cell)) {
      if (is_done[point]) continue;
      is_done[point] = true;
      std::ranges::copy(snapshot.near(mesh.points[point]).displacement, displacement_.begin() + 3L * point);
    }
    const PlaceResult result =
        snapshot.near(Box{mesh.points[mesh.cell(cell).front()], mesh.points[mesh.cell(cell).back()]}.centre());
    std::ranges::copy(result.stress_components(), stress_.begin() + 6 * static_cast<long>(cell));
    von_mises_[cell] = result.von_mises();
    plastic_strain_[cell] = result.plastic_strain;
  }
  constexpr double mpa = units::stress.shown_in_si;
  view.point_fields.push_back({"displacement", displacement_, 3, units::length.shown_in_si});
  view.cell_fields.insert(
      view.cell_fields.end(),
      {{"stress", stress_, 6, mpa}, {"von_mises", von_mises_, 1, mpa}, {"plastic_strain", plastic_strain_}});
  return view;
}

FieldView StressFields::alone(const Snapshot& snapshot, double time) {
  const Layout& layout = snapshot.layout();
  std::map<Point, std::int32_t> numbers;
  points_.clear();
  corners_.clear();
  for (std::size_t cell = 0; cell < layout.cells().size(); ++cell) {
    for (std::size_t corner = 0; snapshot.has_material(cell) && corner < layout.corners(); ++corner) {
      const auto [entry, is_new] = numbers.emplace(corner_of(layout.cells()[cell].box, corner), points_.size());
      if (is_new) points_.push_back(entry->first);
      corners_.push_back(entry->second);
    }
  }
  return added_to(
      {time, {layout.dimension(), 0, points_, corners_, corners_.size() / layout.corners(), {}}, {}, {}, {}}, snapshot);
}

}  // namespace lamina::distortion
