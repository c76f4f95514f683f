#include "workflows/thermal_calibration/clock_times.h"

#include <algorithm>
#include <cmath>
#include <regex>

#include "core/text.h"

namespace lamina::thermal {
namespace {

/// A time of day is written as its microseconds after this, which no reading comes near.
constexpr long long midnight = 7'000'000'000'000'000;
constexpr double hour = 3600;
constexpr double day = 24 * hour;

/// A spreadsheet may leave just minutes and seconds with their fraction. The date is dropped, as its order is open.
std::regex clock_pattern(bool has_decimal_comma, bool blank_separates) {
  const std::string mark = has_decimal_comma ? "[.,:]" : "[.:]";
  return std::regex(std::string(R"((^|[\s,;|"]))") + R"((?:\d{1,4}[-./](?:\d\d?|[A-Za-z]{3})[-./]\d{1,4})" +
                    (blank_separates ? "T" : "[T ] ?") + R"()?(?:(\d\d?):|(?=\d\d:\d\d[.,]\d)))" +
                    R"((\d\d):(\d\d)(?:)" + mark +
                    R"((\d{1,9}))?(?: ?([AaPp])[Mm])?(?:Z|[+-]\d\d:?\d\d)?(?=$|[\s,;|"]))");
}

/// A clock that shows whole seconds repeats itself where the logger is faster. The first and the last second may be
/// filled only in part.
void spread_repeats(std::vector<double>& times) {
  const std::vector<double> shown = times;
  const auto rows_at = [&](double second) {
    return static_cast<double>(std::ranges::equal_range(shown, second).size());
  };
  for (std::size_t row = 0; row < shown.size(); ++row) {
    const double second = shown[row];
    const bool is_first = second == shown.front();
    const double rows = rows_at(second);
    const double rate =
        is_first || second == shown.back() ? std::max(rows, rows_at(second + (is_first ? 1 : -1))) : rows;
    const auto earlier = static_cast<double>(std::ranges::lower_bound(shown, second) - shown.begin());
    times[row] += (static_cast<double>(row) - earlier + (is_first ? rate - rows : 0)) / rate;
  }
}

}  // namespace

std::string with_clock_times_as_numbers(std::string text) {
  if (text.find(':') == std::string::npos) return text;
  const std::string_view tail = std::string_view(text).substr(text.size() / 2, 4000);
  const bool has_decimal_comma = tail.find_first_of(";\t") != std::string_view::npos;
  const bool blank_separates = tail.find_first_of(",;\t|") == std::string_view::npos;
  const std::regex pattern = clock_pattern(has_decimal_comma || blank_separates, blank_separates);
  std::string result;
  auto done = text.cbegin();
  // Only the surroundings of a colon are searched, which keeps long records quick.
  for (auto colon = std::find(done, text.cend(), ':'); colon != text.cend();
       colon = std::find(colon + 1, text.cend(), ':')) {
    std::smatch match;
    if (colon < done) continue;
    const auto from = colon - std::min<std::ptrdiff_t>(colon - done, 17);
    const auto flags =
        from == text.cbegin() ? std::regex_constants::match_default : std::regex_constants::match_not_bol;
    if (!std::regex_search(from, colon + std::min<std::ptrdiff_t>(text.cend() - colon, 28), match, pattern, flags) ||
        match[0].first > colon || !(match[2].matched || match[5].matched))
      continue;
    const auto part = [&](int number) { return match[number].matched ? std::stod(match[number]) : 0; };
    const double hours = !match[6].matched ? part(2) : std::fmod(part(2), 12) + (lower(match.str(6)) == "p" ? 12 : 0);
    const double seconds = hours * hour + 60 * part(3) + part(4) + part(5) / std::pow(10, match[5].length());
    result.append(done, match[1].second).append(std::to_string(midnight + std::llround(1e6 * seconds)));
    done = match[0].second;
  }
  return result.append(done, text.cend());
}

std::optional<std::vector<double>> clock_seconds(std::vector<double> column) {
  double latest = -1;
  for (double& value : column) {
    value = (value - static_cast<double>(midnight)) / 1e6;
    if (value < 0 || value > 5 * day) return {};
    latest = std::fmax(latest, value);
  }
  if (latest < 0) return {};
  const double period = latest < hour ? hour : day;
  double turns = 0;
  double before = 0;
  for (double& value : column) {
    if (std::isnan(value)) continue;
    if (value < before - period / 2) ++turns;
    before = value;
    value += turns * period;
  }
  if (std::ranges::all_of(column, [](double value) { return value == std::floor(value); }) &&
      std::ranges::is_sorted(column))
    spread_repeats(column);
  return column;
}

}  // namespace lamina::thermal
