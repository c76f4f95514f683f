// OpenRadioss's /MAT/LAW36 and /MAT/LAW44, with their /FUNCT, /UNIT and /FAIL.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "calibration/cards/radioss.h"
#include "core/text.h"

namespace lamina::calibration {
namespace {

using namespace radioss;

/// Five fields to a line.
template <class Field>
std::string list(std::size_t count, const Field& field) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += field(i) + (i % 5 == 4 || i + 1 == count ? "\n" : "");
  return text;
}

/// The cut-off of the filter on the strain rate: the solver's 10 kHz, or more where that would lag the fastest curve by
/// over 0.08 % of strain. Above 200 kHz it would no longer filter at usual time steps.
std::string cut_off(double fastest_rate, const UnitSystem& units) {
  return real(std::clamp(200 * fastest_rate, 1e4, 2e5) * units.time);
}

/// F_smooth = 2 interpolates in ln(rate). OpenRadioss extrapolates past the last rate, so the fastest curve comes once
/// more. Functions have no units, so Fscale = 1 is what converts their stresses.
std::string law36_lines(const Card& card, const UnitSystem& units) {
  const std::size_t curves = card.stresses.size();
  std::vector<double> rates = card.rates;
  rates.push_back(rates.empty() ? 0 : 2 * rates.back());
  const std::size_t count = rates.size();
  std::string text = count > 1 ? fmt::format("# {}\n", plastic_rates_comment) : "";
  text += "#  N_funct  F_smooth              C_hard               F_cut               Eps_f                  VP\n";
  text += fmt::format("{0:10}{1:10}{2}{3}{2}{4:20}\n", count, count > 1 ? 2 : 0, real(0),
                      count > 1 ? cut_off(card.rates.back(), units) : real(0), 0);
  text += fmt::format("#  fct_IDp\n{:10}\n", 0);
  text += "#   fct_ID\n" + list(count, [&](std::size_t i) {
            return fmt::format("{:10}", curve_id(card, std::min(i, curves - 1), curves));
          });
  text += "#             Fscale\n" + list(count, [&](std::size_t) { return real(1); });
  return text + "#            Eps_dot\n" + list(count, [&](std::size_t i) { return real(rates[i] * units.time); });
}

/// With A at 0, C and P scale the whole function. VP = 3 takes the deviatoric strain rate.
std::string law44_lines(const Card& card, const UnitSystem& units) {
  std::string text =
      fmt::format("#                  A                   B                   n\n{0}{0}{1}\n", real(0), real(1));
  text += fmt::format("# {}\n", plastic_rates_comment);
  text += "#                  C                   P       ICC   ISMOOTH               F_cut                  VP\n";
  text += fmt::format("{}{}{:10}{:10}{}{:20}\n", real(card.cowper_symonds_c * units.time), real(card.cowper_symonds_p),
                      0, 1, cut_off(INFINITY, units), 3);
  return text + fmt::format("#          Eps_p_max\n{}\n#  fct_IDy                        Fscale\n{:10}{:10}{}\n",
                            real(0), card.id, "", real(1));
}

void require_units(const std::vector<Keyword>& deck, const Keyword& material, const UnitSystem& units) {
  const std::string id = word_of(material, 4);
  if (id.empty() || id == "0") return;
  const Fields fields(find_block(deck, "UNIT", id));
  if (fields.text(0, 0, 20) == units.mass_name && fields.text(0, 1, 20) == units.length_name &&
      fields.text(0, 2, 20) == units.time_name)
    return;
  throw input_error("line {}: the material is in {}, {} and {}, but material.units is {}", fields.number_of(0),
                    fields.text(0, 0, 20), fields.text(0, 1, 20), fields.text(0, 2, 20), units.name);
}

void add_function(const std::vector<Keyword>& deck, std::string_view id, double stress_unit, Card& card) {
  const Points points = read_function(deck, id, stress_unit);
  card.add_curve(points.x, points.y);
}

void read_law36(const std::vector<Keyword>& deck, const Keyword& material, const UnitSystem& units, Card& card) {
  const Fields fields(material);
  require_unused(fields, {{1, 2, "Eps_p_max"},
                          {1, 3, "Eps_t"},
                          {1, 4, "Eps_m"},
                          {2, 1, "C_hard"},
                          {2, 3, "Eps_f"},
                          {3, 0, "fct_IDp", 10},
                          {3, 3, "fct_IDE", 10},
                          {3, 3, "CE"}});
  const double functions = fields(2, 0, "N_funct");
  if (functions < 1 || functions > 100)
    throw input_error("line {}: N_funct must be from 1 to 100", fields.number_of(2));
  const auto count = static_cast<std::size_t>(functions);
  const std::size_t rows = (count + 4) / 5;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t line = 4 + i / 5;
    add_function(deck, fields.text(line, i % 5), fields.factor(line + rows, i % 5, "Fscale", 20) * units.stress, card);
    if (count > 1) card.rates.push_back(fields(line + 2 * rows, i % 5, "Eps_dot", 20) / units.time);
  }
  if (count == 1) return;
  card.rates_are_logarithmic = fields(2, 1, "F_smooth") == 2;
  require_plastic_rates(material, fields(2, 9, "VP"), fields.number_of(2));
}

void read_law44(const std::vector<Keyword>& deck, const Keyword& material, const UnitSystem& units, Card& card) {
  const Fields fields(material);
  if (fields(5, 0, "fct_IDy") == 0)
    throw input_error("line {}: /MAT/LAW44 is read only with a yield function", material.line);
  require_unused(fields, {{1, 4, "Iflag", 10},
                          {2, 0, "A"},
                          {2, 3, "C_hard"},
                          {2, 4, "Sig_max"},
                          {4, 0, "Eps_p_max"},
                          {4, 1, "Eps_t1"},
                          {4, 2, "Eps_t2"}});
  add_function(deck, fields.text(5, 0), fields.factor(5, 1, "Fscale", 20) * units.stress, card);
  card.cowper_symonds_c = fields(3, 0, "C", 20) / units.time;
  card.cowper_symonds_p = fields.factor(3, 1, "P", 20);
  if (card.cowper_symonds_c != 0) require_plastic_rates(material, fields(3, 9, "VP"), fields.number_of(3));
}

bool is_law36(const Keyword& material) { return word_of(material, 2) == "law36" || word_of(material, 2) == "plas_tab"; }
bool is_law44(const Keyword& material) { return word_of(material, 2) == "law44" || word_of(material, 2) == "cowper"; }

std::string point_lines(const Points& points) {
  std::string text;
  for (std::size_t i = 0; i < points.x.size(); ++i) text += real(points.x[i]) + real(points.y[i]) + "\n";
  return text;
}

}  // namespace

namespace radioss {

std::string function_block(long id, std::string_view title, const Points& points) {
  return fmt::format("/FUNCT/{}\n{}\n{}", id, title, point_lines(points));
}

std::string table_block(long id, std::string_view title, const Points& points) {
  return fmt::format("/TABLE/1/{}\n{}\n{:10}\n{}", id, title, 1, point_lines(points));
}

std::string word_of(const Keyword& keyword, std::size_t index) {
  std::string words = keyword.name;
  std::ranges::replace(words, '/', ',');
  return std::string(comma_field(words, index));
}

const Keyword& find_block(const std::vector<Keyword>& deck, std::string_view kind, std::string_view id) {
  const auto found =
      std::ranges::find_if(deck, [&](const Keyword& k) { return word_of(k, 1) == lower(kind) && word_of(k, 2) == id; });
  if (found == deck.end()) throw input_error("there is no /{}/{} in this file; #include is not followed", kind, id);
  return *found;
}

const Keyword* find_table(const std::vector<Keyword>& deck, std::string_view id) {
  const auto found = std::ranges::find_if(
      deck, [&](const Keyword& k) { return k.name.starts_with("/table/1/") && word_of(k, 3) == id; });
  return found == deck.end() ? nullptr : &*found;
}

Points read_function(const std::vector<Keyword>& deck, std::string_view id, double y_unit) {
  for (const Keyword& keyword : deck) {
    if (word_of(keyword, 1) == "move_funct" && word_of(keyword, 2) == id)
      throw unsupported(keyword.line, keyword.name, false);
  }
  const Keyword* table = find_table(deck, id);
  const Fields fields(table != nullptr ? *table : find_block(deck, "FUNCT", id));
  if (table != nullptr && fields(0, 0, "the dimension") != 1)
    throw input_error("line {}: only a table of one dimension is supported here", table->line);
  Points points;
  for (std::size_t line = table != nullptr ? 1 : 0; line < fields.lines(); ++line) {
    if (fields.text(line, 0, 100).empty()) continue;
    points.x.push_back(fields(line, 0, "X", 20));
    points.y.push_back(fields(line, 1, "Y", 20) * y_unit);
  }
  return points;
}

}  // namespace radioss

std::string write_radioss(const Card& card, const UnitSystem& units) {
  const bool has_law = card.cowper_symonds_c > 0;
  std::string text = comment_lines(card.comments, "#");
  text += fmt::format("/UNIT/{}\nlamina {}\n{:>20}{:>20}{:>20}\n", card.id, units.name, units.mass_name,
                      units.length_name, units.time_name);
  text += fmt::format("/MAT/LAW{0}/{1}/{1}\n{2}\n", card.needs_model() ? law_of_model(card) : (has_law ? 44 : 36),
                      card.id, title_line(card));
  text += fmt::format("#              RHO_I\n{:>20}\n", card.density > 0 ? real(card.density / units.density) : "");
  if (card.needs_model()) return text + model_lines(card, units) + failure_blocks(card, units);
  text += fmt::format("#                  E                  Nu\n{}{}\n", real(card.modulus / units.stress),
                      real(card.poisson_ratio));
  text += has_law ? law44_lines(card, units) : law36_lines(card, units);
  for (std::size_t i = 0; i < card.stresses.size(); ++i) {
    text += function_block(curve_id(card, i, card.stresses.size()), "yield stress against plastic strain",
                           {card.strains, scaled(card.stresses[i], 1 / units.stress)});
  }
  return text + failure_blocks(card, units);
}

Card read_radioss(const std::vector<Keyword>& deck, const UnitSystem& units, const std::string& id) {
  std::vector<const Keyword*> materials;
  std::vector<std::string> ids;
  for (const Keyword& keyword : deck) {
    if (word_of(keyword, 1) != "mat" || !(is_law36(keyword) || is_law44(keyword) || is_model(keyword))) continue;
    materials.push_back(&keyword);
    ids.push_back(word_of(keyword, 3));
  }
  if (ids.empty()) throw input_error("there is no /MAT/LAW36, 44, 76, 93 or 109 in this file");
  const Keyword& material = *materials[chosen_material(ids, id)];
  require_units(deck, material, units);
  const Fields fields(material);
  Card card;
  card.density = fields(0, 0, "RHO_I", 20) * units.density;
  card.modulus = fields(1, 0, "E", 20) * units.stress;
  card.poisson_ratio = fields(1, 1, "Nu", 20);
  (is_model(material) ? read_model : (is_law36(material) ? read_law36 : read_law44))(deck, material, units, card);
  for (const Keyword& keyword : deck) {
    const std::string kind = word_of(keyword, 1);
    if (word_of(keyword, 3) != word_of(material, 3)) continue;
    if (kind == "fail") read_failure(deck, keyword, units, card);
    if (kind == "visc" || kind == "eos") throw unsupported(keyword.line, keyword.name, false);
  }
  return card;
}

}  // namespace lamina::calibration
