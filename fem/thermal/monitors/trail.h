#pragma once

#include "fem/process/process.h"

namespace lamina::thermal {

/// The path that has led the beam to where it is, so that a pool on a curve is measured along the curve. It goes back
/// by 20 beam radii, but not past a break, a whole turn or a hairpin.
class Trail {
public:
  /// The process must outlive this.
  Trail(const Process& process, double time);

  /// Of one straight piece.
  struct Frame {
    const Pass* pass;
    double start;  ///< of the piece, along the trail

    /// Along the trail, and to the left of it.
    [[nodiscard]] std::array<double, 2> place_of(const Point& place) const {
      return {start + pass->along(place), pass->across(place)};
    }
  };

  /// The piece nearest to a place. The search starts from the last one found.
  [[nodiscard]] const Frame& nearest(const Point& place);
  /// Around all that the beam has heated on the way.
  [[nodiscard]] Box heated() const;

private:
  [[nodiscard]] double squared_distance(std::size_t piece, const Point& place) const;

  const Process& process_;
  double time_;
  std::vector<Frame> pieces_;  ///< the latest first
  std::size_t found_ = 0;
};

}  // namespace lamina::thermal
