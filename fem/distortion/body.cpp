#include "fem/distortion/body.h"

#include <bit>
#include <cmath>
#include <map>
#include <utility>

namespace lamina::distortion {

Body::Body(const Process& job, const Setup& settings, const Layout& cells, const Communicator& ranks)
    : process(job),
      setup(settings),
      layout(cells),
      forest(make_forest(layout, ranks)),
      fillings(fill_cells(process, layout, forest.layout_cells)),
      supports(process, setup, layout, forest, fillings),
      is_born(fillings.size()),
      points(fillings.size()),
      displacement(forest.unknowns()),
      shares_(fillings.size()) {
  for (std::size_t point = 0; point < points.size(); ++point) {
    is_born[point] = fillings[point].share > 0 && fillings[point].pass == Filling::substrate;
    points[point].temperature = process.initial_temperature;
  }
  share_out(false);
  std::map<std::vector<double>, std::size_t> shapes;
  for (std::size_t cell = 0; cell < forest.cells(); ++cell) {
    const Box& box = layout.cells()[forest.layout_cells[cell]].box;
    const Forest::Interpolation& interpolation = forest.interpolations[cell];
    std::vector<double> shape(interpolation.data(), interpolation.data() + interpolation.size());
    Point size{};
    double volume = process.thickness;
    for (int a = 0; a < forest.dimension; ++a) {
      size[a] = box.high[a] - box.low[a];
      volume *= size[a] / 2;
      shape.push_back(std::round(1e10 * std::log(size[a])));
    }
    const auto [entry, is_new] = shapes.emplace(shape, elements_.size());
    if (is_new) elements_.emplace_back(forest.dimension, size, interpolation);
    element_of_.push_back(entry->second);
    part_volumes_.push_back(volume);
  }
}

bool Body::is_laid(std::size_t corner) const {
  if (fillings[corner].share > 0) return is_born[corner];
  for (std::size_t step = 1; step < layout.corners(); ++step) {
    if (fillings[corner ^ step].share > 0 && !is_born[corner ^ step]) return false;
  }
  return points[corner].has_material();
}

void Body::end_births() {
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (!is_born[point]) fillings[point].share = 0;
  }
}

std::vector<double> Body::spread(std::span<const double> temperatures) const {
  std::vector<double> all(temperatures.begin(), temperatures.end());
  for (std::size_t point = 0; point < all.size(); ++point) {
    for (int edges = 1; edges <= forest.dimension && all[point] == 0; ++edges) {
      double count = 0;
      for (std::size_t step = 1; step < layout.corners(); ++step) {
        if (std::popcount(step) == edges && temperatures[point ^ step] > 0)
          all[point] += (temperatures[point ^ step] - all[point]) / ++count;
      }
    }
  }
  return all;
}

void Body::share_out(bool dilutes) {
  const auto own = [&](std::size_t point) { return is_born[point] ? fillings[point].share : 0; };
  for (std::size_t first = 0; first < points.size(); first += layout.corners()) {
    double mean = 0;
    for (std::size_t point = first; point < first + layout.corners(); ++point)
      mean += own(point) / static_cast<double>(layout.corners());
    for (std::size_t point = first; point < first + layout.corners(); ++point) {
      const double before = std::exchange(shares_[point], (own(point) + mean) / 2);
      if (mean == 0) points[point] = {};
      if (!dilutes || shares_[point] <= before) continue;
      for (double& strain : points[point].elastic_strain) strain *= before / shares_[point];
      points[point].hardening_strain *= before / shares_[point];
      points[point].plastic_strain *= before / shares_[point];
    }
  }
}

}  // namespace lamina::distortion
