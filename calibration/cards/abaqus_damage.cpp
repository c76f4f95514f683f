#include "calibration/cards/abaqus_damage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace lamina::calibration {
namespace {

constexpr std::string_view size_comment = "Field variable 1 is the element size less ";

std::string real(double value) { return std::string(trim(fixed_width(value, 14))); }

/// Abaqus has no factor over the element size, so that comes as a field variable. Unless the model sets it, the card
/// holds for the size whose factor is nearest to 1.
std::string ductile_lines(const Card& card, const UnitSystem& units) {
  const Card::Damage& damage = card.damage;
  const bool has_sizes = !damage.cell_sizes.empty();
  const Points sizes =
      has_sizes ? Points{scaled(damage.cell_sizes, 1 / units.length), damage.size_factors} : Points{{0}, {1}};
  const Points heat =
      damage.temperature_factors.empty() ? Points{{0}, {1}} : Points{card.temperatures, damage.temperature_factors};
  const double usual =
      sizes.x[std::ranges::min_element(sizes.y, {}, [](double f) { return std::abs(f - 1); }) - sizes.y.begin()];
  std::string text = has_sizes ? fmt::format("** {}{}\n** Where it is not set, the card holds for that size.\n",
                                             size_comment, real(usual))
                               : "";
  text += fmt::format("*DAMAGE INITIATION, CRITERION=DUCTILE{}\n", has_sizes ? ", DEPENDENCIES=1" : "");
  for (std::size_t s = 0; s < sizes.x.size(); ++s) {
    for (std::size_t t = 0; t < heat.x.size(); ++t) {
      for (std::size_t i = 0; i < damage.strains.size(); ++i) {
        text += fmt::format("{}, {}, 0., {}{}\n", real(damage.strains[i] * heat.y[t] * sizes.y[s]),
                            real(damage.triaxialities[i]), real(heat.x[t]),
                            has_sizes ? ", " + real(sizes.x[s] - usual) : "");
      }
    }
  }
  return text;
}

/// The size at which field variable 1 is 0.
double usual_size(const std::vector<Keyword>& deck, std::size_t line) {
  double size = 0;
  for (const Keyword& keyword : deck) {
    for (const std::string_view comment : keyword.comments) {
      const std::size_t start = comment.find(size_comment);
      if (keyword.line < line && start != std::string_view::npos)
        size = deck_number(comment.substr(start + size_comment.size()), "the size", keyword.line);
    }
  }
  if (size > 0) return size;
  throw input_error("line {}: the damage depends on a field variable, which is not supported", line);
}

void read_initiation(const std::vector<Keyword>& deck, const AbaqusKeyword& keyword, const UnitSystem& units,
                     Card& card) {
  keyword.allow({"criterion", "dependencies"});
  keyword.require("criterion", "ductile");
  const std::vector<std::vector<double>> columns = keyword.columns(5);
  const auto& strains = columns[0];
  const auto run_of = [&](std::size_t first_column) {
    std::size_t rows = 1;
    const auto is_as_first = [&](const std::vector<double>& column) { return column[rows] == column[0]; };
    while (rows < strains.size() &&
           std::all_of(columns.begin() + static_cast<std::ptrdiff_t>(first_column), columns.end(), is_as_first))
      ++rows;
    return rows;
  };
  const std::size_t curve = run_of(2);
  const std::size_t block = run_of(4);
  for (std::size_t row = 0; row < strains.size(); ++row) {
    const double product = strains[row % curve] * strains[row % block / curve * curve] * strains[row / block * block];
    if (columns[2][row] != columns[2][0] || columns[1][row] != columns[1][row % curve] ||
        !(std::abs(product / (strains[0] * strains[0] * strains[row]) - 1) < 1e-5)) {
      throw input_error("line {}: the failure strain must be one curve, times factors over temperature and size",
                        keyword.lines[row].number);
    }
  }
  const auto factors = [&](std::size_t column, std::size_t stride, std::size_t end) {
    Points points;
    for (std::size_t row = 0; row < end; row += stride) {
      points.x.push_back(columns[column][row]);
      points.y.push_back(strains[row] / strains[0]);
    }
    return points;
  };
  Card::Damage& damage = card.damage;
  damage.triaxialities = factors(1, 1, curve).x;
  damage.strains = scaled(factors(1, 1, curve).y, strains[0]);
  if (block > curve && card.temperatures.empty())
    throw input_error("line {}: the damage depends on temperature, so the yield curve must too", keyword.line);
  if (block > curve) damage.temperature_factors = card.at_temperatures(factors(3, curve, block));
  if (block == strains.size()) return;
  const Points sizes = factors(4, block, strains.size());
  const double usual = usual_size(deck, keyword.line);
  for (const double gap : sizes.x) damage.cell_sizes.push_back((usual + gap) * units.length);
  damage.size_factors = sizes.y;
}

}  // namespace

// Brittle damage needs some plastic strain to start. It starts in tension, whose triaxiality is 1/3.
std::string abaqus_damage_blocks(const Card& card, const UnitSystem& units) {
  if (!card.fails()) return "";
  const std::string evolution = "*DAMAGE EVOLUTION, TYPE=DISPLACEMENT\n0.\n";
  if (card.failure_stress == 0)
    return comment_lines({"Abaqus deletes an element at the failure strain. CalculiX does NOT fail it."}, "**") +
           ductile_lines(card, units) + evolution;
  return comment_lines({"Abaqus deletes an element that fails in tension. CalculiX does NOT fail it: compare its "
                        "stresses with the strength yourself."},
                       "**") +
         fmt::format("*DAMAGE INITIATION, CRITERION=DUCTILE\n10., 0., 0.\n{0}, 0.3, 0.\n{0}, 10., 0.\n",
                     real(std::max(card.failure_strain, 1e-6))) +
         evolution;
}

void read_abaqus_damage(const std::vector<Keyword>& deck, const AbaqusMaterial& material, const UnitSystem& units,
                        Card& card) {
  for (auto keyword = material.behaviours.begin(); keyword != material.behaviours.end(); ++keyword) {
    if (!keyword->name.starts_with("damage")) continue;
    const auto evolution = keyword + 1;
    const bool is_sudden = keyword->name == "damageinitiation" && evolution != material.behaviours.end() &&
                           evolution->name == "damageevolution" && evolution->columns(1).front() == std::vector{0.0};
    if (!is_sudden || !card.damage.strains.empty()) throw refusal_of(*keyword);
    read_initiation(deck, *keyword++, units, card);
  }
}

}  // namespace lamina::calibration
