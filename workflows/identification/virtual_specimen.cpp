#include "workflows/identification/virtual_specimen.h"

#include "core/table.h"

namespace lamina::tensile {
namespace {

bool has_shoulders(const Case& input) { return input.text(keys::shape) != "bar"; }

/// A record with the tests' mean sizes.
calibration::Record mean_record(const MeasuredTests& tests) {
  using calibration::Sizes;
  calibration::Record mean;
  mean.is_extensometer = tests.front().record.is_extensometer;
  for (const auto size : {&Sizes::width, &Sizes::thickness, &Sizes::diameter, &Sizes::area, &Sizes::gauge_length,
                          &Sizes::grip_distance}) {
    const bool is_known =
        std::ranges::all_of(tests, [&](const PreparedTest& test) { return test.record.sizes.*size > 0; });
    mean.sizes.*size = is_known ? mean_of(tests, [&](const PreparedTest& test) { return test.record.sizes.*size; }) : 0;
  }
  mean.length = mean_of(tests, [](const PreparedTest& test) { return test.record.length; });
  return mean;
}

/// A plain bar of the record's length. While strain is uniform any size serves, so unknown ones are filled in.
Case plain_bar(const Case& input, const calibration::Record& record) {
  const calibration::Sizes& sizes = record.sizes;
  Case bar = input.without("specimen")
                 .without("mesh")
                 .with({{keys::gauge_length.name, record.length > 0 ? record.length : 0.05}});
  if (sizes.diameter > 0) return bar.with({{keys::diameter.name, sizes.diameter}});
  const double area = sizes.area > 0 ? sizes.area : 40e-6;
  const double width = sizes.width * sizes.thickness > 0 ? std::max(sizes.width, sizes.thickness) : std::sqrt(area);
  return bar.with({{keys::width.name, width}, {keys::thickness.name, area / width}});
}

Case with_neck_mesh(Case virtual_specimen, const Case& input, bool is_metal) {
  const bool is_round = virtual_specimen.has(keys::diameter);
  const double width = virtual_specimen.number(is_round ? keys::diameter : keys::width);
  const double thickness = virtual_specimen.number_or(keys::thickness, 0);
  const bool is_solid = necks_in_solids(input, is_metal, thickness);
  if (is_solid) virtual_specimen = virtual_specimen.with(keys::model, {"3d"}, "the fit");
  if (input.has(keys::cell_size))
    return virtual_specimen.with({{keys::cell_size.name, input.number(keys::cell_size)},
                                  {keys::growth.name, input.number_or(keys::growth, is_solid ? 0.15 : 0)}});
  const double size = is_round ? width / 20 : (is_solid ? std::sqrt(width * thickness) / 24 : width / 8);
  return virtual_specimen.with({{keys::cell_size.name, size}, {keys::growth.name, is_solid ? 0.12 : 0.1}});
}

}  // namespace

bool necks_in_solids(const Case& input, bool is_metal, double thickness) {
  if (input.has(keys::model)) return input.text(keys::model) == "3d";
  return is_metal && input.number_or(keys::cell_size, 0) < thickness / 2;
}

calibration::Sizes usual_sizes(const Case& input) {
  const Case shaped = with_shape_dimensions(input);
  const auto size = [&](const Key& key) { return shaped.number_or(key, 0); };
  return {size(keys::width),        size(keys::thickness),    size(keys::diameter), 0,
          size(keys::gauge_length), size(keys::grip_distance)};
}

bool follows_shape(const Case& input, const calibration::Record& record) {
  return has_shoulders(input) && !record.is_extensometer && !record.lacks_area && record.length > 0;
}

Case with_sizes(const Case& input, const calibration::Record& record) {
  const Case shaped = with_shape_dimensions(input);
  const calibration::Sizes& sizes = record.sizes;
  Parameters changed;
  if (shaped.has(keys::diameter)) {
    changed.push_back({keys::diameter.name, std::sqrt(4 / M_PI * sizes.area)});
  } else {
    const double width = sizes.width > 0 ? sizes.width : shaped.number(keys::width);
    changed = {{keys::width.name, width}, {keys::thickness.name, sizes.area / width}};
  }
  if (!has_shoulders(input)) {
    changed.push_back({keys::gauge_length.name, record.length});
    return shaped.without(keys::grip_distance.name).with(changed);
  }
  changed.push_back({keys::grip_distance.name, sizes.grip_distance});
  changed.push_back({keys::gauge_length.name, std::min(shaped.number(keys::gauge_length), sizes.grip_distance)});
  return shaped.with(changed);
}

double equivalent_length(const Case& input) {
  const Specimen specimen = read_specimen(input);
  constexpr int slices = 1000;
  double length = 0;
  for (int i = 0; i < slices; ++i) {
    const double ratio = specimen.width / 2 / specimen.half_width((i + 0.5) / slices * specimen.length / 2);
    length += (specimen.is_round ? ratio * ratio : ratio) * specimen.length / slices;
  }
  return length;
}

bool can_neck(const Case& input, const MeasuredTests& tests) {
  const calibration::Record mean = mean_record(tests);
  if (follows_shape(input, mean)) return true;
  return mean.sizes.diameter + mean.sizes.width * mean.sizes.thickness > 0 &&
         std::ranges::all_of(tests, [](const PreparedTest& t) { return t.record.length > 0; });
}

VirtualSpecimen make_virtual_specimen(const Case& input, const MeasuredTests& tests, bool necks) {
  const calibration::Record mean = mean_record(tests);
  if (input.has(keys::mesh_file))
    throw input.error(keys::mesh_file, "a calibration takes a named shape or a bar, not a mesh file");
  const bool is_shaped = follows_shape(input, mean);
  const bool is_described =
      !has_shoulders(input) && input.has(keys::gauge_length) && mean.sizes.area > 0 && mean.length > 0;
  Case virtual_specimen = is_shaped || is_described ? with_sizes(input, mean) : plain_bar(input, mean);
  const double width = virtual_specimen.number(virtual_specimen.has(keys::diameter) ? keys::diameter : keys::width);
  if (!is_described && !virtual_specimen.has(keys::cells)) {
    if (necks && !is_shaped) virtual_specimen = virtual_specimen.with({{keys::imperfection.name, 0.002}});
    if (necks) {
      virtual_specimen = with_neck_mesh(virtual_specimen, input, are_metal(tests));
    } else if (is_shaped) {
      virtual_specimen = virtual_specimen.with({{keys::cell_size.name, width / 2}, {keys::growth.name, 0.1}});
    } else {
      virtual_specimen = virtual_specimen.with(keys::cells.name, std::vector<double>{1, 1});
    }
  }

  const double area = read_specimen(virtual_specimen).area();
  // The waist that starts the neck must not weaken the specimen as a whole.
  if (!is_described)
    virtual_specimen =
        virtual_specimen.with({{(virtual_specimen.has(keys::diameter) ? keys::diameter : keys::width).name,
                                width / (1 - read_specimen(virtual_specimen).imperfection / 2)}});
  const Specimen specimen = read_specimen(virtual_specimen);
  const std::string text = is_shaped
                               ? fmt::format("the {} specimen between its grips", input.text(keys::shape))
                               : (specimen.is_uniform() ? "a bar with uniform strain"
                                                        : fmt::format("a bar {} long and {} narrower in its middle",
                                                                      units::length.format(specimen.length),
                                                                      units::share.format(specimen.imperfection)));
  return {virtual_specimen, is_shaped ? equivalent_length(virtual_specimen) : specimen.length, area,
          specimen.is_uniform(), text};
}

VirtualSpecimen loaded_with(VirtualSpecimen virtual_specimen, const Case& material, const Parameters& sizes) {
  virtual_specimen.input = virtual_specimen.input.with_section("material", material).with(sizes);
  return virtual_specimen;
}

std::optional<VirtualSpecimen> coarsened(const VirtualSpecimen& virtual_specimen) {
  const Specimen specimen = read_specimen(virtual_specimen.input);
  if (specimen.dimension() < 3 || !specimen.cells.empty() || specimen.growth == 0 ||
      specimen.end_width > specimen.width)
    return {};
  VirtualSpecimen coarse = virtual_specimen;
  coarse.input = virtual_specimen.input.with(
      {{keys::cell_size.name, 2 * specimen.cell_size}, {keys::growth.name, std::min(2 * specimen.growth, 1.0)}});
  return coarse;
}

std::vector<double> model_strains(const MeasuredTests& tests, double last, std::size_t in_knee, std::size_t beyond) {
  const double elastic =
      mean_of(tests, [](const PreparedTest& test) { return test.proof_stress.value_or(test.strength) / test.modulus; });
  const double end = 1.01 * last + 0.05 * elastic;
  std::vector<double> strains = evenly_spaced(0, std::min(2.5 * elastic, 0.5 * end), in_knee + 1);
  const std::vector<double> rest = evenly_spaced(strains.back(), end, beyond + 1);
  strains.insert(strains.end(), rest.begin() + 1, rest.end());
  return strains;
}

}  // namespace lamina::tensile
