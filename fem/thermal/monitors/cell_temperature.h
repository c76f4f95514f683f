#pragma once

#include "fem/thermal/monitors/lattice_points.h"
#include "fem/thermal/monitors/temperature_box.h"

namespace lamina::thermal {

/// The temperature in one cell. A pool or a peak is few cells wide, so the multilinear form gets a parabola along each
/// axis: T = Σ Nᵢ Tᵢ - Σₐ ½ sₐ (1 - sₐ) Δxₐ² ∂²T/∂xₐ², with the second differences at those corners that have them.
class CellTemperature {
public:
  /// The corners count by their weights at `place`. Those without material have none.
  CellTemperature(const CellPlace& place, const TemperatureBox& box, const Lattice& lattice) {
    Point weights{};
    for (std::size_t corner = 0; corner < 8; ++corner) {
      const Index node = corner_of(place.cell, corner);
      const double weight = place.weight(corner);
      corners_[corner] = weight > 0 ? std::max(box.temperature(node), 0.0) : 0;
      for (int a = 0; corners_[corner] > 0 && a < lattice.dimension(); ++a) {
        const std::array beside{box.temperature(shifted(node, a, -1)), box.temperature(shifted(node, a, 1))};
        if (std::ranges::min(beside) == TimeSeries::unseen) continue;
        const std::array widths{lattice.width(a, node[a] - 1), lattice.width(a, node[a])};
        bulges_[a] += weight *
                      ((corners_[corner] - beside[0]) / widths[0] + (corners_[corner] - beside[1]) / widths[1]) /
                      (widths[0] + widths[1]) * std::pow(widths[(corner >> a & 1U) == 0 ? 1 : 0], 2);
        weights[a] += weight;
      }
    }
    for (int a = 0; a < 3; ++a) bulges_[a] /= weights[a] > 0 ? weights[a] : 1;
  }

  [[nodiscard]] double operator()(const Point& share) const {
    const auto between = [](double a, double b, double at) { return a + at * (b - a); };
    const auto on_plane = [&](std::size_t first) {
      return between(between(corners_[first], corners_[first + 1], share[0]),
                     between(corners_[first + 2], corners_[first + 3], share[0]), share[1]);
    };
    return between(on_plane(0), on_plane(4), share[2]) + bulges_[0] * share[0] * (1 - share[0]) +
           bulges_[1] * share[1] * (1 - share[1]) + bulges_[2] * share[2] * (1 - share[2]);
  }

private:
  std::array<double, 8> corners_{};
  Point bulges_{};
};

}  // namespace lamina::thermal
