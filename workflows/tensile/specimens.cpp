#include "workflows/tensile/specimens.h"

#include "calibration/uncertainty.h"
#include "workflows/tensile/bench.h"

namespace lamina::tensile {
namespace {

struct Property {
  std::string key;
  std::string name;
  Dimension dimension;
  std::optional<double> (*of)(const PreparedTest&);
};

const std::vector<Property> properties{
    {"elastic_modulus_MPa", "modulus", units::stress,
     [](const PreparedTest& t) {
       return t.record.lacks_length || t.modulus == 0 ? std::nullopt : std::optional(t.modulus);
     }},
    {"yield_strength_MPa", "0.2 % proof stress", units::stress,
     [](const PreparedTest& t) { return t.record.lacks_length ? std::nullopt : t.proof_stress; }},
    {"yield_point_MPa", "yield point", units::stress, [](const PreparedTest& t) { return t.yield_point; }},
    {"tensile_strength_MPa", "strength", units::stress,
     [](const PreparedTest& t) { return std::optional(t.strength); }},
    {"elongation_at_break_percent", "elongation", units::share,
     [](const PreparedTest& t) { return t.record.lacks_length ? std::nullopt : t.elongation; }},
};

std::optional<double> value_of(const Property& property, const PreparedTest& test) {
  return test.record.lacks_area && property.dimension.name == units::stress.name ? std::nullopt : property.of(test);
}

Json json_of(const PreparedTest& test) {
  const calibration::Record& record = test.record;
  Json json{{"name", record.name},
            {"rows", record.stress.size()},
            {"sensor", record.is_extensometer ? "extensometer" : "crosshead"}};
  for (const Property& property : properties) {
    const auto value = value_of(property, test);
    json[property.key] = value ? Json(property.dimension.show(*value)) : Json();
  }
  json["modulus_is_apparent"] = test.modulus_is_apparent;
  if (record.lacks_area || record.sizes.area > 0)
    json["peak_force_N"] = test.strength * (record.lacks_area ? 1 : record.sizes.area);
  if (record.sizes.area > 0) json["area_mm2"] = units::area.show(record.sizes.area);
  if (record.length > 0) json["length_mm"] = units::length.show(record.length);
  json["notes"] = record.notes;
  if (!test.defect.empty()) json["defect"] = test.defect;
  return json;
}

post::TextTable table_of(const Tests& tests) {
  post::TextTable table{"Specimens", {"specimen"}, {}};
  for (const PreparedTest& test : tests) table.rows.push_back({test.record.name});
  if (tests.size() > 1) table.rows.push_back({"mean, with its 95 % interval"});
  for (const Property& property : properties) {
    table.header.push_back(property.name);
    std::vector<double> values;
    for (std::size_t i = 0; i < tests.size(); ++i) {
      const auto value = value_of(property, tests[i]);
      table.rows[i].push_back(value ? property.dimension.format(values.emplace_back(*value), 5) : "–");
    }
    if (tests.size() == 1) continue;
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    table.rows.back().push_back(
        values.size() < 2 ? "–"
                          : fmt::format("{:.5g} ± {}", property.dimension.show(mean),
                                        property.dimension.format(calibration::half_width_of_mean(values), 3)));
  }
  return table;
}

post::Plot preparation_plot(const Tests& tests) {
  const calibration::Record& first = tests.front().record;
  post::Plot plot{
      "As recorded, and as prepared",
      first.lacks_length ? post::Axis{"extension", units::length} : post::Axis{"engineering strain", units::share},
      first.lacks_area ? post::Axis{"force", units::force} : post::Axis{"engineering stress", units::stress},
      {},
      "The prepared curve is shifted so that its elastic line meets zero. Rows with no line through them were cut."};
  for (const PreparedTest& test : std::span(tests).first(std::min<std::size_t>(tests.size(), 12))) {
    const std::string prefix = tests.size() > 1 ? test.record.name + ", " : "";
    plot.series.push_back({prefix + "recorded", test.record.strain, test.record.stress, post::Series::Style::points,
                           tests.size() > 1 ? static_cast<int>(plot.series.size() / 2) : 7});
    plot.series.push_back({prefix + "prepared", test.curve.strain, test.curve.stress, post::Series::Style::line,
                           static_cast<int>(plot.series.size() / 2)});
  }
  return plot;
}

void require_alike(const Tests& tests, double PreparedTest::* property, std::string_view name, double widest_ratio) {
  const auto [least, most] = std::ranges::minmax_element(tests, {}, property);
  if ((*most).*property <= widest_ratio * ((*least).*property)) return;
  throw input_error(
      "{} has a {} of {} and {} one of {}, so they are not replicates of one material; check their sizes, or add "
      "--each for a card each",
      least->record.name, name, units::stress.format((*least).*property), most->record.name,
      units::stress.format((*most).*property));
}

}  // namespace

Tests read_tests(const Case& input) {
  Tests tests;
  for (calibration::Record& record : calibration::read_records(input, usual_sizes(input))) {
    if (follows_shape(input, record)) {
      const Case shaped = with_sizes(input, record);
      const double length = equivalent_length(shaped);
      record.flowing_share = read_specimen(shaped).parallel_length / length;
      for (double& strain : record.strain) strain *= record.length / length;
      record.length = length;
      record.notes.push_back(fmt::format("the shape between the grips stretches like {} of its narrow part",
                                         units::length.format(length)));
    }
    tests.push_back(calibration::prepare(std::move(record), input.number_or(calibration::keys::modulus, 0)));
  }
  return tests;
}

void describe_tests(const Tests& tests, Result& result) {
  for (const PreparedTest& test : tests) {
    result.summary["specimens"].push_back(json_of(test));
    std::vector<std::string> found;
    for (const Property& property : properties) {
      const auto value = value_of(property, test);
      const bool is_apparent = test.modulus_is_apparent && &property == &properties.front();
      if (value)
        found.push_back(fmt::format("{}{} {}", is_apparent ? "apparent " : "", property.name,
                                    property.dimension.format(*value, 5)));
    }
    if (test.record.lacks_area) found.push_back("peak force " + units::force.format(test.strength, 5));
    result.report.notes.push_back(fmt::format("{}: {}.", test.record.name, fmt::join(found, ", ")));
    for (const std::string& note : test.record.notes) result.report.notes.push_back("  - " + note);
  }
  if (std::ranges::any_of(tests, &PreparedTest::modulus_is_apparent)) {
    result.report.cautions.emplace_back(
        "The modulus is apparent: crosshead travel includes the frame's and the grips'. If you know the material's, "
        "give --modulus; if this is an extensometer's record, say --extensometer.");
  }
  result.report.parts.emplace_back(preparation_plot(tests));
  result.report.parts.emplace_back(table_of(tests));
}

void require_sound(const Tests& tests) {
  for (const PreparedTest& test : tests) {
    if (!test.defect.empty()) throw input_error("{}: {}", test.record.name, test.defect);
  }
}

std::vector<Tests> group_by_speed(const Tests& tests) {
  Tests sorted = tests;
  const bool has_rates = std::ranges::all_of(tests, [](const PreparedTest& test) { return test.strain_rate > 0; });
  if (has_rates) std::ranges::stable_sort(sorted, {}, &PreparedTest::strain_rate);
  std::vector<Tests> groups;
  for (PreparedTest& test : sorted) {
    if (groups.empty() || (has_rates && test.strain_rate > 3 * groups.back().back().strain_rate)) groups.emplace_back();
    groups.back().push_back(std::move(test));
  }
  if (groups.size() == 1) groups.front() = tests;
  require_alike(tests, &PreparedTest::modulus, "modulus", 2);
  require_alike(tests, &PreparedTest::strength, "strength", groups.size() > 1 ? 2.5 : 1.3);
  for (const Tests& group : groups) require_alike(group, &PreparedTest::strength, "strength", 1.3);
  return groups;
}

}  // namespace lamina::tensile
