#include "fem/thermal/point_sampler.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamina::thermal {

PointSampler::PointSampler(HeatSolver& solver, const std::vector<Point>& places)
    : solver_(solver), own_(places.size()) {
  const Mesh& mesh = solver.mesh();
  const std::vector<std::size_t> counts = mesh.communicator.concatenate(std::vector{own_});
  first_ = std::accumulate(counts.begin(), counts.begin() + mesh.communicator.rank(), std::size_t{0});
  for (const Point& place : mesh.communicator.concatenate(places)) {
    const Index index = mesh.lattice.cells_in({place, place}).first;
    Location location{all_++, mesh.cell_at(index), {}};
    if (location.cell < 0 || static_cast<std::size_t>(location.cell) >= mesh.owned_cells) continue;
    const auto [low, high] = mesh.lattice.box(index);
    for (int a = 0; a < mesh.lattice.dimension(); ++a)
      location.share[a] = std::clamp((place[a] - low[a]) / (high[a] - low[a]), 0.0, 1.0);
    locations_.push_back(location);
  }
}

PointSampler::Sample PointSampler::take() {
  const Mesh& mesh = solver_.mesh();
  const std::span<const double> now = solver_.field_.temperature();
  const std::vector<double> peak = solver_.history_->take_recent_peaks();
  std::vector<double> values(2 * all_);
  for (const auto& [place, cell, share] : locations_) {
    if (solver_.field_.lumped.is_born[cell] == 0) continue;
    const auto corners = mesh.view().cell(cell);
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      double weight = 1;
      for (std::size_t a = 0; a < 3; ++a) weight *= (corner >> a & 1U) != 0 ? share[a] : 1 - share[a];
      values[place] += weight * now[corners[corner]];
      values[all_ + place] += weight * std::max(now[corners[corner]], peak[corners[corner]]);
    }
  }
  mesh.communicator.sum(values);
  std::ranges::replace(values, 0.0, NAN);
  const auto own_from = [&](std::size_t start) {
    const auto own = std::span(values).subspan(start + first_, own_);
    return std::vector(own.begin(), own.end());
  };
  return {own_from(0), own_from(all_)};
}

}  // namespace lamina::thermal
