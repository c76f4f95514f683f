#include "workflows/distortion/keys.h"

#include <algorithm>

#include "core/named_tables.h"
#include "core/text.h"
#include "workflows/distortion/solid_keys.h"

namespace lamina::distortion {
namespace {

Key place(std::string name, std::string help) {
  return Key::quantity(std::move(name), units::length, std::move(help)).within(-100, 100);
}

const Key enabled = Key::of_kind(
    Key::Kind::flag, "mechanics.enabled",
    "Whether `thermal simulate` also finds stress. By default it does if the case has a table `[mechanics]`.");
const Key clamp_low =
    place("mechanics.clamps.*.low", "A clamp holds the substrate's surface between this corner and the next.").list();
const Key clamp_high = place("mechanics.clamps.*.high", "The opposite corner.").list();
const Key clamp_holds = Key::of_kind(Key::Kind::text, "mechanics.clamps.*.holds",
                                     "The directions that it holds, such as \"z\". The default is all.");
const Key table = Key::of_kind(Key::Kind::flag, "mechanics.table",
                               "The substrate's bottom rests on a plane that only pushes. The default is false.");
const Key cut_height = place("mechanics.cut_height", "After release, the part is cut from the plate at this height.");
const Key cell_size =
    Key::quantity("mechanics.cell_size", units::length,
                  "Of the mesh for stress, along each axis, near the path. The default is half a bead "
                  "wide, or what 5,000 cells allow.")
        .positive(100)
        .list();
const Key travel = Key::quantity("mechanics.travel", units::length,
                                 "How far the beam moves in one increment of stress. The default is two radii, or what "
                                 "300 increments allow, and at most a third of a layer.")
                       .within(1e-6, 1e4);
const SolidKeys substrate_solid("substrate.material");
const SolidKeys deposit_solid("deposit.material");

std::array<bool, 3> read_holds(const Case& input, const Key& key, int dimension) {
  const std::string letters = input.has(key) ? lower(input.text(key)) : "xyz";
  const std::string_view axes = std::string_view("xyz").substr(0, dimension);
  if (letters != "xyz" && (letters.empty() || letters.find_first_not_of(axes) != std::string::npos))
    throw input.error(key, "give some of the letters {}; {} is the height", axes, axes.back());
  std::array<bool, 3> holds{};
  for (int a = 0; a < dimension; ++a) holds[a] = letters.find(axes[a]) != std::string::npos;
  return holds;
}

std::vector<Clamp> read_clamps(const Case& input, int dimension) {
  std::vector<Clamp> clamps;
  for (const std::string& name : table_names(input, {clamp_low, clamp_high, clamp_holds})) {
    const Key low = in_table(clamp_low, name);
    const Key high = in_table(clamp_high, name);
    Clamp& clamp = clamps.emplace_back(Clamp{fmt::format("{}: mechanics.clamps.{}", input.origin(low), name),
                                             {},
                                             read_holds(input, in_table(clamp_holds, name), dimension)});
    std::ranges::copy(input.numbers(low, dimension), clamp.box.low.begin());
    std::ranges::copy(input.numbers(high, dimension), clamp.box.high.begin());
    if (!std::ranges::equal(clamp.box.low, clamp.box.high, std::less_equal{}))
      throw input.error(high, "no coordinate of this corner may be less than that of `low`");
  }
  return clamps;
}

double read_cut_height(const Case& input, const Process& process) {
  const double height = input.number(cut_height);
  const double bottom = process.substrate.bounds.low[process.up()];
  const double top = std::max(process.substrate.bounds.high[process.up()], process.deposit_bounds.high[process.up()]);
  if (height <= bottom + thermal::length_tolerance || height >= top - thermal::length_tolerance)
    throw input.error(cut_height, "this misses the job, which runs from {} to {} in height",
                      units::length.format(bottom), units::length.format(top));
  return height;
}

}  // namespace

std::vector<Key> mechanics_keys() {
  return Schema({{enabled, table, cut_height, cell_size, travel, clamp_low, clamp_high, clamp_holds},
                 substrate_solid.all(),
                 deposit_solid.all()})
      .keys();
}

bool asks_for_stress(const Case& input) {
  return input.has(enabled) ? input.flag(enabled)
                            : !input.members(Key::of_kind(Key::Kind::text, "mechanics.*", "")).empty();
}

Setup read_setup(const Case& input, const Process& process, post::Report& report) {
  Setup setup;
  for (std::size_t alloy = 0; alloy < process.alloys.size(); ++alloy)
    setup.solids.emplace_back(
        read_solid(input, alloy == 0 ? substrate_solid : deposit_solid, process.alloys[alloy].solidus, report));
  setup.clamps = read_clamps(input, process.dimension);
  setup.has_table = input.has(table) && input.flag(table);
  if (input.has(cut_height)) setup.cut_height = read_cut_height(input, process);
  if (input.has(cell_size))
    std::ranges::copy(input.numbers(cell_size, process.dimension), setup.cell_size.emplace().begin());
  if (input.has(travel)) setup.travel = input.number(travel);
  return setup;
}

}  // namespace lamina::distortion
