#include "workflows/tensile/bench.h"

#include "core/table.h"

namespace lamina::tensile {
namespace {

bool has_shoulders(const Case& input) { return input.text(keys::shape) != "bar"; }

/// A record with the tests' mean sizes.
calibration::Record mean_record(const Tests& tests) {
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

}  // namespace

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

bool can_neck(const Case& input, const Tests& tests) {
  const calibration::Record mean = mean_record(tests);
  if (follows_shape(input, mean)) return true;
  return mean.sizes.diameter + mean.sizes.width * mean.sizes.thickness > 0 &&
         std::ranges::all_of(tests, [](const PreparedTest& t) { return t.record.length > 0; });
}

Bench make_bench(const Case& input, const Tests& tests, bool necks) {
  const calibration::Record mean = mean_record(tests);
  if (input.has(keys::mesh_file))
    throw input.error(keys::mesh_file, "a calibration takes a named shape or a bar, not a mesh file");
  const bool is_shaped = follows_shape(input, mean);
  const bool is_described =
      !has_shoulders(input) && input.has(keys::gauge_length) && mean.sizes.area > 0 && mean.length > 0;
  Case bench = is_shaped || is_described ? with_sizes(input, mean) : plain_bar(input, mean);
  const double width = bench.number(bench.has(keys::diameter) ? keys::diameter : keys::width);
  if (!is_described && !bench.has(keys::cells)) {
    if (necks && !is_shaped) bench = bench.with({{keys::imperfection.name, 0.002}});
    if (!necks && !is_shaped) {
      bench = bench.with(keys::cells.name, std::vector<double>{1, 1});
    } else if (necks && input.has(keys::cell_size)) {
      bench = bench.with({{keys::cell_size.name, input.number(keys::cell_size)}});
    } else {
      bench = bench.with({{keys::cell_size.name, width / (necks ? (bench.has(keys::diameter) ? 20 : 8) : 2)},
                          {keys::growth.name, 0.1}});
    }
  }

  const double area = read_specimen(bench).area();
  // The waist that starts the neck must not weaken the specimen as a whole.
  if (!is_described)
    bench = bench.with({{(bench.has(keys::diameter) ? keys::diameter : keys::width).name,
                         width / (1 - read_specimen(bench).imperfection / 2)}});
  const Specimen specimen = read_specimen(bench);
  const std::string text =
      is_shaped ? fmt::format("the {} specimen between its grips", input.text(keys::shape))
                : (specimen.is_uniform() ? "a bar with uniform strain"
                                         : fmt::format("a bar {} long", units::length.format(specimen.length)));
  return {bench, is_shaped ? equivalent_length(bench) : specimen.length, area, specimen.is_uniform(), text};
}

std::vector<double> model_strains(const Tests& tests, double last, std::size_t count) {
  const double elastic =
      mean_of(tests, [](const PreparedTest& test) { return test.proof_stress.value_or(test.strength) / test.modulus; });
  const double end = 1.01 * last + 0.05 * elastic;
  // Half of the points lie in the elastic range and the knee.
  const std::vector<double> places{0, std::min(2.5 * elastic, 0.5 * end), end};
  const std::vector<double> shares{0, 0.5, 1};
  std::vector<double> strains = evenly_spaced(0, 1, count + 1);
  for (double& strain : strains) strain = interpolate(shares, places, strain);
  return strains;
}

}  // namespace lamina::tensile
