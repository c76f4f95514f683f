#include "fem/process/beam.h"

#include <cmath>

#include "fem/process/readers/path_file.h"

namespace lamina::thermal {
namespace {

// q ∝ exp(-3 ξ²/c² - 3 y²/a² - 3 d²/b²), with one c ahead and another behind (Goldak, Chakravarti and Bibby 1984).
const std::vector<Beam::Shape>& shapes() {
  constexpr auto bell = [](double square) { return std::exp(-3 * square); };
  constexpr auto under_bell = [](double depth) { return std::erf(std::sqrt(3.0) * depth); };
  constexpr auto disc = [](double square) { return square <= 1 ? 1.0 : 0.0; };
  constexpr auto even = [](double depth) { return std::min(depth, 1.0); };
  static const std::vector<Beam::Shape> table{
      {"gaussian", "exp(-3 r²/radius² - 3 d²/depth²), at the depth d below the top of the layer", 1.75, bell,
       under_bell},
      {"goldak", "the same, with `front_length` and `rear_length` for the radius along the path", 1.75, bell,
       under_bell},
      {"top-hat", "even, in a cylinder of that radius and depth", 1, disc, even},
      {"ring", "the same, but only outside `inner_radius`", 1, disc, even},
  };
  return table;
}

Key length(std::string name, std::string help) {
  return Key::quantity(std::move(name), units::length, std::move(help)).within(1e-7, 100);
}

const Key shape_key =
    Key::choice("beam.shape", choices_of(shapes()), "The density of its power.").otherwise("gaussian");
const Key absorptivity_key =
    Key::quantity("beam.absorptivity", units::number, "The part of the power that the material takes.").within(0, 1);
const Key inner_key = length("beam.inner_radius", "Of a ring.");
const Key front_key = length("beam.front_length",
                             "Of Goldak's front half. The halves' powers are as their lengths, so they join smoothly.");
const Key rear_key = length("beam.rear_length", "Of its rear half.");

}  // namespace

namespace keys {
const Key beam_radius = length("beam.radius", "The radius in that formula.");
const Key beam_depth = length("beam.depth", "The depth in it.");
const Key spill =
    Key::choice("beam.spill",
                {{"passes", "it goes on to what lies beneath, or is lost (the default in 3D)"},
                 {"absorbed", "the material at the focus takes it too (the default for goldak, and in 2D)"}},
                "What becomes of the part of the spot that misses the material at the focus.");
}  // namespace keys

std::vector<Key> beam_keys() {
  return {keys::power, absorptivity_key, shape_key, keys::beam_radius, keys::beam_depth,
          front_key,   rear_key,         inner_key, keys::spill};
}

Beam::Beam(const Case& input, int dimension)
    : shape(&choose(shapes(), input.text(shape_key))),
      absorptivity(input.number(absorptivity_key)),
      radius(input.number(keys::beam_radius)),
      depth(input.number(keys::beam_depth)),
      front(shape->name == "goldak" ? input.number(front_key) : radius),
      rear(shape->name == "goldak" ? input.number(rear_key) : radius),
      inner_radius(shape->name == "ring" ? input.number(inner_key) : 0),
      spills(input.has(keys::spill) ? input.text(keys::spill) == "passes" : dimension == 3 && shape->name != "goldak") {
  if (shape->name != "ring" && input.has(inner_key))
    throw input.error(inner_key, "this goes with beam.shape = \"ring\"");
  if (inner_radius > 0.9 * radius) throw input.error(inner_key, "this may be at most 90 % of beam.radius");
  for (const Key* key : {&front_key, &rear_key}) {
    if (shape->name != "goldak" && input.has(*key)) throw input.error(*key, "this goes with beam.shape = \"goldak\"");
  }
}

double Beam::density(double ahead, double aside) const {
  if (ahead * ahead + aside * aside < inner_radius * inner_radius) return 0;
  const double along = ahead / (ahead > 0 ? front : rear);
  return shape->density(along * along + aside * aside / (radius * radius));
}

}  // namespace lamina::thermal
