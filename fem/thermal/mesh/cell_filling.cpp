#include "fem/thermal/mesh/cell_filling.h"

#include <bitset>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "fem/process/beads.h"

namespace lamina::thermal {
namespace {

constexpr std::size_t samples = 256;
using SampleMask = std::bitset<samples>;

/// A cell's sample points form the rank-1 lattice xₖ = ((k g mod 256) + ½) / 256 (Sloan and Joe 1994), so a face along
/// the axes is found to 0.2 % of the cell.
Point sample_of(const Box& cell, std::size_t k) {
  constexpr std::array<std::size_t, 3> generator{1, 99, 75};
  Point place{};
  for (int a = 0; a < 3; ++a)
    place[a] =
        cell.low[a] + (cell.high[a] - cell.low[a]) * (static_cast<double>(k * generator[a] % samples) + 0.5) / samples;
  return place;
}

SampleMask samples_inside(const ClosedSurface& surface, const Box& cell) {
  const ClosedSurface::Patch patch = surface.patch(cell);
  SampleMask cover;
  if (!patch.cuts) return patch.holds(sample_of(cell, samples / 2)) ? cover.set() : cover;
  for (std::size_t k = 0; k < samples; ++k) cover[k] = patch.holds(sample_of(cell, k));
  return cover;
}

SampleMask samples_inside(const ConvexPolytope& polytope, const Box& cell) {
  SampleMask cover;
  std::array<const ConvexPolytope::Face*, 8> cutting{};
  std::size_t count = 0;
  for (const ConvexPolytope::Face& face : polytope.faces) {
    Point nearest{};
    Point farthest{};
    for (int a = 0; a < 3; ++a) {
      nearest[a] = (face.normal[a] > 0 ? cell.low : cell.high)[a];
      farthest[a] = (face.normal[a] > 0 ? cell.high : cell.low)[a];
    }
    if (face(nearest) > -length_tolerance) return cover;
    if (face(farthest) > length_tolerance) cutting[count++] = &face;
  }
  cover.set();
  for (std::size_t k = 0; count > 0 && k < samples; ++k) {
    const Point place = sample_of(cell, k);
    for (std::size_t f = 0; f < count; ++f) cover[k] = cover[k] && (*cutting[f])(place) <= 1e-14;
  }
  return cover;
}

}  // namespace

CellFilling::CellFilling(const Lattice& lattice, const Process& process, const Partition& share) {
  const int up = process.up();
  IndexBox local = share.column_at.block();
  local.end[up] = lattice.cells_along(up);
  cell_at = IndexMap(local);
  std::unordered_map<std::int32_t, SampleMask> cut;  // the cells that are not full yet

  const auto add_polytope = [&](const auto& polytope, int alloy, float slant, const auto& time_at) {
    IndexBox block = lattice.cells_in(polytope.bounds);
    for (int a = 0; a < 3; ++a) {
      block.first[a] = std::max(block.first[a], local.first[a]);
      block.end[a] = std::min(block.end[a], local.end[a]);
    }
    block.for_each([&](const Index& index) {
      std::int32_t& cell = cell_at.at(index);
      const auto before = cell < 0 ? cut.end() : cut.find(cell);
      if ((cell >= 0 && before == cut.end()) || share.column_at(shifted(index, up, -index[up])) < 0) return;
      const Box box = lattice.box(index);
      const SampleMask old = cell < 0 ? SampleMask() : before->second;
      const SampleMask now = old | samples_inside(polytope, box);
      if (now == old) return;
      if (cell < 0) {
        cell = static_cast<std::int32_t>(cells.size());
        cells.push_back({index, alloy, slant});
      }
      if (!now.all()) cut[cell] = now;
      if (now.all() && old.any()) cut.erase(before);
      const Point centre{(box.low[0] + box.high[0]) / 2, (box.low[1] + box.high[1]) / 2,
                         (box.low[2] + box.high[2]) / 2};
      births.push_back({time_at(centre), cell, static_cast<float>(now.count() - old.count()) / samples});
    });
  };

  const auto always = [](const Point&) { return -std::numeric_limits<double>::infinity(); };
  for (const ConvexPolytope& polytope : process.substrate.polytopes) add_polytope(polytope, 0, 1, always);
  if (process.substrate.surface) add_polytope(*process.substrate.surface, 0, 1, always);
  for (std::size_t pass = 0; pass < process.path.passes().size(); ++pass) {
    const Point& direction = process.path.passes()[pass].direction;
    add_polytope(bead_of(process, pass), 1, static_cast<float>(1 / (std::abs(direction[0]) + std::abs(direction[1]))),
                 [&](const Point& place) { return birth_time(process, pass, place); });
  }
}

}  // namespace lamina::thermal
