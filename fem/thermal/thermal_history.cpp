#include "fem/thermal/thermal_history.h"

#include <algorithm>

#include "core/table.h"
#include "core/vectors.h"

namespace lamina::thermal {
namespace {

/// Raises the peaks, and returns the highest value now or at the last update.
LAMINA_WIDEST_VECTORS double raise(double* __restrict peak, const double* now, const double* last, int count) {
  double most = 0;
#pragma omp simd reduction(max : most)
  for (int i = 0; i < count; ++i) {
    peak[i] = now[i] > peak[i] ? now[i] : peak[i];
    const double higher = now[i] > last[i] ? now[i] : last[i];
    most = higher > most ? higher : most;
  }
  return most;
}

}  // namespace

ThermalHistory::ThermalHistory(const Mesh& mesh, const Process& process, HeatField& field)
    : peak(field.enthalpy),
      last(peak.size()),
      records(peak.size()),
      mesh_(mesh),
      process_(process),
      field_(field),
      halo_(mesh.halo) {
  for (std::size_t alloy = 0; alloy < field.tables.size(); ++alloy) {
    const auto at = [&](double temperature) {
      return std::isfinite(temperature) ? field.tables[alloy].enthalpy(temperature) : temperature;
    };
    thresholds_.push_back(
        {at(process.alloys[alloy].solidus), at(process.alloys[alloy].liquidus + 1e-3), at(process.threshold)});
  }
}

void ThermalHistory::update(double time, double seconds) {
  for (std::size_t alloy = 0; alloy < thresholds_.size(); ++alloy) {
    const double hot = std::min(thresholds_[alloy].solidus, thresholds_[alloy].threshold);
    for (const bool at_interface : {false, true}) {
      for (const Row& row : field_.lumped.rows(alloy, at_interface)) {
        if (raise(&peak[row.first], &field_.enthalpy[row.first], &last[row.first], row.count) > hot)
          update_hot(row, alloy, time, seconds);
      }
    }
  }
}

// Crossings are interpolated linearly in the enthalpy. The cooling rate is (T_L - T_S) / (t_S - t_L), and the gradient
// G = |∇θ| / k(T_L). Their ratio is the speed of the front (Kurz and Fisher 1998).
void ThermalHistory::update_hot(const Row& row, std::size_t alloy, double time, double seconds) {
  const Thresholds& thresholds = thresholds_[alloy];
  const Alloy& own = process_.alloys[alloy];
  const double hot = std::min(thresholds.solidus, thresholds.threshold);
  for (std::int32_t dof = row.first; dof < row.first + row.count; ++dof) {
    const double now = field_.enthalpy[dof];
    if ((now <= hot && last[dof] <= hot) || field_.lumped.inverse_volume[dof] == 0) continue;
    const double before = std::exchange(last[dof], now);
    const auto time_at = [&](double threshold) { return time - seconds * (threshold - now) / (before - now); };
    NodeHistory& record = records[dof];
    // A DoF that was cold has no earlier value to interpolate from.
    if (now > thresholds.threshold) record.time_above += before > thresholds.threshold ? seconds : seconds / 2;
    if (now <= thresholds.threshold && before > thresholds.threshold)
      record.time_above += time_at(thresholds.threshold) - (time - seconds);
    if (now > thresholds.liquidus && before <= thresholds.liquidus && std::isnan(record.liquidus_time)) ++record.melts;
    if (now <= thresholds.liquidus && before > thresholds.liquidus) {
      record.liquidus_time = time_at(thresholds.liquidus);
      record.gradient =
          gradient_at(row, dof - row.first) / interpolate(own.temperatures, own.conductivity, own.liquidus);
    }
    if (now > thresholds.solidus || std::isnan(record.liquidus_time)) continue;
    const EnthalpyTable& table = field_.tables[alloy];
    record.cooling_rate = own.liquidus > own.solidus + 1
                              ? (own.liquidus - own.solidus) / (time_at(thresholds.solidus) - record.liquidus_time)
                              : (table.temperature(before) - table.temperature(now)) / seconds;
    record.liquidus_time = NAN;
  }
}

/// Of the potential, by differences between the neighbours that conduct.
double ThermalHistory::gradient_at(const Row& row, std::int32_t offset) const {
  const LumpedOperator& lumped = field_.lumped;
  const std::int32_t dof = row.first + offset;
  double square = 0;
  for (int a = 0; a < process_.dimension; ++a) {
    std::int32_t below = a == 0 ? dof - 1 : row.below[a - 1] + offset;
    std::int32_t above = a == 0 ? dof + 1 : row.above[a - 1] + offset;
    if (lumped.weights[a][below] == 0) below = dof;
    if (lumped.weights[a][dof] == 0) above = dof;
    if (above != below)
      square += std::pow((field_.potential()[above] - field_.potential()[below]) /
                             (mesh_.points[lumped.dofs.node(above)][a] - mesh_.points[lumped.dofs.node(below)][a]),
                         2);
  }
  return std::sqrt(square);
}

void ThermalHistory::update_merged(double seconds) {
  for (const LumpedOperator::MergedDof& one : field_.lumped.merged) {
    const double now = field_.enthalpy[one.dof];
    peak[one.dof] = std::max(peak[one.dof], now);
    if (now > thresholds_[field_.lumped.dofs.alloy(one.dof)].threshold) records[one.dof].time_above += seconds;
  }
}

std::array<double, 2> ThermalHistory::start_layer() {
  const LumpedOperator& lumped = field_.lumped;
  std::vector<double> sums(2);
  double highest = 0;
  for (std::int32_t dof = 0; dof < std::ssize(records); ++dof) {
    if (lumped.inverse_volume[dof] == 0 || !std::isnan(records[dof].interlayer)) continue;
    const double temperature = records[dof].interlayer =
        field_.tables[lumped.dofs.alloy(dof)].temperature(field_.enthalpy[dof]);
    sums = {sums[0] + temperature / lumped.inverse_volume[dof], sums[1] + 1 / lumped.inverse_volume[dof]};
    highest = std::max(highest, temperature);
  }
  mesh_.communicator.sum(sums);
  highest = mesh_.communicator.max(highest);
  return {sums[0] / sums[1], sums[1] > 0 ? highest : NAN};
}

std::vector<double> ThermalHistory::take_recent_peaks() {
  const DofMap& dofs = field_.lumped.dofs;
  std::vector<double> recent(mesh_.nodes.size());
  for (std::size_t node = 0; node < recent.size(); ++node)
    recent[node] = field_.tables[dofs.alloy(dofs.first_of(node))].temperature(peak[dofs.first_of(node)]);
  halo_.update(recent);
  earlier_peak_.resize(peak.size());
  for (std::int32_t dof = 0; dof < std::ssize(peak); ++dof) earlier_peak_[dof] = highest(dof);
  peak = field_.enthalpy;
  return recent;
}

std::vector<Field> ThermalHistory::fields() {
  const DofMap& dofs = field_.lumped.dofs;
  for (std::vector<double>& values : values_) values.resize(mesh_.nodes.size());
  for (std::size_t node = 0; node < mesh_.nodes.size(); ++node) {
    const std::int32_t dof = dofs.first_of(node);
    const std::int32_t deposit = thresholds_.size() > 1 ? dofs.of(node, 1) : 0;
    const NodeHistory& record = records[dof];
    const bool is_covered = deposit == dof || (deposit != 0 && field_.lumped.inverse_volume[deposit] > 0);
    const auto or_zero = [](double value) { return std::isfinite(value) ? value : 0; };
    const std::array<double, 8> here{
        field_.tables[dofs.alloy(dof)].temperature(std::max(highest(dof), field_.enthalpy[dof])),
        std::max(record.melts - 1, 0.0),
        record.time_above,
        or_zero(record.cooling_rate),
        or_zero(record.gradient),
        or_zero(record.cooling_rate / record.gradient),
        or_zero(record.interlayer),
        is_covered && record.melts == 0 ? 1.0 : 0.0};
    for (std::size_t i = 0; i < here.size(); ++i) values_[i][node] = here[i];
  }
  for (std::vector<double>& values : values_) halo_.update(values);
  return {{"peak_temperature", values_[0]},       {"remelts", values_[1]},
          {"time_above_threshold", values_[2]},   {"cooling_rate", values_[3]},
          {"gradient", values_[4], 1, 1e3},       {"front_speed", values_[5], 1, 1e-3},
          {"interlayer_temperature", values_[6]}, {"unfused", values_[7]}};
}

double ThermalHistory::unfused_share() const {
  const LumpedOperator& lumped = field_.lumped;
  const MeshView view = mesh_.view();
  std::vector<double> volumes(2);
  for (std::size_t cell = 0; cell < view.cells(); ++cell) {
    if (mesh_.alloys[cell] == 0) continue;
    for (const std::int32_t node : view.cell(cell)) {
      if (view.is_ghost[node] == 0)
        volumes[records[lumped.dofs.of(node, 1)].melts > 0 ? 1 : 0] += lumped.fill[cell] * lumped.volume_of(cell);
    }
  }
  mesh_.communicator.sum(volumes);
  return volumes[0] > 0 ? volumes[0] / (volumes[0] + volumes[1]) : 0;
}

}  // namespace lamina::thermal
