#include "fem/thermal/lattice.h"

#include <algorithm>
#include <cmath>

#include "core/table.h"

namespace lamina::thermal {
namespace {

constexpr double growth = 1.1;  // from one cell to the next, outside the fine zone
constexpr double most_lines = 1e6;

/// Lines through every face of the substrate and the layers, no more than a cell size apart.
std::vector<double> even_lines(const Process& process, int axis) {
  std::vector<double> faces{process.substrate.low[axis], process.substrate.high[axis]};
  if (process.wall) faces.insert(faces.end(), {process.wall->low[axis], process.wall->high[axis]});
  if (axis == process.up()) {
    for (const Pass& pass : process.path.passes()) faces.push_back(pass.from[axis]);
  }
  std::ranges::sort(faces);
  const double size = process.cell_size[axis];
  if ((faces.back() - faces.front()) / size > most_lines) {
    throw input_error("mesh.cell_size: {} gives more than a million cells along one axis; use larger cells",
                      units::length.format(size));
  }
  std::vector<double> lines{faces.front()};
  for (const double face : faces) {
    if (face - lines.back() < 1e-9) continue;
    const double cells = std::max(1.0, std::ceil((face - lines.back()) / size - 1e-6));
    const auto more = evenly_spaced(lines.back(), face, static_cast<std::size_t>(cells) + 1);
    lines.insert(lines.end(), more.begin() + 1, more.end());
  }
  return lines;
}

/// Lines from `from` (left out) to `to`, whose spacing starts near `size` and grows.
std::vector<double> growing_lines(double from, double to, double size) {
  const int count =
      static_cast<int>(std::ceil(std::log1p(std::abs(to - from) / size * (1 - 1 / growth)) / std::log(growth) - 1e-6));
  std::vector<double> lines;
  for (int i = 1; i <= count; ++i)
    lines.push_back(std::lerp(from, to, (std::pow(growth, i) - 1) / (std::pow(growth, count) - 1)));
  return lines;
}

/// Keeps the lines near the path and thins out the rest.
std::vector<double> coarsened(const std::vector<double>& lines, const Process& process, int axis) {
  double low = process.wall ? process.wall->low[axis] : lines.back();
  double high = process.wall ? process.wall->high[axis] : lines.front();
  for (const Pass& pass : process.path.passes()) {
    low = std::min({low, pass.from[axis], pass.position(pass.end_time)[axis]});
    high = std::max({high, pass.from[axis], pass.position(pass.end_time)[axis]});
  }
  const double margin = 1.5 * std::max(process.beam.radius, axis == process.up() ? process.beam.depth : 0);
  const auto first = std::upper_bound(lines.begin() + 1, lines.end(), low - margin) - 1;
  const auto last = std::lower_bound(first, lines.end() - 1, high + margin);
  std::vector<double> result = growing_lines(*first, lines.front(), process.cell_size[axis]);
  std::ranges::reverse(result);
  result.insert(result.end(), first, last + 1);
  std::ranges::copy(growing_lines(*last, lines.back(), process.cell_size[axis]), std::back_inserter(result));
  return result;
}

}  // namespace

Lattice::Lattice(const Process& process) : dimension_(process.dimension), blocks_(process.alloys.size()) {
  for (int axis = 0; axis < dimension_; ++axis) {
    auto& lines = lines_[axis] = even_lines(process, axis);
    if (process.coarsens) lines = coarsened(lines, process, axis);
    const auto line_at = [&](double place) {
      return static_cast<int>(std::ranges::lower_bound(lines, place - 1e-9) - lines.begin());
    };
    for (std::size_t alloy = 0; alloy < blocks_.size(); ++alloy) {
      const Box& box = alloy == 0 ? process.substrate : *process.wall;
      blocks_[alloy].first[axis] = line_at(box.low[axis]);
      blocks_[alloy].end[axis] = line_at(box.high[axis]);
      if (blocks_[alloy].first[axis] == blocks_[alloy].end[axis])
        throw input_error("the substrate or a bead is under a nanometre thick; check its size");
    }
    least_widths_[axis] = width(axis, 0);
    for (int cell = 1; cell < cells_along(axis); ++cell)
      least_widths_[axis] = std::min(least_widths_[axis], width(axis, cell));
  }
}

Point Lattice::centre(const Index& cell) const {
  Point place{};
  for (int a = 0; a < dimension_; ++a) place[a] = lines_[a][cell[a]] + width(a, cell[a]) / 2;
  return place;
}

int Lattice::alloy_in(const Index& first, int span) const {
  for (std::size_t alloy = 0; alloy < blocks_.size(); ++alloy) {
    const auto overlaps = [&](int a) {
      return first[a] < blocks_[alloy].end[a] && first[a] + span > blocks_[alloy].first[a];
    };
    if (overlaps(0) && overlaps(1) && overlaps(2)) return static_cast<int>(alloy);
  }
  return -1;
}

double Lattice::cells() const {
  double count = 0;
  for (const auto& [first, end] : blocks_)
    count += 1.0 * (end[0] - first[0]) * (end[1] - first[1]) * (end[2] - first[2]);
  return count;
}

}  // namespace lamina::thermal
