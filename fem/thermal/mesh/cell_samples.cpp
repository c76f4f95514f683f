#include "fem/thermal/mesh/cell_samples.h"

#include "core/vectors.h"

namespace lamina::thermal {
namespace {

constexpr std::size_t samples = Cell::all_samples;

/// Along each axis, as shares of the cell's width.
constexpr auto sample_places = [] {
  constexpr std::array<std::size_t, 3> generator{1, 99, 75};
  std::array<std::array<double, samples>, 3> places{};
  for (int a = 0; a < 3; ++a) {
    for (std::size_t k = 0; k < samples; ++k)
      places[a][k] = (static_cast<double>(k * generator[a] % samples) + 0.5) / samples;
  }
  return places;
}();

Point sample_of(const Box& cell, std::size_t k) {
  Point place{};
  for (int a = 0; a < 3; ++a) place[a] = cell.low[a] + (cell.high[a] - cell.low[a]) * sample_places[a][k];
  return place;
}

/// How far the box's nearest and farthest corners lie outside a face.
std::array<double, 2> range_of(const ConvexPolytope::Face& face, const Box& box) {
  std::array range{face(box.low), face(box.low)};
  for (int a = 0; a < 3; ++a) range[face.normal[a] > 0 ? 1 : 0] += face.normal[a] * (box.high[a] - box.low[a]);
  return range;
}

/// Those of the 64 samples from `first` on where x · slope ≤ limit.
LAMINA_WIDEST_VECTORS std::uint64_t samples_behind(const Point& slope, double limit, std::size_t first) {
  std::uint64_t bits = 0;
  for (std::uint64_t k = 0; k < 64; ++k) {
    const double height = slope[0] * sample_places[0][first + k] + slope[1] * sample_places[1][first + k] +
                          slope[2] * sample_places[2][first + k];
    bits |= std::uint64_t{height <= limit ? 1U : 0U} << k;
  }
  return bits;
}

}  // namespace

SampleMask samples_inside(const ConvexPolytope& polytope, const Box& cell) {
  SampleMask cover;
  for (const ConvexPolytope::Face& face : polytope.faces) {
    if (range_of(face, cell)[0] > -length_tolerance) return cover;
  }
  cover.set();
  for (const ConvexPolytope::Face& face : polytope.faces) {
    if (range_of(face, cell)[1] <= length_tolerance) continue;
    Point slope{};
    for (int a = 0; a < 3; ++a) slope[a] = face.normal[a] * (cell.high[a] - cell.low[a]);
    SampleMask behind;
    for (std::size_t first = 0; first < samples; first += 64)
      behind |= SampleMask(samples_behind(slope, 1e-14 - face(cell.low), first)) << first;
    cover &= behind;
  }
  return cover;
}

SampleMask samples_inside(const ClosedSurface& surface, const Box& cell) {
  const ClosedSurface::Patch patch = surface.patch(cell);
  SampleMask cover;
  if (!patch.cuts) return patch.holds(sample_of(cell, samples / 2)) ? cover.set() : cover;
  for (std::size_t k = 0; k < samples; ++k) cover[k] = patch.holds(sample_of(cell, k));
  return cover;
}

bool holds_whole(const ConvexPolytope& polytope, const Box& box) {
  return std::ranges::all_of(polytope.faces,
                             [&](const auto& face) { return range_of(face, box)[1] <= length_tolerance; });
}

bool holds_whole(const ClosedSurface& surface, const Box& box) {
  const ClosedSurface::Patch patch = surface.patch(box);
  return !patch.cuts && patch.holds(sample_of(box, samples / 2));
}

}  // namespace lamina::thermal
