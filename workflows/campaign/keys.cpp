#include "workflows/campaign/keys.h"

#include <algorithm>

#include "calibration/data/record.h"
#include "core/named_tables.h"
#include "fem/tensile/loading.h"
#include "fem/tensile/specimen.h"

namespace lamina::tensile {
namespace {

constexpr std::size_t most_tests = 200;

const Key role =
    Key::choice("tests.*.role", {{"fit", "the default"}, {"check", "it is predicted, and never seen by the fit"}},
                "What the test is for.");

/// The keys that a test may have of its own.
std::vector<Key> own_keys() {
  std::vector<Key> all = calibration::measurement_keys();
  all.insert(all.end(), {keys::kind, keys::angle, keys::axes, keys::temperature});
  std::ranges::copy(specimen_keys(), std::back_inserter(all));
  return all;
}

Key for_test(Key key, std::string_view table) {
  const bool keeps_section = key.name.starts_with("specimen.") || key.name.starts_with("mesh.");
  key.help = fmt::format("As `{}`.", key.name);
  key.name = fmt::format("tests.{}.{}", table, keeps_section ? key.name : key.name.substr(key.name.find('.') + 1));
  key.fallback.clear();
  return key;
}

/// The keys of `[tests.*]`.
std::vector<Key> test_keys() {
  std::vector<Key> all;
  for (const Key& key : own_keys()) all.push_back(for_test(key, "*"));
  all.push_back(role);
  return all;
}

}  // namespace

namespace keys {
const Key yield = Key::choice("calibration.yield",
                              {{"mises", "von Mises's surface"},
                               {"hill", "Hill's, for strength that differs with direction"},
                               {"drucker-prager", "a cone, for strength that differs with pressure"}},
                              "The yield surface of a campaign. The default is the simplest that its tests call for.");
const Key derivatives =
    Key::choice("calibration.derivatives",
                {{"exact", "from the solver (the default)"}, {"differences", "one more run for each parameter"}},
                "How a campaign's fit finds its Jacobian.");
}  // namespace keys

std::vector<Key> campaign_keys() {
  std::vector<Key> all = test_keys();
  all.insert(all.begin(), {keys::yield, keys::derivatives});
  return all;
}

std::vector<std::string> test_names(const Case& input) {
  std::vector<std::string> names = table_names(input, test_keys());
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-' || c > 127; };
  for (std::size_t count = 0; const std::string& name : names) {
    const Key files = for_test(calibration::keys::files, name);
    if (!std::ranges::all_of(name, is_plain) || name.size() > 100)
      throw input.error(files, "a test's name becomes that of a file; use up to 100 letters, digits, _ and -");
    if (++count > most_tests)
      throw input.error(files, "a campaign has at most {} tests; list replicates in one test's files", most_tests);
  }
  return names;
}

Case case_of_test(const Case& input, const std::string& name) {
  Case own = input.without("tests");
  for (const Key& key : own_keys()) {
    const Key given = for_test(key, name);
    if (!input.has(given)) continue;
    own = input.numbers(given).empty() ? own.with(key, input.words(given), input.origin(given))
                                       : own.with(key.name, input.numbers(given));
  }
  return own;
}

bool is_check(const Case& input, const std::string& name) {
  const Key key = in_table(role, name);
  return input.has(key) && input.text(key) == "check";
}

}  // namespace lamina::tensile
