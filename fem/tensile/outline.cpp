#include "fem/tensile/outline.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lamina::tensile {
namespace {

using Place = std::array<double, 2>;
using Outline = Specimen::Outline;
using std::numbers::pi;

/// Room for a beam to slide over its supports.
constexpr double beam_over_span = 1.4;

/// Past a quarter of its circle a notch goes on straight, as a U.
Place on_notch(const Specimen& s, double distance) {
  const double radius = s.notch_radius;
  const double angle = std::min(distance / radius, pi / 2);
  return {radius * std::sin(angle), s.width / 2 + radius * (1 - std::cos(angle)) + distance - radius * angle};
}

Place between(const Place& a, const Place& b, double share) {
  return {std::lerp(a[0], b[0], share), std::lerp(a[1], b[1], share)};
}

}  // namespace

double notch_edge_length(const Specimen& s) {
  const double depth = (s.end_width - s.width) / 2;
  const double radius = s.notch_radius;
  return depth < radius ? radius * std::acos(1 - depth / radius) : radius * pi / 2 + depth - radius;
}

Strip::Strip(const Specimen& specimen) : specimen_(specimen), length_(specimen.length / 2) {
  if (specimen.kind == TestKind::bending) length_ *= beam_over_span;
  if (specimen.outline == Outline::notched) corner_ = notch_edge_length(specimen);
  if (specimen.outline != Outline::holed) return;
  corner_ = pi / 4 * specimen.hole_diameter;
  length_ += corner_ - specimen.hole_diameter / 2;
}

Rung Strip::at(double distance) const {
  const Specimen& s = specimen_;
  const double onward = (distance - corner_) / (length_ - corner_);
  if (s.kind == TestKind::bending) return {{distance, -s.thickness / 2}, {distance, s.thickness / 2}};
  if (s.outline == Outline::notched) {
    return {{distance, 0},
            distance <= corner_ ? on_notch(s, distance)
                                : between(on_notch(s, corner_), {s.length / 2, s.end_width / 2}, onward)};
  }
  if (s.outline != Outline::holed) return {{distance, 0}, {distance, s.half_width(distance)}};
  const double radius = s.hole_diameter / 2;
  const double fan = std::min(radius + s.width / 4, (radius + s.length / 2) / 2);
  if (distance > corner_)
    return {{std::lerp(radius, s.length / 2, onward), 0}, {std::lerp(fan, s.length / 2, onward), s.width / 2}};
  const double share = distance / corner_;
  return {{radius * std::sin(share * pi / 2), radius * std::sin((1 - share) * pi / 2)},
          {std::lerp(share * radius, share * fan, share), s.width / 2}};
}

std::vector<double> Strip::landmarks() const {
  std::vector<double> distances;
  if (corner_ > 0) distances.push_back(corner_);
  const double gauge = length_ - (specimen_.length - specimen_.gauge_length) / 2;
  if (specimen_.gauge_length < specimen_.length && std::abs(gauge - corner_) > 0.02 * gauge)
    distances.push_back(corner_ > 0 ? gauge : specimen_.gauge_length / 2);
  return distances;
}

// The specimen of Corona, Kramer, Scherzinger and Jones (2021), in inches: across from its middle, and up from its
// base. Its flanks lean by 10°, and its fillets have a radius of 0.05.
std::vector<Rung> top_hat_rungs(const Specimen& s) {
  const auto on_circle = [](double across, double up) {
    return [=](double degrees) {
      return Place{across + 0.05 * std::cos(degrees * pi / 180), up + 0.05 * std::sin(degrees * pi / 180)};
    };
  };
  const auto fillet = on_circle(0.417, 0.8);
  const auto upper = on_circle(0.3547, 0.575);
  const auto lower = on_circle(0.39, 0.375);
  const double scale = s.width / 1.625;
  const double fineness = s.width / 96 / s.cell_size;
  std::vector<Rung> rungs{{{0, 0.625}, {0, 1.25}}};
  const auto add = [&](double cells, const auto& rung_at) {
    const int count = std::max(1, static_cast<int>(std::lround(cells * fineness)));
    for (int i = 1; i <= count; ++i) rungs.push_back(rung_at(static_cast<double>(i) / count));
  };
  const auto straight_to = [&](const Place& inner, const Place& outer) {
    return [=, from = rungs.back()](double t) {
      return Rung{between(from.inner, inner, t), between(from.outer, outer, t)};
    };
  };
  add(2, straight_to({0.17, 0.625}, {0.2796, 1.25}));
  add(3, straight_to({0.3047, 0.625}, fillet(190)));
  add(3, [&](double t) { return Rung{between({0.3047, 0.625}, upper(90), t), fillet(190 + 49 * t)}; });
  add(3, [&](double t) { return Rung{upper(90 - 31 * t), fillet(239 + 31 * t)}; });
  add(3, [&](double t) { return Rung{upper(59 - 49 * t), between(fillet(270), {0.467, 0.75}, t)}; });
  add(3, straight_to(between(upper(10), lower(10), 0.6), {0.8125, 0.75}));
  add(2, straight_to(lower(10), {0.8125, 0.3}));
  add(1, [&](double t) { return Rung{lower(10 - 50 * t), {0.8125, 0.3 * (1 - t)}}; });
  add(1, [&](double t) { return Rung{lower(-40 - 50 * t), {std::lerp(0.8125, 0.39, t), 0}}; });
  add(2, straight_to({0, 0.325}, {0, 0}));
  for (Rung& rung : rungs) {
    for (Place* place : {&rung.inner, &rung.outer}) *place = {((*place)[1] - 0.625) * scale, (*place)[0] * scale};
  }
  return rungs;
}

}  // namespace lamina::tensile
