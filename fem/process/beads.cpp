#include "fem/process/beads.h"

#include <algorithm>
#include <boost/functional/hash.hpp>
#include <cmath>
#include <unordered_map>

#include "core/table.h"

namespace lamina::thermal {
namespace {

/// The normal of the face at which a bead ends, given the pass that joins it there.
Point mitre(const Pass& own, const Pass* joined) {
  const Point& ahead = own.direction;
  if (joined == nullptr || joined->speed == 0 ||
      ahead[0] * joined->direction[0] + ahead[1] * joined->direction[1] < -0.55)
    return ahead;
  return {ahead[0] + joined->direction[0], ahead[1] + joined->direction[1], 0};
}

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

Point lowered(const Process& process, Point place, double by) {
  place[process.up()] -= by;
  return place;
}

/// The beam must lie on a bare substrate, not above it or inside it.
void check_bare_pass(const Process& process, const Pass& pass, const Point& top) {
  const double above_bottom = top[process.up()] - process.substrate.bounds.low[process.up()];
  if (!process.substrate.holds(lowered(process, top, 0.1 * std::min(process.beam.depth, above_bottom))))
    throw misplaced(process, pass, top, "the beam meets no material");
  if (process.substrate.holds(lowered(process, top, -0.1 * process.beam.depth)))
    throw misplaced(process, pass, top, "the beam lies inside the substrate");
}

/// At a spot, or a step in height, the beam must reach material, though it lays none.
void check_spot(const Process& process, const BeadTops& tops, const Pass& pass, const Point& top) {
  const Point highest = pass.to[process.up()] > top[process.up()] ? pass.to : top;
  const auto reaches = [&](double share) {
    const Point below = lowered(process, highest, share * process.beam.shape->reach * process.beam.depth);
    return process.substrate.holds(below) || tops.reach(below);
  };
  if (std::ranges::none_of(evenly_spaced(0.01, 0.99, 20), reaches))
    throw misplaced(process, pass, highest, "the beam meets no material");
}

bool is_supported(const Process& process, const BeadTops& tops, const Point& top) {
  const Point below = lowered(process, top, 1.1 * process.layer_height);
  return process.substrate.holds(below) || process.substrate.holds(lowered(process, top, process.layer_height)) ||
         tops.reach(below);
}

/// Follows a bead from where the beam lights to where it goes out. It may overhang, but must touch something.
class BeadSupport {
public:
  explicit BeadSupport(const Process& process) : process_(process), tops_(process) {}

  void add(const Pass& pass, const Point& top) {
    if (process_.substrate.holds(lowered(process_, top, 0.25 * process_.layer_height)))
      throw misplaced(process_, pass, top, "the bead lies inside the substrate");
    if (pass.layer == 0 && !is_supported(process_, tops_, top))
      throw misplaced(process_, pass, top, "the bead rests on nothing");
    if (loose_.empty()) first_ = &pass;
    loose_.push_back(top);
    is_held_ = is_held_ || is_supported(process_, tops_, top) ||
               tops_.reach(lowered(process_, top, process_.layer_height / 2), touching);
    if (!is_held_) return;
    for (const Point& held : loose_) tops_.add(held);
    loose_.clear();
  }

  void end_bead() {
    if (!loose_.empty()) throw misplaced(process_, *first_, loose_.front(), "the bead rests on nothing");
    is_held_ = false;
  }

  [[nodiscard]] const BeadTops& tops() const { return tops_; }

private:
  const Process& process_;
  BeadTops tops_;
  std::vector<Point> loose_;  ///< of a bead that has touched nothing yet, and so holds nothing itself
  const Pass* first_ = nullptr;
  bool is_held_ = false;
};

}  // namespace

ConvexPolytope bead_of(const Process& process, std::size_t pass) {
  const auto& passes = process.path.passes();
  const Pass& own = passes[pass];
  ConvexPolytope polytope;
  if (own.speed == 0 || process.layer_height == 0) return polytope;
  const Point left{-own.direction[1], process.dimension == 3 ? own.direction[0] : 0, 0};
  const bool goes_on = pass + 1 < passes.size() && passes[pass + 1].continues;
  for (const double end : {-1, 1}) {
    const Point& middle = end < 0 ? own.from : own.to;
    const Point normal = mitre(own, (end < 0 ? own.continues : goes_on) ? &own + static_cast<int>(end) : nullptr);
    polytope.add_face({end * normal[0], end * normal[1], 0}, middle);
    const double skew =
        -(normal[0] * left[0] + normal[1] * left[1]) / (normal[0] * own.direction[0] + normal[1] * own.direction[1]);
    for (const double side : {-1, 1}) {
      Point corner = middle;
      for (int a = 0; a < 2; ++a) corner[a] += side * process.bead_width / 2 * (left[a] + skew * own.direction[a]);
      polytope.bounds.widen(corner);
      polytope.bounds.widen(lowered(process, corner, process.layer_height));
      if (end < 0 && process.dimension == 3) polytope.add_face({side * left[0], side * left[1], 0}, corner);
    }
  }
  const double slope = (own.to[process.up()] - own.from[process.up()]) / own.length();
  Point upward{-slope * own.direction[0], -slope * own.direction[1], 0};
  upward[process.up()] = 1;
  polytope.add_face(upward, own.from);
  polytope.add_face({-upward[0], -upward[1], -upward[2]}, lowered(process, own.from, process.layer_height));
  return polytope;
}

double birth_time(const Process& process, std::size_t pass, const Point& place) {
  const Pass* lit = &process.path.passes()[pass];
  double along = std::clamp(lit->along(place), 0.0, lit->length()) - birth_front(0.0, process.beam.radius);
  while (along < 0 && lit->continues && lit[-1].speed > 0) along += (--lit)->length();
  return lit->start_time + (along > 0 ? along / lit->speed : 0);
}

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
    for (double step = 0; step <= steps; ++step) {
      const Point top = pass.position(std::lerp(pass.start_time, pass.end_time, step / std::max(steps, 1.0)));
      if (height == 0) {
        check_bare_pass(process, pass, top);
      } else if (steps == 0) {
        check_spot(process, support.tops(), pass, top);
      } else {
        support.add(pass, top);
      }
    }
  }
  support.end_bead();
}

}  // namespace lamina::thermal
