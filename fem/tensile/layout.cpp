#include "fem/tensile/layout.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/table.h"
#include "fem/tensile/outline.h"

namespace lamina::tensile {
namespace {

using Outline = Specimen::Outline;

constexpr double most_cells = 2e7;

/// Where the cell boundaries lie in one half of a row of `cells` cells, from 0 to 1. An odd row's middle cell is
/// halved.
std::vector<double> half_row(double cells) {
  std::vector<double> marks;
  for (auto twice = static_cast<long>(cells); twice > 0; twice -= 2)
    marks.push_back(static_cast<double>(twice) / cells);
  marks.push_back(0);
  std::ranges::reverse(marks);
  return marks;
}

/// The lengthwise positions of the cross-sections, and how many cells fit at the wanted sizes.
struct Spacing {
  std::vector<double> x;
  std::vector<double> cells_up_to;
};

Spacing spacing(const Specimen& s) {
  Spacing result{evenly_spaced(0, Strip(s).length(), 2001), {0}};
  // Longer cells would stiffen a beam by their shear.
  const double longest = s.kind == TestKind::bending ? s.cell_size : std::max(s.cell_size, s.width / 2);
  for (std::size_t i = 1; i < result.x.size(); ++i) {
    const double x = (result.x[i - 1] + result.x[i]) / 2;
    const double size = std::min(s.cell_size + std::log1p(s.growth) * x, longest);
    result.cells_up_to.push_back(result.cells_up_to.back() + result.x[1] / size);
  }
  return result;
}

std::vector<double> stations(const Specimen& s, const Spacing& wanted, double cells) {
  std::vector<double> x = half_row(cells);
  for (double& place : x) place = interpolate(wanted.cells_up_to, wanted.x, place * wanted.cells_up_to.back());
  std::vector<double> fixed{x.front(), x.back()};
  for (const double landmark : Strip(s).landmarks()) {
    const auto gap = [&](double place) { return std::abs(place - landmark); };
    if (s.outline == Outline::shouldered) {
      if (x.size() > 2) *std::ranges::min_element(x.begin() + 1, x.end() - 1, {}, gap) = landmark;
      continue;
    }
    const auto nearest = std::ranges::min_element(x, {}, gap);
    if (std::ranges::count(fixed, *nearest) == 0) x.erase(nearest);
    x.insert(std::ranges::upper_bound(x, landmark), landmark);
    fixed.push_back(landmark);
  }
  return x;
}

/// Straight cell edges cut across the shoulders. Their error in the axial compliance is
///   ∫ |1/A_mesh - 1/A| dx / ∫ 1/A dx.
void require_outline(const Specimen& s, const std::vector<double>& stations) {
  constexpr double largest_error = 0.03;
  std::vector<double> half_widths;
  half_widths.reserve(stations.size());
  for (const double x : stations) half_widths.push_back(s.half_width(x));
  const auto compliance = [&](double half_width) { return std::pow(half_width, s.is_round ? -2 : -1); };
  double gap = 0;
  double whole = 0;
  for (const double x : evenly_spaced(0, s.length / 2, 501)) {
    gap += std::abs(compliance(interpolate(stations, half_widths, x)) - compliance(s.half_width(x)));
    whole += compliance(s.half_width(x));
  }
  if (gap <= largest_error * whole) return;
  throw input_error(
      "the mesh is too coarse to follow the specimen's outline: its compliance is {:.1f} % off, and the limit is "
      "{:g} %; raise the first number of mesh.cells, or lower mesh.cell_size",
      100 * gap / whole, 100 * largest_error);
}

/// A cross-section with a half-width and half-thickness, or a radius, of 1.
class Section {
public:
  using Place = std::array<double, 2>;

  void add_line(const std::vector<double>& y) {
    for (std::size_t j = 0; j + 1 < y.size(); ++j)
      corners.insert(corners.end(), {index({y[j], 0}), index({y[j + 1], 0})});
  }

  template <class Map>
  void add_block(const std::vector<double>& u, const std::vector<double>& v, const Map& map) {
    for (std::size_t k = 0; k + 1 < v.size(); ++k) {
      for (std::size_t j = 0; j + 1 < u.size(); ++j) {
        for (std::size_t c = 0; c < 4; ++c) corners.push_back(index(map(u[j + c % 2], v[k + c / 2])));
      }
    }
  }

  /// A square core inside two curved blocks, widened so that the polygon has the circle's area.
  void add_quarter_disc(double radial_cells) {
    const double core_cells = std::ceil(radial_cells / 2);
    const auto core = half_row(2 * core_cells);
    const auto rim = half_row(2 * std::max(1.0, radial_cells - core_cells));
    const double angle = std::numbers::pi / 4 / core_cells;
    const double radius = std::sqrt(angle / std::sin(angle));
    const auto in_core = [](double u, double v) { return Place{u * (0.5 - 0.07 * v), v * (0.5 - 0.07 * u)}; };
    const auto in_rim = [&](double out, double along) {
      const Place inner = in_core(1, along);
      const double turn = along * std::numbers::pi / 4;
      return Place{std::lerp(inner[0], radius * std::cos(turn), out),
                   std::lerp(inner[1], radius * std::sin(turn), out)};
    };
    add_block(core, core, in_core);
    add_block(rim, core, in_rim);
    add_block(core, rim, [&](double along, double out) {
      const Place mirrored = in_rim(out, along);
      return Place{mirrored[1], mirrored[0]};
    });
  }

  std::vector<Place> places;
  std::vector<std::int32_t> corners;

private:
  std::int32_t index(const Place& place) {
    const auto [entry, is_new] =
        known_.emplace(std::pair(std::llround(place[0] * 1e9), std::llround(place[1] * 1e9)), places.size());
    if (is_new) places.push_back(place);
    return entry->second;
  }

  std::map<std::pair<long long, long long>, std::int32_t> known_;
};

/// Cells along, across and through the whole specimen.
std::array<double, 3> cell_counts(const Specimen& s, const Spacing& wanted) {
  if (!s.cells.empty()) return {s.cells[0], s.cells[1], s.cells.back()};
  const auto even = [](double count) { return 2 * std::max(1.0, std::round(count / 2)); };
  if (s.kind == TestKind::bending)
    return {even(2 * wanted.cells_up_to.back()), 2 * even(s.thickness / s.cell_size), even(s.width / s.cell_size / 8)};
  if (s.outline == Outline::top_hat)
    return {s.width / s.cell_size / 2, 2 * even(s.width / s.cell_size / 12), even(s.thickness / s.cell_size / 6)};
  // A neck stretches its cells and narrows them, so a graded mesh starts with cells that are shorter than wide.
  const double side = s.cell_size * (s.growth > 0 && s.model != ElementKind::plane_stress ? 3 : 1);
  const auto in_half = [&](double size) { return std::max(1.0, std::round(size / 2 / side)); };
  const double along = 2 * std::max(1.0, std::round(wanted.cells_up_to.back()));
  if (s.is_round) return {along, in_half(s.width), in_half(s.width)};
  return {along, 2 * in_half(s.width - s.hole_diameter), 2 * in_half(s.thickness)};
}

std::vector<Rung> rungs_of(const Specimen& s, const Spacing& wanted, double cells) {
  if (s.outline == Outline::top_hat) return top_hat_rungs(s);
  const std::vector<double> distances = stations(s, wanted, cells);
  // Cells of half the width are what the default grading ends in, so they are always taken.
  if (s.outline == Outline::shouldered && (!s.cells.empty() || s.cell_size > s.width / 2))
    require_outline(s, distances);
  std::vector<Rung> rungs(distances.size());
  std::ranges::transform(distances, rungs.begin(), [strip = Strip(s)](double distance) { return strip.at(distance); });
  return rungs;
}

Point point_on(const Rung& rung, const Specimen& s, double y, double z) {
  const auto& [inner, outer] = rung;
  if (s.is_round) return {std::lerp(inner[0], outer[0], std::min(std::hypot(y, z), 1.0)), y * outer[1], z * outer[1]};
  return {std::lerp(inner[0], outer[0], y), std::lerp(inner[1], outer[1], y), z * s.depth() / 2};
}

/// Adds the mirror image across a plane through the origin, which shares the points on that plane.
void add_image(int axis, double size, Layout& layout) {
  std::vector<std::int32_t> twin(layout.points.size());
  for (std::size_t i = 0; i < twin.size(); ++i) {
    Point image = layout.points[i];
    const bool is_on_plane = std::abs(image[axis]) < 1e-12 * size;
    twin[i] = static_cast<std::int32_t>(is_on_plane ? i : layout.points.size());
    image[axis] *= -1;
    if (!is_on_plane) layout.points.push_back(image);
  }
  for (std::size_t i = 0, count = layout.corners.size(); i < count; ++i)
    layout.corners.push_back(twin[layout.corners[i ^ 1U]]);
}

}  // namespace

Layout lay_out(const Specimen& s) {
  const Spacing wanted = spacing(s);
  const auto [along, across, through] = cell_counts(s, wanted);
  const bool is_solid = s.model == ElementKind::solid;
  const double total =
      along / 2 * across * (is_solid ? through : 1) * (s.is_round ? 1 : (is_solid ? 0.25 : 0.5)) * (s.is_whole ? 4 : 1);
  if (total > most_cells) {
    throw input_error("the mesh would have {:.3g} cells, and the limit is {:.3g}; change mesh.cells or mesh.cell_size",
                      total, most_cells);
  }

  Section section;
  if (!is_solid) {
    section.add_line(half_row(s.is_round ? 2 * across : across));
  } else if (s.is_round) {
    section.add_quarter_disc(across);
  } else {
    section.add_block(half_row(across), half_row(through), [](double y, double z) { return Section::Place{y, z}; });
  }

  Layout layout;
  const std::vector<Rung> rungs = rungs_of(s, wanted, along);
  const auto stride = static_cast<std::int32_t>(section.places.size());
  for (std::size_t i = 0; i < rungs.size(); ++i) {
    for (const auto& [y, z] : section.places) layout.points.push_back(point_on(rungs[i], s, y, z));
    if (i == 0) continue;
    const std::int32_t here = static_cast<std::int32_t>(i) * stride;
    for (const std::int32_t corner : section.corners)
      layout.corners.insert(layout.corners.end(), {here - stride + corner, here + corner});
  }
  for (int axis = 0; axis < 2 && s.is_whole; ++axis) add_image(axis, s.length, layout);
  return layout;
}

}  // namespace lamina::tensile
