#include "fem/thermal/heat_field.h"

#include <cmath>
#include <limits>

namespace lamina::thermal {
namespace {

std::vector<EnthalpyTable> tables_of(const Process& process) {
  std::vector<EnthalpyTable> tables;
  tables.reserve(process.alloys.size());
  for (const Alloy& alloy : process.alloys) tables.emplace_back(alloy, process.coldest());
  return tables;
}

void widen(Extremes& extremes, const Extremes& more) {
  extremes = {std::min(extremes.least, more.least), std::max(extremes.most, more.most)};
}

}  // namespace

double Energy::error() const {
  const double scale = absorbed > 0 ? absorbed : std::abs(fed) + std::abs(lost);
  return scale > 0 ? std::abs(absorbed + fed - lost - stored) / scale : 0;
}

HeatField::HeatField(const Mesh& mesh, const Process& process)
    : mesh_(mesh),
      process_(process),
      view_(mesh.view()),
      slots_(mesh, process.alloys.size()),
      node_halo_(mesh.halo),
      slot_halo_(mesh.halo.spread(slots_.all(), process.alloys.size())),
      beam_(mesh, process.beam),
      tables_(tables_of(process)),
      surfaces_(tables_.size(), Surface(slots_.size())),
      // Unborn slots wait at the feed temperature.
      enthalpy_(slots_.size(), tables_.back().enthalpy(process.feed_temperature)),
      potential_(slots_.size()),
      next_potential_(slots_.size()),
      inverse_volume_(slots_.size()),
      is_born_(view_.cells()),
      temperature_(view_.points.size()),
      feed_enthalpy_(enthalpy_.front()) {
  for (int axis = 0; axis < process.dimension; ++axis) weights_[axis].resize(slots_.size());
  const double initial = tables_.front().enthalpy(process.initial_temperature);
  extremes_ = {{initial, initial}, {std::numeric_limits<double>::max(), 0}};
  for (std::size_t cell = 0; cell < view_.cells(); ++cell) {
    if (mesh.alloys[cell] == 0) add_cell(cell, initial);
  }
  slot_halo_.update(potential_);
  stored_at_start_ = stored();
}

double HeatField::volume_of(std::size_t cell) const {
  double volume = process_.thickness;
  for (int axis = 0; axis < process_.dimension; ++axis) volume *= mesh_.lattice.width(axis, mesh_.cells[cell][axis]);
  return volume;
}

void HeatField::add_cell(std::size_t cell, double enthalpy) {
  is_born_[cell] = 1;
  const auto alloy = static_cast<std::size_t>(mesh_.alloys[cell]);
  const auto corners = view_.cell(cell);
  const double share = volume_of(cell) / static_cast<double>(corners.size());
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    const std::int32_t slot = slots_.of(corners[corner], alloy);
    last_born_slot_ = std::max(last_born_slot_, slot);
    for (int axis = 0; axis < process_.dimension; ++axis) {
      const double width = mesh_.lattice.width(axis, mesh_.cells[cell][axis]);
      if ((corner >> axis & 1U) == 0) weights_[axis][slot] += 2 * share / (width * width);
    }
    if (view_.is_ghost[corners[corner]] != 0) continue;
    const double old_volume = inverse_volume_[slot] > 0 ? 1 / inverse_volume_[slot] : 0;
    inverse_volume_[slot] = 1 / (old_volume + share);
    enthalpy_[slot] = std::lerp(enthalpy_[slot], enthalpy, share / (old_volume + share));
    potential_[slot] = tables_[alloy].potential(enthalpy_[slot]);
  }
  for (int axis = 0; axis < process_.dimension; ++axis) {
    for (const int side : {0, 1}) {
      const std::int32_t neighbour = mesh_.cell_at(shifted(mesh_.cells[cell], axis, 2 * side - 1));
      if (neighbour >= 0 && is_born_[neighbour] != 0) {
        change_face(neighbour, axis, 1 - side, -1);
      } else {
        change_face(cell, axis, side, 1);
      }
    }
  }
}

void HeatField::change_face(std::size_t cell, int axis, int side, int sign) {
  const auto alloy = static_cast<std::size_t>(mesh_.alloys[cell]);
  const auto corners = view_.cell(cell);
  const int index = mesh_.cells[cell][axis];
  const double area = 2 * volume_of(cell) / mesh_.lattice.width(axis, index) / static_cast<double>(corners.size());
  const bool is_bottom = axis == process_.up() && index + side == 0;
  const double convection =
      area * (is_bottom ? process_.surroundings.bottom_convection : process_.surroundings.convection);
  const double radiation = is_bottom ? 0 : area * stefan_boltzmann * process_.alloys[alloy].emissivity;
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    if (static_cast<int>(corner >> axis & 1U) != side || view_.is_ghost[corners[corner]] != 0) continue;
    surfaces_[alloy].change(slots_.of(corners[corner], alloy), sign, convection, radiation);
  }
}

void HeatField::add_cells(std::span<const std::int32_t> cells) {
  for (const std::size_t cell : cells) {
    add_cell(cell, feed_enthalpy_);
    if (cell < view_.owned_cells) energy_.fed += feed_enthalpy_ * volume_of(cell);
  }
  widen(extremes_[1], {feed_enthalpy_, feed_enthalpy_});
  level_joints();
  slot_halo_.update(potential_);
}

void HeatField::heat(const Point& beam, double joules) {
  if (mesh_.communicator.is_root()) energy_.absorbed += joules;
  for (const auto& [cell, parts] : beam_.at(beam, is_born_)) {
    const auto corners = view_.cell(cell);
    const auto alloy = static_cast<std::size_t>(mesh_.alloys[cell]);
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      const std::int32_t slot = slots_.of(corners[corner], alloy);
      enthalpy_[slot] += joules * parts[corner] * inverse_volume_[slot];
    }
  }
}

void HeatField::advance(double step, const std::optional<Point>& beam, double power_factor) {
  // Losses, beam and conduction all see the temperatures of the step's start: the first comes first, and the last reads
  // θ.
  for (std::size_t alloy = 0; alloy < tables_.size(); ++alloy) {
    energy_.lost +=
        surfaces_[alloy].cool(tables_[alloy], process_.surroundings.temperature, step, inverse_volume_, enthalpy_);
  }
  if (beam) heat(*beam, power_factor * process_.beam.absorbed_power * step);
  const SweepArrays arrays{process_.dimension,     {weights_[0].data(), weights_[1].data(), weights_[2].data()},
                           inverse_volume_.data(), potential_.data(),
                           enthalpy_.data(),       next_potential_.data()};
  const auto born = [&](const std::vector<Row>& rows) {
    return std::span(rows.begin(), std::ranges::upper_bound(rows, last_born_slot_, {}, &Row::first));
  };
  for (std::size_t alloy = 0; alloy < tables_.size(); ++alloy) {
    widen(extremes_[alloy], sweep(born(slots_.rows(alloy, false)), arrays, tables_[alloy], step));
    sweep(born(slots_.rows(alloy, true)), arrays, tables_[alloy], step);
  }
  potential_.swap(next_potential_);
  level_joints();
  slot_halo_.update(potential_);
}

/// Moves heat between the two slots of each joint until their temperatures agree, by Newton's method in a bracket.
void HeatField::level_joints() {
  for (const auto& [a, b] : slots_.joints()) {
    if (inverse_volume_[b] > 0) {
      double low = -enthalpy_[b] / inverse_volume_[b];
      double high = enthalpy_[a] / inverse_volume_[a];
      double moved = 0;
      for (int iteration = 0; iteration < 100; ++iteration) {
        const double first = enthalpy_[a] - moved * inverse_volume_[a];
        const double second = enthalpy_[b] + moved * inverse_volume_[b];
        const auto& one = tables_[0].temperature_line(first);
        const auto& two = tables_[1].temperature_line(second);
        const double gap = one(first) - two(second);
        if (!(std::abs(gap) > 1e-10)) break;
        (gap > 0 ? low : high) = moved;
        moved += gap / (one.slope * inverse_volume_[a] + two.slope * inverse_volume_[b]);
        if (!(moved > low && moved < high)) moved = (low + high) / 2;
      }
      enthalpy_[a] -= moved * inverse_volume_[a];
      enthalpy_[b] += moved * inverse_volume_[b];
      potential_[a] = tables_[0].potential(enthalpy_[a]);
      potential_[b] = tables_[1].potential(enthalpy_[b]);
    }
    widen(extremes_[0], {enthalpy_[a], enthalpy_[a]});
  }
}

double HeatField::stable_step(double hottest) const {
  // A node's rate is a mean of its cells' rates, so the smallest cell, free on every side, bounds them all.
  const Process::Surroundings& air = process_.surroundings;
  double fastest = 0;
  for (std::size_t alloy = 0; alloy < tables_.size(); ++alloy) {
    const double radiation = 4 * stefan_boltzmann * process_.alloys[alloy].emissivity * std::pow(hottest, 3);
    const double transfer = std::max(air.convection + radiation, air.bottom_convection);
    double rate = 0;
    for (int axis = 0; axis < process_.dimension; ++axis) {
      const double width = mesh_.lattice.least_width(axis);
      rate += 2 * (tables_[alloy].most_diffusivity() / width + transfer * tables_[alloy].most_warming()) / width;
    }
    fastest = std::max(fastest, rate);
  }
  return 1 / fastest;
}

std::span<const double> HeatField::temperature() {
  for (std::size_t node = 0; node < temperature_.size(); ++node) {
    const std::size_t alloy = slots_.of(node, 0) != 0 ? 0 : 1;
    const std::int32_t slot = slots_.of(node, alloy);
    temperature_[node] = inverse_volume_[slot] > 0 ? tables_[alloy].temperature(enthalpy_[slot])
                                                   : std::numeric_limits<double>::quiet_NaN();
  }
  node_halo_.update(temperature_);
  return temperature_;
}

Extremes HeatField::temperatures_so_far() const {
  Extremes all{process_.initial_temperature, process_.initial_temperature};
  for (std::size_t alloy = 0; alloy < tables_.size(); ++alloy) {
    const auto [least, most] = extremes_[alloy];
    if (least <= most) widen(all, {tables_[alloy].temperature(least), tables_[alloy].temperature(most)});
  }
  std::array bounds{-all.least, all.most};
  mesh_.communicator.reduce(bounds.data(), bounds.size(), MPI_MAX);
  return {-bounds[0], bounds[1]};
}

double HeatField::stored() const {
  double sum = 0;
  for (std::size_t slot = 0; slot < enthalpy_.size(); ++slot) {
    if (inverse_volume_[slot] > 0) sum += enthalpy_[slot] / inverse_volume_[slot];
  }
  return sum;
}

Energy HeatField::energy() const {
  std::vector sums{energy_.absorbed, energy_.fed, energy_.lost, stored() - stored_at_start_};
  mesh_.communicator.sum(sums);
  return {sums[0], sums[1], sums[2], sums[3]};
}

}  // namespace lamina::thermal
