#include "fem/thermal/stepping/heat_field.h"

#include <cmath>
#include <limits>

#include "core/table.h"
#include "fem/thermal/stepping/contact.h"

namespace lamina::thermal {
namespace {

constexpr Extremes none{std::numeric_limits<double>::max(), 0};

void widen(Extremes& extremes, const Extremes& more) {
  extremes = {std::min(extremes.least, more.least), std::max(extremes.most, more.most)};
}

}  // namespace

double EnergyBalance::error() const {
  const double scale = absorbed > 0 ? absorbed : std::abs(fed) + std::abs(lost);
  return scale > 0 ? std::abs(absorbed + fed - lost - stored) / scale : 0;
}

HeatField::HeatField(const Mesh& mesh, const Process& process, bool keeps_history, double born_until)
    : part(mesh.filling),
      environment{process.surroundings, {}},
      fine(mesh, process, part.cells),
      mesh_(mesh),
      process_(process),
      beam_(mesh, process, part, fine),
      fixture_heat_(process.fixtures.bodies.size()),
      now_(fine.tables.size(), none),
      so_far_(now_) {
  const std::vector<double> conductances = fixture_conductances(part.cells, mesh.lattice, process);
  for (const Fixtures::Body& body : process.fixtures.bodies) {
    longest_fixture_lag_ =
        std::min(longest_fixture_lag_, 0.02 * body.heat_capacity / conductances[environment.bodies.size()]);
    environment.bodies.push_back({body.temperature});
  }
  part.grow_until(born_until);
  if (keeps_history) history.emplace(mesh, process, fine);
  const std::array initial{fine.tables.front().enthalpy(process.initial_temperature),
                           fine.tables.back().enthalpy(process.initial_temperature)};
  if (mesh.levels > 0 && !mesh.is_idle()) {
    levels.emplace(mesh, process, fine, part.cells, environment, history ? &*history : nullptr, initial)
        .connect(stable_step(2500));
  } else if (!mesh.is_idle()) {
    for (std::size_t node = 0; node < mesh.nodes.size(); ++node) {
      fine.wake(mesh.nodes[node], initial, mesh.is_ghost[node] != 0);
      if (history) history->wake(mesh.nodes[node], 0);
    }
    fine.connect();
    merged.emplace(mesh, process, fine);
  }
  own_energy.stored = -heat();
  refresh(0);
  synchronise();
  note_extremes();
}

void HeatField::grow_until(double born_until, double time) {
  while (part.next_birth() <= born_until) {
    const BirthEvent& birth = part.grow();
    fine.add(birth);
    const std::size_t alloy = part.cells(birth.cell).alloy;
    const double brought = fine.feed_enthalpy[alloy];
    if (mesh_.communicator.is_root())
      own_energy.fed += brought * mesh_.lattice.volume(birth.cell) * birth.samples / Cell::all_samples;
    widen(now_[alloy], {brought, brought});
  }
  own_energy.lost += apply_constraints(time);
  note_extremes();
}

void HeatField::merge_planes(double lowest_beam, double time) {
  if (merged && merged->merge(lowest_beam)) refresh(time);
}

void HeatField::synchronise() {
  if (!levels) return;
  levels->synchronise();
  CoarseGraph& graph = levels->graph();
  lose(graph.losses);
  graph.losses = 0;
  node_updates += std::exchange(graph.updates, 0);
  for (std::size_t alloy = 0; alloy < fine.tables.size(); ++alloy) {
    const Extremes range = graph.extremes(alloy);
    widen(so_far_[alloy], range);
    hottest_leaf_[alloy] = range.most;
  }
}

void HeatField::lose(const Losses& heat) {
  own_energy.lost += heat[0];
  for (std::size_t body = 0; body < fixture_heat_.size(); ++body) fixture_heat_[body] += heat[1 + body];
}

void HeatField::warm_fixtures() {
  if (fixture_heat_.empty()) return;
  if (std::isfinite(longest_fixture_lag_)) synchronise();
  mesh_.communicator.sum(fixture_heat_);
  for (std::size_t body = 0; body < fixture_heat_.size(); ++body) {
    environment.bodies[body].temperature += fixture_heat_[body] / process_.fixtures.bodies[body].heat_capacity;
    environment.bodies[body].heat += std::exchange(fixture_heat_[body], 0);
  }
}

void HeatField::refresh(double time) {
  now_.assign(fine.tables.size(), none);
  fine.for_each_row([&](std::size_t alloy, const Row& row) {
    for (std::int32_t dof = row.first; dof < row.first + row.count; ++dof) {
      fine.potential[dof] = fine.tables[alloy].potential(fine.enthalpy[dof]);
      if (fine.inverse_volume[dof] > 0) widen(now_[alloy], {fine.enthalpy[dof], fine.enthalpy[dof]});
    }
  });
  own_energy.lost += apply_constraints(time);
}

void HeatField::apply_loads(double seconds, std::span<double> to) const {
  for (const auto& [dof, rate] : loads_) to[dof] += seconds * rate;
}

Losses HeatField::find_losses(const std::optional<Point>& nozzle) {
  const Surroundings& air = process_.surroundings;
  const bool blows = nozzle && air.jet_convection > 0;
  Losses watts(1 + fixture_heat_.size());
  double total = 0;
  loads_.resize(fine.boundaries.front().entries().size() +
                (fine.tables.size() > 1 ? fine.boundaries.back().entries().size() : 0));
  auto next = loads_.begin();
  for (std::size_t alloy = 0; alloy < fine.tables.size(); ++alloy) {
    const double emissivity = process_.alloys[alloy].emissivity;
    const EnthalpyTable& table = fine.tables[alloy];
    for (const auto& [dof, face] : fine.boundaries[alloy].entries()) {
      const double jet = blows ? jet_convection(air, *nozzle, mesh_.lattice.point(fine.dofs.node(dof))) : 0;
      const double loss = environment.loss(face, table.temperature(fine.enthalpy[dof]), emissivity, jet, 0, 1, watts);
      *next++ = {dof, -loss * fine.inverse_volume[dof]};
      total += loss;
    }
  }
  watts[0] = total;
  return watts;
}

double HeatField::take_spill(double seconds) {
  double taken = 0;
  for (const auto& [node, alloy, watts] : beam_.spill()) {
    if (const std::int32_t dof = fine.dofs.find(node, alloy); fine.inverse_volume[dof] > 0) {
      loads_.push_back({dof, watts * fine.inverse_volume[dof]});
      taken += watts;
    } else if (levels) {
      levels->graph().add_heat(*levels->leaf_over(node), alloy, seconds * watts);
      taken += watts;
    }
  }
  return taken;
}

void HeatField::conduct(double step, const RklStage* stage) {
  const SweepArrays arrays{
      process_.dimension,         {fine.weights[0].data(), fine.weights[1].data(), fine.weights[2].data()},
      fine.inverse_volume.data(), fine.potential.data(),
      fine.enthalpy.data(),       fine.next_potential.data()};
  for (std::size_t alloy = 0; alloy < fine.tables.size(); ++alloy) {
    now_[alloy] = sweep(fine.rows(alloy, false), arrays, fine.tables[alloy], step, stage, node_updates);
    sweep(fine.rows(alloy, true), arrays, fine.tables[alloy], step, stage, node_updates);
  }
  fine.potential.swap(fine.next_potential);
}

double HeatField::apply_constraints(double time) {
  for (const DofMap::InterfaceNode& node : fine.dofs.interface_nodes()) equilibrate(node);
  double lost = 0;
  std::array<std::array<double, 2>, Surroundings::rest + 1> wanted{};
  for (std::size_t side = 0; !fine.fixed.empty() && side < wanted.size(); ++side) {
    const Surroundings::Side& outside = process_.surroundings.sides[side];
    for (std::size_t alloy = 0; outside.is_fixed() && alloy < fine.tables.size(); ++alloy)
      wanted[side][alloy] = fine.tables[alloy].enthalpy(interpolate(outside.times, outside.temperatures, time));
  }
  for (const auto& [dof, side] : fine.fixed) {
    const std::size_t alloy = fine.dofs.alloy(dof);
    const double held = wanted[side][alloy];
    lost += (std::exchange(fine.enthalpy[dof], held) - held) / fine.inverse_volume[dof];
    fine.potential[dof] = fine.tables[alloy].potential(held);
    widen(now_[alloy], {held, held});
  }
  fine.halo.update(fine.potential);
  return lost;
}

void HeatField::equilibrate(const DofMap::InterfaceNode& node) {
  const auto [a, b] = node;
  std::vector<double>& enthalpy = fine.enthalpy;
  if (fine.inverse_volume[b] > 0) {
    thermal::equilibrate(fine.tables, enthalpy[a], enthalpy[b], fine.inverse_volume[a], fine.inverse_volume[b]);
    fine.potential[a] = fine.tables[0].potential(enthalpy[a]);
    fine.potential[b] = fine.tables[1].potential(enthalpy[b]);
  }
  widen(now_[0], {enthalpy[a], enthalpy[a]});
}

void HeatField::note_extremes() {
  for (std::size_t alloy = 0; alloy < now_.size(); ++alloy) widen(so_far_[alloy], now_[alloy]);
}

// Forward Euler: hᵢ += Δt (Σⱼ wᵢⱼ (θⱼ - θᵢ) / Vᵢ + qᵢ - lossᵢ / Vᵢ), with q and the losses kept for all `count` steps.
void HeatField::take_short_steps(double time, double step, int count, const Pass* lit,
                                 const std::function<void()>& after_each) {
  if (mesh_.is_idle()) return;
  const double middle = time + count * step / 2;
  const std::optional<Point> nozzle = lit != nullptr ? std::optional(lit->position(middle)) : std::nullopt;
  lose(count * step * find_losses(nozzle));
  if (lit != nullptr) {
    own_energy.absorbed += count * step * beam_.aim(*lit, middle);
    own_energy.absorbed += count * step * take_spill(count * step);
  }
  for (int i = 1; i <= count; ++i) {
    // Conduction reads θ, so it too sees the temperatures of the step's start.
    apply_loads(step, fine.enthalpy);
    if (lit != nullptr) beam_.apply(step, fine.enthalpy);
    if (levels) levels->step(step, nozzle);
    conduct(step, nullptr);
    own_energy.lost += apply_constraints(time + i * step);
    note_extremes();
    after_each();
  }
}

double HeatField::hottest_now() const {
  double hottest = 0;
  for (std::size_t alloy = 0; alloy < now_.size(); ++alloy)
    hottest = std::max(hottest, fine.tables[alloy].temperature(std::max(now_[alloy].most, hottest_leaf_[alloy])));
  return hottest;
}

double HeatField::temperature(const Index& node) const {
  for (std::size_t alloy = 0; alloy < fine.tables.size(); ++alloy) {
    const std::int32_t dof = fine.dofs.find(node, alloy);
    if (dof == 0) continue;
    if (fine.inverse_volume[dof] > 0) return fine.tables[alloy].temperature(fine.enthalpy[dof]);
    if (!merged || fine.dofs.role(dof) != DofMap::Role::merged) return TimeSeries::unseen;
    return fine.tables[alloy].temperature(merged->enthalpy(node, alloy));
  }
  const Block* leaf = levels ? levels->leaf_over(node) : nullptr;
  if (leaf == nullptr || leaf->sum.is_empty() || !has_material(part.cells, node, process_.dimension))
    return TimeSeries::unseen;
  return fine.tables[leaf->sum.alloy()].temperature(leaf->enthalpy_at(mesh_.lattice.point(node)));
}

void HeatField::read(std::span<const Index> nodes, std::span<double> temperatures) {
  std::ranges::transform(nodes, temperatures.begin(), [&](const Index& node) { return temperature(node); });
}

// Nodes that rest are far from melting.
void HeatField::read_near_pool(const IndexBox& nodes, std::span<double> temperatures) {
  std::ranges::fill(temperatures, TimeSeries::unseen);
  const IndexBox own = nodes.within(fine.dofs.box());
  own.for_each_row([&](const Index& start) {
    const std::array firsts{fine.dofs.of(start, 0), fine.dofs.of(start, fine.tables.size() - 1)};
    double* row = &temperatures[nodes.offset(start)];
    for (int i = 0; i < own.end[0] - start[0]; ++i) {
      const std::size_t alloy = fine.inverse_volume[firsts[0] + i] > 0 ? 0 : 1;
      const std::int32_t dof = firsts[alloy] + i;
      if (fine.inverse_volume[dof] > 0) {
        row[i] = fine.tables[alloy].temperature(fine.enthalpy[dof]);
      } else if (merged && (fine.dofs.role(firsts[0] + i) == DofMap::Role::merged ||
                            fine.dofs.role(dof) == DofMap::Role::merged)) {
        row[i] = temperature(shifted(start, 0, i));
      }
    }
  });
}

Extremes HeatField::temperatures_so_far() const {
  Extremes all = none;
  for (std::size_t alloy = 0; alloy < so_far_.size(); ++alloy) {
    const auto [least, most] = so_far_[alloy];
    if (least <= most) widen(all, {fine.tables[alloy].temperature(least), fine.tables[alloy].temperature(most)});
  }
  return all;
}

double HeatField::heat() const {
  double sum = levels ? levels->graph().heat() : 0;
  fine.for_each_row([&](std::size_t /*alloy*/, const Row& row) {
    for (std::int32_t dof = row.first; dof < row.first + row.count; ++dof)
      sum += fine.inverse_volume[dof] > 0 ? fine.enthalpy[dof] / fine.inverse_volume[dof] : 0;
  });
  return sum;
}

EnergyBalance HeatField::energy() const {
  std::vector sums{own_energy.absorbed, own_energy.fed, own_energy.lost, own_energy.stored + heat()};
  mesh_.communicator.sum(sums);
  return {sums[0], sums[1], sums[2], sums[3]};
}

}  // namespace lamina::thermal
