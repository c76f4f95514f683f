#include "fem/distortion/grid_lines.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/table.h"

namespace lamina::distortion {
namespace {

using Lines = std::array<std::vector<double>, 3>;

constexpr double default_cells = 5000;
constexpr double most_cells = 200'000;
constexpr double most_grid_cells = 3e7;
constexpr double growth = 0.8;  // of a tree's width, over its distance from the path

/// Where the beam heats or lays material.
Box worked_box(const Process& process) {
  if (process.layer_height > 0 && process.deposit_bounds.low[0] <= process.deposit_bounds.high[0])
    return process.deposit_bounds;
  Box box = process.path.bounds();
  for (int a = 0; a < process.up(); ++a) {
    box.low[a] -= process.beam.radius;
    box.high[a] += process.beam.radius;
  }
  return box;
}

/// The planes that trees should end at, in order: the substrate's bounds, and then each further one that leaves no
/// sliver. Above the substrate, trees follow the layers instead.
std::vector<double> breaks_along(int axis, const Process& process, const Setup& setup, double cell) {
  const Box worked = worked_box(process);
  const Box& substrate = process.substrate.bounds;
  std::vector<double> breaks{substrate.low[axis], substrate.high[axis]};
  const auto offer = [&](double plane, bool may_widen) {
    const auto [first, last] = std::ranges::minmax(breaks);
    const auto is_close = [&](double other) { return std::abs(other - plane) < 0.6 * cell; };
    if (plane > first && plane < last && std::ranges::none_of(breaks, is_close)) breaks.push_back(plane);
    if (may_widen && plane < first - thermal::length_tolerance) breaks.push_back(std::min(plane, first - cell));
    if (may_widen && plane > last + thermal::length_tolerance) breaks.push_back(std::max(plane, last + cell));
  };
  if (axis == process.up() && setup.cut_height) offer(*setup.cut_height, false);
  offer(worked.low[axis], process.layer_height > 0);
  offer(worked.high[axis], process.layer_height > 0 && axis != process.up());
  for (const Clamp& clamp : setup.clamps) {
    offer(clamp.box.low[axis], false);
    offer(clamp.box.high[axis], false);
  }
  std::ranges::sort(breaks);
  return breaks;
}

/// Trees are two cells wide near the path, and grow away from it. At least two lie across the substrate.
std::vector<double> lines_along(int axis, const Process& process, const Setup& setup, double cell) {
  constexpr int steps = 400;
  const Box worked = worked_box(process);
  const Box& substrate = process.substrate.bounds;
  const double near = axis == process.up() ? process.beam.depth : process.beam.radius;
  const double widest = (substrate.high[axis] - substrate.low[axis]) / (axis == process.up() ? 2 : 4);
  const auto width_at = [&](double x) {
    const double distance = std::max({worked.low[axis] - near - x, x - worked.high[axis] - near, 0.0});
    const bool is_in_substrate = x > substrate.low[axis] && x < substrate.high[axis];
    return std::min(2 * cell + growth * distance, is_in_substrate ? widest : 2 * cell);
  };
  const std::vector<double> breaks = breaks_along(axis, process, setup, cell);
  std::vector<double> lines{breaks.front()};
  for (std::size_t i = 1; i < breaks.size(); ++i) {
    // Lines lie at equal steps of ∫ dx / width.
    const std::vector<double> places = evenly_spaced(breaks[i - 1], breaks[i], steps + 1);
    std::vector<double> counts{0};
    for (int k = 0; k < steps; ++k)
      counts.push_back(counts.back() + (places[k + 1] - places[k]) / width_at(std::midpoint(places[k], places[k + 1])));
    const int trees = std::max(1, static_cast<int>(std::min(std::ceil(counts.back() - 0.2), most_cells)));
    for (int tree = 1; tree < trees; ++tree) lines.push_back(interpolate(counts, places, counts.back() * tree / trees));
    lines.push_back(breaks[i]);
  }
  while (axis == process.up() && process.layer_height > 0 && lines.back() < worked.high[axis] - 1e-3 * cell &&
         static_cast<double>(lines.size()) < most_cells)
    lines.push_back(lines.back() + 2 * cell);
  return lines;
}

/// Nothing if it would have more than `cells`.
std::optional<Layout> try_layout(const Process& process, const Setup& setup, const Point& size, double cells) {
  Lines lines;
  double grid_cells = 1;
  double deposited = process.layer_height * (process.dimension == 3 ? process.bead_width : 1);
  for (int a = 0; a < process.dimension; ++a) {
    lines[a] = lines_along(a, process, setup, size[a]);
    grid_cells *= 2 * static_cast<double>(lines[a].size() - 1);
    deposited /= size[a];
  }
  double length = 0;
  for (const thermal::Pass& pass : process.path.passes()) length += pass.length();
  // Beads may overlap, hence the margin.
  if (length * deposited > 4 * cells || grid_cells > std::min(500 * cells, most_grid_cells)) return {};
  Layout layout(process, setup, lines);
  if (static_cast<double>(layout.cells().size()) > cells) return {};
  return layout;
}

/// The level axis that nine tenths of the path follow, if there is one.
std::optional<int> main_axis(const Process& process) {
  std::array<double, 2> along{};
  for (const thermal::Pass& pass : process.path.passes()) {
    for (int a = 0; a < 2; ++a) along[a] += pass.length() * std::abs(pass.direction[a]);
  }
  if (along[0] > 9 * along[1]) return 0;
  return along[1] > 9 * along[0] ? std::optional(1) : std::nullopt;
}

/// Cells that are `scale` half beads wide, about half as high, and `stretch` times as long. They hold whole layers.
Point cell_size_for(const Process& process, double scale, double stretch) {
  const double bead = process.layer_height > 0 && process.dimension == 3 ? process.bead_width : process.beam.radius;
  const double width = scale * bead / 2;
  const double height = std::max(0.6 * width, std::min(width, process.beam.depth / 2));
  const double layer = process.layer_height;
  Point size{width, width, 0};
  if (const std::optional<int> axis = main_axis(process)) size[*axis] *= stretch;
  size[process.up()] = layer == 0       ? std::min(height, scale * process.beam.depth / 2)
                       : layer > height ? layer / std::round(layer / height)
                                        : layer * std::floor(height / layer + 1e-6);
  return size;
}

}  // namespace

SizedLayout choose_layout(const Process& process, const Setup& setup) {
  if (setup.cell_size) {
    std::optional<Layout> layout = try_layout(process, setup, *setup.cell_size, most_cells);
    if (!layout) throw input_error("mechanics.cell_size gives more than {:.0f} cells; make it larger", most_cells);
    return {std::move(*layout), *setup.cell_size};
  }
  // A section is cheap, and stress changes slowly along a straight path.
  double scale = process.dimension == 2 ? 0.5 : 1;
  double stretch = process.dimension == 2 ? 1 : 2;
  while (true) {
    const Point size = cell_size_for(process, scale, stretch);
    // Many clamps can ask for more cells than any size gives, so the bound yields in the end.
    const double cells = std::max(default_cells, scale);
    if (std::optional<Layout> layout = try_layout(process, setup, size, cells)) return {std::move(*layout), size};
    if (stretch < 4 && main_axis(process)) {
      stretch *= 2;
    } else {
      scale += scale < 2 ? 0.5 : std::max(1.0, std::floor(scale / 4));
    }
  }
}

}  // namespace lamina::distortion
