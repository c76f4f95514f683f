#include "fem/process/path_layers.h"

#include <algorithm>
#include <cmath>

#include "fem/process/box_index.h"

namespace lamina::thermal {
namespace {

/// A layer begins with a step from one level to another, or where a bead comes to lie on one of the running layer.
class LayerFinder {
public:
  LayerFinder(std::span<const Move> moves, const BeadSize& bead, double base)
      : moves_(moves), bead_(bead), base_(base) {}

  std::vector<std::size_t> run() {
    is_plain_stack_ = is_plain_stack();
    for (std::size_t i = 1; i < moves_.size(); ++i) {
      if (!moves_[i].is_pass()) continue;
      if (!is_continued(i)) bead_start_ = i;
      if (starts_.empty() || steps_to_another_level(i)) {
        begin(i, i);
      } else if (const auto covered = covered_by(i)) {
        begin(*covered < bead_start_ ? bead_start_ : i, i);
      }
      note(i);
    }
    return starts_;
  }

private:
  /// A bead beside a place, as seen from above.
  struct Neighbour {
    std::size_t move = 0;
    double aside = INFINITY;
    double below = 0;
  };

  [[nodiscard]] const Point& from(std::size_t i) const { return moves_[i - 1].to; }
  [[nodiscard]] std::array<double, 2> step(std::size_t i) const {
    return {moves_[i].to[0] - from(i)[0], moves_[i].to[1] - from(i)[1]};
  }
  [[nodiscard]] double run_of(std::size_t i) const { return std::hypot(step(i)[0], step(i)[1]); }
  [[nodiscard]] bool is_level(std::size_t i) const {
    return run_of(i) < length_tolerance || std::abs(moves_[i].to[2] - from(i)[2]) < 0.02 * run_of(i);
  }
  [[nodiscard]] bool is_continued(std::size_t i) const {
    std::size_t before = i - 1;
    while (before > 0 && !moves_[before].is_pass() && moves_[before].seconds == 0 && moves_[before].to == from(before))
      --before;
    return moves_[before].is_pass();
  }

  /// Whether all beads are level and above the substrate, and none is lower than an earlier one.
  [[nodiscard]] bool is_plain_stack() const {
    double height = base_;
    for (std::size_t i = 1; i < moves_.size(); ++i) {
      if (!moves_[i].is_pass()) continue;
      const bool slopes = run_of(i) > length_tolerance && moves_[i].to[2] != from(i)[2];
      if (slopes || moves_[i].to[2] < height - length_tolerance) return false;
      height = moves_[i].to[2];
    }
    return true;
  }

  void begin(std::size_t first, std::size_t now) {
    starts_.push_back(first);
    lowest_ = INFINITY;
    level_ = NAN;
    on_level_ = off_level_ = 0;
    for (std::size_t i = first; i < now; ++i) {
      if (moves_[i].is_pass()) note(i);
    }
  }

  void note(std::size_t i) {
    const double height = moves_[i].to[2];
    lowest_ = std::min({lowest_, height, run_of(i) > length_tolerance ? from(i)[2] : height});
    if (std::isnan(level_) && is_level(i)) level_ = height;
    (is_level(i) && std::abs(height - level_) < 0.1 * bead_.height ? on_level_ : off_level_) += run_of(i);
  }

  /// In a plain stack, layers may be far thinner than a bead is high. Below the substrate's top, beads of one layer may
  /// lie side by side at different heights.
  [[nodiscard]] bool steps_to_another_level(std::size_t i) const {
    const double height = moves_[i].to[2];
    const double rise = std::abs(height - level_) / bead_.height;
    if (is_plain_stack_) return rise > 0.1;
    return is_level(i) && off_level_ <= 0.5 * on_level_ && rise > 0.75 &&
           (std::min(height, level_) > base_ + 0.75 * bead_.height || std::abs(rise - 1) < 0.02);
  }

  /// The nearest beads of the running layer to the left and to the right of a move's middle.
  std::array<Neighbour, 2> neighbours_of(std::size_t i, const Point& middle) {
    if (!index_) {
      std::vector<Box> boxes;
      for (std::size_t k = 0; k < moves_.size(); ++k) {
        boxes.push_back({moves_[k].to, moves_[k].to});
        if (moves_[k].is_pass()) boxes.back().widen(from(k));
      }
      index_.emplace(boxes);
    }
    const double reach = bead_.width;
    std::array<Neighbour, 2> sides;
    for (const std::size_t k :
         index_->touching({{middle[0] - reach, middle[1] - reach, middle[2] - reach - 2 * bead_.height},
                           {middle[0] + reach, middle[1] + reach, middle[2] + reach}})) {
      if (k < starts_.back() || k >= i || !moves_[k].is_pass() || run_of(k) < length_tolerance) continue;
      const auto [x, y] = step(k);
      const double share = ((middle[0] - from(k)[0]) * x + (middle[1] - from(k)[1]) * y) / (x * x + y * y);
      if (share < 0 || share > 1) continue;
      const std::array gap{from(k)[0] + share * x - middle[0], from(k)[1] + share * y - middle[1]};
      const double aside = std::hypot(gap[0], gap[1]);
      Neighbour& side = sides[step(i)[0] * gap[1] > step(i)[1] * gap[0] ? 0 : 1];
      if (aside < std::min(reach, side.aside))
        side = {k, aside, middle[2] - std::lerp(from(k)[2], moves_[k].to[2], share)};
    }
    return sides;
  }

  /// The bead of the running layer that this move lies on.
  std::optional<std::size_t> covered_by(std::size_t i) {
    Point middle{};
    for (int a = 0; a < 3; ++a) middle[a] = (from(i)[a] + moves_[i].to[a]) / 2;
    const double least = 0.6 * bead_.height;
    if (middle[2] < lowest_ + least || run_of(i) < length_tolerance) return {};
    const auto sides = neighbours_of(i, middle);
    const auto& [near, far] =
        std::minmax(sides[0], sides[1], [](const auto& a, const auto& b) { return a.aside < b.aside; });
    if (std::isinf(near.aside)) return {};
    const bool is_between = !std::isinf(far.aside) && far.aside > length_tolerance;
    const double below =
        is_between ? std::lerp(near.below, far.below, near.aside / (near.aside + far.aside)) : near.below;
    // A lone neighbour may lie further down a slope. Above the substrate, an earlier turn of the same helix does not.
    const bool is_helix = near.move >= bead_start_ && middle[2] > base_ + 1.5 * bead_.height &&
                          step(i)[0] * step(near.move)[0] + step(i)[1] * step(near.move)[1] > 0;
    const bool is_stacked = near.aside < 0.6 * below || std::hypot(near.aside, below) < 1.15 * bead_.height;
    if (below > least && (is_between || is_helix || is_stacked)) return near.move;
    return {};
  }

  std::span<const Move> moves_;
  BeadSize bead_;
  double base_;
  std::optional<BoxIndex> index_;  ///< of all moves; flat layers never need it
  std::vector<std::size_t> starts_;
  std::size_t bead_start_ = 0;
  bool is_plain_stack_ = false;
  // Of the running layer:
  double lowest_ = 0;
  double level_ = NAN;                   ///< the height of its first level move
  double on_level_ = 0, off_level_ = 0;  ///< lengths
};

}  // namespace

std::vector<std::size_t> layer_starts(std::span<const Move> moves, const BeadSize& bead, double base) {
  if (bead.height > 0) return LayerFinder(moves, bead, base).run();
  const auto first = std::ranges::find_if(moves, &Move::is_pass);
  return {static_cast<std::size_t>(first - moves.begin())};
}

}  // namespace lamina::thermal
