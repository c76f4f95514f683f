#include "fem/thermal/heat_solver.h"

namespace lamina::thermal {
namespace {

static_assert(sizeof(SavedDof) == 10 * sizeof(double), "stored checkpoints have this layout");

Index nodes_along(const Lattice& lattice) { return corner_of(lattice.all_cells().end, 7); }

}  // namespace

std::vector<SavedDof> HeatSolver::save_dofs() {
  field_.hand_down();
  const DofMap& dofs = field_.lumped.dofs;
  const Index size = nodes_along(mesh_.lattice);
  std::vector<SavedDof> saved;
  for (std::int32_t dof = 0; dof < std::ssize(field_.enthalpy); ++dof) {
    if (dofs.node(dof) < 0 || mesh_.is_ghost[dofs.node(dof)] != 0) continue;
    const Index& index = mesh_.nodes[dofs.node(dof)];
    const std::size_t place = (static_cast<std::size_t>(index[2]) * size[1] + index[1]) * size[0] + index[0];
    saved.push_back({static_cast<double>(2 * place + dofs.alloy(dof)), field_.enthalpy[dof], history_->highest(dof),
                     history_->last[dof], history_->records[dof]});
  }
  return saved;
}

std::optional<std::vector<double>> HeatSolver::save_levels() const {
  if (!uses_levels_) return {};
  return field_.levels ? field_.levels->save() : std::vector<double>();
}

void HeatSolver::rebuild_until(const RunState& state, bool had_levels) {
  uses_levels_ = uses_levels_ && had_levels;
  state_.time = state.time;
  activate_until(state.born_until);
  for (std::size_t layer = 0; layer < state.interlayer.size(); ++layer) start_layer(layer);
  state_ = state;
}

void HeatSolver::restore_dofs(std::span<const SavedDof> saved) {
  const Index size = nodes_along(mesh_.lattice);
  for (const SavedDof& one : saved) {
    const auto key = static_cast<std::size_t>(one.key);
    const std::size_t place = key / 2;
    const std::int32_t node =
        mesh_.node_at({static_cast<int>(place % size[0]), static_cast<int>(place / size[0] % size[1]),
                       static_cast<int>(place / size[0] / size[1])});
    if (node < 0 || mesh_.is_ghost[node] != 0) continue;
    const std::int32_t dof = field_.lumped.dofs.of(node, key % process_.alloys.size());
    field_.enthalpy[dof] = one.enthalpy;
    history_->peak[dof] = one.peak;
    history_->last[dof] = one.last;
    history_->records[dof] = one.history;
  }
}

void HeatSolver::resume(const EnergyBalance& so_far, std::span<const double> leaves) {
  field_.refresh(state_.time);
  if (uses_levels_ && state_.time > 0) levels().restore(leaves, field_.stable_step(2500));
  const bool is_root = mesh_.communicator.is_root();
  field_.own_energy.absorbed = is_root ? so_far.absorbed : 0;
  field_.own_energy.lost = is_root ? so_far.lost : 0;
}

}  // namespace lamina::thermal
