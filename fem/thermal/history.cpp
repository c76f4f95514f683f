#include "fem/thermal/history.h"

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

History::History(const Mesh& mesh, const Process& process, HeatField& field)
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
    marks_.push_back(
        {at(process.alloys[alloy].solidus), at(process.alloys[alloy].liquidus + 1e-3), at(process.threshold)});
  }
}

void History::update(double time, double seconds) {
  for (std::size_t alloy = 0; alloy < marks_.size(); ++alloy) {
    const double hot = std::min(marks_[alloy].solidus, marks_[alloy].threshold);
    for (const bool of_joints : {false, true}) {
      for (const Row& row : field_.body.rows(alloy, of_joints)) {
        if (raise(&peak[row.first], &field_.enthalpy[row.first], &last[row.first], row.count) > hot)
          update_hot(row, alloy, time, seconds);
      }
    }
  }
}

void History::update_hot(const Row& row, std::size_t alloy, double time, double seconds) {
  const Marks& marks = marks_[alloy];
  const Alloy& own = process_.alloys[alloy];
  const double hot = std::min(marks.solidus, marks.threshold);
  for (std::int32_t slot = row.first; slot < row.first + row.count; ++slot) {
    const double now = field_.enthalpy[slot];
    if ((now <= hot && last[slot] <= hot) || field_.body.inverse_volume[slot] == 0) continue;
    const double before = std::exchange(last[slot], now);
    const auto time_at = [&](double mark) { return time - seconds * (mark - now) / (before - now); };
    Record& record = records[slot];
    // A slot that was cold has no earlier value to interpolate from.
    if (now > marks.threshold) record.time_above += before > marks.threshold ? seconds : seconds / 2;
    if (now <= marks.threshold && before > marks.threshold)
      record.time_above += time_at(marks.threshold) - (time - seconds);
    if (now > marks.liquidus && before <= marks.liquidus && std::isnan(record.liquidus_time)) ++record.melts;
    if (now <= marks.liquidus && before > marks.liquidus) {
      record.liquidus_time = time_at(marks.liquidus);
      record.gradient =
          gradient_at(row, slot - row.first) / interpolate(own.temperatures, own.conductivity, own.liquidus);
    }
    if (now > marks.solidus || std::isnan(record.liquidus_time)) continue;
    const EnthalpyTable& table = field_.tables[alloy];
    record.cooling_rate = own.liquidus > own.solidus + 1
                              ? (own.liquidus - own.solidus) / (time_at(marks.solidus) - record.liquidus_time)
                              : (table.temperature(before) - table.temperature(now)) / seconds;
    record.liquidus_time = NAN;
  }
}

/// Of the potential, by differences between the neighbours that conduct.
double History::gradient_at(const Row& row, std::int32_t offset) const {
  const Body& body = field_.body;
  const std::int32_t slot = row.first + offset;
  double square = 0;
  for (int a = 0; a < process_.dimension; ++a) {
    std::int32_t below = a == 0 ? slot - 1 : row.below[a - 1] + offset;
    std::int32_t above = a == 0 ? slot + 1 : row.above[a - 1] + offset;
    if (body.weights[a][below] == 0) below = slot;
    if (body.weights[a][slot] == 0) above = slot;
    if (above != below)
      square += std::pow((field_.potential()[above] - field_.potential()[below]) /
                             (mesh_.points[body.slots.node(above)][a] - mesh_.points[body.slots.node(below)][a]),
                         2);
  }
  return std::sqrt(square);
}

void History::update_merged(double seconds) {
  for (const Body::Merged& one : field_.body.merged) {
    const double now = field_.enthalpy[one.slot];
    peak[one.slot] = std::max(peak[one.slot], now);
    if (now > marks_[field_.body.slots.alloy(one.slot)].threshold) records[one.slot].time_above += seconds;
  }
}

std::array<double, 2> History::start_layer() {
  const Body& body = field_.body;
  std::vector<double> sums(2);
  double highest = 0;
  for (std::int32_t slot = 0; slot < std::ssize(records); ++slot) {
    if (body.inverse_volume[slot] == 0 || !std::isnan(records[slot].interlayer)) continue;
    const double temperature = records[slot].interlayer =
        field_.tables[body.slots.alloy(slot)].temperature(field_.enthalpy[slot]);
    sums = {sums[0] + temperature / body.inverse_volume[slot], sums[1] + 1 / body.inverse_volume[slot]};
    highest = std::max(highest, temperature);
  }
  mesh_.communicator.sum(sums);
  highest = mesh_.communicator.max(highest);
  return {sums[0] / sums[1], sums[1] > 0 ? highest : NAN};
}

std::vector<Field> History::fields() {
  const Slots& slots = field_.body.slots;
  for (std::vector<double>& values : values_) values.resize(mesh_.nodes.size());
  for (std::size_t node = 0; node < mesh_.nodes.size(); ++node) {
    const std::int32_t slot = slots.first_of(node);
    const std::int32_t deposit = marks_.size() > 1 ? slots.of(node, 1) : 0;
    const Record& record = records[slot];
    const bool is_covered = deposit == slot || (deposit != 0 && field_.body.inverse_volume[deposit] > 0);
    const auto or_zero = [](double value) { return std::isfinite(value) ? value : 0; };
    const std::array<double, 8> here{
        field_.tables[slots.alloy(slot)].temperature(std::max(peak[slot], field_.enthalpy[slot])),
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

double History::unfused_share() const {
  const Body& body = field_.body;
  const MeshView view = mesh_.view();
  std::vector<double> volumes(2);
  for (std::size_t cell = 0; cell < view.cells(); ++cell) {
    if (mesh_.alloys[cell] == 0) continue;
    for (const std::int32_t node : view.cell(cell)) {
      if (view.is_ghost[node] == 0)
        volumes[records[body.slots.of(node, 1)].melts > 0 ? 1 : 0] += body.fill[cell] * body.volume_of(cell);
    }
  }
  mesh_.communicator.sum(volumes);
  return volumes[0] > 0 ? volumes[0] / (volumes[0] + volumes[1]) : 0;
}

}  // namespace lamina::thermal
