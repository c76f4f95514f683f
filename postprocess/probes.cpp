#include "postprocess/probes.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace lamina::post {
namespace {

constexpr double tolerance = 1e-9;
constexpr double nothing = std::numeric_limits<double>::lowest();

}  // namespace

Probes::Probes(const MeshView& mesh, const std::vector<Point>& places) : mesh_(mesh), places_(places.size()) {
  std::vector<std::size_t> by_height(places.size());
  std::iota(by_height.begin(), by_height.end(), 0);
  const auto height = [&](std::size_t place) { return places[place][mesh.dimension - 1]; };
  std::ranges::sort(by_height, {}, height);
  for (std::size_t cell = 0; cell < mesh.owned_cells; ++cell) {
    const Point& low = mesh.points[mesh.cell(cell).front()];
    const Point& high = mesh.points[mesh.cell(cell).back()];
    auto place = std::ranges::lower_bound(by_height, low[mesh.dimension - 1] - tolerance, {}, height);
    for (; place != by_height.end() && height(*place) <= high[mesh.dimension - 1] + tolerance; ++place) {
      const Point& here = places[*place];
      const auto is_within = [&](int a) { return here[a] >= low[a] - tolerance && here[a] <= high[a] + tolerance; };
      if (!is_within(0) || !is_within(1)) continue;
      Location& location = locations_.emplace_back(Location{*place, cell, {1, 1, 1, 1, 1, 1, 1, 1}});
      for (int a = 0; a < mesh.dimension; ++a) {
        const double share = std::clamp((here[a] - low[a]) / (high[a] - low[a]), 0.0, 1.0);
        for (unsigned corner = 0; corner < 8; ++corner)
          location.weights[corner] *= (corner >> a & 1U) != 0 ? share : 1 - share;
      }
    }
  }
}

void Probes::observe(const FieldView& view) {
  times_.push_back(view.time);
  values_.insert(values_.end(), places_, nothing);
  const auto row = std::span(values_).last(places_);
  const auto field = view.point_fields.front().values;
  for (const Location& location : locations_) {
    if (!view.has_material(location.cell)) continue;
    const auto corners = mesh_.cell(location.cell);
    double value = 0;
    for (std::size_t corner = 0; corner < corners.size(); ++corner)
      value += location.weights[corner] * field[corners[corner]];
    row[location.place] = value;
  }
}

std::vector<std::int32_t> Probes::points() const {
  std::vector<std::int32_t> points;
  for (const Location& location : locations_) {
    const auto corners = mesh_.cell(location.cell);
    points.insert(points.end(), corners.begin(), corners.end());
  }
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

std::vector<std::size_t> Probes::outside(const Communicator& communicator) const {
  std::vector<double> is_found(places_);
  for (const Location& location : locations_) is_found[location.place] = 1;
  communicator.max(is_found);
  std::vector<std::size_t> missing;
  for (std::size_t place = 0; place < places_; ++place) {
    if (is_found[place] == 0) missing.push_back(place);
  }
  return missing;
}

Log Probes::save(const Communicator& communicator) const {
  Log log{times_, values_};
  communicator.max(log.values);
  return log;
}

void Probes::restore(Log log) {
  times_ = std::move(log.times);
  values_ = std::move(log.values);
}

std::vector<double> Probes::values(const Communicator& communicator) const {
  std::vector<double> all = save(communicator).values;
  std::ranges::replace(all, nothing, std::numeric_limits<double>::quiet_NaN());
  return all;
}

}  // namespace lamina::post
