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

}  // namespace

namespace keys {
const Key yield = Key::choice("calibration.yield",
                              {{"mises", "von Mises's surface"},
                               {"hill", "Hill's, for strength that differs with direction"},
                               {"drucker-prager", "a cone, for strength that differs with pressure"}},
                              "The yield surface of a campaign. The default is the simplest that its tests call for.");
const Key failure = Key::choice("calibration.failure",
                                {{"none", "the cards never fail"},
                                 {"ductile", "at a plastic strain over triaxiality; every record ends at its break"},
                                 {"brittle", "at a principal stress; every record ends at its break"}},
                                "How the cards fail. By default the tests' breaks tell.");
const Key derivatives =
    Key::choice("calibration.derivatives",
                {{"exact", "from the solver (the default)"}, {"differences", "one more run for each parameter"}},
                "How a campaign's fit finds its Jacobian.");
}  // namespace keys

std::vector<Key> campaign_keys() {
  std::vector<Key> all{keys::yield, keys::failure, keys::derivatives};
  for (const Key& key : own_keys()) all.push_back(for_test(key, "*"));
  all.push_back(role);
  return all;
}

std::vector<std::string> test_names(const Case& input) {
  constexpr std::size_t start = std::string_view("tests.").size();
  std::vector<std::string> names;
  for (const Key& key : input.members(Key::of_kind(Key::Kind::text, "tests.*", ""))) {
    const std::string name = key.name.substr(start, key.name.find('.', start) - start);
    if (std::ranges::count(names, name) > 0) continue;
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-' || c > 127; };
    if (!std::ranges::all_of(name, is_plain) || name.size() > 100)
      throw input.error(key, "a test's name becomes that of a file; use up to 100 letters, digits, _ and -");
    if (names.size() == most_tests)
      throw input.error(key, "a campaign has at most {} tests; list replicates in one test's files", most_tests);
    names.push_back(name);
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
