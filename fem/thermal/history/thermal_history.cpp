#include "fem/thermal/history/thermal_history.h"

#include <algorithm>

#include "core/vectors.h"
#include "fem/thermal/history/freezing_front.h"

namespace lamina::thermal {
namespace {

static_assert(sizeof(NodeHistory) == 48, "stored checkpoints have this layout");

constexpr double near_threshold = 30;  // K

/// Raises the peaks of a row. Returns whether any value has crossed one of the levels since the last update; if not,
/// the values of a row that is above the `least` of them become the last ones.
LAMINA_WIDEST_VECTORS bool raise(double* __restrict peak, const double* __restrict now, double* __restrict last,
                                 int count, const std::array<double, 5>& levels, double least) {
  double most = 0;
#pragma omp simd reduction(max : most)
  for (int i = 0; i < count; ++i) {
    peak[i] = now[i] > peak[i] ? now[i] : peak[i];
    const double higher = now[i] > last[i] ? now[i] : last[i];
    most = higher > most ? higher : most;
  }
  if (most <= least) return false;
  const auto [a, b, c, d, e] = levels;
  double lowest = 1;
#pragma omp simd reduction(min : lowest)
  for (int i = 0; i < count; ++i) {
    const auto side = [&](double level) { return (now[i] - level) * (last[i] - level); };
    const double product = std::min(std::min(std::min(side(a), side(b)), std::min(side(c), side(d))), side(e));
    lowest = product < lowest ? product : lowest;
  }
  if (lowest > 0) std::copy_n(now, count, last);
  return lowest <= 0;
}

double time_at(double level, double before, double now, double start, double end) {
  return now == before ? end : std::lerp(start, end, std::clamp((level - before) / (now - before), 0.0, 1.0));
}

}  // namespace

inline int ThermalHistory::Thresholds::passed_by(double enthalpy) const {
  const auto above = [&](double level) { return enthalpy > level ? 1 : 0; };
  return above(solidus) + above(liquidus) + above(of_time[0]) + above(of_time[1]) + above(of_time[2]);
}

ThermalHistory::ThermalHistory(const Mesh& mesh, const Process& process, FineNodes& fine)
    : records(mesh.lattice.all_nodes().end),
      peaks(mesh.lattice.all_nodes().end),
      mesh_(mesh),
      process_(process),
      fine_(fine) {
  for (auto* values : {&peak, &last, &froze_at}) values->resize(fine.dofs.size());
  for (std::size_t alloy = 0; alloy < fine.tables.size(); ++alloy) {
    const auto at = [&](double temperature) {
      return std::isfinite(temperature) ? fine.tables[alloy].enthalpy(temperature) : temperature;
    };
    const Alloy& own = process.alloys[alloy];
    thresholds_.push_back({at(own.solidus),
                           at(own.liquidus + 1e-3),
                           {at(t85_end), at(t85_start), at(process.threshold)},
                           at(std::min({own.solidus, t85_end, process.threshold}))});
  }
}

void ThermalHistory::update(double time, double seconds) {
  for (std::size_t alloy = 0; alloy < thresholds_.size(); ++alloy) {
    const Thresholds& own = thresholds_[alloy];
    const std::array levels{own.solidus, own.liquidus, own.of_time[0], own.of_time[1], own.of_time[2]};
    for (const bool at_interface : {false, true}) {
      if (at_interface && alloy == 1) break;
      for (const Row& row : fine_.rows(alloy, at_interface)) {
        if (raise(&peak[row.first], &fine_.enthalpy[row.first], &last[row.first], row.count, levels, own.least))
          update_hot(row, alloy, time, seconds);
      }
    }
  }
  for (const auto& [substrate, deposit] : fine_.dofs.interface_nodes()) froze_at[deposit] = froze_at[substrate];
  fine_.halo.update(froze_at);
  note_fronts();
}

// The gradient swings as the front goes from node to node, so it is the mean of two updates.
void ThermalHistory::note_fronts() {
  const auto front_at = [&](const Index& node, double melted_at) {
    return freezing_front(node, melted_at, fine_, froze_at, mesh_.lattice, process_);
  };
  for (const Index& node : just_frozen_) {
    NodeHistory& record = records.at(node);
    record.has_just_frozen = false;
    if (const std::int32_t dof = fine_.first_dof(node); froze_at[dof] > 0)
      record.gradient = static_cast<float>((record.gradient + front_at(node, INFINITY).gradient) / 2);
  }
  just_frozen_.clear();
  for (const auto& [dof, melted_at] : frozen_) {
    const Index node = just_frozen_.emplace_back(fine_.dofs.node(dof));
    const FreezingFront front = front_at(node, melted_at);
    NodeHistory& record = records.at(node);
    record.gradient = static_cast<float>(front.gradient);
    record.front_speed = static_cast<float>(front.speed);
    record.has_just_frozen = true;
  }
  frozen_.clear();
}

void ThermalHistory::resume() {
  records.for_each_written(fine_.dofs.box(), [&](const Index& node, const NodeHistory& record) {
    if (record.has_just_frozen) just_frozen_.push_back(node);
  });
}

void ThermalHistory::update_hot(const Row& row, std::size_t alloy, double time, double seconds) {
  const Thresholds thresholds = thresholds_[alloy];
  const EnthalpyTable& table = fine_.tables[alloy];
  for (std::int32_t dof = row.first; dof < row.first + row.count; ++dof) {
    const double now = fine_.enthalpy[dof];
    if ((now <= thresholds.least && last[dof] <= thresholds.least) || fine_.inverse_volume[dof] == 0) continue;
    const double before = std::exchange(last[dof], now);
    if (thresholds.passed_by(now) == thresholds.passed_by(before)) continue;
    NodeHistory& record = records.at(fine_.dofs.node(dof));
    note_crossings(record, table.temperature(before), table.temperature(now), time - seconds, time);
    note_melting(dof, record, before, time, seconds);
  }
}

void ThermalHistory::note_crossings(NodeHistory& record, double before, double now, double start, double end) const {
  using Cooling = NodeHistory::Cooling;
  if ((now > process_.threshold) != record.is_above) {
    record.is_above = !record.is_above;
    record.time_above += (record.is_above ? -1 : 1) * time_at(process_.threshold, before, now, start, end);
  }
  if (now > t85_start) {
    record.cooling = Cooling::above_start;
  } else if (record.cooling == Cooling::above_start) {
    record.cooling = Cooling::falling;
    record.fell_at = time_at(t85_start, before, now, start, end);
  }
  if (record.cooling == Cooling::falling && now <= t85_end) {
    record.cooling = Cooling::cold;
    record.t85 = static_cast<float>(time_at(t85_end, before, now, start, end) - record.fell_at);
  }
}

void ThermalHistory::note_melting(std::int32_t dof, NodeHistory& record, double before, double time, double seconds) {
  const Thresholds& thresholds = thresholds_[fine_.dofs.alloy(dof)];
  const double now = fine_.enthalpy[dof];
  if (now > thresholds.liquidus && !record.is_molten) {
    record.is_molten = true;
    record.melts += record.melts < UINT16_MAX ? 1 : 0;
  }
  if ((now > thresholds.solidus) == (before > thresholds.solidus)) return;
  const double crossed_at = time_at(thresholds.solidus, before, now, time - seconds, time);
  if (now <= thresholds.solidus && record.is_molten) {
    frozen_.emplace_back(dof, -froze_at[dof]);
    record.is_molten = false;
  }
  froze_at[dof] = now > thresholds.solidus ? -crossed_at : crossed_at;
}

void ThermalHistory::update_merged(const MergedPlanes& merged, double time) {
  for (const std::int32_t dof : merged.dofs()) {
    const Index node = fine_.dofs.node(dof);
    const std::size_t alloy = fine_.dofs.alloy(dof);
    const double now = merged.enthalpy(node, alloy);
    peak[dof] = std::max(peak[dof], now);
    const double before = std::exchange(last[dof], now);
    if (std::max(before, now) > 0.8 * thresholds_[alloy].least)
      look_at(node, fine_.tables[alloy].temperature(now), time);
  }
}

void ThermalHistory::wake(const Index& node, double time) {
  if (peak.size() < fine_.dofs.size()) {
    for (auto* values : {&peak, &last, &froze_at}) values->resize(fine_.dofs.size());
  }
  const std::int32_t dof = fine_.first_dof(node);
  const bool has_material = fine_.inverse_volume[dof] > 0;
  peak[dof] = froze_at[dof] = 0;
  last[dof] = has_material && time > 0 ? fine_.enthalpy[dof] : 0;
  if (has_material) look_at(node, fine_.tables[fine_.dofs.alloy(dof)].temperature(fine_.enthalpy[dof]), time);
}

void ThermalHistory::rest(const Index& node, double time) {
  const std::int32_t dof = fine_.first_dof(node);
  if (fine_.inverse_volume[dof] == 0) return;
  peaks.at(node) = static_cast<float>(peak_of(node));
  if (records(node).seen > 0) records.at(node).seen_at = time;
  look_at(node, fine_.tables[fine_.dofs.alloy(dof)].temperature(fine_.enthalpy[dof]), time);
}

void ThermalHistory::look_at(const Index& node, double temperature, double time) {
  const NodeHistory& known = records(node);
  if (temperature < std::min(t85_end, process_.threshold) - 2 * near_threshold && known.seen == 0 && !known.is_above &&
      known.cooling == NodeHistory::Cooling::cold)
    return;
  NodeHistory& record = records.at(node);
  note_crossings(record, record.seen > 0 ? record.seen : temperature, temperature, record.seen_at, time);
  record.seen = static_cast<float>(temperature);
  record.seen_at = time;
}

bool ThermalHistory::is_near_threshold(double least, double most) const {
  return std::ranges::any_of(std::array{t85_end, t85_start, process_.threshold}, [&](double level) {
    return least - near_threshold < level && level < most + near_threshold;
  });
}

double ThermalHistory::peak_of(const Index& node) const {
  const std::int32_t dof = fine_.first_dof(node);
  return std::max<double>(peaks(node), dof == 0 ? 0 : fine_.tables[fine_.dofs.alloy(dof)].temperature(peak[dof]));
}

}  // namespace lamina::thermal
