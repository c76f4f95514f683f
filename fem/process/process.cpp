#include "fem/process/process.h"

#include <algorithm>
#include <cmath>

#include "fem/process/alloy_keys.h"
#include "fem/process/beads.h"

namespace lamina::thermal {
namespace {

Key length(std::string name, std::string help) {
  return Key::quantity(std::move(name), units::length, std::move(help)).positive(100);
}
Key temperature(std::string name, std::string help) {
  return Key::quantity(std::move(name), units::temperature, std::move(help)).positive(1e4);
}

const Key dimension_key = Key::integer("dimension", "2 for a section along the path, or 3.").within(2, 3);
const Key thickness_key = length("thickness", "Out of plane, in 2D. No heat leaves through those faces.");
const AlloyKeys substrate_alloy("substrate.material", "The substrate's alloy: a file with the keys below, or a name.");
const Key initial_key = temperature("substrate.initial_temperature", "At time 0.");
const AlloyKeys deposit_alloy("deposit.material",
                              "The deposit's alloy. Without one, the beam passes over the bare substrate.");
const Key bead_key = length("deposit.bead_width", "Width of a bead, in 3D.");
const Key feed_key = temperature(
    "deposit.feed_temperature", "Material arrives with this temperature's enthalpy. The default is the surroundings'.");
const Key threshold_key =
    temperature("output.threshold", "The field `time_above_threshold` counts the time above this.").otherwise("800 °C");
const Key tolerance_key =
    Key::quantity(
        "solver.tolerance", units::share,
        "The error allowed in each long step of a wait, over the hottest place's rise. With 0 all steps are short.")
        .within(0, 1)
        .otherwise("0.05 %");
const Key coarsen_key = Key::of_kind(Key::Kind::flag, "mesh.coarsen",
                                     "Let cells grow away from the path, and merge as the part grows over them.")
                            .otherwise("true");

bool has_deposit(const Case& input) {
  static const Key family = Key::of_kind(Key::Kind::text, "deposit.*", "");
  return !input.members(family).empty();
}

/// A quarter of the time that the beam takes to pass its radius, if that gives 500 to 20,000 rows while it is on.
double lit_interval_of(const Process& process) {
  double seconds = 0;
  double length = 0;
  for (const Pass& pass : process.path.passes()) {
    const double lit = std::max(std::min(pass.end_time, process.end_time) - pass.start_time, 0.0);
    seconds += lit;
    length += lit * pass.speed;
  }
  return (seconds > 0 ? seconds : process.end_time) / std::clamp(4 * length / process.beam.radius, 500.0, 2e4);
}

}  // namespace

namespace keys {
const Key layer_height = length("deposit.layer_height", "Height of a bead.");
const Key end_time =
    Key::quantity("end_time", units::time, "The default is the end of the path, or of the last layer's wait.")
        .positive(1e8);
const Key cell_size = length("mesh.cell_size",
                             "Along each axis, near the path. The default is a third of the beam's radius and depth, "
                             "and at most half a bead's width.")
                          .list();
const Key levels =
    Key::integer("mesh.levels",
                 "Coarse levels around a fine zone that travels with the beam. By default a mesh that is "
                 "much larger than the beam's reach has as many as its size calls for, and others none.")
        .within(0, most_levels);
const Key interval = Key::quantity("output.interval", units::time,
                                   "Between the rows of the histories. By default they are close while the beam is on, "
                                   "and ever further apart in a wait.")
                         .within(1e-8, 1e8);
const Key interpass_temperature =
    temperature("path.interpass_temperature",
                "Each layer waits until the hottest place of the last one is below this, and at least its own wait.");
}  // namespace keys

std::vector<Key> process_keys() {
  return Schema({{dimension_key, thickness_key, keys::end_time},
                 substrate_keys(),
                 {initial_key},
                 substrate_alloy.all(),
                 {keys::layer_height, bead_key, feed_key},
                 deposit_alloy.all(),
                 scan_path_keys(),
                 {keys::interpass_temperature},
                 beam_keys(),
                 surroundings_keys(),
                 fixture_keys(),
                 {keys::cell_size, coarsen_key, keys::levels, tolerance_key, keys::interval, threshold_key}})
      .keys();
}

Process::Process(const Case& input)
    : dimension(static_cast<int>(input.integer(dimension_key))),
      thickness(dimension == 2 ? input.number(thickness_key) : 1),
      substrate(input, dimension),
      alloys{read_alloy(input, substrate_alloy)},
      initial_temperature(input.number(initial_key)),
      layer_height(has_deposit(input) ? input.number(keys::layer_height) : 0),
      bead_width(layer_height == 0 ? 0 : (dimension == 2 ? thickness : input.number(bead_key))),
      surroundings(input, dimension),
      fixtures(input, dimension, surroundings.temperature),
      feed_temperature(input.number_or(feed_key, surroundings.temperature)),
      beam(input, dimension),
      path(input, dimension, substrate.bounds.high[up()], layer_height, bead_width),
      end_time(input.number_or(keys::end_time, path.end_time())),
      interpass_temperature(input.number_or(keys::interpass_temperature, INFINITY)),
      interval(input.number_or(keys::interval, 0)),
      threshold(input.number(threshold_key)),
      tolerance(input.number(tolerance_key)),
      coarsens(input.flag(coarsen_key)),
      ends_with_path_(!input.has(keys::end_time)) {
  if (dimension == 3 && input.has(thickness_key)) throw input.error(thickness_key, "this is for 2D only; remove it");
  if (dimension == 2 && input.has(bead_key))
    throw input.error(bead_key, "in 2D a bead is as wide as `thickness`; remove this key");
  if (has_deposit(input)) alloys.push_back(read_alloy(input, deposit_alloy));
  if (input.has(keys::levels)) levels = static_cast<int>(input.integer(keys::levels));
  if (levels > 0 && surroundings.has_fixed_side())
    throw input.error(keys::levels, "coarse levels cannot hold a face at a fixed temperature; remove this key");
  check_support(*this);
  for (std::size_t pass = 0; pass < path.passes().size(); ++pass) deposit_bounds.widen(bead_of(*this, pass).bounds);
  path.join_passes(0.005 * std::min({beam.radius, beam.depth, layer_height > 0 ? layer_height : beam.depth}));
  if (input.has(keys::interpass_temperature) && layer_height == 0)
    throw input.error(keys::interpass_temperature, "this needs a deposit; remove this key");
  if (const double coolest = std::min(surroundings.coldest(), fixtures.coldest()); interpass_temperature <= coolest)
    throw input.error(keys::interpass_temperature, "the part never cools below its surroundings, which have {}",
                      units::temperature.format(coolest));
  lit_interval_ = lit_interval_of(*this);
  if (interval > 0 && end_time / interval > 1e7)
    throw input.error(keys::interval, "this gives {:.3g} rows, and the limit is ten million", end_time / interval);

  std::fill_n(cell_size.begin(), dimension,
              std::min(beam.radius / 3, bead_width > 0 && dimension == 3 ? bead_width / 2 : beam.radius));
  cell_size[up()] = beam.depth / 3;
  if (input.has(keys::cell_size)) std::ranges::copy(input.numbers(keys::cell_size, dimension), cell_size.begin());
}

double Process::coldest() const {
  return std::min({initial_temperature, surroundings.coldest(), fixtures.coldest(), feed_temperature});
}

Box Process::heated_box(const Point& centre) const {
  Box heated{centre, centre};
  for (int a = 0; a < up(); ++a) {
    heated.low[a] -= beam.reach();
    heated.high[a] += beam.reach();
  }
  heated.low[up()] -= beam.shape->reach * beam.depth;
  return heated;
}

double Process::next_output(double time) const {
  const auto up_to_end = [&](double next, double step) { return next < end_time - 1e-6 * step ? next : end_time; };
  if (interval > 0) return up_to_end((std::floor(time / interval + 1e-6) + 1) * interval, interval);
  const auto [dark_since, next_start] = path.wait_at(time);
  const double step = std::clamp(0.15 * (time - dark_since), lit_interval_, std::max(lit_interval_, end_time / 200));
  const bool ends_wait = next_start - dark_since > 2 * lit_interval_ && time + 1.5 * step > next_start;
  return up_to_end(ends_wait ? next_start : time + step, step);
}

std::vector<double> Process::output_times() const {
  std::vector<double> times{0};
  while (times.back() < end_time) times.push_back(next_output(times.back()));
  return times;
}

void Process::delay(std::size_t layer, double seconds) {
  path.delay(layer, seconds);
  if (ends_with_path_) end_time = path.end_time();
}

}  // namespace lamina::thermal
