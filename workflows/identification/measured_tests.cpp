#include "workflows/identification/measured_tests.h"

#include "calibration/data/plausibility.h"
#include "workflows/identification/virtual_specimen.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

void require_alike(const MeasuredTests& tests, double PreparedTest::* property, std::string_view name,
                   double widest_ratio) {
  const auto [least, most] = std::ranges::minmax_element(tests, {}, property);
  if ((*most).*property <= widest_ratio * ((*least).*property)) return;
  throw input_error(
      "{} has a {} of {} and {} one of {}, so they are not replicates of one material; check their sizes, or add "
      "--each for a card each",
      least->record.name, name, units::stress.format((*least).*property), most->record.name,
      units::stress.format((*most).*property));
}

const PreparedTest* with_other_sensor(const MeasuredTests& tests) {
  const auto differs = [&](const PreparedTest& test) {
    return test.record.is_extensometer != tests.front().record.is_extensometer;
  };
  const auto other = std::ranges::find_if(tests, differs);
  return other == tests.end() ? nullptr : &*other;
}

/// The tests in groups of one speed, the slowest first. A gap above a factor of 3 starts a new group.
std::vector<MeasuredTests> speeds_of(const MeasuredTests& tests) {
  if (!std::ranges::all_of(tests, [](const PreparedTest& test) { return test.strain_rate > 0; }))
    return std::vector<MeasuredTests>(1, tests);
  MeasuredTests sorted = tests;
  std::ranges::stable_sort(sorted, {}, &PreparedTest::strain_rate);
  std::vector<MeasuredTests> groups;
  for (PreparedTest& test : sorted) {
    if (groups.empty() || test.strain_rate > 3 * groups.back().back().strain_rate) groups.emplace_back();
    groups.back().push_back(std::move(test));
  }
  return groups.size() == 1 ? std::vector<MeasuredTests>(1, tests) : groups;
}

/// A card has one modulus for all speeds. Waves run through an impact test before it yields, so the slow tests give it.
MeasuredTests with_one_modulus(const std::vector<calibration::Record>& records, const MeasuredTests& tests) {
  const double fastest = std::max(1.0, 3 * std::ranges::min(tests, {}, &PreparedTest::strain_rate).strain_rate);
  MeasuredTests slow;
  std::ranges::copy_if(tests, std::back_inserter(slow),
                       [&](const PreparedTest& test) { return test.strain_rate <= fastest; });
  const auto weight = [](const PreparedTest& test) {
    return 1 / std::pow(0.01 + test.modulus_margin / test.modulus, 2);
  };
  const double modulus =
      mean_of(slow, [&](const PreparedTest& test) { return weight(test) * test.modulus; }) / mean_of(slow, weight);
  const double margin = std::sqrt(mean_of(slow,
                                          [&](const PreparedTest& test) {
                                            return weight(test) * (std::pow(test.modulus - modulus, 2) +
                                                                   std::pow(test.modulus_margin, 2));
                                          }) /
                                  mean_of(slow, weight));
  MeasuredTests shared;
  for (std::size_t i = 0; i < records.size(); ++i) {
    PreparedTest& test = shared.emplace_back(calibration::prepare(records[i], modulus));
    if (!test.defect.empty()) continue;
    test.modulus_is_apparent = std::ranges::any_of(slow, &PreparedTest::modulus_is_apparent);
    test.modulus_margin = margin;
    test.record.notes.emplace_back("the modulus is the mean of the slow tests");
    calibration::check_plausibility(test);
  }
  return shared;
}

}  // namespace

MeasuredTests read_tests(const Case& input) {
  std::vector<calibration::Record> records = calibration::read_records(input, usual_sizes(input));
  const bool may_have_speeds = records.size() > 1 && !input.flag(keys::each) && !input.has(calibration::keys::modulus);
  const bool is_said_to_break = input.has(keys::failure) && input.text(keys::failure) != "none";
  MeasuredTests tests;
  for (calibration::Record& record : records) {
    if (follows_shape(input, record)) {
      const Case shaped = with_sizes(input, record);
      const double length = equivalent_length(shaped);
      record.flowing_share = read_specimen(shaped).parallel_length / length;
      for (double& strain : record.strain) strain *= record.length / length;
      record.length = length;
      record.notes.push_back(fmt::format("the shape between the grips stretches like {} of its narrow part",
                                         units::length.format(length)));
    }
    const double modulus = input.number_or(calibration::keys::modulus, 0);
    if (is_said_to_break && !record.ends_at_break) {
      const PreparedTest unbroken = calibration::prepare(record, modulus);
      record.ends_at_break = !unbroken.yields() && unbroken.end == calibration::Pull::End::of_record;
    }
    tests.push_back(calibration::prepare(may_have_speeds ? record : std::move(record), modulus));
  }
  return may_have_speeds && with_other_sensor(tests) == nullptr && speeds_of(tests).size() > 1
             ? with_one_modulus(records, tests)
             : tests;
}

void require_sound(const MeasuredTests& tests) {
  for (const PreparedTest& test : tests) {
    if (!test.defect.empty()) throw input_error("{}: {}", test.record.name, test.defect);
  }
}

std::vector<MeasuredTests> group_by_speed(const MeasuredTests& tests) {
  if (const PreparedTest* other = with_other_sensor(tests)) {
    throw input_error(
        "only one of {} and {} has an extensometer that works, so their strains do not compare; add --each for a card "
        "each, or --crosshead",
        tests.front().record.name, other->record.name);
  }
  MeasuredTests timed = tests;
  std::erase_if(timed, [](const PreparedTest& test) { return !(test.strain_rate > 0); });
  if (timed.size() < tests.size() && speeds_of(timed).size() > 1) {
    throw input_error("the tests ran at different speeds, and {} does not tell its own; give --rate for each",
                      std::ranges::min(tests, {}, &PreparedTest::strain_rate).record.name);
  }
  const std::vector<MeasuredTests> groups = speeds_of(tests);
  for (const PreparedTest& test : tests) {
    if (groups.size() > 1 && test.record.time_lacks_unit && test.record.strain_rate == 0) {
      throw input_error(
          "{}: the tests ran at different speeds, but the column of time has no unit; give it, as in --time 1:s, or "
          "give --rate",
          test.record.name);
    }
  }
  require_alike(tests, &PreparedTest::modulus, "modulus", 2);
  require_alike(tests, &PreparedTest::strength, "strength", groups.size() > 1 ? 2.5 : 1.3);
  for (const MeasuredTests& group : groups) require_alike(group, &PreparedTest::strength, "strength", 1.3);
  return groups;
}

}  // namespace lamina::tensile
