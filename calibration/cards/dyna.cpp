// LS-DYNA's *MAT_024 with its *DEFINE_CURVE and *DEFINE_TABLE.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "calibration/cards/dyna.h"
#include "core/error.h"
#include "core/table.h"
#include "core/text.h"

namespace lamina::calibration {
namespace {

using namespace dyna;

/// LS-DYNA resamples each curve to LCINT evenly spaced points. This many keep the table to 0.1 %.
long resampling_points(const Card& card) {
  const auto is_enough = [&](long count) {
    const double spacing = card.strains.back() / static_cast<double>(count - 1);
    return std::ranges::all_of(card.stresses, [&](const auto& stresses) {
      return std::ranges::all_of(card.strains, [&](double strain) {
        const double left = std::floor(strain / spacing) * spacing;
        const auto exact = [&](double at) { return interpolate(card.strains, stresses, at); };
        const double slope = (exact(left + spacing) - exact(left)) / spacing;
        return std::abs(exact(left) + slope * (strain - left) - exact(strain)) <
               1e-3 * exact(strain) * (1 + std::max(slope, 0.0) / card.modulus);
      });
    });
  };
  long count = 1001;
  while (count < 100'000 && !is_enough(count)) count = 2 * count - 1;
  return count;
}

const Keyword* find_definition(const std::vector<Keyword>& deck, std::initializer_list<std::string_view> names,
                               double id) {
  const auto found = std::ranges::find_if(
      deck, [&](const Keyword& k) { return is_named(k, names) && Fields(k)(0, 0, "the ID") == id; });
  return found == deck.end() ? nullptr : &*found;
}

Points curve_at(const Keyword* keyword, double id, double y_unit) {
  if (keyword == nullptr || !is_named(*keyword, {"*define_curve"}))
    throw input_error("there is no *DEFINE_CURVE {:g} in this file; *INCLUDE is not followed", id);
  const Fields fields(*keyword);
  Points points;
  for (std::size_t line = 1; line < fields.lines(); ++line) {
    if (fields.text(line, 0, 80).empty()) continue;
    points.x.push_back(fields.factor(0, 2, "SFA") * (fields(line, 0, "A", 20) + fields(0, 4, "OFFA")));
    points.y.push_back(y_unit * fields.factor(0, 3, "SFO") * (fields(line, 1, "O", 20) + fields(0, 5, "OFFO")));
  }
  return points;
}

/// A first rate below zero means that the rates are natural logarithms.
void set_rates(std::vector<double> rates, const UnitSystem& units, Card& card) {
  card.rates_are_logarithmic = !rates.empty() && rates.front() < 0;
  for (double& rate : rates) rate = (card.rates_are_logarithmic ? std::exp(rate) : rate) / units.time;
  card.rates = std::move(rates);
}

void read_yield_curve(const std::vector<Keyword>& deck, const Fields& fields, const UnitSystem& units, Card& card) {
  Points curve;
  if (const double id = fields(1, 2, "LCSS"); id != 0) {
    if (const auto rates = read_table(deck, id, units, card)) {
      set_rates(*rates, units, card);
      return;
    }
    curve = read_curve(deck, id, units.stress);
  }
  for (std::size_t i = 0; fields(1, 2, "LCSS") == 0 && i < 8 && fields(3, i, "ES") != 0; ++i) {
    curve.x.push_back(fields(2, i, "EPS"));
    curve.y.push_back(fields(3, i, "ES") * units.stress);
  }
  if (curve.x.empty()) {
    // ETAN is the slope against total strain.
    const double yield = fields(0, 4, "SIGY") * units.stress;
    const double tangent = fields(0, 5, "ETAN") * units.stress;
    curve = {{0, 1}, {yield, yield + card.modulus * tangent / (card.modulus - tangent)}};
  }
  const double scale_id = fields(1, 3, "LCSR");
  const Points scales = scale_id == 0 ? Points{{}, {1}} : read_curve(deck, scale_id, 1);
  for (const double scale : scales.y) card.add_curve(curve.x, scaled(curve.y, scale));
  set_rates(scales.x, units, card);
}

const Keyword& find_material(const std::vector<Keyword>& deck, const std::string& id) {
  std::vector<const Keyword*> materials;
  std::vector<std::string> ids;
  for (const Keyword& keyword : deck) {
    if (keyword.name.starts_with("*keyword") && keyword.name.find("long=y") != std::string::npos)
      throw input_error("line {}: LONG=Y is not supported; write fields of 10 columns", keyword.line);
    if (!is_model(keyword) &&
        !is_named(keyword, {"*mat_024", "*mat_piecewise_linear_plasticity", "*mat_024_log_interpolation",
                            "*mat_piecewise_linear_plasticity_log_interpolation"}))
      continue;
    ids.emplace_back(Fields(keyword).text(0, 0));
    materials.push_back(&keyword);
  }
  if (ids.empty())
    throw input_error("there is no plain *MAT_024 (*MAT_PIECEWISE_LINEAR_PLASTICITY), 122_3D, 187 or 224 in this file");
  return *materials[chosen_material(ids, id)];
}

/// With SIGY at 0, C and P scale the whole curve. VP = -1 gives them the deviatoric strain rate.
std::string material_block(const Card& card, const UnitSystem& units) {
  const bool has_table = !card.rates.empty();
  const bool has_law = card.cowper_symonds_c > 0;
  std::string text = material_head("*MAT_PIECEWISE_LINEAR_PLASTICITY",
                                   has_table || has_law ? fmt::format("$ {}\n", plastic_rates_comment) : "",
                                   "         e        pr      sigy      etan      fail      tdel", card, units);
  text += fmt::format("{}{}{}{}\n", real(card.modulus / units.stress), real(card.poisson_ratio),
                      real(has_law ? 0 : card.stresses.front().front() / units.stress), real(0));
  text += "$#       c         p      lcss      lcsr        vp\n";
  text += fmt::format("{}{}{:10}{:10}{}\n", real(card.cowper_symonds_c * units.time), real(card.cowper_symonds_p),
                      card.id * (has_table ? 100 : 1), 0, real(has_law ? -1 : 0));
  return text + fmt::format("$#    eps1\n{0}\n$#     es1\n{0}\n", real(0));
}

/// LS-DYNA resamples a table's rates evenly, and takes them as logarithms only if the first is negative. So the slowest
/// curve comes once more, at a lower rate, where its own logarithm is not.
std::string curve_blocks(Card card, const UnitSystem& units) {
  std::string text;
  if (!card.rates.empty()) {
    if (card.rates.front() * units.time > 0.9) {
      card.rates.insert(card.rates.begin(), 0.1 / units.time);
      card.stresses.insert(card.stresses.begin(), card.stresses.front());
      for (double& stress : card.stresses.front()) stress *= 0.99999;  // OpenRadioss takes equal curves for crossing
    }
    text += fmt::format("*DEFINE_TABLE\n$#    tbid\n{:10}\n$#   ln(strain rate)\n", 100 * card.id);
    for (const double rate : card.rates) text += fixed_width(std::log(rate * units.time), 20) + "\n";
  }
  for (std::size_t k = 0; k < card.stresses.size(); ++k)
    text += yield_block(curve_id(card, k, card.stresses.size()), card, card.stresses[k], units);
  return text;
}

}  // namespace

namespace dyna {

bool is_named(const Keyword& keyword, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) {
    return keyword.name == name || keyword.name == std::string(name) + "_title";
  });
}

std::string material_head(std::string_view keyword, std::string_view remarks, std::string_view fields, const Card& card,
                          const UnitSystem& units) {
  return fmt::format("{}{}\n{}$#     mid        ro{}\n{:10}{:>10}", keyword,
                     card.name.empty() ? "" : "_TITLE\n" + title_line(card), remarks, fields, card.id,
                     card.density > 0 ? real(card.density / units.density) : "");
}

std::string curve_block(long id, std::string_view heading, const Points& curve, long points) {
  std::string text =
      "*DEFINE_CURVE\n$#    lcid      sidr       sfa       sfo      offa      offo    dattyp     lcint\n";
  text += fmt::format("{0:10}{1:10}{2}{2}{3}{3}{1:10}{4:10}\n$#{5:>38}\n", id, 0, real(1), real(0), points, heading);
  for (std::size_t i = 0; i < curve.x.size(); ++i)
    text += fixed_width(curve.x[i], 20) + fixed_width(curve.y[i], 20) + "\n";
  return text;
}

std::string yield_block(long id, const Card& card, const std::vector<double>& stresses, const UnitSystem& units) {
  return curve_block(id, "plastic strain              stress", {card.strains, scaled(stresses, 1 / units.stress)},
                     resampling_points(card));
}

Points read_curve(const std::vector<Keyword>& deck, double id, double y_unit) {
  return curve_at(find_definition(deck, {"*define_curve"}, id), id, y_unit);
}

std::optional<std::vector<double>> read_table(const std::vector<Keyword>& deck, double id, const UnitSystem& units,
                                              Card& card) {
  const Keyword* table = find_definition(deck, {"*define_table", "*define_table_2d"}, id);
  if (table == nullptr) return {};
  const Fields fields(*table);
  std::vector<double> values;
  for (std::size_t line = 1; line < fields.lines(); ++line) {
    if (fields.text(line, 0, 80).empty()) continue;
    values.push_back(fields.factor(0, 1, "SFA") * (fields(line, 0, "VALUE", 20) + fields(0, 2, "OFFA")));
    // Without their numbers, the curves follow the table in order.
    const double own = fields(line, 1, "LCID", 20);
    const std::size_t next = static_cast<std::size_t>(table - deck.data()) + values.size();
    const Points curve = own != 0 ? read_curve(deck, own, units.stress)
                                  : curve_at(next < deck.size() ? &deck[next] : nullptr, own, units.stress);
    card.add_curve(curve.x, curve.y);
  }
  return values;
}

}  // namespace dyna

std::string write_dyna(const Card& card, const UnitSystem& units) {
  return "*KEYWORD\n" + comment_lines(card.comments, "$") +
         (card.needs_model() ? model_blocks(card, units) : material_block(card, units) + curve_blocks(card, units)) +
         failure_blocks(card, units) + "*END\n";
}

Card read_dyna(const std::vector<Keyword>& deck, const UnitSystem& units, const std::string& id) {
  const Keyword& material = find_material(deck, id);
  const Fields fields(material);
  Card card;
  card.density = fields(0, 1, "RO") * units.density;
  read_additions(deck, fields.text(0, 0), units, card);
  if (is_model(material)) {
    read_model(deck, material, units, card);
    return card;
  }
  const auto refuse = [&](std::string_view field) {
    throw input_error("line {}: {} deletes elements, which lamina does not model; set it to 0", fields.number_of(0),
                      field);
  };
  if (const double fail = fields(0, 6, "FAIL"); fail != 0 && fail < 1e15) refuse("FAIL");
  if (fields(0, 7, "TDEL") != 0) refuse("TDEL");
  card.modulus = fields(0, 2, "E") * units.stress;
  card.poisson_ratio = fields(0, 3, "PR");
  read_yield_curve(deck, fields, units, card);
  if (card.rates.size() > 1 && material.name.find("_log_interpolation") != std::string::npos)
    card.rates_are_logarithmic = true;
  if (card.rates.empty() && fields(1, 0, "C") != 0 && fields(1, 1, "P") != 0) {
    card.cowper_symonds_c = fields(1, 0, "C") / units.time;
    card.cowper_symonds_p = fields(1, 1, "P");
    card.cowper_symonds_scales_curve = fields(0, 4, "SIGY") <= 0;
  }
  if (card.rates.size() > 1 || card.cowper_symonds_c != 0)
    require_plastic_rates(material, fields(1, 4, "VP"), fields.number_of(1));
  return card;
}

}  // namespace lamina::calibration
