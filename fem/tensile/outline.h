#pragma once

#include <array>
#include <vector>

#include "fem/tensile/specimen.h"

/// The solved part of a specimen as a strip in the xy plane, which straight lines cross like the rungs of a ladder.
namespace lamina::tensile {

struct Rung {
  std::array<double, 2> inner, outer;
};

/// A rung is known by its distance along the strip's inner side: the axis, the edge of a hole, or a beam's lower face.
class Strip {
public:
  /// The specimen must outlive this, and be no top hat.
  explicit Strip(const Specimen& specimen);

  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] Rung at(double distance) const;
  /// Where the mesh needs a rung: at a corner of the outline, and under the extensometer.
  [[nodiscard]] std::vector<double> landmarks() const;

private:
  const Specimen& specimen_;
  double corner_ = 0;  ///< where a notch or a hole ends
  double length_;
};

/// The length of a notch's edge, from its root to its corner.
[[nodiscard]] double notch_edge_length(const Specimen& specimen);

/// The sizes of a top hat over the width of its base.
namespace top_hat {
inline constexpr double height = 1.25 / 1.625;
inline constexpr double thickness = 0.375 / 1.625;
inline constexpr double ligament = 0.1335 / 1.625;  ///< each of the two, between its fillets
}  // namespace top_hat

/// The rungs of half a top hat: from above its window, through the ligament and the leg, to below the window.
[[nodiscard]] std::vector<Rung> top_hat_rungs(const Specimen& specimen);

}  // namespace lamina::tensile
