#include "fem/distortion/increments.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamina::distortion {
namespace {

using thermal::Pass;
using thermal::time_tolerance;

constexpr double default_increments = 300;
constexpr double fewest_in_a_layer = 3;  // or its start would not cool before the next layer heats it

}  // namespace

Increments::Increments(const thermal::Process& process, std::optional<double> travel)
    : process_(process), travels_(process.path.layers().size()), starts_{0} {
  const double spot = 2 * process.beam.radius;
  const auto length_of = [&](const Pass& pass) { return pass.power > 0 ? (pass.speed > 0 ? pass.length() : spot) : 0; };
  for (const Pass& pass : process.path.passes()) travels_[pass.layer] += length_of(pass);
  const double even = std::accumulate(travels_.begin(), travels_.end(), 0.0) / default_increments;
  for (double& length : travels_) {
    const double longest = travel.value_or(std::max(spot, std::min(even, length / fewest_in_a_layer)));
    length = length > 0 ? length / std::ceil(length / longest - 1e-6) : longest;
  }
  for (const Pass& pass : process.path.passes())
    starts_.push_back(starts_.back() + length_of(pass) / travels_[pass.layer]);
}

double Increments::travel() const { return std::ranges::max(travels_); }

double Increments::progress(double time) const {
  const std::size_t number = process_.path.pass_at(time);
  const Pass& pass = process_.path.passes()[number];
  const double duration = std::max(pass.end_time - pass.start_time, time_tolerance);
  return std::lerp(starts_[number], starts_[number + 1], thermal::pass_progress(time, pass.start_time, duration));
}

Increments::Due Increments::due(double last, double now) const {
  if (now <= last) return Due::no;
  if (now >= process_.end_time - time_tolerance) return Due::wait_ends;
  const double before = progress(last);
  const double after = progress(now);
  if (std::floor(after + 1e-6) > std::floor(before + 1e-6)) return Due::beam_moved;

  const auto& passes = process_.path.passes();
  const std::size_t number = process_.path.pass_at(now - time_tolerance);
  const Pass& pass = passes[number];
  // Faces that are held at a temperature can change it at any time.
  const bool is_late = now - last >= process_.end_time / (after > before ? 20 : 200);
  if (now < pass.end_time - time_tolerance || pass.power == 0) return is_late ? Due::look : Due::no;

  // A gap that is short beside an increment is part of it.
  const double next_start = number + 1 < passes.size() ? passes[number + 1].start_time : process_.end_time;
  const double lit_increment = (pass.end_time - pass.start_time) / (starts_[number + 1] - starts_[number]);
  if (next_start - pass.end_time < 2 * lit_increment) return is_late ? Due::look : Due::no;
  if (after > before + 1e-6) return Due::beam_moved;
  if (now >= next_start - time_tolerance) return Due::wait_ends;
  return is_late || now - last >= std::max(lit_increment / 4, (last - pass.end_time) / 2) ? Due::look : Due::no;
}

}  // namespace lamina::distortion
