#include "workflows/campaign/specimens.h"

#include "fem/tensile/loading.h"

namespace lamina::tensile {
namespace {

const std::string origin = "the fit";

/// Only what `tensile simulate` needs of the test.
Case bare(const Case& input) {
  Case result =
      Case(input.schema()).with_section("specimen", input).with_section("mesh", input).with_section("solver", input);
  for (const Key* key : {&keys::kind, &keys::angle, &keys::axes, &keys::temperature})
    result = result.with_section(key->name, input);
  return result;
}

/// A virtual specimen's travel is that of its grips.
Case between_grips(const VirtualSpecimen& virtual_specimen) {
  const Case input = bare(virtual_specimen.input);
  return input.with({{keys::gauge_length.name, read_specimen(input).length}});
}

/// A square bar of one cell, or of four if its axes are oblique.
Case one_cell(const Case& input, double area, double length) {
  const Case bar = bare(input)
                       .without("specimen")
                       .without("mesh")
                       .with({{keys::width.name, std::sqrt(area)},
                              {keys::thickness.name, std::sqrt(area)},
                              {keys::gauge_length.name, length}});
  return bar.with(keys::cells.name, std::vector<double>{1, 1})
      .with(keys::symmetry, {is_oblique(input) ? "none" : "auto"}, origin);
}

Case with_mirrors(const Case& specimen) {
  const bool may_force = is_oblique(specimen) && !specimen.has(keys::symmetry) && !specimen.has(keys::mesh_file);
  return may_force ? specimen.with(keys::symmetry, {"forced"}, origin) : specimen;
}

/// `input` has the user's own wishes.
Case with_neck_mesh(Case specimen, const Case& input, bool is_metal) {
  specimen = specimen.with_section("mesh", input);
  const Specimen s = read_specimen(with_mirrors(specimen));
  if (input.has(keys::cells)) return specimen;
  const bool is_solid = necks_in_solids(input, is_metal, s.thickness);
  if (is_solid) specimen = specimen.with(keys::model, {"3d"}, origin);
  double size = s.is_round ? s.width / 24
                           : (is_solid ? std::min(s.thickness / 6, s.width / 18) : (s.width - s.hole_diameter) / 8);
  if (const double radius = s.notch_radius + s.hole_diameter / 2; radius > 0) size = std::min(size, radius / 5);
  return specimen.with({{keys::cell_size.name, input.number_or(keys::cell_size, size)},
                        {keys::growth.name, input.number_or(keys::growth, is_solid || s.is_round ? 0.2 : 0.1)}});
}

/// Sizes that the specimen lacks are the means of those that were measured.
Case with_measured_sizes(Case input) {
  namespace measurement = calibration::keys;
  if (input.has(keys::mesh_file)) return input;
  const bool has_gauge = read_kind(input) != TestKind::bending && input.text(keys::shape) != "top-hat";
  for (const auto& [own, measured] : {std::pair(&keys::width, &measurement::width),
                                      {&keys::thickness, &measurement::thickness},
                                      {&keys::diameter, &measurement::diameter},
                                      {&keys::gauge_length, &measurement::gauge_length},
                                      {&keys::grip_distance, &measurement::grip_distance}}) {
    const bool is_length = own == &keys::gauge_length || own == &keys::grip_distance;
    if (input.has(*own) || !input.has(*measured) || (is_length && !has_gauge)) continue;
    const std::vector<double>& values = input.numbers(*measured);
    input = input.with(
        {{own->name, std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size())}});
  }
  const bool is_crosshead = input.has(measurement::sensor) && input.text(measurement::sensor) == "crosshead";
  if (input.has(keys::grip_distance) && (is_crosshead || !input.has(keys::gauge_length)))
    input = input.with({{keys::gauge_length.name, input.number(keys::grip_distance)}});
  return input;
}

}  // namespace

VirtualSpecimen add_plain_specimens(Experiment& test) {
  const MeasuredTests& replicates = test.replicates;
  const Case input =
      (test.input.text(keys::shape) == "bar" ? test.input.without("specimen") : test.input).without("mesh");
  VirtualSpecimen first = make_virtual_specimen(input, replicates, false);
  test.quick = first.is_uniform ? one_cell(input, first.area, first.length) : with_mirrors(between_grips(first));
  const auto falls = std::ranges::count_if(replicates, &PreparedTest::falls_after_peak);
  const bool necks = 2 * falls >= std::ssize(replicates);
  test.is_cut_at_peak = necks && !can_neck(input, replicates);
  test.quick_holds_throughout = !necks || test.is_cut_at_peak;
  if (test.quick_holds_throughout) {
    test.specimen = *test.quick;
    return first;
  }
  Case necking = between_grips(make_virtual_specimen(input, replicates, true));
  for (const Key* key : {&keys::imperfection, &keys::ends}) {
    if (test.input.has(*key)) necking = necking.with_section(key->name, test.input);
  }
  test.specimen = with_mirrors(with_neck_mesh(necking, test.input, test.is_metal()));
  return first;
}

void add_other_specimens(bool is_metal, Experiment& test) {
  test.specimen = with_mirrors(bare(with_measured_sizes(test.input)));
  const Specimen s = read_specimen(test.specimen);
  if (s.is_uniform()) {
    test.quick = test.specimen = one_cell(test.input, s.area(), s.gauge_length);
    test.quick_holds_throughout = true;
  } else if (s.file.path.empty() && (s.kind == TestKind::tension || s.kind == TestKind::compression)) {
    test.specimen = with_mirrors(with_neck_mesh(test.specimen, test.input, is_metal));
  }
}

void allow_directions(Experiment& test) {
  for (Case* specimen : {&test.specimen, test.quick ? &*test.quick : &test.specimen}) {
    if (!specimen->has(keys::model) && read_specimen(*specimen).is_round)
      *specimen = specimen->with(keys::model, {"3d"}, origin);
  }
}

}  // namespace lamina::tensile
