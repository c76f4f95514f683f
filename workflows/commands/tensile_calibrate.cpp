#include "fem/tensile/loading.h"
#include "fem/tensile/material.h"
#include "fem/tensile/specimen.h"
#include "workflows/campaign/campaign.h"
#include "workflows/campaign/keys.h"
#include "workflows/identification/calibration.h"
#include "workflows/identification/tests_report.h"
#include "workflows/tensile/commands.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

/// One curve, or its replicates, is a tension test of an isotropic material at one temperature.
void require_plain(const Case& input) {
  const mechanics::MaterialKeys& material = specimen_material();
  std::vector<Key> others = material.failure.all();
  others.insert(others.end(), material.orthotropy.begin(), material.orthotropy.end());
  others.insert(others.end(), {material.points.temperatures, keys::angle, keys::axes, keys::temperature, keys::yield,
                               keys::derivatives, calibration::keys::transverse});
  if (read_surface(input, material)) others.push_back(keys::surface);
  if (read_kind(input) != TestKind::tension) others.push_back(keys::kind);
  if (std::ranges::count(std::array<std::string_view, 3>{"notched", "holed", "top-hat"}, input.text(keys::shape)) > 0)
    others.push_back(keys::shape);
  for (const Key& key : others) {
    if (input.has(key))
      throw input.error(key,
                        "one curve gives von Mises's surface only, from a plain tension test; for more, list the tests "
                        "as [tests.NAME]");
  }
}

}  // namespace

Result calibrate(const Case& given, const Job& job) {
  if (given.has(keys::material_file))
    throw given.error(keys::material_file, "a calibration finds the material; remove this key");
  if (!test_names(given).empty()) return calibrate_campaign(given, job);
  std::optional<InverseModel> model;
  MeasuredTests tests;
  job.ranks.together([&] {
    if (given.has(keys::network)) model.emplace(given.text(keys::network));
    require_plain(given);
    if (model) require_plain(model->trained_on());
    tests = read_tests(model && !given.given(keys::shape)
                           ? given.over(Case(schema()).with_section("specimen", model->trained_on()))
                           : given);
  });
  if (job.only_checks) return check_tests(given, tests);
  return (given.flag(keys::each) ? calibrate_each : calibrate_together)(given, tests, model ? &*model : nullptr, job);
}

}  // namespace lamina::tensile
