#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lamina {

[[nodiscard]] std::string lower(std::string_view text);
[[nodiscard]] std::string_view trim(std::string_view text);

/// The candidate that `word` is most likely a misspelling of; empty if none is close.
[[nodiscard]] std::string closest(std::string_view word, const std::vector<std::string>& candidates);

/// `text` as one line of printable ASCII, for comments in other programs' files.
[[nodiscard]] std::string printable(std::string_view text);

/// A duration as people say it: "40 ms", "12 s", "3.5 min".
[[nodiscard]] std::string duration_text(double seconds);

}  // namespace lamina
