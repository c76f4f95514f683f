#include "fem/distortion/body.h"

#include <cmath>
#include <map>

namespace lamina::distortion {

Body::Body(const Process& job, const Setup& settings, const Layout& cells, const Communicator& ranks)
    : process(job),
      setup(settings),
      layout(cells),
      forest(make_forest(layout, ranks)),
      fillings(fill_cells(process, layout, forest.layout_cells)),
      supports(process, setup, layout, forest, fillings),
      points(fillings.size()),
      displacement(forest.unknowns()) {
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (fillings[point].share > 0 && fillings[point].pass == Filling::substrate)
      points[point].temperature = process.initial_temperature;
  }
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

}  // namespace lamina::distortion
