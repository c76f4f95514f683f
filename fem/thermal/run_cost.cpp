#include "fem/thermal/run_cost.h"

#include <algorithm>
#include <cmath>
#include <ctime>

#include "fem/thermal/stepping/step_limits.h"
#include "fem/thermal/stepping/sweep.h"

namespace lamina::thermal {
namespace {

constexpr double seconds_to_start = 0.35;
constexpr double seconds_to_mesh_a_node = 1e-6;
constexpr double seconds_an_update = 3.7e-9;
constexpr double seconds_an_update_in_cache = 2e-9;  // of the sweep alone
constexpr double seconds_a_step = 2e-6;
constexpr double seconds_a_heated_cell = 8e-9;
constexpr double seconds_to_write_a_node = 0.8e-6;
constexpr double bytes_to_start = 170e6;
constexpr double bytes_a_node = 400;
// With levels. An update's time includes the beam's load, the outputs and the adapting.
constexpr double updates_a_heated_cell = 9;
constexpr double seconds_an_update_with_levels = 18e-9;
constexpr double shown_share = 0.1;  // of the nodes, in a field file
constexpr double bytes_a_hot_node = 150;

/// The sweeps of a wait: long steps grow by about a fifth each, up to the output interval, and one of n short steps
/// takes 2 √n + 2 sweeps, each half as dear again.
double sweeps_in_wait(const Process& process, double seconds, double stable) {
  if (process.tolerance == 0) return std::max(seconds, 0.0) / stable;
  const double longest = process.interval > 0 ? process.interval : std::max(process.end_time / 200, stable);
  double sweeps = 0;
  for (double done = 0; done < seconds;) {
    const double step = std::min({std::max(done / 5, 12 * stable), longest, seconds - done});
    const double repeats = step == longest ? std::floor((seconds - done) / step) : 1;
    sweeps += repeats * std::min(std::ceil(step / stable), 3 * std::sqrt(step / stable) + 3);
    done += std::max(repeats * step, time_tolerance + 1e-12 * seconds);
  }
  return sweeps;
}

/// The nodes that a step sweeps, as the mean over the run. Of a tall deposit, merging leaves about 25 planes.
double swept_nodes(const Lattice& lattice, const Process& process) {
  const IndexBox substrate = lattice.cells_in(process.substrate.bounds);
  const int planes = lattice.cells_along(process.up()) - substrate.end[process.up()];
  const double laid = std::min(1.0, process.end_time / process.path.end_time());
  return lattice.nodes_of(substrate).size() + (lattice.material_cells() - substrate.size()) *
                                                  std::min(laid / 2, process.coarsens ? 25.0 / std::max(planes, 1) : 1);
}

/// The nodes under the path that get a history: those of the deposit, and of the substrate as deep as the beam heats.
double hot_nodes(const Lattice& lattice, const Process& process) {
  Box heated = process.heated_box(process.path.bounds().low);
  heated.widen(process.heated_box(process.path.bounds().high));
  const IndexBox substrate = lattice.cells_in(process.substrate.bounds);
  return lattice.material_cells() - substrate.size() + lattice.cells_in(heated).within(substrate).size();
}

}  // namespace

RunCost estimate_cost(const Lattice& lattice, const Process& process, bool with_levels, double frames) {
  const double stable = stable_step(lattice, process, tables_of(process), 2500);
  const double nodes = swept_nodes(lattice, process);
  const double an_update = with_levels ? seconds_an_update_with_levels : seconds_an_update;
  RunCost cost;
  const auto add = [&](double steps, double updates) {
    cost.node_updates += updates;
    cost.seconds += seconds_a_step * steps + an_update * updates;
    return seconds_a_step * steps + an_update * updates;
  };
  double time = 0;
  double heated = 0;
  // The fine zone works on for about 200 steps. Then blocks of level l are 8ˡ times fewer, and their steps 4ˡ times
  // longer; thin parts seldom merge past the third.
  const auto wait_until = [&](double end) {
    const double steps =
        with_levels ? std::clamp((end - time) / stable, 0.0, 200.0) : sweeps_in_wait(process, end - time, stable);
    const double in_blocks = std::max(end - time, 0.0) / stable * nodes / std::pow(32, 3);
    cost.in_waits += add(steps, with_levels ? steps * updates_a_heated_cell * heated + in_blocks : steps * nodes);
  };
  for (const Pass& pass : process.path.passes()) {
    if (pass.start_time >= process.end_time) break;
    wait_until(pass.start_time);
    time = std::min(pass.end_time, process.end_time);
    heated = lattice.cells_in(process.heated_box(pass.to)).size();
    const double to_cross = crossing_time(process.beam, &pass);
    const double step = std::min({stable, to_cross / 4, process.interval > 0 ? process.interval : stable});
    const double steps = std::ceil((time - pass.start_time) / step);
    add(steps, steps * (with_levels ? updates_a_heated_cell * heated : nodes));
    const double loads = steps / std::clamp(std::floor(to_cross / loads_per_radius(false) / step), 1.0, 8.0);
    cost.seconds += with_levels ? 0 : seconds_a_heated_cell * heated * loads;
  }
  wait_until(process.end_time);

  const double cells = lattice.material_cells();
  const double hot = hot_nodes(lattice, process);
  const double written = with_levels ? frames * shown_share * cells + std::min(frames, 1.0) * hot : frames * cells;
  cost.seconds +=
      seconds_to_start + seconds_to_mesh_a_node * (with_levels ? hot : cells) + seconds_to_write_a_node * written;
  cost.bytes = bytes_to_start +
               (with_levels ? (bytes_a_hot_node + std::min(frames, 1.0) * bytes_a_node) * hot : bytes_a_node * cells);
  return cost;
}

double measure_slowness(const Process& process) {
  constexpr std::int32_t side = 24;
  constexpr std::int32_t plane = side * side;
  std::vector<Row> rows;
  for (std::int32_t first = plane; first < plane * (side - 1); first += side)
    rows.push_back({first, side, {first - side, first - plane}, {first + side, first + plane}});
  std::vector<std::vector<double>> values(7, std::vector<double>(plane * side + sweep_padding, 1));
  const SweepArrays arrays{3,
                           {values[0].data(), values[1].data(), values[2].data()},
                           values[3].data(),
                           values[4].data(),
                           values[5].data(),
                           values[6].data()};
  const EnthalpyTable table(process.alloys.front(), process.coldest());
  double updates = 0;
  const std::clock_t start = std::clock();
  while (updates < 1e7) sweep(rows, arrays, table, 1, nullptr, updates);
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / (updates * seconds_an_update_in_cache);
}

}  // namespace lamina::thermal
