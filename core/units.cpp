#include "core/units.h"

#include <udunits2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/error.h"
#include "core/text.h"

namespace lamina {
namespace {

using Unit = std::unique_ptr<ut_unit, decltype(&ut_free)>;
using Spelling = std::pair<std::string_view, std::string_view>;

/// Signs that UDUNITS lacks in ASCII, in UTF-8 and then as the single bytes that testing machines write.
constexpr auto signs = std::to_array<Spelling>({{"²", "^2"},
                                                {"³", "^3"},
                                                {"µ", "u"},
                                                {"μ", "u"},
                                                {"ε", "e"},
                                                {"°", "deg"},
                                                {"º", "deg"},
                                                {"℃", "degC"},
                                                {"·", " "},
                                                {"⋅", " "},
                                                {"\u00A0", " "},
                                                {"\u202F", " "},
                                                {"\xB2", "^2"},
                                                {"\xB3", "^3"},
                                                {"\xB5", "u"},
                                                {"\xB0", "deg"}});

/// Units that engineers write, and UDUNITS rejects or reads otherwise. Matched in any letter case.
constexpr auto aliases = std::to_array<Spelling>({{"gpa", "GPa"},
                                                  {"kpa", "kPa"},
                                                  {"kn", "kN"},
                                                  {"n", "N"},
                                                  {"cel", "degC"},
                                                  {"c", "degC"},
                                                  {"degc", "degC"},
                                                  {"deg c", "degC"},
                                                  {"f", "degF"},
                                                  {"deg", "degree"},
                                                  {"lb", "lbf"},
                                                  {"lbs", "lbf"},
                                                  {"lbf", "lbf"},
                                                  {"ksi", "ksi"},
                                                  {"psi", "psi"},
                                                  {"mm", "mm"},
                                                  {"in", "in"},
                                                  {"n/mm^2", "N/mm^2"},
                                                  {"n/mm2", "N/mm^2"},
                                                  {"mm/mm", "1"},
                                                  {"-", "1"},
                                                  {"ue", "ppm"},
                                                  {"ustrain", "ppm"},
                                                  {"microstrain", "ppm"},
                                                  {"s", "s"},
                                                  {"k", "K"},
                                                  {"sec", "s"},
                                                  {"w/mk", "W/(m K)"},
                                                  {"w/m k", "W/(m K)"},
                                                  {"j/kgk", "J/(kg K)"},
                                                  {"j/kg k", "J/(kg K)"},
                                                  {"w/m^2k", "W/(m^2 K)"},
                                                  {"w/m2k", "W/(m^2 K)"},
                                                  {"w/m^2 k", "W/(m^2 K)"},
                                                  {"mpa", "MPa"}});

std::string standard_spelling(std::string_view unit) {
  std::string text(unit);
  for (const auto& [sign, ascii] : signs) {
    for (auto at = text.find(sign); at != std::string::npos; at = text.find(sign, at)) {
      text.replace(at, sign.size(), ascii);
    }
  }
  text = trim(text);
  if (text.starts_with('/')) text.insert(0, 1, '1');
  const auto* const alias = std::ranges::find(aliases, lower(text), &Spelling::first);
  return alias == aliases.end() ? text : std::string(alias->second);
}

const ut_system* unit_system() {
  static const std::unique_ptr<ut_system, decltype(&ut_free_system)> system(
      [] {
        ut_set_error_message_handler(ut_ignore);
        return ut_read_xml(nullptr);
      }(),
      ut_free_system);
  if (!system) throw failure("cannot load the UDUNITS-2 database; install it, or set UDUNITS2_XML_PATH");
  return system.get();
}

Unit parse_unit(std::string_view text) {
  return {ut_parse(unit_system(), std::string(text).c_str(), UT_ASCII), ut_free};
}

}  // namespace

std::string Dimension::format(double value, int digits) const {
  if (std::abs(show(value)) < 1e7)
    digits = std::max(digits, static_cast<int>(fmt::formatted_size("{:.0f}", std::abs(show(value)))));
  return fmt::format("{:.{}g}{}{}", show(value), digits, is_number() ? "" : " ", shown);
}

std::optional<Conversion> conversion(std::string_view unit, const Dimension& dimension) {
  // Most files use these two, which spares them the 20 ms that the database takes to load.
  if (unit == dimension.shown) return Conversion{dimension.shown_in_si};
  if (unit == dimension.si) return Conversion{};

  // UDUNITS also reads factors, shifts and logarithms ("5 mm", "K @ 3"), which here are slips of the pen.
  const std::string spelling = standard_spelling(unit);
  const bool has_factor =
      spelling.find_first_of("0123456789.,+-") == 0 && spelling != "1" && !spelling.starts_with("1/");
  if (spelling.empty() || spelling.size() > 40 || has_factor || spelling.find('@') != std::string::npos) return {};

  const Unit from = parse_unit(spelling);
  const Unit to = parse_unit(dimension.si);
  if (!from) return {};
  // UDUNITS would convert a unit to its reciprocal as well.
  const Unit quotient(ut_divide(from.get(), to.get()), ut_free);
  if (!quotient || ut_is_dimensionless(quotient.get()) == 0) return {};
  const std::unique_ptr<cv_converter, decltype(&cv_free)> converter(ut_get_converter(from.get(), to.get()), cv_free);
  if (!converter) return {};
  const double offset = cv_convert_double(converter.get(), 0);
  constexpr double far = 1 << 30;  // keeps the offset's rounding out of the scale
  const Conversion result{(cv_convert_double(converter.get(), far) - offset) / far, offset};
  if (!std::isnormal(result.scale) || !std::isfinite(result.offset)) return {};
  return result;
}

double parse_quantity(std::string_view text, const Dimension& dimension) {
  std::string_view rest = trim(text);
  if (rest.starts_with('+')) rest.remove_prefix(1);
  double value = 0;
  const auto [end, status] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
  if (status != std::errc() || !std::isfinite(value)) {
    throw input_error("\"{}\" does not start with a finite number; write it like \"{}\"", text,
                      dimension.format(2.5 * dimension.shown_in_si));
  }
  const std::string_view unit = trim(rest.substr(static_cast<std::size_t>(end - rest.data())));
  if (unit.starts_with(',')) {
    throw input_error("\"{}\" has a comma in its number; use a decimal point and no thousands separator", text);
  }
  if (unit.empty() && !dimension.is_number()) {
    throw input_error("{0} has no unit; write the {1} with one, such as \"{0} {2}\"", rest, dimension.name,
                      dimension.shown);
  }
  const auto to_si = conversion(unit, dimension);
  if (!to_si) {
    if (dimension.is_number()) throw input_error("\"{}\" must be a pure number, without the unit {}", text, unit);
    throw input_error("\"{}\" in \"{}\" is not a unit of {}; use one such as {}", unit, text, dimension.name,
                      dimension.shown);
  }
  const double si = (*to_si)(value);
  if (!std::isfinite(si)) throw input_error("\"{}\" is too large", text);
  return si;
}

}  // namespace lamina
