#include "fem/thermal/monitors/point_sampler.h"

#include <numeric>

namespace lamina::thermal {

PointSampler::PointSampler(HeatSolver& solver, const std::vector<Point>& places)
    : solver_(solver),
      points_(solver.mesh().lattice, solver.mesh().communicator.concatenate(places)),
      own_(places.size()),
      peaks_(points_.nodes().size(), TimeSeries::unseen) {
  const Mesh& mesh = solver.mesh();
  const std::vector<std::size_t> counts = mesh.communicator.concatenate(std::vector{own_});
  first_ = std::accumulate(counts.begin(), counts.begin() + mesh.communicator.rank(), std::size_t{0});
  for (std::size_t number = 0; number < peaks_.size(); ++number) {
    Group& group = groups_[mesh.filling.finished.tile_of(points_.nodes()[number]).first];
    group.nodes.push_back(points_.nodes()[number]);
    group.numbers.push_back(number);
  }
  solver.attach(*this);
}

void PointSampler::observe(const Moment& moment) {
  constexpr double looks_per_radius = 4;
  const Mesh& mesh = solver_.mesh();
  const Process& process = moment.process;
  const Pass& pass = process.path.passes()[process.path.pass_at(moment.time)];
  if (mesh.is_idle() || !moment.is_due(looks_per_radius)) return;
  const IndexBox near = mesh.lattice.cells_in(process.heated_box(pass.position(moment.time))).grown(3);
  mesh.filling.finished.for_each_tile(near, [&](const IndexBox& tile) {
    const auto group = groups_.find(tile.first);
    if (group == groups_.end()) return;
    const auto& [nodes, numbers] = group->second;
    read_.resize(nodes.size());
    moment.field.read(nodes, read_);
    for (std::size_t i = 0; i < nodes.size(); ++i) peaks_[numbers[i]] = std::max(peaks_[numbers[i]], read_[i]);
  });
}

PointSampler::Sample PointSampler::take() {
  LatticeField& field = solver_.temperatures();
  std::vector<double> now(peaks_.size());
  field.read(points_.nodes(), now);
  std::ranges::transform(now, peaks_, peaks_.begin(), [](double a, double b) { return std::max(a, b); });
  const auto at_places = [&](std::vector<double>& at_nodes) {
    solver_.mesh().communicator.max(at_nodes);
    std::vector<double> values(own_);
    for (std::size_t i = 0; i < own_; ++i) values[i] = points_.interpolate(first_ + i, at_nodes, field.cells());
    std::ranges::replace(values, TimeSeries::unseen, NAN);
    return values;
  };
  Sample sample{at_places(now), at_places(peaks_)};
  std::ranges::fill(peaks_, TimeSeries::unseen);
  return sample;
}

}  // namespace lamina::thermal
