// The *MATERIAL block of Abaqus and CalculiX.

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "calibration/cards/deck.h"
#include "core/error.h"
#include "core/text.h"

namespace lamina::calibration {
namespace {

std::string_view title_of(const Keyword& keyword) { return comma_field(keyword.name, 0); }

/// The value of `name` in "*keyword, name=value"; empty if it is not there.
std::string_view option(const Keyword& keyword, std::string_view name) {
  for (std::size_t i = 1; !comma_field(keyword.name, i).empty(); ++i) {
    const std::string_view field = comma_field(keyword.name, i);
    if (trim(field.substr(0, field.find('='))) == name) return trim(field.substr(field.find('=') + 1));
  }
  return {};
}

/// The first two fields of each line. A third would be a temperature, which must not change.
std::array<std::vector<double>, 2> pairs_of(const Keyword& keyword) {
  std::array<std::vector<double>, 2> columns;
  for (const auto& [text, line] : keyword.lines) {
    if (trim(text).empty()) continue;
    for (std::size_t i = 0; i < 2; ++i) columns[i].push_back(deck_number(comma_field(text, i), "a field", line));
    if (comma_field(text, 2) != comma_field(keyword.lines.front().text, 2))
      throw input_error("line {}: {} depends on temperature, which is not supported; keep one", line,
                        title_of(keyword));
  }
  if (columns[0].empty()) throw input_error("line {}: {} has no data", keyword.line, title_of(keyword));
  return columns;
}

void require(const Keyword& keyword, std::string_view name, std::initializer_list<std::string_view> supported) {
  const std::string_view value = option(keyword, name);
  if (value.empty() || std::ranges::count(supported, value) > 0) return;
  throw input_error("line {}: {}={} is not supported; use {}", keyword.line, name, value, *supported.begin());
}

void read_part(const Keyword& keyword, const UnitSystem& units, Card& card) {
  const std::string_view title = title_of(keyword);
  if (title == "*density") {
    card.density = pairs_of(keyword)[0][0] * units.density;
  } else if (title == "*elastic") {
    require(keyword, "type", {"isotropic", "iso"});
    card.modulus = pairs_of(keyword)[0][0] * units.stress;
    card.poisson_ratio = pairs_of(keyword)[1][0];
  } else if (title == "*plastic") {
    require(keyword, "hardening", {"isotropic"});
    require(keyword, "extrapolation", {"constant"});
    auto [stresses, strains] = pairs_of(keyword);
    for (double& stress : stresses) stress *= units.stress;
    stresses.push_back(stresses.back());  // these solvers hold the last stress
    strains.push_back(strains.back() + 1);
    card.add_curve(strains, stresses);
    card.rates.push_back(deck_number(option(keyword, "rate"), "RATE", keyword.line) / units.time);
  } else if (title == "*rate dependent") {
    require(keyword, "type", {"power law"});
    card.cowper_symonds_c = pairs_of(keyword)[0][0] / units.time;
    card.cowper_symonds_p = pairs_of(keyword)[1][0];
  }
  for (const std::string_view other :
       {"*damage", "*potential", "*creep", "*visco", "*cyclic hardening", "*shear failure", "*tensile failure",
        "*porous", "*user material", "*hyper", "*drucker"}) {
    if (title.starts_with(other))
      throw input_error("line {}: {} changes this material and is not supported; remove it", keyword.line, title);
  }
}

}  // namespace

std::string write_abaqus(const Card& card, const UnitSystem& units) {
  std::vector<std::string> comments = card.comments;
  if (card.stresses.size() > 1)
    comments.emplace_back("CalculiX takes no strain rates, so this file holds only the slowest curve.");
  std::string text = fmt::format("{}*MATERIAL, NAME=LAMINA_{}\n", comment_lines(comments, "**"), card.id);
  if (card.density > 0) text += fmt::format("*DENSITY\n{}\n", fixed_width(card.density / units.density, 16));
  text += fmt::format("*ELASTIC\n{},{}\n*PLASTIC\n", fixed_width(card.modulus / units.stress, 16),
                      fixed_width(card.poisson_ratio, 16));
  for (std::size_t i = 0; i < card.strains.size(); ++i) {
    text += fmt::format("{},{}\n", fixed_width(card.stresses.front()[i] / units.stress, 16),
                        fixed_width(card.strains[i], 16));
  }
  return text;
}

Card read_abaqus(const std::vector<Keyword>& deck, const UnitSystem& units, const std::string& id) {
  std::map<std::string_view, std::vector<const Keyword*>> materials;
  std::vector<std::string_view> plastic;
  std::string_view name;
  for (const Keyword& keyword : deck) {
    if (title_of(keyword) == "*material") name = option(keyword, "name");
    materials[name].push_back(&keyword);
    if (title_of(keyword) == "*plastic" && std::ranges::count(plastic, name) == 0) plastic.push_back(name);
  }
  if (plastic.empty()) throw input_error("there is neither a *MAT_024 nor a *PLASTIC in this file");
  const auto chosen = id.empty() && plastic.size() == 1 ? plastic.begin() : std::ranges::find(plastic, lower(id));
  if (chosen == plastic.end())
    throw input_error("choose one of the materials {} with material.id", fmt::join(plastic, ", "));
  Card card;
  for (const Keyword* keyword : materials[*chosen]) read_part(*keyword, units, card);
  if (card.modulus == 0) throw input_error("the material has no *ELASTIC");
  if (card.rates.size() == 1) card.rates.clear();
  return card;
}

}  // namespace lamina::calibration
