#include "fem/tensile/flow_history.h"

#include <algorithm>
#include <cmath>

namespace lamina::tensile {
namespace {

struct CellFlow {
  double damage = 0, plastic_strain = 0, weighted_triaxiality = 0, size = 0;
};

/// The most damaged cell after each step.
std::vector<CellFlow> worst_cells(const FlowHistory& history, const materials::Failure& failure) {
  std::vector<CellFlow> cells;
  for (const double size : history.cell_sizes) cells.push_back({.size = size});
  std::vector<CellFlow> worst;
  for (std::size_t step = 0; step < history.readings.size(); ++step) {
    const std::size_t count = history.plastic_increments[step].size() / cells.size();
    for (std::size_t point = 0; point < count * cells.size(); ++point) {
      CellFlow& cell = cells[point / count];
      const double increment = history.plastic_increments[step][point] / static_cast<double>(count);
      const double triaxiality = history.triaxialities[step][point];
      cell.damage += failure.damage_from(increment, triaxiality, cell.size);
      cell.plastic_strain += increment;
      cell.weighted_triaxiality += increment * triaxiality;
    }
    worst.push_back(std::ranges::max(cells, {}, &CellFlow::damage));
  }
  return worst;
}

/// Along the line from the origin through the points (x, y), and on along its last piece, where x first reaches `at`.
double along(const std::vector<double>& x, const std::vector<double>& y, double at) {
  const auto i =
      static_cast<std::size_t>(std::find_if(x.begin(), x.end() - 1, [=](double v) { return v >= at; }) - x.begin());
  const double start = i > 0 ? x[i - 1] : 0;
  return x[i] > start ? std::lerp(i > 0 ? y[i - 1] : 0, y[i], (at - start) / (x[i] - start)) : y[i];
}

std::vector<double> column(const std::vector<CellFlow>& cells, double CellFlow::* member) {
  std::vector<double> values(cells.size());
  std::ranges::transform(cells, values.begin(), member);
  return values;
}

}  // namespace

FlowHistory::Break FlowHistory::find_break(const materials::Failure& failure) const {
  if (failure.strain.empty()) return {along(principal_stresses, readings, failure.strength), 0, 0, 0};
  const std::vector<CellFlow> worst = worst_cells(*this, failure);
  const std::vector<double> damage = column(worst, &CellFlow::damage);
  const CellFlow& cell = *std::find_if(worst.begin(), worst.end() - 1, [](const CellFlow& c) { return c.damage >= 1; });
  return {along(damage, readings, 1), cell.size, cell.weighted_triaxiality / std::max(cell.plastic_strain, 1e-300),
          along(damage, column(worst, &CellFlow::plastic_strain), 1)};
}

FlowHistory::Break FlowHistory::state_at(double reading, const materials::Failure& failure) const {
  materials::Failure there = failure;
  const double factor = factor_to_break_at(reading, failure);
  for (double& strain : there.strain.y) strain *= factor;
  return find_break(there);
}

double FlowHistory::factor_to_break_at(double reading, const materials::Failure& failure) const {
  return along(readings, column(worst_cells(*this, failure), &CellFlow::damage), reading);
}

void FlowHistory::drop_quiet_cells() {
  if (readings.empty()) return;
  const std::size_t count = plastic_increments.front().size() / cell_sizes.size();
  std::vector<double> strains(cell_sizes.size());
  std::vector<bool> is_kept(cell_sizes.size());
  for (const std::vector<double>& increments : plastic_increments) {
    for (std::size_t point = 0; point < increments.size(); ++point) strains[point / count] += increments[point];
    const auto most = std::ranges::max_element(strains);
    is_kept[most - strains.begin()] = true;
    for (std::size_t cell = 0; cell < strains.size(); ++cell)
      is_kept[cell] = is_kept[cell] || strains[cell] > *most / 3;
  }
  const auto filter = [&](std::vector<double>& values, std::size_t per_cell) {
    std::vector<double> kept;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (is_kept[i / per_cell]) kept.push_back(values[i]);
    }
    values = std::move(kept);
  };
  filter(cell_sizes, 1);
  for (std::vector<double>& values : plastic_increments) filter(values, count);
  for (std::vector<double>& values : triaxialities) filter(values, count);
}

}  // namespace lamina::tensile
