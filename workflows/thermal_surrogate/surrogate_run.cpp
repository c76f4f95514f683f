#include "workflows/thermal_surrogate/surrogate_run.h"

#include <algorithm>
#include <numeric>

namespace lamina::thermal {

SurrogateRun::SurrogateRun(FieldModel model, const Mesh& mesh, const Process& process)
    : model_(std::move(model)),
      mesh_(mesh),
      process_(process),
      part_(mesh.filling),
      is_born_(mesh.cells.size()),
      temperature_(mesh.points.size(), NAN) {
  for (const Index& node : mesh.nodes)
    point_births_.push_back(has_material(part_.cells, node, mesh.dimension) ? -INFINITY : INFINITY);
  for (const BirthEvent& birth : mesh.filling.births) {
    for (std::size_t corner = 0; corner < mesh.view().corners_per_cell(); ++corner) {
      if (const std::int32_t point = mesh.node_at(corner_of(birth.cell, corner)); point >= 0)
        point_births_[point] = std::min(point_births_[point], birth.time);
    }
  }
}

void SurrogateRun::move_to(double time) {
  if (time < time_) part_ = GrowingPart(mesh_.filling);
  time_ = time;
  part_.grow_until(std::nextafter(time - time_tolerance, -1));
  std::ranges::fill(temperature_, NAN);
}

void SurrogateRun::take(std::span<const std::int32_t> points, std::span<const double> values) {
  const double floor = process_.coldest();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double value = temperature_[points[i]] = std::max(values[i], floor);
    coldest_ = std::min(coldest_, value);
    hottest_ = std::max(hottest_, value);
  }
}

void SurrogateRun::find(std::vector<std::int32_t> points) {
  std::erase_if(points, [&](std::int32_t point) {
    return point < 0 || !is_born(point, time_) || !std::isnan(temperature_[point]);
  });
  for (const std::int32_t point : points) model_.ask(mesh_.points[point], time_);
  if (!points.empty()) take(points, model_.answer());
}

FieldView SurrogateRun::whole_field(double time) {
  move_to(time);
  std::vector<std::int32_t> all(mesh_.points.size());
  std::iota(all.begin(), all.end(), 0);
  find(std::move(all));
  std::ranges::transform(mesh_.cells, is_born_.begin(),
                         [&](const Index& cell) { return part_.cells(cell).samples > 0; });
  return mesh_.fields(time, temperature_, is_born_);
}

double SurrogateRun::known_temperature(const Index& node) const {
  const std::int32_t point = mesh_.node_at(node);
  if (point < 0 || !is_born(point, time_)) return TimeSeries::unseen;
  return std::isnan(temperature_[point]) ? process_.coldest() : temperature_[point];
}

void SurrogateRun::read(std::span<const Index> nodes, std::span<double> temperatures) {
  std::vector<std::int32_t> points(nodes.size());
  std::ranges::transform(nodes, points.begin(), std::cref(mesh_.node_at));
  find(std::move(points));
  std::ranges::transform(nodes, temperatures.begin(), [&](const Index& node) { return known_temperature(node); });
}

void SurrogateRun::read_near_pool(const IndexBox& nodes, std::span<double> temperatures) {
  nodes.for_each([&](const Index& node) { temperatures[nodes.offset(node)] = known_temperature(node); });
}

void SurrogateRun::add_near_beam(double time, const PoolSize& pool, std::vector<std::int32_t>& points) const {
  const Pass& pass = process_.path.passes()[process_.path.pass_at(time)];
  const Point beam = pass.position(time);
  Index low{};
  Index high{};
  for (int a = 0; a < process_.dimension; ++a) {
    const double side = a == process_.up() ? 0 : 0.65 * pool.width * std::abs(pass.direction[1 - a]);
    const double ahead = a == process_.up() ? 0 : std::min(pool.length, 2 * process_.beam.radius) * pass.direction[a];
    const double behind = a == process_.up() ? -1.3 * pool.depth : -1.3 * pool.length * pass.direction[a];
    const auto& lines = mesh_.lattice.lines(a);
    const auto line_at = [&](double offset) {
      return static_cast<int>(std::ranges::lower_bound(lines, beam[a] + offset) - lines.begin());
    };
    low[a] = line_at(std::min(ahead, behind) - side) - 1;
    high[a] = line_at(std::max(ahead, behind) + side);
  }
  for (int k = low[2]; k <= high[2]; ++k) {
    for (int j = low[1]; j <= high[1]; ++j) {
      for (int i = low[0]; i <= high[0]; ++i) {
        if (const std::int32_t point = mesh_.node_at({i, j, k}); point >= 0) points.push_back(point);
      }
    }
  }
}

void SurrogateRun::run(const Monitors& monitors, const std::vector<Index>& nodes, const PoolSize& pool,
                       const Observers& pictures, Progress& progress) {
  constexpr std::size_t times_at_once = 64;  // one call of the network serves them all
  const std::vector<double> times = process_.output_times();
  std::vector<std::int32_t> points(nodes.size());
  std::ranges::transform(nodes, points.begin(), std::cref(mesh_.node_at));
  for (std::size_t first = 0; first < times.size(); first += times_at_once) {
    const auto some = std::span(times).subspan(first, std::min(times_at_once, times.size() - first));
    std::vector<std::vector<std::int32_t>> asked;
    for (const double time : some) {
      add_near_beam(time, pool, asked.emplace_back(points));
      std::erase_if(asked.back(), [&](std::int32_t point) { return point < 0 || !is_born(point, time); });
      for (const std::int32_t point : asked.back()) model_.ask(mesh_.points[point], time);
    }
    const std::vector<double> values = model_.answer();
    std::size_t used = 0;
    for (std::size_t i = 0; i < some.size(); used += asked[i++].size()) {
      move_to(some[i]);
      take(asked[i], std::span(values).subspan(used));
      for (Monitor* monitor : monitors) monitor->observe({*this, process_, time_, 0, true, time_, INFINITY});
      offer(pictures, some[i], [&] { return whole_field(some[i]); });
    }
    progress.update(some.back() / process_.end_time);
  }
}

}  // namespace lamina::thermal
