#include "fem/thermal/beam.h"

#include <algorithm>
#include <cmath>

namespace lamina::thermal {

void BeamLoad::integrate(int axis, double centre) {
  constexpr double reach = 2;  // radii; a millionth of the power lies beyond, and is shared among the rest
  const bool is_height = axis == mesh_.lattice.dimension() - 1;
  const double radius = is_height ? beam_.depth : beam_.radius;
  const auto& lines = mesh_.lattice.lines(axis);
  const auto first = std::upper_bound(lines.begin() + 1, lines.end() - 1, centre - reach * radius) - 1;
  const auto last = std::lower_bound(first + 1, lines.end() - 1, is_height ? centre - 1e-10 : centre + reach * radius);

  const auto up_to = [&](double x) { return std::erf(std::sqrt(3.0) * (x - centre) / radius); };
  Profile& profile = profiles_[axis];
  profile.first = static_cast<int>(first - lines.begin());
  profile.cells.clear();
  double left = up_to(*first);
  for (auto line = first; line != last; ++line) {
    const double middle = up_to((line[0] + line[1]) / 2);
    const double right = up_to(line[1]);
    profile.cells.push_back({middle - left, right - middle});
    left = right;
  }
}

std::span<const BeamLoad::Share> BeamLoad::at(const Point& centre, std::span<const std::uint8_t> is_born) {
  for (int axis = 0; axis < mesh_.lattice.dimension(); ++axis) integrate(axis, centre[axis]);
  shares_.clear();
  double total = 0;
  Index index{0, 0, profiles_[2].first};
  for (const auto& z : profiles_[2].cells) {
    index[1] = profiles_[1].first;
    for (const auto& y : profiles_[1].cells) {
      index[0] = profiles_[0].first;
      for (const auto& x : profiles_[0].cells) {
        const std::int32_t cell = mesh_.cell_at(index);
        ++index[0];
        if (cell < 0 || is_born[cell] == 0) continue;
        Share& share = shares_.emplace_back();
        share.cell = cell;
        for (unsigned c = 0; c < 8; ++c) share.corners[c] = x[c & 1U] * y[c >> 1U & 1U] * z[c >> 2U];
        if (static_cast<std::size_t>(cell) < mesh_.owned_cells) total += (x[0] + x[1]) * (y[0] + y[1]) * (z[0] + z[1]);
      }
      ++index[1];
    }
    ++index[2];
  }
  total = mesh_.communicator.sum(total);
  if (!(total > 0)) {
    throw input_error("path: the beam meets no material at x = {}; use cells smaller than its radius and depth",
                      units::length.format(centre[0]));
  }
  for (Share& share : shares_) {
    for (double& part : share.corners) part *= 1 / total;
  }
  return shares_;
}

}  // namespace lamina::thermal
