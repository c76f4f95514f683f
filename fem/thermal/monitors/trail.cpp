#include "fem/thermal/monitors/trail.h"

#include <cmath>
#include <numbers>

namespace lamina::thermal {
namespace {

constexpr double longest = 20;  // beam radii

double cosine(const Pass& a, const Pass& b) {
  return std::clamp(a.direction[0] * b.direction[0] + a.direction[1] * b.direction[1], -1.0, 1.0);
}

}  // namespace

Trail::Trail(const Process& process, double time) : process_(process), time_(time) {
  const Pass& last = process.path.passes()[process.path.pass_at(time)];
  const double travelled = last.along(last.position(time));
  const double beside = std::max(2 * process.beam.radius, process.bead_width);
  pieces_.push_back({&last, 0});
  // Three quarters of a turn at most, or the pool's front would be taken for the end of its tail.
  for (double turned = 0;
       pieces_.back().pass->continues && travelled - pieces_.back().start < longest * process.beam.radius;) {
    const Pass* before = pieces_.back().pass - 1;
    turned += std::acos(cosine(*before, before[1]));
    const bool runs_back =
        cosine(*before, last) < -0.5 && (process.dimension == 2 || std::abs(last.across(before->to)) < beside);
    if (runs_back || turned > 1.5 * std::numbers::pi) break;
    pieces_.push_back({before, pieces_.back().start - before->length()});
  }
}

double Trail::squared_distance(std::size_t piece, const Point& place) const {
  const Pass& pass = *pieces_[piece].pass;
  const double along = pass.along(place);
  const double outside = along - std::clamp(along, 0.0, pass.length());
  return outside * outside + (process_.dimension == 3 ? std::pow(pass.across(place), 2) : 0);
}

const Trail::Frame& Trail::nearest(const Point& place) {
  const auto is_nearer = [&](std::size_t piece) {
    return piece < pieces_.size() && squared_distance(piece, place) < squared_distance(found_, place);
  };
  while (is_nearer(found_ + 1)) ++found_;
  while (is_nearer(found_ - 1)) --found_;
  return pieces_[found_];
}

Box Trail::heated() const {
  const Pass& last = *pieces_.front().pass;
  const double end = last.along(last.position(time_));
  Box box = process_.heated_box(last.position(time_));
  for (const auto& [pass, start] : pieces_) {
    const double skipped = std::max(end - longest * process_.beam.radius - start, 0.0);
    box.widen(process_.heated_box(pass->position(pass->start_time + (skipped > 0 ? skipped / pass->speed : 0))));
  }
  return box;
}

}  // namespace lamina::thermal
