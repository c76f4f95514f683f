#include "fem/thermal/levels/coarse_graph.h"

#include <cmath>
#include <numeric>
#include <ranges>

#include "core/table.h"
#include "fem/thermal/stepping/contact.h"

namespace lamina::thermal {
namespace {

// Monotonised central slopes (van Leer 1977), with a factor that suits neighbours of half the size. An open face
// mirrors the block, and only a slope that rises towards it is kept.
double limited_slope(double below, double above, bool has_below, bool has_above) {
  const double mean = (below + above) / 2;
  if (!has_below || !has_above) return has_below ? std::max(mean, 0.0) : std::min(mean, 0.0);
  if (below * above <= 0) return 0;
  return std::copysign(std::min({std::abs(mean), 1.5 * std::abs(below), 1.5 * std::abs(above)}), mean);
}

/// From Σ W Δh through each side. Nowhere in its box does the enthalpy fall below 0.
void find_slope(Block& block, const std::array<float, 6>& inflow, const Box& box) {
  FiniteVolume& sum = block.sum;
  double fall = 0;
  for (int a = 0; a < 3; ++a) {
    const double area_below = sum.area[0][2 * a] + sum.area[1][2 * a];
    const double area_above = sum.area[0][2 * a + 1] + sum.area[1][2 * a + 1];
    const double below = area_below > 0 ? -inflow[2 * a] / area_below : 0;
    const double above = area_above > 0 ? inflow[2 * a + 1] / area_above : 0;
    block.steepest[a] = static_cast<float>(std::max(std::abs(below), std::abs(above)));
    const double slope = sum.now.slope[a] = limited_slope(below, above, area_below > 0, area_above > 0);
    block.bends[a] = {};
    if (below * above <= 0 && below != above) {
      const double length = (sum.volume[0] + sum.volume[1]) / std::max(area_below, area_above);
      block.bends[a] = {static_cast<float>((below + above) / 2 - slope),
                        static_cast<float>((above - below) / (2 * length)), static_cast<float>(length)};
    }
    fall += slope * (sum.centre[a] - (slope > 0 ? box.low[a] : box.high[a]));
  }
  const double least =
      std::max(0.0, std::min(sum.now.enthalpy[sum.alloy()], sum.now.enthalpy[sum.volume[1] > 0 ? 1 : 0]));
  for (int a = 0; fall > least && a < 3; ++a) sum.now.slope[a] *= least / fall;
}

}  // namespace

CoarseGraph::CoarseGraph(const Process& process, FineNodes& fine, const Environment& environment)
    : losses(1 + process.fixtures.bodies.size()), process_(process), fine_(fine), environment_(environment) {
  for (std::size_t i = 0; i < process.alloys.size(); ++i) {
    const Alloy& alloy = process.alloys[i];
    most_conductivity_[i] = std::ranges::max(alloy.conductivity);
    most_transfer_[i] = process.surroundings.jet_convection +
                        4 * stefan_boltzmann * alloy.emissivity * std::pow(std::min(alloy.solidus, 2500.0), 3);
  }
}

void CoarseGraph::clear() {
  blocks_.clear();
  joints_.clear();
  border_joints_.clear();
  borders_.clear();
  for (Pace& pace : paces_) {
    pace.first = {};
    pace.links.clear();
    pace.faces.clear();
    pace.mixed.clear();
    pace.longest = INFINITY;
  }
}

void CoarseGraph::add(Block& block) {
  blocks_.push_back(&block);
  block.conductance = {};
}

void CoarseGraph::link(Block& low, Block& high, std::size_t alloy, int axis, double area) {
  const auto conductance = static_cast<float>(area / (high.sum.centre[axis] - low.sum.centre[axis]));
  joints_.push_back(
      {&low, &high, 0, conductance, static_cast<std::uint8_t>(alloy), static_cast<std::uint8_t>(2 * axis + 1)});
  low.conductance[alloy] += conductance;
  high.conductance[alloy] += conductance;
}

void CoarseGraph::link(Block& block, std::int32_t dof, std::size_t alloy, int side, double conductance) {
  border_joints_.push_back({&block, nullptr, dof, static_cast<float>(conductance), static_cast<std::uint8_t>(alloy),
                            static_cast<std::uint8_t>(side)});
  block.conductance[alloy] += static_cast<float>(conductance);
}

// A step is a convex combination of old values while Δt Σ k W ≤ Σ ρ c V, summed over the alloys. The faces count
// tenfold, since for them the step must be accurate and not only stable.
double CoarseGraph::stable_step_of(const Block& block) const {
  const FiniteVolume& sum = block.sum;
  const bool is_mixed = sum.volume[0] > 0 && sum.volume[1] > 0;
  double capacity = 0;
  double transfer = 0;
  for (std::size_t alloy = 0; alloy < fine_.tables.size(); ++alloy) {
    const EnthalpyTable& table = fine_.tables[alloy];
    const OpenFace& face = sum.faces[alloy];
    const double least_capacity = 1 / table.max_inverse_capacity();
    capacity += sum.volume[alloy] * least_capacity;
    transfer +=
        block.conductance[alloy] * (is_mixed ? most_conductivity_[alloy] : table.max_diffusivity() * least_capacity) +
        10 * (face.convection + face.contact + face.free_area * most_transfer_[alloy]);
  }
  return 0.98 * capacity / transfer;
}

// Faces at the distance d from the centre have about the area V / 2d, so R = 2 d² / (k V).
double CoarseGraph::resistance_of(const FiniteVolume& block) const {
  const Alloy& alloy = process_.alloys[block.alloy()];
  double square = 0;
  for (const double moment : block.face_moment) square += std::pow(moment / block.face_weight, 2);
  const double temperature = fine_.tables[block.alloy()].temperature(block.now.enthalpy[block.alloy()]);
  return 2 * square /
         (interpolate(alloy.temperatures, alloy.conductivity, temperature) * (block.volume[0] + block.volume[1]));
}

void CoarseGraph::number_unknowns() {
  std::int32_t count = 0;
  for (Pace& pace : paces_) {
    const auto [substrate, deposit, unused] = pace.first;
    pace.first = {count, count + substrate, count + substrate + deposit};
    count = pace.first[2];
  }
  for (auto* values : {&enthalpy_, &potential_, &inverse_volume_}) values->resize(count);
  gain_.assign(count, 0);
  for (Block* block : blocks_) {
    const FiniteVolume& sum = block->sum;
    Pace& pace = paces_[block->pace];
    for (const std::uint8_t alloy : {0, 1}) {
      if (sum.volume[alloy] == 0) continue;
      const std::int32_t unknown = block->unknown[alloy] += pace.first[alloy];
      enthalpy_[unknown] = sum.now.enthalpy[alloy];
      inverse_volume_[unknown] = 1 / sum.volume[alloy];
      if (sum.faces[alloy].loses()) pace.faces.push_back({block, sum.faces[alloy], resistance_of(sum), unknown, alloy});
    }
    if (sum.volume[0] > 0 && sum.volume[1] > 0) pace.mixed.push_back(block->unknown);
  }
}

void CoarseGraph::finish(double fine_step) {
  paces_in_use_ = 0;
  for (Block* block : blocks_) {
    const double stable = stable_step_of(*block);
    block->pace = std::clamp(std::ilogb(stable / fine_step), 0, static_cast<int>(paces_.size()) - 1);
    paces_in_use_ = std::max<std::size_t>(paces_in_use_, block->pace + 1);
    Pace& pace = paces_[block->pace];
    pace.longest = std::min(pace.longest, stable);
    for (const std::size_t alloy : {0, 1})
      block->unknown[alloy] = block->sum.volume[alloy] > 0 ? pace.first[alloy]++ : 0;
  }
  number_unknowns();
  for (const Joint& joint : joints_) {
    paces_[std::min(joint.low->pace, joint.high->pace)].links.push_back(
        {joint.low->unknown[joint.alloy], joint.high->unknown[joint.alloy], joint.conductance, joint.side});
  }
  for (const Joint& joint : border_joints_)
    borders_.push_back({joint.low->unknown[joint.alloy], joint.dof, joint.conductance, joint.side});
  for (const Pace& pace : paces_) take_gains(pace);
}

double CoarseGraph::stable_step() const { return std::ranges::min(paces_ | std::views::transform(&Pace::longest)); }

double CoarseGraph::heat() const {
  return std::transform_reduce(enthalpy_.begin(), enthalpy_.end(), inverse_volume_.begin(), 0.0, std::plus{},
                               std::divides{});
}

Extremes CoarseGraph::extremes(std::size_t alloy) const {
  Extremes range{std::numeric_limits<double>::max(), 0};
  for (const Pace& pace : paces_) {
    for (std::int32_t i = pace.first[alloy]; i < pace.first[alloy + 1]; ++i)
      range = {std::min(range.least, enthalpy_[i]), std::max(range.most, enthalpy_[i])};
  }
  return range;
}

void CoarseGraph::lose_heat(const Pace& pace, double seconds) {
  double lost = 0;
  for (const Face& face : pace.faces) {
    const double heat =
        seconds * environment_.loss(face.open, fine_.tables[face.alloy].temperature(enthalpy_[face.unknown]),
                                    process_.alloys[face.alloy].emissivity,
                                    nozzle_ ? jet_convection(environment_.air, *nozzle_, face.block->sum.centre) : 0,
                                    face.resistance, seconds, losses);
    gain_[face.unknown] -= heat;
    lost += heat;
  }
  losses[0] += lost;
}

void CoarseGraph::take_gains(const Pace& pace) {
  for (std::int32_t i = pace.first[0]; i < pace.first[2]; ++i)
    enthalpy_[i] += std::exchange(gain_[i], 0) * inverse_volume_[i];
  for (const auto& [a, b] : pace.mixed)
    equilibrate(fine_.tables, enthalpy_[a], enthalpy_[b], inverse_volume_[a], inverse_volume_[b]);
  for (std::size_t alloy = 0; alloy < fine_.tables.size(); ++alloy) {
    const EnthalpyTable& table = fine_.tables[alloy];
    for (std::int32_t i = pace.first[alloy]; i < pace.first[alloy + 1]; ++i)
      potential_[i] = table.potential(enthalpy_[i]);
  }
}

void CoarseGraph::catch_up(std::size_t count) {
  const double* potential = potential_.data();
  double* gain = gain_.data();
  for (const Pace& pace : std::span(paces_).first(count)) {
    const double seconds = pace.waited;
    if (seconds == 0) continue;
    for (const auto& [low, high, conductance, side] : pace.links) {
      const double heat = seconds * conductance * (potential[high] - potential[low]);
      gain[low] += heat;
      gain[high] -= heat;
    }
  }
  for (Pace& pace : std::span(paces_).first(count)) {
    const double seconds = std::exchange(pace.waited, 0);
    if (seconds == 0) continue;
    lose_heat(pace, seconds);
    take_gains(pace);
    updates += pace.first[2] - pace.first[0];
  }
}

void CoarseGraph::step(double seconds, const std::optional<Point>& nozzle) {
  std::size_t due = paces_in_use_;
  while (due > 0 && paces_[due - 1].waited + seconds <= paces_[due - 1].longest) --due;
  catch_up(due);
  nozzle_ = process_.surroundings.jet_convection > 0 ? nozzle : std::nullopt;
  for (Pace& pace : std::span(paces_).first(paces_in_use_)) pace.waited += seconds;
  const double* potential = potential_.data();
  const double* fine_potential = fine_.potential.data();
  const double* inverse_volume = fine_.inverse_volume.data();
  double* gain = gain_.data();
  double* enthalpy = fine_.enthalpy.data();
  for (const auto& [unknown, dof, conductance, side] : borders_) {
    const double heat = seconds * conductance * (potential[unknown] - fine_potential[dof]);
    enthalpy[dof] += heat * inverse_volume[dof];
    gain[unknown] -= heat;
  }
}

void CoarseGraph::synchronise(const BlockTree& tree) {
  catch_up(paces_in_use_);
  inflow_.assign(enthalpy_.size(), {});
  for (const Pace& pace : paces_) {
    for (const auto& [low, high, conductance, side] : pace.links) {
      const auto flow = static_cast<float>(conductance * (enthalpy_[high] - enthalpy_[low]));
      inflow_[low][side] += flow;
      inflow_[high][side - 1] -= flow;
    }
  }
  for (const auto& [unknown, dof, conductance, side] : borders_)
    inflow_[unknown][side] += static_cast<float>(conductance * (fine_.enthalpy[dof] - enthalpy_[unknown]));
  for (Block* block : blocks_) {
    FiniteVolume& sum = block->sum;
    std::array<float, 6> inflow{};
    for (const std::size_t alloy : {0, 1}) {
      if (sum.volume[alloy] == 0) continue;
      sum.now.enthalpy[alloy] = enthalpy_[block->unknown[alloy]];
      std::ranges::transform(inflow, inflow_[block->unknown[alloy]], inflow.begin(), std::plus{});
    }
    find_slope(*block, inflow, tree.box(block->place));
    if (sum.now.enthalpy[sum.alloy()] <= block->peak.enthalpy[sum.alloy()]) continue;
    block->peak = sum.now;
    for (int a = 0; a < 3; ++a) block->peak.slope[a] += block->bends[a].slope;
  }
}

}  // namespace lamina::thermal
