#include "fem/thermal/process.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lamina::thermal {
namespace {

Key length(std::string name, std::string help) {
  return Key::quantity(std::move(name), units::length, std::move(help)).positive(100);
}
Key temperature(std::string name, std::string help) {
  return Key::quantity(std::move(name), units::temperature, std::move(help)).positive(1e4);
}
Key convection(std::string name, std::string help) {
  return Key::quantity(std::move(name), units::heat_transfer, std::move(help)).within(0, 1e7);
}

const Key dimension_key = Key::integer("dimension", "2 for a section along the path, or 3.").within(2, 3);
const Key thickness_key = length("thickness", "Out of plane, in 2D. No heat leaves through those faces.");
const AlloyKeys substrate_alloy("substrate.material", "The substrate's alloy: a file with the keys below, or a name.");
const Key size_key = length("substrate.size", "The substrate is a box of this size, its height last.").list();
const Key origin_key = Key::quantity("substrate.origin", units::length,
                                     "The corner of the top face where x and y are least. The default is 0.")
                           .within(-100, 100)
                           .list();
const Key initial_key = temperature("substrate.initial_temperature", "At time 0.");
const AlloyKeys deposit_alloy("deposit.material",
                              "The deposit's alloy. Without one, the beam passes over the bare substrate.");
const Key layer_key = length("deposit.layer_height", "Height of a bead.");
const Key bead_key = length("deposit.bead_width", "Width of a bead, in 3D.");
const Key feed_key = temperature(
    "deposit.feed_temperature", "Material arrives with this temperature's enthalpy. The default is the surroundings'.");
const Key power_key = Key::quantity("beam.power", units::power, "Power of the beam.").within(0, 1e6);
const Key absorptivity_key =
    Key::quantity("beam.absorptivity", units::number, "The part of the power that the material takes.").within(0, 1);
const Key radius_key = length(
    "beam.radius", "Power density falls as exp(-3 r²/radius² - 3 d²/depth²) at depth d below the top of the layer.");
const Key depth_key = length("beam.depth", "The depth in that formula.");
const Key ambient_key = temperature("surroundings.temperature", "For convection and radiation.");
const Key convection_key =
    convection("surroundings.convection", "On every free face but the bottom. Those faces radiate too.");
const Key bottom_key = convection("surroundings.bottom_convection", "On the bottom face, which does not radiate.");
const Key coarsen_key =
    Key::of_kind(Key::Kind::flag, "mesh.coarsen", "Let cells grow away from the path.").otherwise("true");

bool has_deposit(const Case& input) {
  static const Key family = Key::of_kind(Key::Kind::text, "deposit.*", "");
  return !input.members(family).empty();
}

Box read_substrate(const Case& input, int dimension) {
  const auto& size = input.numbers(size_key, dimension);
  Box box;
  if (input.has(origin_key)) std::ranges::copy(input.numbers(origin_key, dimension), box.low.begin());
  box.high = box.low;
  for (int a = 0; a + 1 < dimension; ++a) box.high[a] += size[a];
  box.low[dimension - 1] -= size.back();
  return box;
}

Box read_wall(const Case& input, const Process& process) {
  const Pass& first = process.path.passes().front();
  const Point end = first.position(first.end_time);
  Box wall;
  for (int a = 0; a < process.up(); ++a) {
    const bool is_across = std::abs(first.direction[a]) < 1e-9;
    if (!is_across && std::abs(first.direction[a]) < 1 - 1e-12)
      throw input.error(keys::path_end, "a wall must run along x or along y");
    const double margin = is_across ? input.number(bead_key) / 2 : 0;
    wall.low[a] = std::min(first.from[a], end[a]) - margin;
    wall.high[a] = std::max(first.from[a], end[a]) + margin;
  }
  wall.low[process.up()] = process.substrate.high[process.up()];
  wall.high[process.up()] = process.path.passes().back().from[process.up()];
  return wall;
}

void check_path_is_on_substrate(const Case& input, const Process& process) {
  const Pass& first = process.path.passes().front();
  for (const auto& [key, time] :
       {std::pair(&keys::path_start, first.start_time), std::pair(&keys::path_end, first.end_time)}) {
    Point place = first.position(time);
    place[process.up()] = process.substrate.high[process.up()];
    if (process.substrate.holds(place, 1e-9)) continue;
    throw input.error(*key, "{} there; move it onto the substrate, which runs from x = {} to {}",
                      process.wall ? "the bead rests on nothing" : "the beam meets no material",
                      units::length.format(process.substrate.low[0]), units::length.format(process.substrate.high[0]));
  }
}

}  // namespace

namespace keys {
const Key end_time =
    Key::quantity("end_time", units::time, "The default is the end of the last layer's wait.").positive(1e8);
const Key cell_size =
    length("mesh.cell_size", "Along each axis, near the path. The default is a third of the beam's radius and depth.")
        .list();
const Key interval =
    Key::quantity("output.interval", units::time, "Between the rows of the histories. The default gives 1,000 rows.")
        .within(1e-8, 1e8);
}  // namespace keys

std::vector<Key> process_keys() {
  return Schema({{dimension_key, thickness_key, keys::end_time, size_key, origin_key, initial_key},
                 substrate_alloy.all(),
                 {layer_key, bead_key, feed_key},
                 deposit_alloy.all(),
                 scan_path_keys(),
                 {power_key, absorptivity_key, radius_key, depth_key, ambient_key, convection_key, bottom_key,
                  keys::cell_size, coarsen_key, keys::interval}})
      .keys();
}

bool Box::holds(const Point& place, double tolerance) const {
  for (int a = 0; a < 3; ++a) {
    if (place[a] < low[a] - tolerance || place[a] > high[a] + tolerance) return false;
  }
  return true;
}

Process::Process(const Case& input)
    : dimension(static_cast<int>(input.integer(dimension_key))),
      thickness(dimension == 2 ? input.number(thickness_key) : 1),
      substrate(read_substrate(input, dimension)),
      alloys{read_alloy(input, substrate_alloy)},
      initial_temperature(input.number(initial_key)),
      layer_height(has_deposit(input) ? input.number(layer_key) : 0),
      feed_temperature(input.number_or(feed_key, input.number(ambient_key))),
      path(input, dimension, substrate.high[up()], layer_height),
      beam{input.number(power_key) * input.number(absorptivity_key), input.number(radius_key), input.number(depth_key)},
      surroundings{input.number(ambient_key), input.number(convection_key), input.number(bottom_key)},
      end_time(input.number_or(keys::end_time, path.passes().back().end_time + input.number(keys::idle_time))),
      interval(input.number_or(keys::interval, end_time / 1000)),
      coarsens(input.flag(coarsen_key)) {
  if (dimension == 3 && input.has(thickness_key)) throw input.error(thickness_key, "this is for 2D only; remove it");
  if (dimension == 2 && input.has(bead_key))
    throw input.error(bead_key, "in 2D a bead is as wide as `thickness`; remove this key");
  if (has_deposit(input)) {
    alloys.push_back(read_alloy(input, deposit_alloy));
    wall = read_wall(input, *this);
  }
  check_path_is_on_substrate(input, *this);
  for (int a = 0; wall && a < up(); ++a) {
    if (wall->low[a] < substrate.low[a] - 1e-9 || wall->high[a] > substrate.high[a] + 1e-9)
      throw input.error(keys::path_start, "the bead's side rests on nothing; move the path inwards");
  }
  if (end_time / interval > 1e7)
    throw input.error(keys::interval, "this gives {:.3g} rows, and the limit is ten million", end_time / interval);

  std::fill_n(cell_size.begin(), dimension, beam.radius / 3);
  cell_size[up()] = beam.depth / 3;
  if (input.has(keys::cell_size)) std::ranges::copy(input.numbers(keys::cell_size, dimension), cell_size.begin());
}

double Process::coldest() const { return std::min({initial_temperature, surroundings.temperature, feed_temperature}); }

double Process::birth_time(const Point& place) const {
  const double height = place[up()] - substrate.high[up()];
  if (height <= 0) return -std::numeric_limits<double>::infinity();
  const Pass& pass = path.passes()[std::min(static_cast<std::size_t>(height / layer_height), path.passes().size() - 1)];
  return pass.start_time + std::max(0.0, pass.along(place) - beam.radius) / pass.speed;
}

std::vector<double> Process::output_times() const {
  std::vector<double> times;
  while (static_cast<double>(times.size()) * interval < end_time - 1e-6 * interval)
    times.push_back(static_cast<double>(times.size()) * interval);
  times.push_back(end_time);
  return times;
}

}  // namespace lamina::thermal
