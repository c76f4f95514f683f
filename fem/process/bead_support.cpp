#include <algorithm>
#include <boost/functional/hash.hpp>
#include <cmath>
#include <unordered_map>

#include "core/table.h"
#include "fem/process/beads.h"

namespace lamina::thermal {
namespace {

/// In bead widths: points half a width apart on two beads that touch are at most √(1 + 1/16) from each other.
constexpr double touching = 1.04;

/// Points along the tops of the beads so far, found by place.
class BeadTops {
public:
  explicit BeadTops(const Process& process) : process_(process) {}

  void add(const Point& top) { bins_[bin_of(top)].push_back(top); }

  /// Whether the middle of a bead lies within so many widths of this place, at most `touching`.
  [[nodiscard]] bool reach(const Point& place, double widths = 0.9) const {
    const Bin middle = bin_of(place);
    const int up = process_.up();
    const auto holds = [&](const Point& top) {
      return top[up] >= place[up] && top[up] - process_.layer_height <= place[up] &&
             std::hypot(top[0] - place[0], up == 2 ? top[1] - place[1] : 0) < widths * process_.bead_width;
    };
    for (const long up_by : {0, 1}) {
      for (long k = 0; k < 9; ++k) {
        const auto bin = bins_.find({middle[0] + (k + 1) % 3 - 1, middle[1] + (k / 3 + 1) % 3 - 1, middle[2] + up_by});
        if (bin != bins_.end() && std::ranges::any_of(bin->second, holds)) return true;
      }
    }
    return false;
  }

private:
  using Bin = std::array<long, 3>;

  [[nodiscard]] Bin bin_of(const Point& place) const {
    const auto whole = [](double value) { return std::lround(std::floor(value)); };
    const double size = touching * process_.bead_width;
    return {whole(place[0] / size), whole(process_.up() == 2 ? place[1] / size : 0),
            whole(place[process_.up()] / process_.layer_height)};
  }

  const Process& process_;
  std::unordered_map<Bin, std::vector<Point>, boost::hash<Bin>> bins_;
};

Error misplaced(const Process& process, const Pass& pass, const Point& place, std::string_view what) {
  const auto text = [&](const Point& point) { return place_text(point, process.dimension); };
  return process.path.error(
      pass,
      fmt::format("{} at {}. The substrate runs from {} to {}; check substrate.origin{}", what, text(place),
                  text(process.substrate.bounds.low), text(process.substrate.bounds.high),
                  pass.line > 0 && process.layer_height > 0 ? ", path.height_marks and deposit.layer_height" : ""));
}

/// The beam must lie on a bare substrate, not above it or inside it.
void check_bare_pass(const Process& process, const Pass& pass, const Point& top) {
  const double above_bottom = top[process.up()] - process.substrate.bounds.low[process.up()];
  if (!process.substrate.holds(lowered(process, top, 0.1 * std::min(process.beam.depth, above_bottom))))
    throw misplaced(process, pass, top, "the beam meets no material");
  if (process.substrate.holds(lowered(process, top, -0.1 * process.beam.depth)))
    throw misplaced(process, pass, top, "the beam lies inside the substrate");
}

/// The top of a bead at one place.
struct BeadPoint {
  const Pass* pass;
  Point top;
};

/// Follows the beads, each from where the beam lights to where it goes out. One may overhang and bridge, but by the end
/// of its layer it must touch the substrate, or a bead that is held itself.
class BeadSupport {
public:
  explicit BeadSupport(const Process& process) : process_(process), tops_(process) {}

  void add(const BeadPoint& point) {
    const auto& [pass, top] = point;
    if (process_.substrate.holds(lowered(process_, top, 0.25 * process_.layer_height)))
      throw misplaced(process_, *pass, top, "the bead lies inside the substrate");
    if (pass->layer == 0) note_first_layer(point);
    if (!is_held_ && touches(point)) {
      is_held_ = layer_is_held_ = true;
      hold(std::exchange(running_, {}));
    }
    if (is_held_) {
      tops_.add(top);
    } else {
      running_.push_back(point);
    }
  }

  void add_spot(const BeadPoint& point) { spots_.push_back(point); }

  void end_bead() {
    if (!running_.empty()) loose_.push_back(std::exchange(running_, {}));
    is_held_ = false;
  }

  void end_layer() {
    if (first_beside_ && 2 * beside_ > in_first_layer_)
      throw misplaced(process_, *first_beside_->pass, first_beside_->top,
                      "the bead rests on nothing, like most of the first layer,");
    if (!running_.empty()) end_bead();
    for (std::size_t before = 0; before != loose_.size();) {
      before = loose_.size();
      std::ranges::reverse(loose_);  // a chain of beads is then held in one or two rounds
      std::erase_if(loose_, [&](const Bead& bead) {
        return std::ranges::any_of(bead, [&](const BeadPoint& point) { return touches(point); }) && hold(bead);
      });
    }
    if (!loose_.empty())
      throw unsupported(std::ranges::min(loose_, {}, [](const Bead& bead) { return bead.front().pass; }));
    for (const BeadPoint& spot : std::exchange(spots_, {})) check_spot(spot);
    layer_is_held_ = false;
  }

private:
  using Bead = std::vector<BeadPoint>;

  bool hold(const Bead& bead) {
    for (const BeadPoint& point : bead) tops_.add(point.top);
    return true;
  }

  [[nodiscard]] bool substrate_is_at(const BeadPoint& point, double heights_down, double widths_aside) const {
    Point place = lowered(process_, point.top, heights_down * process_.layer_height);
    if (process_.dimension == 3) {
      place[0] -= widths_aside * process_.bead_width * point.pass->direction[1];
      place[1] += widths_aside * process_.bead_width * point.pass->direction[0];
    }
    return process_.substrate.holds(place);
  }

  [[nodiscard]] bool touches(const BeadPoint& point) const {
    const auto is_at = [&](const std::array<double, 2>& where) { return substrate_is_at(point, where[0], where[1]); };
    constexpr std::array<std::array<double, 2>, 6> rim{
        {{1.1, 0}, {1, 0}, {1.1, -0.4}, {1.1, 0.4}, {0.5, -0.5}, {0.5, 0.5}}};
    return std::ranges::any_of(rim, is_at) || tops_.reach(lowered(process_, point.top, 1.1 * process_.layer_height)) ||
           tops_.reach(lowered(process_, point.top, process_.layer_height / 2), touching);
  }

  /// At a spot, or a step in height, the beam must reach material, though it lays none.
  void check_spot(BeadPoint spot) const {
    if (spot.pass->to[process_.up()] > spot.top[process_.up()]) spot.top = spot.pass->to;
    const auto reaches = [&](double share) {
      const Point below = lowered(process_, spot.top, share * process_.beam.shape->reach * process_.beam.depth);
      return process_.substrate.holds(below) || tops_.reach(below);
    };
    if (!touches(spot) && std::ranges::none_of(evenly_spaced(0.01, 0.99, 20), reaches))
      throw misplaced(process_, *spot.pass, spot.top, "the beam meets no material");
  }

  /// A path that was typed in, or most of a file's first layer, leaves the substrate only by mistake.
  void note_first_layer(const BeadPoint& point) {
    if (point.pass->line == 0 && !substrate_is_at(point, 1, 0) && !substrate_is_at(point, 1.1, 0))
      throw misplaced(process_, *point.pass, point.top, "the bead rests on nothing");
    Point foot = point.top;
    foot[process_.up()] = process_.substrate.bounds.low[process_.up()];
    ++in_first_layer_;
    if (process_.substrate.bounds.holds(foot)) return;
    ++beside_;
    if (!first_beside_) first_beside_ = point;
  }

  /// From the bead's bottom down to the nearest material; infinite if there is none within 100 layers.
  [[nodiscard]] double gap_below(const Bead& bead) const {
    for (int step = 100; step < 10'000; step += step < 500 ? 1 : 20) {
      for (std::size_t i = 0; i < bead.size(); i += 1 + bead.size() / 50) {
        const Point place = lowered(process_, bead[i].top, step * process_.layer_height / 100);
        if (process_.substrate.holds(place) || tops_.reach(place)) return (step - 100) * process_.layer_height / 100;
      }
    }
    return INFINITY;
  }

  [[nodiscard]] Error unsupported(const Bead& bead) const {
    const auto& [pass, top] = bead.front();
    const double gap = gap_below(bead);
    if (pass->layer == 0 && (std::isinf(gap) || layer_is_held_))
      return misplaced(process_, *pass, top, "the bead rests on nothing");
    const std::string cause =
        layer_is_held_ || std::isinf(gap)
            ? "It touches neither the substrate nor a bead that is held; check deposit.bead_width, or support it"
            : fmt::format(
                  "Its layer lies {} above {}; check deposit.layer_height{}", units::length.format(gap, 2),
                  pass->layer == 0 ? "the substrate" : "the one before",
                  pass->layer == 0 ? ", path.height_marks and substrate.origin" : ", which must be the greatest step");
    return process_.path.error(
        *pass, fmt::format("the bead rests on nothing at {}. {}", place_text(top, process_.dimension), cause));
  }

  const Process& process_;
  BeadTops tops_;            ///< of the beads that are held
  Bead running_;             ///< while it has touched nothing
  std::vector<Bead> loose_;  ///< of this layer
  std::vector<BeadPoint> spots_;
  bool is_held_ = false;
  bool layer_is_held_ = false;  ///< anywhere
  std::size_t in_first_layer_ = 0, beside_ = 0;
  std::optional<BeadPoint> first_beside_;
};

}  // namespace

void check_support(const Process& process) {
  const auto& passes = process.path.passes();
  const double height = process.layer_height;
  const double spacing = (height > 0 ? process.bead_width : process.beam.radius) / 2;
  BeadSupport support(process);
  double count = 0;
  for (const Pass& pass : std::span(passes).first(process.path.is_wall() ? 1 : passes.size())) {
    const double steps = std::ceil(pass.length() / spacing);
    if ((count += steps) > 3e7)
      throw process.path.error(pass, "the path is more than ten million times as long as it is wide; check its unit");
    if (!pass.continues) support.end_bead();
    if (&pass != passes.data() && pass.layer != (&pass - 1)->layer) support.end_layer();
    for (double step = 0; step <= steps; ++step) {
      const Point top = pass.position(std::lerp(pass.start_time, pass.end_time, step / std::max(steps, 1.0)));
      if (height == 0) {
        check_bare_pass(process, pass, top);
      } else if (steps == 0) {
        support.add_spot({&pass, top});
      } else {
        support.add({&pass, top});
      }
    }
  }
  support.end_layer();
}

}  // namespace lamina::thermal
