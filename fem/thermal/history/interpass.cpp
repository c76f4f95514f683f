#include "fem/thermal/history/interpass.h"

#include <cmath>

namespace lamina::thermal {
namespace {

template <class Visit>
void for_each_corner(std::span<const BirthEvent> births, int dimension, const Visit& visit) {
  for (const BirthEvent& birth : births) {
    for (std::size_t corner = 0; corner < std::size_t{1} << dimension; ++corner) visit(corner_of(birth.cell, corner));
  }
}

}  // namespace

double hottest_of(std::span<const BirthEvent> layer, const HeatField& field, const Mesh& mesh) {
  double hottest = 0;
  for_each_corner(layer, mesh.dimension,
                  [&](const Index& node) { hottest = std::max(hottest, field.temperature(node)); });
  return mesh.communicator.max(hottest);
}

std::array<double, 2> note_interlayer(std::span<const BirthEvent> layer, HeatField& field, const Mesh& mesh) {
  if (!field.history) return {NAN, NAN};
  Tiles<NodeHistory>& records = field.history->records;
  std::vector<double> sums(2);
  double highest = 0;
  for_each_corner(layer, mesh.dimension, [&](const Index& node) {
    if (records(node).interlayer > 0 || has_material(mesh.filling.substrate, node, mesh.dimension)) return;
    const double temperature = field.temperature(node);
    if (temperature == TimeSeries::unseen) return;
    records.at(node).interlayer = static_cast<float>(temperature);
    const auto alloys = field.fine.geometry(node);
    sums[0] += temperature * (alloys[0].volume + alloys[1].volume);
    sums[1] += alloys[0].volume + alloys[1].volume;
    highest = std::max(highest, temperature);
  });
  mesh.communicator.sum(sums);
  highest = mesh.communicator.max(highest);
  return {sums[0] / sums[1], sums[1] > 0 ? highest : NAN};
}

std::array<double, 2> substrate_temperatures(const HeatField& field, const Mesh& mesh) {
  double volume = 0;
  mesh.filling.substrate.for_each_written(mesh.lattice.all_cells(), [&](const Index& index, const Cell& cell) {
    volume += cell.fill() * mesh.lattice.volume(index);
  });
  const double mean = field.fine.tables[0].temperature(mesh.communicator.sum(field.heat()) / volume);
  return {mean, mesh.communicator.max(field.hottest_now())};
}

// Cooling slows down, so the time that an exponential through the last two checks gives is too short.
double further_wait(const std::array<double, 2>& now, const std::array<double, 2>& before, double dark_since,
                    std::size_t layer, const Process& process) {
  constexpr double longest = 1e6;
  const double waited = now[0] - dark_since;
  if (waited > longest)
    throw input_error(
        "path.interpass_temperature: layer {} still has {} after a wait of {:g} s; nothing cools it to {}", layer,
        units::temperature.format(now[1]), longest, units::temperature.format(process.interpass_temperature));
  const double scale = std::max(waited, 1e-3);
  if (before[0] < dark_since - time_tolerance || before[1] == 0) return 0.05 * scale;
  const auto log_of = [&](double temperature) { return std::log(temperature - process.coldest()); };
  const double rate = (log_of(before[1]) - log_of(now[1])) / (now[0] - before[0]);
  const double needed = rate > 0 ? (log_of(now[1]) - log_of(process.interpass_temperature)) / rate : scale;
  return std::clamp(0.8 * needed, 0.005 * scale, scale);
}

}  // namespace lamina::thermal
