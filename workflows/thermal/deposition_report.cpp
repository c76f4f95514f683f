#include "workflows/thermal/deposition_report.h"

#include "fem/thermal/run_cost.h"
#include "workflows/thermal/schema.h"
#include "workflows/thermal/wording.h"

namespace lamina::thermal {
namespace {

double length_of(const ScanPath& path) {
  double length = 0;
  for (const Pass& pass : path.passes()) length += pass.length();
  return length;
}

std::string rough_time(double seconds) {
  if (seconds < 100) return units::time.format(seconds, 2);
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : units::number.format(seconds / 3600, 2) + " h";
}

post::Plot energy_plot(const RunState& state) {
  constexpr Dimension energy{"energy", "J", "kJ", 1e3};
  post::Plot plot{"Energy balance",
                  {"time", units::time},
                  {"heat since the start", energy},
                  {},
                  "What is absorbed or fed is either stored or lost."};
  for (const auto& [name, part] : {std::pair("absorbed", &EnergyBalance::absorbed),
                                   {"fed with new material", &EnergyBalance::fed},
                                   {"stored", &EnergyBalance::stored},
                                   {"lost", &EnergyBalance::lost}}) {
    post::Series& series = plot.series.emplace_back(post::Series{name, state.balance_times, {}});
    for (const EnergyBalance& balance : state.balances) series.y.push_back(balance.*part);
  }
  return plot;
}

void add_layers(const RunState& state, const Process& process, Result& result) {
  Table table{{"layer", units::number, {}},
              {"start", units::time, {}},
              {"mean_interlayer", units::temperature, {}},
              {"max_interlayer", units::temperature, {}},
              {"wait", units::time, {}}};
  for (std::size_t layer = 0; layer < state.interlayer.size(); ++layer) {
    const std::size_t first = process.path.layers()[layer];
    const double start = process.path.passes()[first].start_time;
    const std::array row{static_cast<double>(layer + 1), start, state.interlayer[layer][0], state.interlayer[layer][1],
                         start - (first > 0 ? process.path.passes()[first - 1].end_time : 0)};
    for (std::size_t i = 0; i < row.size(); ++i) table[i].values.push_back(row[i]);
  }
  result.files["layers.csv"] = to_csv(table);
  if (std::isfinite(process.interpass_temperature) && state.interlayer.size() > 1) {
    const auto waits = std::span(table[4].values).subspan(1);
    result.report.answer.push_back(fmt::format("To cool to {}, layers wait from {} to {}{}.",
                                               units::temperature.format(process.interpass_temperature),
                                               rough_time(std::ranges::min(waits)), rough_time(std::ranges::max(waits)),
                                               process.end_time < process.path.passes().back().end_time
                                                   ? ""
                                                   : "; the job takes " + rough_time(process.path.end_time())));
    result.report.parts.emplace_back(post::Plot{
        "Wait before each layer", {"layer"}, {"wait", units::time}, {{"wait", table[0].values, table[4].values}}});
  }
  if (state.interlayer.size() < 3) return;
  result.report.parts.emplace_back(
      post::Plot{"Interlayer temperature",
                 {"layer"},
                 {"temperature", units::temperature},
                 {{"mean", table[0].values, table[2].values}, {"highest", table[0].values, table[3].values}},
                 "Of the layer before, when each layer starts."});
}

void add_deposit(const HeatSolver& solver, Result& result) {
  double volume = 0;
  for (const BirthEvent& birth : solver.field().part.born())
    volume += solver.mesh().lattice.volume(birth.cell) * birth.samples / Cell::all_samples;
  const double mass = solver.process().alloys.back().density * volume;
  result.summary["deposited_mass_kg"] = mass;
  result.report.answer.push_back(fmt::format("Deposited {:.4g} g.", 1e3 * mass));
  add_layers(solver.state(), solver.process(), result);
}

void add_fixtures(const RunState& state, const Process& process, Result& result) {
  post::Plot plot{"Fixtures", {"time", units::time}, {"temperature", units::temperature}, {}};
  for (std::size_t body = 0; body < process.fixtures.bodies.size(); ++body) {
    const Fixtures::Body& own = process.fixtures.bodies[body];
    const double heat = state.fixtures.back()[body].heat;
    const double temperature = state.fixtures.back()[body].temperature;
    result.summary["fixtures"][own.name] = {{"heat_J", heat}, {"end_temperature_K", temperature}};
    result.report.answer.push_back(fmt::format("The fixture {} takes {} kJ, and ends at {}.", own.name,
                                               units::number.format(heat / 1e3, 3),
                                               units::temperature.format(temperature)));
    if (!std::isfinite(own.heat_capacity)) continue;
    post::Series& series = plot.series.emplace_back(post::Series{own.name, state.balance_times, {}});
    for (const auto& bodies : state.fixtures) series.y.push_back(bodies[body].temperature);
  }
  if (!plot.series.empty()) result.report.parts.emplace_back(plot);
}

void add_absorbed(const HeatSolver& solver, Result& result) {
  const Process& process = solver.process();
  double offered = 0;
  for (const Pass& pass : process.path.passes())
    offered += process.beam.absorptivity * pass.power *
               std::max(std::min(pass.end_time, process.end_time) - pass.start_time, 0.0);
  const double percent = offered > 0 ? 100 * solver.state().balances.back().absorbed / offered : 100;
  result.summary["absorbed_percent"] = percent;
  if (percent < 99.5)
    result.report.answer.push_back(
        fmt::format("{} of the beam lands on the part, and the rest passes it by.", percent_text(percent)));
}

/// In millimetres, where the beam starts.
std::vector<double> cell_sizes(const Process& process, const Lattice& lattice) {
  const IndexBox heated = lattice.cells_in(process.heated_box(process.path.passes().front().from));
  std::vector<double> sizes;
  for (int axis = 0; axis < process.dimension; ++axis) {
    const int cell = axis == process.up() ? heated.end[axis] - 1 : (heated.first[axis] + heated.end[axis]) / 2;
    sizes.push_back(units::length.show(lattice.width(axis, std::clamp(cell, 0, lattice.cells_along(axis) - 1))));
  }
  return sizes;
}

std::string cells_text(const std::vector<double>& sizes) {
  std::vector<std::string> texts;
  for (const double size : sizes) texts.push_back(units::number.format(size, 3));
  return fmt::format("{} mm", fmt::join(texts, " × "));
}

/// A pool's size is good to some percent from two cells in depth and three in the plan on; see docs/verification.md.
void check_resolution(const Process& process, const Lattice& lattice, Result& result) {
  const std::vector<double> sizes = cell_sizes(process, lattice);
  const Json& pool = result.summary["melt_pool"];
  const double depth = pool.at("max_depth_mm");
  const double length = pool.at("max_length_mm");
  const double across = std::min(length, pool.value("max_width_mm", length));
  const double widest = std::max(sizes[0], sizes[process.up() - 1]);
  // A pool that ends within half a cell of the layer's bottom leaves it open how much is bonded.
  const bool is_marginal =
      process.layer_height > 0 && std::abs(depth - units::length.show(process.layer_height)) < sizes.back() / 2;
  if (across == 0 || (depth >= 2 * sizes.back() && across >= 3 * widest && !is_marginal)) return;
  std::vector<double> needed(sizes.size(), std::min(across / 4, widest));
  needed.back() = std::min(depth > 0 ? depth / 3 : INFINITY, sizes.back() / (is_marginal ? 2 : 1));
  result.report.cautions.push_back(
      fmt::format("Cells of {} are too large for this pool, so its size, the bonding and the freezing rates are rough. "
                  "Cells of {} would resolve it.",
                  cells_text(sizes), cells_text(needed)));
}

}  // namespace

void describe_job(const Process& process, const Mesh& mesh, Result& result) {
  const ScanPath& path = process.path;
  result.report.title = "Deposition";
  result.summary["cell_size_mm"] = cell_sizes(process, mesh.lattice);
  result.report.notes.push_back(
      fmt::format("{} nodes in {}D; {} of {} in all, in {}; {}, with {} output times.", mesh.all_nodes,
                  process.dimension, counted(path.passes().size(), "pass", "passes"),
                  units::length.format(length_of(path)), counted(path.layers().size(), "layer", "layers"),
                  units::time.format(process.end_time), process.output_times().size()));
  if (mesh.levels > 0)
    result.report.notes.push_back(fmt::format("A fine zone travels with the beam, inside {}, on one rank.",
                                              counted(mesh.levels, "coarse level", "coarse levels")));
  if (process.end_time < path.passes().back().end_time - time_tolerance && result.input.has(keys::path_file))
    result.report.notes.push_back(
        fmt::format("The run ends before the path does, at {}.", units::time.format(path.end_time())));
}

void describe_cost(const Process& process, const Mesh& mesh, Result& result) {
  (void)fixture_conductances(mesh.filling.substrate, mesh.lattice, process);
  RunCost cost = estimate_cost(
      mesh.lattice, process, mesh.levels > 0,
      std::min(result.input.number(lamina::keys::field_frames), static_cast<double>(process.output_times().size())));
  cost.seconds *= measure_slowness(process);
  result.summary["estimate"] = {{"node_updates", cost.node_updates}, {"seconds", cost.seconds}, {"bytes", cost.bytes}};
  result.report.answer.push_back(
      fmt::format("Cells under the beam are {}.", cells_text(cell_sizes(process, mesh.lattice))));
  result.report.answer.push_back(fmt::format("On one core the run takes about {} and {} GB of memory.",
                                             rough_time(cost.seconds), units::number.format(cost.bytes / 1e9, 2)));
}

void describe_deposition(const HeatSolver& solver, const RunOutput& output, Result& result) {
  const Process& process = solver.process();
  const RunState& state = solver.state();
  const auto [coldest, hottest] = state.temperatures;
  result.summary.update({{"nodes", solver.mesh().all_nodes},
                         {"end_time_s", process.end_time},
                         {"steps", state.steps},
                         {"node_updates", solver.mesh().communicator.sum(solver.field().node_updates)},
                         {"passes", process.path.passes().size()},
                         {"path_length_mm", units::length.show(length_of(process.path))},
                         {"energy_error", state.balances.back().error()},
                         {"min_temperature_K", coldest},
                         {"max_temperature_K", hottest}});
  result.report.answer.push_back(fmt::format("Temperatures from {:.0f} to {:.0f} K; energy is conserved to {:.1e}.",
                                             coldest, hottest, state.balances.back().error()));
  if (const double boiling = process.alloys.back().boiling_point; hottest > boiling) {
    result.report.cautions.push_back(
        fmt::format("The pool passes the boiling point, {:.0f} K. A conduction model is not true there.", boiling));
  }
  output.describe(result);
  check_resolution(process, solver.mesh().lattice, result);
  add_absorbed(solver, result);
  if (process.layer_height > 0) add_deposit(solver, result);
  add_fixtures(state, process, result);
  result.report.parts.emplace_back(energy_plot(state));
}

}  // namespace lamina::thermal
