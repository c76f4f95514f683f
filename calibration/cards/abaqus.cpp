// The *MATERIAL block of Abaqus and CalculiX.

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numbers>

#include "calibration/cards/abaqus_damage.h"
#include "core/text.h"

namespace lamina::calibration {
namespace {

constexpr double degree = std::numbers::pi / 180;

using Columns = std::vector<std::vector<double>>;

/// The first fields of a keyword that must have one line.
std::vector<double> only_row(const AbaqusKeyword& keyword, std::size_t count) {
  keyword.require("dependencies", "0");
  std::vector<double> row;
  for (const std::vector<double>& column : keyword.columns(count)) row.push_back(column.front());
  if (keyword.lines.size() == 1) return row;
  throw input_error("line {}: {} depends on temperature, which is not supported; keep one", keyword.lines[1].number,
                    keyword.written);
}

/// A *PLASTIC or a *DRUCKER PRAGER HARDENING, which may hold several temperatures.
void read_curves(const std::vector<Keyword>& deck, const AbaqusKeyword& keyword, const UnitSystem& units, Card& card) {
  keyword.require("dependencies", "0");
  const Columns columns = keyword.columns(3);
  const bool is_isothermal = std::ranges::count(columns[2], columns[2].front()) == std::ssize(columns[2]);
  if (!is_isothermal) require_kelvin(deck, keyword.line);
  if (!card.temperatures.empty() || (!is_isothermal && !card.stresses.empty()))
    throw input_error("line {}: curves over both temperature and rate are not supported", keyword.line);
  Points curve;
  for (std::size_t row = 0; row < columns[0].size(); ++row) {
    curve.x.push_back(columns[1][row]);
    curve.y.push_back(columns[0][row] * units.stress);
    if (row + 1 < columns[0].size() && columns[2][row + 1] == columns[2][row]) continue;
    curve.y.push_back(curve.y.back());  // these solvers hold the last stress
    curve.x.push_back(curve.x.back() + 1);
    card.add_curve(curve.x, curve.y);
    if (!is_isothermal) card.temperatures.push_back(columns[2][row]);
    curve = {};
  }
  card.rates.push_back(deck_number(keyword.value("rate"), "RATE", keyword.line) / units.time);
}

/// Engineering constants take two lines: E₁, E₂, E₃, ν₁₂, ν₁₃, ν₂₃, G₁₂, G₁₃; G₂₃ and the temperature. Over
/// temperature, all moduli must keep their proportions, and Poisson's ratios their values.
void read_elastic(const AbaqusKeyword& keyword, const UnitSystem& units, Card& card) {
  keyword.allow({"type", "moduli", "dependencies"});
  keyword.require("dependencies", "0");
  const bool is_orthotropic = keyword.value("type").starts_with("eng");
  if (!is_orthotropic) keyword.require("type", "isotropic");
  const Columns fields = keyword.columns(8);
  const std::size_t lines = is_orthotropic ? 2 : 1;
  if (fields[0].size() % lines != 0) throw input_error("line {}: engineering constants take two lines", keyword.line);
  card.modulus = fields[0][0] * units.stress;
  card.poisson_ratio = fields[is_orthotropic ? 3 : 1][0];
  const auto constants = [&](std::size_t row, double unit) {
    return is_orthotropic ? std::vector{fields[1][row] * unit,
                                        fields[2][row] * unit,
                                        fields[6][row] * unit,
                                        fields[0][row + 1] * unit,
                                        fields[7][row] * unit,
                                        fields[5][row],
                                        fields[4][row],
                                        fields[3][row],
                                        1.0}
                          : std::vector{1.0, fields[1][row]};
  };
  if (is_orthotropic) std::copy_n(constants(0, units.stress).begin(), 7, card.orthotropy.emplace().begin());
  if (fields[0].size() == lines) return;
  Points factors;
  for (std::size_t row = 0; row < fields[0].size(); row += lines) {
    factors.x.push_back(is_orthotropic ? fields[1][row + 1] : fields[2][row]);
    factors.y.push_back(fields[0][row] / fields[0][0]);
    if (card.temperatures.empty() || !proportion_of(constants(row, 1 / factors.y.back()), constants(0, 1))) {
      throw input_error(
          "line {}: over temperature, the moduli must keep their proportions and Poisson's ratios, and the yield "
          "curve must depend on it too; or keep one temperature",
          keyword.line);
    }
  }
  card.modulus_factors = card.at_temperatures(factors);
}

/// The cone is q - p tan β = d, so tan β is three times the friction.
void read_cone(const AbaqusKeyword& keyword, Card& card) {
  keyword.allow({"shearcriterion", "dependencies"});
  keyword.require("shearcriterion", "linear");
  const std::vector<double> row = only_row(keyword, 3);
  if (row[1] != 0 && row[1] != 1) throw input_error("line {}: only K = 1 is supported", keyword.lines.front().number);
  card.friction = std::tan(row[0] * degree) / 3;
  card.dilatancy = std::tan(row[2] * degree) / 3;
}

/// All but elasticity and damage, which need the temperatures of the curves.
void read_behaviour(const std::vector<Keyword>& deck, const AbaqusKeyword& keyword, const UnitSystem& units,
                    Card& card) {
  if (keyword.name == "density") {
    keyword.allow({"dependencies"});
    card.density = only_row(keyword, 1)[0] * units.density;
  } else if (keyword.name == "plastic") {
    keyword.require("hardening", "isotropic");
    keyword.require("extrapolation", "constant");
    keyword.allow({"hardening", "extrapolation", "rate", "dependencies"});
    read_curves(deck, keyword, units, card);
  } else if (keyword.name == "druckerpragerhardening") {
    if (keyword.value("type") != "tension") throw input_error("line {}: only TYPE=TENSION is supported", keyword.line);
    keyword.allow({"type", "dependencies"});
    read_curves(deck, keyword, units, card);
  } else if (keyword.name == "druckerprager") {
    read_cone(keyword, card);
  } else if (keyword.name == "potential") {
    keyword.allow({"dependencies"});
    const std::vector<double> row = only_row(keyword, 6);
    if (row[0] != 1) throw input_error("line {}: R11 of *POTENTIAL must be 1", keyword.lines.front().number);
    card.ratios = {row[1], row[2], row[3], row[5], row[4]};
  } else if (keyword.name == "ratedependent") {
    keyword.allow({"type", "dependencies"});
    keyword.require("type", "power law");
    card.cowper_symonds_c = only_row(keyword, 2)[0] / units.time;
    card.cowper_symonds_p = only_row(keyword, 2)[1];
  } else if (keyword.name != "elastic" && !keyword.name.starts_with("damage")) {
    throw refusal_of(keyword);
  }
}

std::string real(double value) { return fixed_width(value, 16); }

/// Letters, digits and "_", with a letter first, need no quotes, which CalculiX lacks.
std::string label_of(const Card& card) {
  std::string label(trim(card.name));
  if (label.empty()) label = std::to_string(card.id);
  std::ranges::replace_if(label, [](unsigned char c) { return c > '~' || std::isalnum(c) == 0; }, '_');
  return (std::isalpha(label.front()) != 0 ? label : "LAMINA_" + label).substr(0, 64);
}

std::string plastic_block(const Card& card, const std::vector<double>& stresses, double rate, const UnitSystem& units) {
  std::string text = rate > 0 ? fmt::format("*PLASTIC, RATE={}\n", trim(real(rate * units.time))) : "*PLASTIC\n";
  for (std::size_t i = 0; i < stresses.size(); ++i)
    text += real(stresses[i] / units.stress) + "," + real(card.strains[i]) + "\n";
  return text;
}

/// The curves after the static one. Abaqus has no keyword for interpolation in ln(rate), so curves are added until
/// linear interpolation is within 0.2 % of it: over a step h in ln(rate) they differ by at most h²/8 dσ/dln(rate).
std::string rate_blocks(const Card& card, const UnitSystem& units) {
  std::string text = plastic_block(card, card.stresses.front(), card.rates.front(), units);
  for (std::size_t k = 1; k < card.rates.size(); ++k) {
    const std::vector<double>& slow = card.stresses[k - 1];
    const std::vector<double>& fast = card.stresses[k];
    double rise = 0;
    for (std::size_t i = 0; i < slow.size(); ++i)
      rise = std::max(rise, std::abs(fast[i] - slow[i]) / std::min(slow[i], fast[i]));
    const double span = std::log(card.rates[k] / card.rates[k - 1]);
    const int steps = 1 + static_cast<int>(std::min(std::sqrt(rise * span / (8 * 0.002)), 100.0));
    for (int step = 1; step <= steps; ++step) {
      const double share = static_cast<double>(step) / steps;
      std::vector<double> stresses(slow.size());
      std::ranges::transform(slow, fast, stresses.begin(), [&](double a, double b) { return std::lerp(a, b, share); });
      text += plastic_block(card, stresses, card.rates[k - 1] * std::exp(share * span), units);
    }
  }
  return text;
}

std::string fields_of(const std::vector<double>& values) {
  std::vector<std::string> fields;
  for (const double value : values) fields.emplace_back(trim(real(value)));
  return fmt::format("{}\n", fmt::join(fields, ", "));
}

std::string elastic_block(const Card& card, const UnitSystem& units) {
  if (!card.orthotropy && card.modulus_factors.empty())
    return fmt::format("*ELASTIC\n{},{}\n", real(card.modulus / units.stress), real(card.poisson_ratio));
  std::string text = card.orthotropy ? "*ELASTIC, TYPE=ENGINEERING CONSTANTS\n" : "*ELASTIC\n";
  const Points factors =
      card.modulus_factors.empty() ? Points{{card.temperature}, {1}} : Points{card.temperatures, card.modulus_factors};
  const auto [e2, e3, g12, g23, g13, nu23, nu13] = card.elastic_constants();
  for (std::size_t i = 0; i < factors.x.size(); ++i) {
    const double f = factors.y[i] / units.stress;
    text += card.orthotropy
                ? fields_of({f * card.modulus, f * e2, f * e3, card.poisson_ratio, nu13, nu23, f * g12, f * g13}) +
                      fields_of({f * g23, factors.x[i]})
                : fields_of({f * card.modulus, card.poisson_ratio, factors.x[i]});
  }
  return text;
}

/// The plasticity of a card that `needs_model`.
std::string model_blocks(const Card& card, const UnitSystem& units) {
  std::string text = "*PLASTIC\n";
  if (card.friction > 0) {
    text = "*DRUCKER PRAGER\n" +
           fields_of({std::atan(3 * card.friction) / degree, 1, std::atan(3 * card.dilatancy) / degree}) +
           "*DRUCKER PRAGER HARDENING, TYPE=TENSION\n";
  }
  for (std::size_t k = 0; k < card.stresses.size(); ++k) {
    for (std::size_t i = 0; i < card.strains.size(); ++i) {
      text += real(card.stresses[k][i] / units.stress) + "," + real(card.strains[i]) +
              (card.temperatures.empty() ? "\n" : "," + real(card.temperatures[k]) + "\n");
    }
  }
  if (!card.ratios) return text;
  const auto [r22, r33, r12, r23, r31] = *card.ratios;
  return text + "*POTENTIAL\n" + fields_of({1, r22, r33, r12, r31, r23});
}

}  // namespace

std::string write_abaqus(const Card& card, const UnitSystem& units) {
  std::string text = fmt::format("{}*MATERIAL, NAME={}\n", comment_lines(card.comments, "**"), label_of(card));
  const auto remark = [&](const std::string& comment) { text += comment_lines({comment}, "**"); };
  if (card.density > 0) text += fmt::format("*DENSITY\n{}\n", real(card.density / units.density));
  const std::string elastic = elastic_block(card, units);
  const std::string plastic = plastic_block(card, card.stresses.front(), 0, units);
  if (!card.temperatures.empty()) remark(std::string(kelvin_comment));
  if (card.has_directions()) remark("Its section needs an *ORIENTATION, which gives the material's axes.");
  if (card.friction > 0) {
    remark("For Abaqus only. CalculiX skips the cone with a warning, and would leave the material ELASTIC.");
    text += elastic + model_blocks(card, units);
  } else if (card.ratios) {
    remark("CalculiX would skip Hill's ratios. So *ELASTIC stands last, which stops CalculiX with an error.");
    text += model_blocks(card, units) + elastic;
  } else if (card.needs_model()) {
    text += elastic + model_blocks(card, units);
  } else if (card.cowper_symonds_c > 0) {
    remark(
        "CalculiX would skip the rate law and use the static curve, which lies below every test. So *ELASTIC stands "
        "last, "
        "which stops CalculiX with an error. For it, make a card without a rate law.");
    text += plastic +
            fmt::format("*RATE DEPENDENT, TYPE=POWER LAW\n{},{}\n", real(card.cowper_symonds_c * units.time),
                        real(card.cowper_symonds_p)) +
            elastic;
  } else if (!card.rates.empty()) {
    remark(
        "CalculiX takes no strain rates, and stops with an error at the second *PLASTIC. Delete the file from there on "
        "to run the slowest curve in it.");
    text += elastic + plastic + rate_blocks(card, units);
  } else {
    text += elastic + plastic;
  }
  return text + abaqus_damage_blocks(card, units);
}

Card read_abaqus(const std::vector<Keyword>& deck, const UnitSystem& units, const std::string& id) {
  std::vector<AbaqusMaterial> materials = abaqus_materials(deck);
  std::erase_if(materials, [](const AbaqusMaterial& material) {
    return std::ranges::none_of(material.behaviours, [](const AbaqusKeyword& keyword) {
      return keyword.name == "plastic" || keyword.name == "druckerpragerhardening";
    });
  });
  if (materials.empty()) throw input_error("there is no *MAT_024, *PLASTIC or /MAT/LAW36 in this file");
  std::vector<std::string> names;
  std::ranges::transform(materials, std::back_inserter(names), &AbaqusMaterial::name);
  // A name without quotes has lost its blanks.
  std::string wanted = lower(id);
  if (std::ranges::count(names, wanted) == 0) std::erase(wanted, ' ');
  Card card;
  const AbaqusMaterial& material = materials[chosen_material(names, wanted)];
  for (const AbaqusKeyword& keyword : material.behaviours) read_behaviour(deck, keyword, units, card);
  for (const AbaqusKeyword& keyword : material.behaviours) {
    if (keyword.name == "elastic") read_elastic(keyword, units, card);
  }
  read_abaqus_damage(deck, material, units, card);
  if (card.modulus == 0) throw input_error("the material has no *ELASTIC");
  if (card.rates.size() == 1) card.rates.clear();
  return card;
}

}  // namespace lamina::calibration
