#include "workflows/thermal_surrogate/stored_surrogate.h"

#include "fem/process/process.h"
#include "workflows/thermal/commands.h"
#include "workflows/thermal/schema.h"

namespace lamina::thermal {
namespace {

/// A case may differ from the model's only in the learned keys, in what is asked of it, and by ending earlier.
void check_unlearned_keys(const Case& input, const StoredModel& stored, const std::vector<Range>& ranges) {
  Parameters settings;
  for (const Range& range : ranges) settings.push_back({range.name, input.value(range.name)});
  const Case same_settings = stored.input.with(settings);
  for (const std::string& name : input.differences(same_settings)) {
    const auto is_in = [&](std::string_view section) { return name.starts_with(section); };
    if (std::ranges::any_of(
            std::array{"output.", "surrogate.", "map.", "schedule.", "calibration.", "measurement.", "seed"}, is_in))
      continue;
    if (name.find("mechanics.") != std::string::npos) continue;
    if (const Key* key = input.schema().find(name); key != nullptr && key->kind == Key::Kind::path) continue;
    if (name == keys::end_time.name && Process(input).end_time <= Process(same_settings).end_time) continue;
    Key key = input.schema().at(name);
    key.name = name;
    throw input.error(
        key, "the model cannot change this: {}. Train one with this key in training.vary",
        ranges.empty() ? "it learned one run" : fmt::format("it learned {}", fmt::join(names_of(ranges), ", ")));
  }
  if (geometry_checksums(input) != stored.description.at("geometry_files").get<std::string>())
    throw input.error(
        keys::model,
        "path.file or substrate.mesh is not the file that the model learned; name that one, or train again");
}

/// A caution for each setting outside its range, if the case allows that.
std::vector<std::string> check_ranges(const Case& input, const std::vector<Range>& ranges) {
  std::vector<std::string> cautions;
  for (const Range& range : ranges) {
    const double value = input.value(range.name);
    if (std::abs(range.fraction(value) - 0.5) <= 0.5 + 1e-9) continue;
    const Dimension& unit = input.dimension(range.name);
    const std::string text = fmt::format("{} is {}, and the model learned {} to {}", range.name, unit.format(value),
                                         unit.format(range.low), unit.format(range.high));
    if (!input.flag(keys::extrapolate)) throw input_error("{}; stay within that, or add --extrapolate", text);
    cautions.push_back(text + ". The error estimate does not hold out there; check with --verify.");
  }
  return cautions;
}

/// Models that do not say what becomes of the beam's spill are from when it was always absorbed.
Case as_trained(const Case& input, const StoredModel& stored) {
  if (stored.description.contains("spill") || input.has(keys::spill)) return input;
  return input.with(keys::spill, {"absorbed"}, "the model");
}

}  // namespace

std::string geometry_checksums(const Case& input) {
  return input.file_checksums("path") + input.file_checksums("substrate");
}

Case case_of_model(const std::filesystem::path& folder) {
  return StoredModel(folder, "thermal").input.with(keys::model, {folder.string()}, "the command line");
}

StoredSurrogate::StoredSurrogate(const Case& input)
    : stored(input.text(keys::model), "thermal"),
      asked(as_trained(input, stored)),
      ranges(ranges_from(stored.description.at("settings"))) {
  const Json& sizes = stored.description.at("largest_pool_m");
  pool = {sizes.at(0), sizes.at(1), sizes.at(2)};
  stored.input = as_trained(stored.input, stored);
  check_unlearned_keys(asked, stored, ranges);
  cautions = check_ranges(input, ranges);
  const Json replaced = stored.description.value("replaced_settings", Json::object());
  for (const Range& range : ranges) {
    if (replaced.contains(range.name) && input.value(range.name) == stored.input.value(range.name))
      cautions.push_back(replaced[range.name]);
  }
}

FieldModel StoredSurrogate::at(const Case& input) const {
  std::vector<double> settings;
  for (const Range& range : ranges) settings.push_back(input.value(range.name));
  return {stored.network, stored.description.at("dimension"), settings};
}

}  // namespace lamina::thermal
