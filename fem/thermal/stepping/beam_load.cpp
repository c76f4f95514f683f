#include "fem/thermal/stepping/beam_load.h"

#include <algorithm>
#include <cmath>

namespace lamina::thermal {
namespace {

/// How much `function` rises from each value to the next.
template <class Function>
std::vector<double> rises(std::vector<double> values, const Function& function) {
  std::ranges::transform(values, values.begin(), function);
  for (std::size_t i = 0; i + 1 < values.size(); ++i) values[i] = std::abs(values[i + 1] - values[i]);
  values.pop_back();
  return values;
}

/// The places and weights of the midpoint rule between two ends, within the beam's reach.
struct MidpointRule {
  MidpointRule(double low, double high, const Beam& beam)
      : first(std::max(low, -beam.reach())),
        span(std::min(high, beam.reach()) - first),
        count(static_cast<int>(std::clamp(
            std::ceil(10 * span / std::min({beam.radius - beam.inner_radius, beam.front, beam.rear})), 0.0, 400.0))) {}

  [[nodiscard]] double operator[](int i) const { return first + (i + 0.5) * span / count; }

  double first, span;
  int count;
};

double integral_over(const MidpointRule& x, const MidpointRule& y, const Beam& beam, const Point& ahead) {
  double sum = 0;
  for (int j = 0; j < y.count; ++j) {
    for (int i = 0; i < x.count; ++i)
      sum += beam.density(x[i] * ahead[0] + y[j] * ahead[1], y[j] * ahead[0] - x[i] * ahead[1]);
  }
  return sum == 0 ? 0 : sum * x.span * y.span / (x.count * y.count);
}

/// Adds a row of half cells to the rows of nodes below and above it.
void add_row(const double* __restrict shares, std::size_t cells, const double* __restrict plan, const double* depths,
             double* __restrict lower, double* __restrict upper) {
  const std::array depth{depths[0], depths[1]};
  double carried = 0;
  for (std::size_t i = 0; i < cells; ++i) {
    const double part = std::exchange(carried, shares[i] * plan[2 * i + 1]) + shares[i] * plan[2 * i];
    lower[i] += depth[0] * part;
    upper[i] += depth[1] * part;
  }
  lower[cells] += depth[0] * carried;
  upper[cells] += depth[1] * carried;
}

}  // namespace

std::vector<double> BeamLoad::halves(int axis, const Point& centre) const {
  const auto& lines = mesh_.lattice.lines(axis);
  std::vector<double> ends{lines[block_.first[axis]] - centre[axis]};
  for (int i = block_.first[axis]; i < block_.end[axis]; ++i)
    ends.insert(ends.end(), {(lines[i] + lines[i + 1]) / 2 - centre[axis], lines[i + 1] - centre[axis]});
  return ends;
}

double BeamLoad::integrate_plan(const Pass& pass, const Point& centre) {
  const Beam& beam = process_.beam;
  // The first and the last strip along each axis hold what falls beside the lattice.
  const auto with_rim = [&](std::vector<double> ends) {
    ends.insert(ends.begin(), std::min(ends.front(), -beam.reach()));
    ends.push_back(std::max(ends.back(), beam.reach()));
    return ends;
  };
  const std::vector<double> xs = with_rim(halves(0, centre));
  const std::vector<double> ys =
      with_rim(process_.dimension == 3 ? halves(1, centre) : std::vector{-beam.reach(), beam.reach()});
  const auto up_to = [&](double offset) { return beam.shape->share_above(offset / beam.radius); };
  const bool is_gaussian = beam.is_gaussian();
  const std::vector<double> along_x = is_gaussian ? rises(xs, up_to) : xs;
  const std::vector<double> along_y = is_gaussian ? rises(ys, up_to) : ys;
  plan_.clear();
  double total = 0;
  for (std::size_t j = 0; j + 1 < ys.size(); ++j) {
    for (std::size_t i = 0; i + 1 < xs.size(); ++i) {
      const double part = is_gaussian
                              ? along_x[i] * along_y[j]
                              : integral_over({xs[i], xs[i + 1], beam}, {ys[j], ys[j + 1], beam}, beam, pass.direction);
      total += part;
      if (i > 0 && i + 2 < xs.size() && j > 0 && j + 2 < ys.size()) plan_.push_back(part);
    }
  }
  return total;
}

// A cell's factor is ∫ [φ > m] / D(m) dm, where D(m) = Σ [φ > m] d over its column.
void BeamLoad::trace_column(const Index& bottom, std::span<double> weights, std::span<const double> fills) {
  const auto depth_of = [&](std::size_t k) { return depths_[2 * k] + depths_[2 * k + 1]; };
  std::ranges::fill(weights, 0);
  double met = 0;
  while (met < 1) {
    double next = 1;
    double depth = 0;
    for (std::size_t k = 0; k < fills.size(); ++k) {
      if (fills[k] <= met || depth_of(k) == 0) continue;
      next = std::min(next, fills[k]);
      depth += depth_of(k);
    }
    if (depth == 0) break;
    for (std::size_t k = 0; k < fills.size(); ++k) weights[k] += fills[k] > met ? (next - met) / depth : 0;
    met = next;
  }
  const int up = process_.up();
  for (Index cell = shifted(bottom, up, -1); met < 1 && cell[up] >= 0; --cell[up]) {
    if (part_.cells.is_blank_at(cell)) cell[up] = part_.cells.tile_of(cell).first[up];
    if (const double fill = part_.cells(cell).fill(); fill > met)
      landings_.push_back({cell, fill - std::exchange(met, fill)});
  }
}

void BeamLoad::weigh_cells(const Point& centre) {
  const Beam& beam = process_.beam;
  const int up = process_.up();
  depths_ = rises(halves(up, centre),
                  [&](double height) { return beam.shape->share_above(std::max(-height, 0.0) / beam.depth); });
  for (std::vector<double>& shares : shares_) shares.assign(static_cast<std::size_t>(block_.size()), 0);
  const int row = block_.end[0] - block_.first[0];
  row_alloys_.assign(shares_[0].size() / row, 0);
  landings_.clear();
  const std::size_t height = depths_.size() / 2;
  std::vector<Cell> column(height);
  std::vector<double> fills(height);
  std::vector<double> weights(height);
  IndexBox bottoms = block_;
  bottoms.end[up] = bottoms.first[up] + 1;
  const auto plane = static_cast<std::size_t>(bottoms.size());
  bottoms.for_each([&](const Index& bottom) {
    for (std::size_t k = 0; k < height; ++k)
      weights[k] = fills[k] = (column[k] = part_.cells(shifted(bottom, up, static_cast<int>(k)))).fill();
    if (beam.spills) trace_column(bottom, weights, fills);
    const std::size_t first = block_.offset(bottom);
    for (std::size_t k = 0; k < height; ++k) {
      shares_[column[k].alloy][first + k * plane] = weights[k];
      if (weights[k] > 0) row_alloys_[(first + k * plane) / row] |= 1U << column[k].alloy;
    }
  });
}

void BeamLoad::sum_at_nodes() {
  const int up = process_.up();
  const IndexBox nodes = mesh_.lattice.nodes_of(block_);
  const auto count = static_cast<std::size_t>(nodes.size());
  const auto cells = static_cast<std::size_t>(block_.end[0] - block_.first[0]);
  rates_.assign(count * fine_.tables.size(), 0);
  std::size_t row = 0;
  block_.for_each_row([&](const Index& start) {
    for (std::size_t alloy = 0; alloy < fine_.tables.size(); ++alloy) {
      for (int half = 0; (row_alloys_[row] >> alloy & 1U) != 0 && half < up; ++half) {
        const Index lower = shifted(start, 1, half);
        const std::size_t strip = up == 2 ? 2 * (start[1] - block_.first[1]) + half : 0;
        add_row(&shares_[alloy][row * cells], cells, &plan_[strip * 2 * cells],
                &depths_[2 * static_cast<std::size_t>(start[up] - block_.first[up])],
                &rates_[alloy * count + nodes.offset(lower)],
                &rates_[alloy * count + nodes.offset(shifted(lower, up, 1))]);
      }
    }
    ++row;
  });
}

/// Divides the sums by the volumes, and returns the total of those that this rank owns.
double BeamLoad::list_rows() {
  const IndexBox nodes = mesh_.lattice.nodes_of(block_);
  const IndexBox own = nodes.within(fine_.dofs.box());
  const int count = own.end[0] - own.first[0];
  double total = 0;
  for (std::size_t alloy = 0; alloy < fine_.tables.size(); ++alloy) {
    own.for_each_row([&](const Index& start) {
      const LoadedRow row{fine_.dofs.of(start, alloy), count,
                          alloy * static_cast<std::size_t>(nodes.size()) + nodes.offset(start)};
      double* rates = &rates_[row.first_rate];
      const double* inverse_volume = &fine_.inverse_volume[row.first_dof];
      double sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int i = 0; i < count; ++i) {
        sum += inverse_volume[i] > 0 ? rates[i] : 0;
        rates[i] *= inverse_volume[i];
      }
      if (sum > 0) rows_.push_back(row);
      total += sum;
    });
  }
  return total;
}

void BeamLoad::list_spill(double scale) {
  const int up = process_.up();
  const auto strip = 2 * static_cast<std::size_t>(block_.end[0] - block_.first[0]);
  for (const auto& [cell, share] : landings_) {
    for (std::size_t corner = 0; corner < std::size_t{1} << up; ++corner) {
      const std::size_t j = up == 2 ? 2 * (cell[1] - block_.first[1]) + corner / 2 : 0;
      spill_.push_back({corner_of(cell, corner | 1U << up), part_.cells(cell).alloy,
                        scale * share * plan_[j * strip + 2 * (cell[0] - block_.first[0]) + corner % 2]});
    }
  }
}

double BeamLoad::aim(const Pass& pass, double time) {
  const Point centre = pass.position(time);
  const IndexBox block = mesh_.lattice.cells_in(process_.heated_box(centre));
  rows_.clear();
  spill_.clear();
  double own = 0;
  double spot = 0;
  if (block.size() > 0) {
    if (std::tuple(block, centre[process_.up()], part_.born().size()) != std::tie(block_, height_, births_)) {
      std::tie(block_, height_, births_) = std::tuple(block, centre[process_.up()], part_.born().size());
      weigh_cells(centre);
    }
    spot = integrate_plan(pass, centre);
    sum_at_nodes();
    own = list_rows();
  }
  const double total = process_.beam.spills ? spot : mesh_.team.sum(own);
  if (!(total > 0))
    throw process_.path.error(
        pass, fmt::format("the beam meets no material at x = {}; check the path, or use cells smaller than the beam",
                          units::length.format(centre[0])));
  const double scale = process_.beam.absorptivity * pass.power / total;
  for (double& rate : rates_) rate *= scale;
  list_spill(scale);
  return scale * own;
}

void BeamLoad::apply(double seconds, std::span<double> enthalpy) const {
  for (const LoadedRow& row : rows_) {
    double* __restrict to = &enthalpy[row.first_dof];
    const double* __restrict rates = &rates_[row.first_rate];
    for (std::int32_t i = 0; i < row.count; ++i) to[i] += seconds * rates[i];
  }
}

}  // namespace lamina::thermal
