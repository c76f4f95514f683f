#include "fem/thermal/monitors/melt_pool.h"

#include <algorithm>
#include <cmath>

#include "fem/thermal/monitors/trail.h"

namespace lamina::thermal {
namespace {

enum Direction : std::uint8_t { ahead, behind, left, right, down, directions };
using Reach = std::array<double, directions>;

constexpr double looks_per_radius = 7;

/// How far from a box's centre its material reaches along a level direction, if a plane across that direction bounds it
/// (Scardovelli and Zaleski 2000). `a` and `b` are the box's sides, projected on the direction.
double reach_of_fill(double fill, double a, double b) {
  const auto [least, most] = std::minmax(a, b);
  const double in_corner = least / (2 * most);
  if (fill < in_corner) return std::sqrt(2 * fill * a * b) - (a + b) / 2;
  return fill > 1 - in_corner ? (a + b) / 2 - std::sqrt(2 * (1 - fill) * a * b) : (fill - 0.5) * most;
}

/// Finds how far a pool reaches in each direction.
class PoolRuler {
public:
  PoolRuler(const Moment& moment, const Lattice& lattice, const PoolWindow& window, Trail& trail)
      : process_(moment.process),
        lattice_(lattice),
        cells_(moment.field.cells()),
        window_(window),
        trail_(trail),
        top_(process_.path.passes()[process_.path.pass_at(moment.time)].position(moment.time)[process_.up()]) {
    reach.fill(TimeSeries::unseen);
    for (const Index& node : window.nodes) measure_at(node);
  }

  Reach reach{};

private:
  void measure_at(const Index& node) {
    const int dimension = process_.dimension;
    const double highest_liquidus = std::max(process_.alloys.front().liquidus, process_.alloys.back().liquidus);
    std::array<double, 6> beside{};
    for (int side = 0; side < 2 * dimension; ++side)
      beside[side] = window_.temperature(shifted(node, side / 2, side % 2 * 2 - 1));
    if (std::ranges::min(std::span(beside).first(2 * static_cast<std::size_t>(dimension))) > highest_liquidus) return;

    const double own = window_.temperature(node);
    const std::array<Cell, 8> around = cells_around(cells_, node, dimension);
    std::array<unsigned, 2> molten{};  // for each alloy, a bit for each of the cells
    for (unsigned c = 0; c < 8; ++c) {
      if (around[c].samples > 0 && own > process_.alloys[around[c].alloy].liquidus) molten[around[c].alloy] |= 1U << c;
    }
    const Point place = lattice_.point(node);
    const Trail::Frame& frame = trail_.nearest(place);
    include(place, frame, node, around, molten[0] | molten[1]);
    constexpr std::array on_side{0x55U, 0xAAU, 0x33U, 0xCCU, 0x0FU, 0xF0U};
    for (int side = 0; side < 2 * dimension; ++side) {
      for (std::size_t alloy = 0; alloy < process_.alloys.size(); ++alloy) {
        const double liquidus = process_.alloys[alloy].liquidus;
        if ((molten[alloy] & on_side[side]) == 0 || beside[side] > liquidus) continue;
        Point front = place;
        front[side / 2] = std::lerp(place[side / 2], lattice_.lines(side / 2)[node[side / 2] + side % 2 * 2 - 1],
                                    (own - liquidus) / (own - beside[side]));
        include(front, frame, node, around, molten[alloy] & on_side[side]);
      }
    }
  }

  /// Takes in a molten place at some of the cells around a node, but only as far as their material reaches.
  void include(const Point& place, const Trail::Frame& frame, const Index& node, const std::array<Cell, 8>& around,
               unsigned cells) {
    const auto [along, across] = frame.place_of(place);
    const Reach here{along, -along, across, -across, top_ - place[process_.up()]};
    if (cells == 0 || std::ranges::equal(here, reach, std::less_equal{})) return;
    reach[down] = std::max(reach[down], here[down]);
    for (unsigned c = 0; c < 8; ++c) {
      if ((cells >> c & 1U) == 0) continue;
      Reach limit = here;
      if (!around[c].is_full()) {
        const Box box = lattice_.box(corner_of({node[0] - 1, node[1] - 1, node[2] - (process_.dimension - 2)}, c));
        const auto [middle_along, middle_across] = frame.place_of(box.centre());
        const std::array sides{box.high[0] - box.low[0], box.high[1] - box.low[1]};
        const std::array heading{std::abs(frame.pass->direction[0]), std::abs(frame.pass->direction[1])};
        const double forth = reach_of_fill(around[c].fill(), sides[0] * heading[0], sides[1] * heading[1]);
        const double aside = reach_of_fill(around[c].fill(), sides[0] * heading[1], sides[1] * heading[0]);
        limit = {middle_along + forth, forth - middle_along, middle_across + aside, aside - middle_across, 0};
      }
      for (int d = 0; d < down; ++d) reach[d] = std::max(reach[d], std::min(here[d], limit[d]));
    }
  }

  const Process& process_;
  const Lattice& lattice_;
  const Tiles<Cell>& cells_;
  const PoolWindow& window_;
  Trail& trail_;
  double top_;
};

}  // namespace

MeltPool::MeltPool(const Mesh& mesh, const Process& process) : mesh_(mesh), process_(process) {
  std::ranges::fill(peaks.add_row(0, directions), 0);
}

void MeltPool::observe(const Moment& moment) {
  if (moment.is_output) series.add_row(moment.time, directions);
  const Process& process = moment.process;
  const Pass& pass = process.path.passes()[process.path.pass_at(moment.time)];
  const bool is_lit = moment.time <= pass.end_time + time_tolerance;
  const bool is_at_end = (pass.end_time - moment.time) * pass.speed < process.beam.radius / 4;
  const double liquidus = std::min(process.alloys.front().liquidus, process.alloys.back().liquidus);
  if (mesh_.is_idle() || !std::isfinite(liquidus) || (!is_lit && moment.hottest <= liquidus)) return;
  if (!moment.is_due(is_at_end ? 4 * looks_per_radius : looks_per_radius)) return;

  Trail trail(process, moment.time);
  const Box heated = is_lit ? process.heated_box(pass.position(moment.time)) : trail.heated();
  if (!window_.find(moment.field, mesh_.lattice.nodes_of(mesh_.lattice.cells_in(heated)), liquidus, mesh_)) return;
  const Reach reach = PoolRuler(moment, mesh_.lattice, window_, trail).reach;
  if (reach[ahead] == TimeSeries::unseen) return;
  if (moment.is_output) std::ranges::copy(reach, series.values.end() - directions);
  const Reach sizes{reach[ahead] + reach[behind], 0, reach[left] + reach[right], 0, reach[down]};
  std::ranges::transform(sizes, peaks.values, peaks.values.begin(), [](double a, double b) { return std::max(a, b); });
  if (on_pool) on_pool(moment, window_, reach[down]);
}

PoolHistory MeltPool::sizes_of(const TimeSeries& reaches) const {
  const TimeSeries all = reaches.merged(mesh_.communicator);
  const std::vector<double> zeros(all.times.size());
  PoolHistory pool{all.times, zeros, zeros, zeros, zeros};
  for (std::size_t row = 0; row < all.times.size(); ++row) {
    const double* reach = &all.values[row * directions];
    if (reach[ahead] == TimeSeries::unseen || reach[ahead] + reach[behind] <= 0) continue;
    pool.length[row] = reach[ahead] + reach[behind];
    pool.width[row] = process_.dimension == 2 ? process_.thickness : std::max(reach[left] + reach[right], 0.0);
    pool.depth[row] = reach[down];
    pool.penetration[row] = std::max(0.0, reach[down] - process_.layer_height);
  }
  return pool;
}

PoolHistory MeltPool::history() const { return sizes_of(series); }

// A checkpoint of an earlier release has only the rows.
PoolHistory MeltPool::largest() const {
  PoolHistory most = sizes_of(peaks);
  const PoolHistory rows = history();
  for (const auto size : {&PoolHistory::length, &PoolHistory::width, &PoolHistory::depth, &PoolHistory::penetration})
    (most.*size)[0] = std::max((most.*size)[0], std::ranges::max(rows.*size));
  return most;
}

Table PoolHistory::table() const {
  return {{"time", units::time, times},
          {"length", units::length, length},
          {"width", units::length, width},
          {"depth", units::length, depth},
          {"penetration", units::length, penetration}};
}

}  // namespace lamina::thermal
