#include "fem/tensile/specimen.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "fem/tensile/loading.h"
#include "fem/tensile/material.h"
#include "fem/tensile/outline.h"

namespace lamina::tensile {
namespace {

using Outline = Specimen::Outline;

/// Dimensions in mm; 0 where the standard leaves one to the user.
struct Shape {
  std::string_view name;
  std::string_view text;
  bool is_round = false;
  double width = 0, end_width = 0, thickness = 0, gauge = 0, parallel = 0, grips = 0, radius = 0, outer_radius = 0;
  Outline outline = Outline::shouldered;
};

const std::vector<Shape> shapes{
    {"bar", "a plain bar, as long as its gauge length; round if it has a diameter"},
    {"iso-527-1a", "ISO 527-2 type 1A", false, 10, 20, 4, 75, 80, 115, 24},
    {"iso-527-1b", "ISO 527-2 type 1B", false, 10, 20, 4, 50, 60, 115, 60},
    {"iso-527-1ba", "ISO 527-2 type 1BA", false, 5, 10, 2, 25, 30, 58, 30},
    {"astm-d638-i", "ASTM D638 type I", false, 13, 19, 3.2, 50, 57, 115, 76},
    {"astm-d638-iv", "ASTM D638 type IV", false, 6, 19, 3.2, 25, 33, 65, 14, 25},
    {"astm-e8-flat", "ASTM E8 sheet type; give the thickness", false, 12.5, 20, 0, 50, 57, 100, 12.5},
    {"astm-e8-round", "ASTM E8 round, 12.5 mm", true, 12.5, 20, 0, 50, 56, 80, 10},
    {.name = "notched",
     .text = "a bar of `end_width` with round notches down to `width` or `diameter`",
     .outline = Outline::notched},
    {.name = "holed", .text = "a flat bar of `width` with a round hole in its middle", .outline = Outline::holed},
    {.name = "top-hat",
     .text = "Sandia's shear specimen, in proportion to the `width` of its base",
     .width = 41.275,
     .outline = Outline::top_hat},
};

Key size(const std::string& name, std::string help) {
  return Key::quantity("specimen." + name, units::length, std::move(help)).positive(100);
}

const Key parallel_length = size("parallel_length", "Length of the narrow part of a named shape.");
const Key end_width = size("end_width", "Width or diameter of a named shape in the grips.");
const Key shoulder_radius = size("shoulder_radius", "Radius of a named shape's shoulders.");
const Key notch_radius = size("notch_radius", "Radius of the notches. One that is deeper than this is a U.");
const Key hole_diameter = size("hole_diameter", "Diameter of the hole.");
const Key support_radius = size("support_radius", "Radius of the rollers in bending; 5 mm if not given.");
const Key mesh_unit =
    Key::of_kind(Key::Kind::text, "specimen.mesh_unit", "The unit of length in that file, such as \"mm\".");
const Key fixed_grip = Key::of_kind(Key::Kind::text, "specimen.fixed_grip",
                                    "The physical group of the faces that are held; \"fixed\" if not given.");
const Key moving_grip = Key::of_kind(Key::Kind::text, "specimen.moving_grip",
                                     "The physical group of the faces that are pulled; \"moving\" if not given.");

ElementKind read_model(const Case& input, bool is_round) {
  if (!input.has(keys::model)) return is_round ? ElementKind::axisymmetric : ElementKind::plane_stress;
  const std::string& name = input.text(keys::model);
  if (name == "3d") return ElementKind::solid;
  if ((name == "axisymmetric") != is_round) {
    throw input.error(keys::model, "{} does not suit a {} specimen; use {} or 3d", name, is_round ? "round" : "flat",
                      is_round ? "axisymmetric" : "plane-stress");
  }
  return is_round ? ElementKind::axisymmetric : ElementKind::plane_stress;
}

void refuse(const Case& input, std::initializer_list<const Key*> unused, std::string_view why) {
  for (const Key* key : unused) {
    if (input.given(*key)) throw input.error(*key, "{}; remove this key", why);
  }
}

Specimen read_file_specimen(const Case& input) {
  refuse(input,
         {&keys::width, &keys::diameter, &parallel_length, &end_width, &shoulder_radius, &keys::grip_distance,
          &keys::ends, &keys::imperfection, &keys::cells, &keys::cell_size, &keys::growth, &notch_radius,
          &hole_diameter, &keys::span, &support_radius, &keys::symmetry},
         "the mesh file settles this");

  Specimen s;
  s.kind = read_kind(input);
  if (s.kind == TestKind::bending) throw input.error(keys::kind, "bending takes a flat bar, not a mesh file");
  s.file = {input.text(keys::mesh_file), input.unit(mesh_unit, units::length),
            input.has(fixed_grip) ? input.text(fixed_grip) : "fixed",
            input.has(moving_grip) ? input.text(moving_grip) : "moving"};
  s.is_clamped = true;
  s.model = input.has(keys::model) ? read_model(input, input.text(keys::model) == "axisymmetric")
                                   : (input.has(keys::thickness) ? ElementKind::plane_stress : ElementKind::solid);
  if (s.model == ElementKind::axisymmetric && s.kind == TestKind::shear)
    throw input.error(keys::kind, "an axisymmetric mesh cannot move sideways");
  if (s.model == ElementKind::plane_stress) s.thickness = input.number(keys::thickness);
  s.gauge_length = input.number_or(keys::gauge_length, 0);
  return s;
}

void read_beam(const Case& input, Specimen& s) {
  if (s.is_round || input.text(keys::shape) != "bar") throw input.error(keys::kind, "bending takes a flat bar");
  refuse(input, {&keys::gauge_length, &keys::grip_distance, &keys::ends, &keys::imperfection, &end_width, &keys::cells},
         "a beam has only a width, a thickness, a span and a size of cells");
  s.length = s.gauge_length = s.parallel_length = input.number(keys::span);
  s.support_radius = input.number_or(support_radius, 5e-3);
  if (s.length < 4 * s.thickness) throw input.error(keys::span, "the span must be at least four times the thickness");
}

void read_top_hat(const Case& input, Specimen& s) {
  if (s.kind != TestKind::shear) throw input.error(keys::kind, "a top hat is a test of shear");
  refuse(input,
         {&keys::gauge_length, &keys::grip_distance, &keys::ends, &keys::imperfection, &end_width, &keys::cells,
          &keys::growth},
         "a top hat has only a width, a thickness and a size of cells");
  s.length = s.gauge_length = top_hat::height * s.width;
}

/// Without a grip distance, the model is a piece of a longer specimen that reaches well past the notch or the hole.
void read_notch_or_hole(const Case& input, Specimen& s) {
  refuse(input, {&keys::imperfection}, "the outline starts the neck");
  if (s.outline == Outline::holed) {
    refuse(input, {&end_width}, "a holed bar has one width");
    s.hole_diameter = input.number(hole_diameter);
    if (s.hole_diameter > 0.9 * s.width)
      throw input.error(hole_diameter, "the hole may take at most 90 % of the width");
  } else {
    s.notch_radius = input.number(notch_radius);
    if (!(input.number(end_width) > s.width)) throw input.error(end_width, "the ends must be wider than the notch");
  }
  const double feature = s.outline == Outline::holed ? s.hole_diameter : 2 * notch_edge_length(s);
  s.gauge_length = input.has(keys::grip_distance)
                       ? input.number_or(keys::gauge_length, input.number(keys::grip_distance))
                       : input.number(keys::gauge_length);
  s.length = input.number_or(keys::grip_distance, std::max(s.gauge_length, feature + s.end_width));
  if (s.length < 1.1 * feature)
    throw input.error(keys::grip_distance, "this must be at least {}, to hold the outline",
                      units::length.format(1.1 * feature));
  if (s.gauge_length < s.hole_diameter) throw input.error(keys::gauge_length, "the extensometer must span the hole");
  s.is_clamped = input.has(keys::grip_distance) || s.kind == TestKind::shear;
}

void read_shoulders(const Case& input, const Shape& shape, Specimen& s) {
  const bool is_bar = shape.width == 0;
  if (is_bar) refuse(input, {&parallel_length, &end_width, &shoulder_radius}, "a bar has no shoulders");
  s.gauge_length = input.number(keys::gauge_length);
  s.length = input.number_or(keys::grip_distance, s.gauge_length);
  s.parallel_length = std::min(input.number_or(parallel_length, s.length), s.length);
  s.shoulder_radius = input.number_or(shoulder_radius, 0);
  s.outer_radius = shape.outer_radius * 1e-3;
  s.imperfection = input.number_or(keys::imperfection, is_bar ? 0 : 1e-3);
  s.is_clamped = !is_bar || (s.kind == TestKind::shear && s.imperfection > 0);
}

void read_outline(const Case& input, const Shape& shape, Specimen& s) {
  if (s.outline != Outline::notched) refuse(input, {&notch_radius}, "only the shape \"notched\" has notches");
  if (s.outline != Outline::holed) refuse(input, {&hole_diameter}, "only the shape \"holed\" has a hole");
  if (s.outline != Outline::shouldered || s.kind == TestKind::bending)
    refuse(input, {&parallel_length, &shoulder_radius}, "this specimen has no shoulders");
  if (s.kind != TestKind::bending) refuse(input, {&keys::span, &support_radius}, "this goes with bending");
  if (s.is_round && s.kind == TestKind::shear) throw input.error(keys::kind, "shear takes a flat specimen");
  if (s.kind == TestKind::bending) {
    read_beam(input, s);
  } else if (s.outline == Outline::top_hat) {
    read_top_hat(input, s);
  } else if (s.outline == Outline::shouldered) {
    read_shoulders(input, shape, s);
  } else {
    read_notch_or_hole(input, s);
  }
  if (input.has(keys::ends)) s.is_clamped = input.text(keys::ends) == "clamped";
  if (s.kind == TestKind::shear && s.outline != Outline::top_hat && !s.is_clamped && !s.is_uniform())
    throw input.error(keys::ends, "free ends cannot shear this specimen");
}

double default_cell_size(const Specimen& s) {
  if (s.kind == TestKind::bending) return s.thickness / 6;
  if (s.outline == Outline::top_hat) return s.width / 96;
  if (s.outline == Outline::shouldered) return s.width / (s.model == ElementKind::plane_stress ? 12 : 48);
  const double radius = s.notch_radius + s.hole_diameter / 2;
  return std::min(radius / 5, (s.width - s.hole_diameter) / (s.model == ElementKind::plane_stress ? 12 : 30));
}

void read_cells(const Case& input, Specimen& s) {
  const bool is_thick = s.kind == TestKind::bending || s.outline == Outline::top_hat;
  s.model = is_thick && !input.has(keys::model) ? ElementKind::solid : read_model(input, s.is_round);
  if (input.has(keys::cells)) {
    refuse(input, {&keys::cell_size}, "mesh.cells is given too");
    s.cells = input.numbers(keys::cells, s.model == ElementKind::solid && !s.is_round ? 3 : 2);
  }
  s.cell_size = input.number_or(keys::cell_size, default_cell_size(s));
  s.growth = input.number_or(keys::growth, input.has(keys::cells) || input.has(keys::cell_size) ? 0 : 0.1);
  const bool wants_whole = input.has(keys::symmetry) && input.text(keys::symmetry) == "none";
  if (wants_whole && (is_thick || s.model == ElementKind::axisymmetric))
    throw input.error(keys::symmetry, "a beam, a top hat and an axisymmetric model keep their symmetry");
  const bool is_skew = is_oblique(input) && has_directions(input, specimen_material()) && !forces_symmetry(input);
  if (is_skew && is_thick)
    throw input.error(
        keys::angle,
        "this specimen is solved with mirror planes, which oblique axes lack; set mesh.symmetry to forced");
  s.is_whole =
      !is_thick && s.model != ElementKind::axisymmetric && (wants_whole || is_skew || s.kind == TestKind::shear);
}

}  // namespace

namespace keys {
const Key shape =
    Key::choice("specimen.shape", choices_of(shapes), "The outline. Any of its dimensions can be overridden.")
        .otherwise("bar");
const Key gauge_length = size("gauge_length", "The length that the extensometer spans.");
const Key width = size("width", "Width of a flat specimen.");
const Key thickness = size("thickness", "Thickness of a flat specimen.");
const Key diameter = size("diameter", "Diameter of a round specimen.");
const Key grip_distance = size("grip_distance", "The free length between the grips.");
const Key span = size("span", "The distance between the supports in bending.");
const Key ends = Key::choice("specimen.ends",
                             {{"free", "they may contract (the default for a bar)"},
                              {"clamped", "they may not (the default for a named shape)"}},
                             "How the grips hold the ends.");
const Key imperfection =
    Key::quantity("specimen.imperfection", units::share,
                  "How much narrower the middle is than the ends of the parallel part. It starts the neck. "
                  "The default is 0 for a bar and 0.1 % for a named shape.")
        .within(0, 0.5);
const Key mesh_file = Key::of_kind(Key::Kind::path, "specimen.mesh",
                                   "A Gmsh file (ASCII) of quadrilaterals or hexahedra, in place of a shape.");
const Key model = Key::choice("mesh.model",
                              {{"plane-stress", "the default for a flat specimen"},
                               {"axisymmetric", "the default for a round one"},
                               {"3d", "hexahedra"}},
                              "The kind of element.");
const Key cells =
    Key::integer(
        "mesh.cells",
        "Cells along, across (or from axis to surface) and, for a flat specimen in 3D, through the whole specimen.")
        .within(1, 1e5)
        .list();
const Key cell_size =
    Key::quantity("mesh.cell_size", units::length,
                  "Length of the cells in the middle, in place of `cells`. The default follows the width.")
        .positive();
const Key growth = Key::quantity("mesh.growth", units::share,
                                 "How much longer each cell is than its inner neighbour. The default is 0 with `cells` "
                                 "or `cell_size`, else 10 %.")
                       .within(0, 1);
const Key symmetry =
    Key::choice("mesh.symmetry",
                {{"auto", "those that the test and the material have (the default)"},
                 {"none", "the whole length and width are solved"},
                 {"forced", "all, even for oblique material axes, whose shear strain is then left out"}},
                "The mirror planes that the mesh uses.");
}  // namespace keys

std::vector<Key> specimen_keys() {
  return {keys::shape,   keys::gauge_length, keys::width,         keys::thickness, keys::diameter,     parallel_length,
          end_width,     shoulder_radius,    keys::grip_distance, keys::ends,      keys::imperfection, notch_radius,
          hole_diameter, keys::span,         support_radius,      keys::mesh_file, mesh_unit,          fixed_grip,
          moving_grip,   keys::model,        keys::cells,         keys::cell_size, keys::growth,       keys::symmetry};
}

bool forces_symmetry(const Case& input) { return input.has(keys::symmetry) && input.text(keys::symmetry) == "forced"; }

double Specimen::area() const {
  if (outline == Outline::top_hat) return 2 * top_hat::ligament * width * thickness;
  return is_round ? std::numbers::pi * width * width / 4 : (width - hole_diameter) * thickness;
}

double Specimen::half_width(double x) const {
  const double beyond = x - parallel_length / 2;
  if (beyond <= 0) return width / 2 * (1 + imperfection * beyond / (parallel_length / 2));
  // Two arcs that meet with a common tangent; the second has no size if the shoulder ends in a corner.
  const auto rise = [](double radius, double run) {
    return radius - std::sqrt(std::max(0.0, radius * radius - run * run));
  };
  const double radii = shoulder_radius + outer_radius;
  const double step = (end_width - width) / 2;
  const double run = step < radii ? std::sqrt(step * (2 * radii - step)) : radii;
  if (beyond >= run) return end_width / 2;
  if (beyond <= run * shoulder_radius / radii) return width / 2 + rise(shoulder_radius, beyond);
  return end_width / 2 - rise(outer_radius, run - beyond);
}

Case with_shape_dimensions(const Case& input) {
  const Shape& shape = choose(shapes, input.text(keys::shape));
  Parameters implied;
  const auto imply = [&](const Key& key, double millimetres) {
    if (millimetres > 0 && !input.has(key)) implied.push_back({key.name, millimetres * 1e-3});
  };
  imply(shape.is_round ? keys::diameter : keys::width, shape.width);
  imply(end_width, shape.end_width);
  imply(keys::thickness, shape.thickness);
  imply(keys::gauge_length, shape.gauge);
  imply(parallel_length, shape.parallel);
  imply(keys::grip_distance, shape.grips);
  imply(shoulder_radius, shape.radius);
  if (shape.outline == Outline::top_hat)
    imply(keys::thickness, top_hat::thickness * input.number_or(keys::width, shape.width * 1e-3) * 1e3);
  return input.with(implied);
}

Specimen read_specimen(const Case& given) {
  if (given.has(keys::mesh_file)) return read_file_specimen(given);
  refuse(given, {&mesh_unit, &fixed_grip, &moving_grip}, "this goes with specimen.mesh");
  const Shape& shape = choose(shapes, given.text(keys::shape));
  const Case input = with_shape_dimensions(given);

  Specimen s;
  s.kind = read_kind(input);
  s.outline = shape.outline;
  s.is_round = shape.width == 0 && s.outline != Outline::holed ? input.has(keys::diameter) : shape.is_round;
  if (s.is_round) refuse(input, {&keys::width, &keys::thickness}, "the specimen is round");
  if (!s.is_round) refuse(input, {&keys::diameter}, "the specimen is flat");
  s.width = input.number(s.is_round ? keys::diameter : keys::width);
  s.thickness = s.is_round ? 0 : input.number(keys::thickness);
  s.end_width = input.number_or(end_width, s.width);
  read_outline(input, shape, s);
  if (s.end_width < s.width) throw input.error(end_width, "the ends must be at least as wide as the middle");
  if (s.gauge_length > s.length * (1 + 1e-12)) {
    throw input.error(keys::gauge_length, "this is more than the {} between the grips", units::length.format(s.length));
  }
  read_cells(input, s);
  return s;
}

}  // namespace lamina::tensile
