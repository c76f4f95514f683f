#include "fem/thermal/heat_solver.h"

namespace lamina::thermal {
namespace {

/// Stored checkpoints have the layouts of these three.
struct SavedNode {
  std::array<double, 2> enthalpy;
  double peak, last, froze_at;
};
struct SavedLeaf {
  Place place;
  std::array<double, 2> enthalpy;
  float last_seen, last_shown;
};
/// Up to version 3, every DoF of the lattice. NaN stands for what had not happened.
struct EarlierDof {
  double key;  ///< twice its node's place in the whole lattice, plus its alloy
  double enthalpy, peak, last, melts, time_above, liquidus_time, cooling_rate, gradient, interlayer;
};

void append(std::vector<SavedPart>& parts, std::vector<SavedPart> more) {
  std::ranges::move(more, std::back_inserter(parts));
}

/// Whether this rank owns a node, which then is at work or merged.
bool takes(HeatField& field, const Index& node) {
  if (field.levels && field.fine.dofs.box().holds(node)) field.levels->uncover({0, node});
  const std::int32_t dof = field.fine.first_dof(node);
  return dof != 0 && field.fine.dofs.role(dof) != DofMap::Role::ghost;
}

void restore_node(HeatField& field, ThermalHistory& history, const Index& node, const SavedNode& saved) {
  if (!takes(field, node)) return;
  for (std::size_t alloy = 0; alloy < field.fine.tables.size(); ++alloy) {
    if (const std::int32_t dof = field.fine.dofs.find(node, alloy); dof != 0)
      field.fine.enthalpy[dof] = saved.enthalpy[alloy];
  }
  const std::int32_t dof = field.fine.first_dof(node);
  std::tie(history.peak[dof], history.last[dof], history.froze_at[dof]) =
      std::tuple(saved.peak, saved.last, saved.froze_at);
}

void restore_earlier(HeatField& field, ThermalHistory& history, const EarlierDof& saved, const HeatSolver& solver) {
  const auto key = static_cast<std::size_t>(saved.key);
  const Index size = solver.mesh().lattice.all_nodes().end;
  const Index node{static_cast<int>(key / 2 % size[0]), static_cast<int>(key / 2 / size[0] % size[1]),
                   static_cast<int>(key / 2 / size[0] / size[1])};
  const std::size_t alloy = key % 2;
  const std::int32_t dof = takes(field, node) ? field.fine.dofs.find(node, alloy) : 0;
  if (dof != 0) field.fine.enthalpy[dof] = saved.enthalpy;
  if (dof == 0 || dof != field.fine.first_dof(node) || !has_material(field.cells(), node, solver.mesh().dimension))
    return;
  history.peak[dof] = saved.peak;
  history.last[dof] = saved.enthalpy;
  const auto or_zero = [](double value) { return static_cast<float>(std::isfinite(value) ? value : 0); };
  const double now = field.fine.tables[alloy].temperature(saved.enthalpy);
  history.records.at(node) = {
      .time_above = saved.time_above,
      .gradient = or_zero(saved.gradient),
      .front_speed = or_zero(saved.cooling_rate / saved.gradient),
      .interlayer = or_zero(saved.interlayer),
      .melts = static_cast<std::uint16_t>(saved.melts),
      .is_molten = !std::isnan(saved.liquidus_time) || now > solver.process().alloys[alloy].liquidus};
  history.look_at(node, now, solver.state().time);
}

void restore_levels(Levels& levels, const SavedPart& part) {
  for (const SavedLeaf& saved : part.kind == "leaves" ? unpack<SavedLeaf>(part) : std::vector<SavedLeaf>()) {
    levels.uncover(saved.place);
    Block& leaf = *levels.tree().find(saved.place);
    leaf.sum.now.enthalpy = saved.enthalpy;
    std::tie(leaf.last_seen, leaf.last_shown) = std::pair(saved.last_seen, saved.last_shown);
  }
  for (std::size_t level = 0; levels.history && level < levels.history->peaks.size(); ++level) {
    if (part.kind == fmt::format("peaks {}", level + 1))
      unpack_tiles(part, levels.history->peaks[level], [](const Index&) { return true; });
  }
}

}  // namespace

std::vector<SavedPart> HeatSolver::save() {
  field_.synchronise();
  const ThermalHistory& history = field_.history.value();
  const FineNodes& fine = field_.fine;
  PartWriter<SavedNode> nodes("nodes");
  for (std::int32_t dof = 0; dof < std::ssize(fine.enthalpy); ++dof) {
    if (fine.dofs.role(dof) <= DofMap::Role::ghost) continue;
    const Index node = fine.dofs.node(dof);
    if (dof != fine.first_dof(node)) continue;
    nodes.add(node, {{fine.enthalpy[fine.dofs.find(node, 0)], fine.enthalpy[fine.dofs.find(node, 1)]},
                     history.peak[dof],
                     history.last[dof],
                     history.froze_at[dof]});
  }
  std::vector<SavedPart> parts = nodes.parts();
  append(parts, pack_tiles("history", history.records, fine.dofs.box()));
  append(parts, pack_tiles("peaks", history.peaks, fine.dofs.box()));
  if (mesh_.communicator.is_root()) parts.push_back(pack("fixtures", field_.environment.bodies));
  if (!field_.levels || !field_.levels->history) return parts;
  RestingHistory& resting = *field_.levels->history;
  std::vector<SavedLeaf> leaves;
  for (const Block* leaf : field_.levels->graph().blocks()) {
    resting.keep_peak(*leaf);
    leaves.push_back({leaf->place, leaf->sum.now.enthalpy, leaf->last_seen, leaf->last_shown});
  }
  parts.push_back(pack("leaves", leaves));
  for (int level = 1; level <= mesh_.levels; ++level)
    append(parts,
           pack_tiles(fmt::format("peaks {}", level), resting.peaks[level - 1], field_.levels->tree().all(level)));
  return parts;
}

void HeatSolver::restore(const SavedPart& part) {
  ThermalHistory& history = field_.history.value();
  const auto owns = [&](const Index& node) { return field_.levels || takes(field_, node); };
  if (part.kind == "nodes") {
    for (const auto& [node, saved] : unpack<IndexedRecord<SavedNode>>(part)) restore_node(field_, history, node, saved);
  } else if (part.kind == "earlier dofs") {
    for (const EarlierDof& saved : unpack<EarlierDof>(part)) restore_earlier(field_, history, saved, *this);
  } else if (part.kind == "history") {
    unpack_tiles(part, history.records, owns);
  } else if (part.kind == "peaks") {
    unpack_tiles(part, history.peaks, owns);
  } else if (part.kind == "fixtures") {
    field_.environment.bodies = unpack<BodyState>(part);
  } else if (field_.levels) {
    restore_levels(*field_.levels, part);
  }
}

void HeatSolver::resume(const EnergyBalance& so_far) {
  if (field_.levels) field_.levels->connect(field_.stable_step(2500));
  field_.history.value().resume();
  field_.refresh(state_.time);
  field_.synchronise();
  field_.own_energy = mesh_.communicator.is_root() ? so_far : EnergyBalance{};
  field_.own_energy.stored -= field_.heat();
}

}  // namespace lamina::thermal
