#pragma once

#include "core/case.h"

namespace lamina::tensile {

namespace keys {
extern const Key yield, derivatives;
}
/// Those, and the keys of `[tests.NAME]`.
[[nodiscard]] std::vector<Key> campaign_keys();

/// In the order of the case; empty if it is no campaign.
[[nodiscard]] std::vector<std::string> test_names(const Case& input);

/// The case of one test alone. Its table's keys lie over those of `measurement`, `loading`, `specimen` and `mesh`.
[[nodiscard]] Case case_of_test(const Case& input, const std::string& name);
[[nodiscard]] bool is_check(const Case& input, const std::string& name);

}  // namespace lamina::tensile
