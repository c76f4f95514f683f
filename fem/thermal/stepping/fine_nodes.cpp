#include "fem/thermal/stepping/fine_nodes.h"

#include <numeric>

#include "fem/thermal/stepping/step_limits.h"

namespace lamina::thermal {
namespace {

using Role = DofMap::Role;

IndexBox own_box(const Mesh& mesh) {
  if (mesh.is_idle()) return {{}, {}};
  return mesh.levels > 0 ? mesh.lattice.all_nodes() : mesh.node_at.block();
}

}  // namespace

FineNodes::FineNodes(const Mesh& mesh, const Process& process, const Tiles<Cell>& cells)
    : dofs(own_box(mesh), process.dimension, process.alloys.size()),
      planes(mesh.lattice.lines(process.up()).size()),
      halo(mesh.halo),
      tables(tables_of(process)),
      boundaries(tables.size()),
      mesh_(mesh),
      process_(process),
      cells_(cells) {
  std::iota(planes.begin(), planes.end(), 0);
  for (const EnthalpyTable& table : tables) feed_enthalpy.push_back(table.enthalpy(process.feed_temperature));
  grow_arrays();
}

void FineNodes::grow_arrays() {
  for (auto* values : {&inverse_volume, &enthalpy, &potential, &next_potential}) values->resize(dofs.size());
  for (int axis = 0; axis < process_.dimension; ++axis) weights[axis].resize(dofs.size());
  for (BoundaryFaces& faces : boundaries) faces.resize(dofs.size());
}

void FineNodes::set_geometry(const Index& node, std::size_t alloy, std::int32_t dof, const NodeGeometry& own) {
  for (int side = 0; side < 2 * process_.dimension; ++side) {
    if (own.areas[side] == 0) continue;
    if (const std::int32_t other = dofs.find(shifted(node, side / 2, side % 2 * 2 - 1), alloy); other != 0)
      weights[side / 2][side % 2 == 0 ? other : dof] = weight_of(own, node, side, mesh_.lattice);
  }
  if (!dofs.is_swept(dof) || own.volume == 0) return;
  last_born_dof_ = std::max(last_born_dof_, dof);
  inverse_volume[dof] = 1 / own.volume;
  boundaries[alloy].set(dof, own.face);
  if (own.fixed_side >= 0) fixed[dof] = own.fixed_side;
  if (own.fixed_side < 0 && !fixed.empty()) fixed.erase(dof);
}

void FineNodes::wake(const Index& node, const std::array<double, 2>& given, bool is_ghost) {
  const unsigned alloys = alloys_at(mesh_.filling.finished, node, process_.dimension);
  if (alloys == 0) return;
  const auto now = geometry(node);
  const Role role = is_ghost ? Role::ghost : (alloys == 3 ? Role::at_interface : Role::plain);
  for (std::size_t alloy = 0; alloy < tables.size(); ++alloy) {
    if ((alloys >> alloy & 1U) == 0) continue;
    const std::int32_t dof = dofs.set(node, alloy, role);
    if (enthalpy.size() < dofs.size()) grow_arrays();
    set_geometry(node, alloy, dof, now[alloy]);
    enthalpy[dof] = now[alloy].volume > 0 ? given[alloy] : feed_enthalpy[alloy];
    potential[dof] = tables[alloy].potential(enthalpy[dof]);
  }
}

void FineNodes::rest(const Index& node) {
  for (std::size_t alloy = 0; alloy < tables.size(); ++alloy) {
    const std::int32_t dof = dofs.find(node, alloy);
    if (dof == 0) continue;
    for (int axis = 0; axis < process_.dimension; ++axis)
      weights[axis][dof] = weights[axis][dofs.find(shifted(node, axis, -1), alloy)] = 0;
    inverse_volume[dof] = 0;
    boundaries[alloy].set(dof, {});
    dofs.set(node, alloy, Role::none);
  }
}

void FineNodes::connect() {
  dofs.find_rows(planes);
  if (mesh_.team.size() == 1) return;
  std::vector<std::int32_t> places;
  std::vector<double> is_needed(dofs.size());
  for (const Index& node : mesh_.nodes) {
    for (std::size_t alloy = 0; alloy < tables.size(); ++alloy) {
      const std::int32_t dof = places.emplace_back(dofs.find(node, alloy));
      for (int side = 0; dofs.role(dof) == Role::ghost && side < 2 * process_.up(); ++side) {
        if (dofs.is_swept(dofs.find(shifted(node, side / 2, side % 2 * 2 - 1), alloy))) is_needed[dof] = 1;
      }
    }
  }
  halo = mesh_.halo.spread(places, tables.size());
  halo.keep(is_needed);
}

void FineNodes::add(const BirthEvent& birth) {
  const std::size_t alloy = cells_(birth.cell).alloy;
  const std::size_t corners = std::size_t{1} << process_.dimension;
  const double share =
      mesh_.lattice.volume(birth.cell) * birth.samples / static_cast<double>(Cell::all_samples * corners);
  for (std::size_t corner = 0; corner < corners; ++corner) {
    const Index node = corner_of(birth.cell, corner);
    if (first_dof(node) == 0) continue;
    const auto now = geometry(node);
    for (std::size_t other = 0; other < tables.size(); ++other) {
      if (const std::int32_t dof = dofs.find(node, other); dof != 0) set_geometry(node, other, dof, now[other]);
    }
    const std::int32_t dof = dofs.of(node, alloy);
    if (inverse_volume[dof] == 0) continue;
    enthalpy[dof] = std::lerp(enthalpy[dof], feed_enthalpy[alloy], std::min(share * inverse_volume[dof], 1.0));
    potential[dof] = tables[alloy].potential(enthalpy[dof]);
  }
}

std::span<const Row> FineNodes::rows(std::size_t alloy, bool at_interface) const {
  const std::vector<Row>& all = dofs.rows(alloy, at_interface);
  if (mesh_.levels > 0 || alloy == 0) return all;
  return {all.begin(), std::ranges::upper_bound(all, last_born_dof_, {}, &Row::first)};
}

}  // namespace lamina::thermal
