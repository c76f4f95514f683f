#include "fem/distortion/layout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fem/process/beads.h"

namespace lamina::distortion {
namespace {

using thermal::length_tolerance;

bool reaches_into(const thermal::ConvexPolytope& polytope, const Box& box) {
  return std::ranges::all_of(polytope.faces, [&](const auto& face) {
    Point innermost{};
    for (int a = 0; a < 3; ++a) innermost[a] = face.normal[a] > 0 ? box.low[a] : box.high[a];
    return face(innermost) < -length_tolerance;
  });
}

bool has_substrate(const Process& process, const Box& box) {
  constexpr std::array shares{0.5, 0.05, 0.95};
  bool is_found = false;
  IndexBox{{}, {3, 3, process.dimension == 3 ? 3 : 1}}.for_each([&](const Index& sample) {
    Point place{};
    for (int a = 0; a < 3; ++a) place[a] = std::lerp(box.low[a], box.high[a], shares[sample[a]]);
    is_found = is_found || process.substrate.holds(place);
  });
  return is_found;
}

/// A hanging node keeps an edge straight, which shears the smaller cells beside it when the plate bends. That adds
/// about (length / thickness)² / 4 to their stiffness.
bool is_slender(const Process& process, const Box& tree) {
  const Box& substrate = process.substrate.bounds;
  const double length = std::max(tree.high[0] - tree.low[0], process.dimension == 3 ? tree.high[1] - tree.low[1] : 0);
  return length > 0.4 * (substrate.high[process.up()] - substrate.low[process.up()]);
}

}  // namespace

Point corner_of(const Box& box, std::size_t corner) {
  Point place{};
  for (int a = 0; a < 3; ++a) place[a] = side_of(corner, a) == 1 ? box.high[a] : box.low[a];
  return place;
}

Layout::Layout(const Process& process, const Setup& setup, const std::array<std::vector<double>, 3>& lines)
    : dimension_(process.dimension) {
  IndexBox trees;
  for (int a = 0; a < dimension_; ++a) {
    for (const double line : lines[a]) {
      if (!lines_[a].empty()) lines_[a].push_back(std::midpoint(lines_[a].back(), line));
      lines_[a].push_back(line);
    }
    trees.end[a] = static_cast<int>(lines[a].size()) - 1;
    grid_.end[a] = 2 * trees.end[a];
  }
  cell_at_.assign(static_cast<std::size_t>(grid_.size()), -1);
  Beads beads = find_beads(process);
  const std::vector<bool> is_heated = find_heated(process);
  trees.for_each([&](const Index& tree) {
    const Index low{2 * tree[0], 2 * tree[1], 2 * tree[2]};
    std::vector<Index> filled;
    bool is_split = is_slender(process, box(low, 2)) || misses_a_clamp(box(low, 2), setup);
    for (std::size_t child = 0; child < corners(); ++child) {
      const Index index = thermal::corner_of(low, child);
      const bool has_bead = beads.contains(grid_.offset(index));
      is_split = is_split || has_bead || is_heated[grid_.offset(index)];
      if (has_bead || has_substrate(process, box(index, 1))) filled.push_back(index);
    }
    if (filled.empty()) return;
    trees_.push_back({low, is_split});
    if (!is_split) return add_cell(low, 2, {});
    for (const Index& index : filled) add_cell(index, 1, std::move(beads[grid_.offset(index)]));
  });
}

Box Layout::box(const Index& low, int span) const {
  Box result;
  for (int a = 0; a < dimension_; ++a) {
    result.low[a] = lines_[a][low[a]];
    result.high[a] = lines_[a][low[a] + span];
  }
  return result;
}

IndexBox Layout::range(const Box& box, double margin) const {
  Index first{};
  Index end{1, 1, 1};
  for (int a = 0; a < dimension_; ++a) {
    const std::vector<double>& lines = lines_[a];
    first[a] =
        static_cast<int>(std::lower_bound(lines.begin() + 1, lines.end(), box.low[a] - margin) - lines.begin()) - 1;
    end[a] = static_cast<int>(std::upper_bound(lines.begin(), lines.end() - 1, box.high[a] + margin) - lines.begin());
  }
  return {first, end};
}

Layout::Beads Layout::find_beads(const Process& process) const {
  Beads beads;
  for (std::uint32_t pass = 0; pass < process.path.passes().size(); ++pass) {
    const thermal::ConvexPolytope bead = bead_of(process, pass);
    if (bead.faces.empty()) continue;
    range(bead.bounds, -length_tolerance).for_each([&](const Index& index) {
      if (reaches_into(bead, box(index, 1))) beads[grid_.offset(index)].push_back(pass);
    });
  }
  return beads;
}

// Metal flows to about a radius and a half beside the beam's axis, and as many depths below the layer.
std::vector<bool> Layout::find_heated(const Process& process) const {
  const double aside = 1.5 * std::max(process.beam.radius, process.bead_width / 2);
  const double below = 1.5 * process.beam.depth + process.layer_height;
  std::vector<bool> is_heated(cell_at_.size());
  for (const thermal::Pass& pass : process.path.passes()) {
    const int steps = 1 + static_cast<int>(pass.length() / aside);
    for (int step = 0; step <= steps; ++step) {
      const Point centre = pass.position(std::lerp(pass.start_time, pass.end_time, 1.0 * step / steps));
      Box heated{centre, centre};
      for (int a = 0; a < process.up(); ++a) {
        heated.low[a] -= aside;
        heated.high[a] += aside;
      }
      heated.low[process.up()] -= below;
      range(heated, -length_tolerance).for_each([&](const Index& index) { is_heated[grid_.offset(index)] = true; });
    }
  }
  return is_heated;
}

/// Whether a clamp touches the tree, and is too small for the tree's corners to stand for it.
bool Layout::misses_a_clamp(const Box& tree, const Setup& setup) const {
  return std::ranges::any_of(setup.clamps, [&](const Clamp& clamp) {
    const Box held = snapped(clamp.box);
    bool is_inside = false;
    for (int a = 0; a < dimension_; ++a) {
      if (held.low[a] > tree.high[a] || held.high[a] < tree.low[a]) return false;
      for (const double face : {held.low[a], held.high[a]})
        is_inside = is_inside || (face > tree.low[a] && face < tree.high[a]);
    }
    return is_inside;
  });
}

void Layout::add_cell(const Index& low, int span, std::vector<std::uint32_t> passes) {
  const IndexBox covered{low, {low[0] + span, low[1] + span, low[2] + span}};
  covered.within(grid_).for_each(
      [&](const Index& index) { cell_at_[grid_.offset(index)] = static_cast<std::int32_t>(cells_.size()); });
  cells_.push_back({box(low, span), std::move(passes)});
}

std::vector<std::int32_t> Layout::cells_in(const IndexBox& range) const {
  std::vector<std::int32_t> found;
  range.for_each([&](const Index& index) { found.push_back(cell_at_[grid_.offset(index)]); });
  std::erase(found, -1);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<std::int32_t> Layout::cells_at(const Point& place) const {
  return cells_in(range({place, place}, length_tolerance));
}

std::vector<std::int32_t> Layout::cells_around(const Point& place) const {
  return cells_in(range({place, place}, length_tolerance).grown(1).within(grid_));
}

std::int32_t Layout::cell_at(const Point& place) const {
  std::int32_t found = -1;
  range({place, place}, length_tolerance).for_each([&](const Index& index) {
    found = found < 0 ? cell_at_[grid_.offset(index)] : found;
  });
  return found;
}

Box Layout::snapped(const Box& box) const {
  Box result;
  for (int a = 0; a < dimension_; ++a) {
    const std::vector<double>& lines = lines_[a];
    const auto nearest = [&](double place) {
      return std::ranges::min_element(lines, {}, [&](double line) { return std::abs(line - place); });
    };
    auto low = nearest(box.low[a]);
    auto high = nearest(box.high[a]);
    if (low == high && box.high[a] > box.low[a] + length_tolerance) {
      if (low != lines.begin() && box.low[a] < *low - length_tolerance) --low;
      if (high + 1 != lines.end() && box.high[a] > *high + length_tolerance) ++high;
    }
    result.low[a] = *low;
    result.high[a] = *high;
  }
  return result;
}

}  // namespace lamina::distortion
