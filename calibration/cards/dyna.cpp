// LS-DYNA's *MAT_024 with its *DEFINE_CURVE and *DEFINE_TABLE.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "calibration/cards/deck.h"
#include "core/error.h"
#include "core/table.h"
#include "core/text.h"

namespace lamina::calibration {
namespace {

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

/// The data lines of a keyword, whose fields have a fixed width or stand between commas.
class Fields {
public:
  explicit Fields(const Keyword& keyword)
      : keyword_(keyword), first_(keyword.name.find("_title") == std::string::npos ? 0 : 1) {}

  [[nodiscard]] std::size_t lines() const { return keyword_.lines.size() - std::min(first_, keyword_.lines.size()); }
  [[nodiscard]] std::string_view text(std::size_t line, std::size_t index, std::size_t width = 10) const {
    if (line >= lines()) return {};
    const std::string_view all = keyword_.lines[first_ + line].text;
    if (all.find(',') != std::string_view::npos) return comma_field(all, index);
    if (all.find('\t') != std::string_view::npos)
      throw input_error("line {} has a tab; use spaces or commas between the fields", number_of(line));
    return trim(all.substr(std::min(index * width, all.size()), width));
  }
  [[nodiscard]] double operator()(std::size_t line, std::size_t index, std::string_view name,
                                  std::size_t width = 10) const {
    return deck_number(text(line, index, width), name, number_of(line));
  }
  [[nodiscard]] double factor(std::size_t index, std::string_view name) const {
    return (*this)(0, index, name) == 0 ? 1 : (*this)(0, index, name);
  }
  [[nodiscard]] std::size_t number_of(std::size_t line) const {
    return line < lines() ? keyword_.lines[first_ + line].number : keyword_.line;
  }

private:
  const Keyword& keyword_;
  std::size_t first_;
};

bool is_named(const Keyword& keyword, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) {
    return keyword.name == name || keyword.name == std::string(name) + "_title";
  });
}

const Keyword* find_definition(const std::vector<Keyword>& deck, std::initializer_list<std::string_view> names,
                               double id) {
  const auto found = std::ranges::find_if(
      deck, [&](const Keyword& k) { return is_named(k, names) && Fields(k)(0, 0, "the ID") == id; });
  return found == deck.end() ? nullptr : &*found;
}

struct Points {
  std::vector<double> x, y;
};

Points read_curve(const Keyword* keyword, double id, double y_unit) {
  if (keyword == nullptr || !is_named(*keyword, {"*define_curve"}))
    throw input_error("there is no *DEFINE_CURVE {:g} in this file; *INCLUDE is not followed", id);
  const Fields fields(*keyword);
  Points points;
  for (std::size_t line = 1; line < fields.lines(); ++line) {
    if (fields.text(line, 0, 80).empty()) continue;
    points.x.push_back(fields.factor(2, "SFA") * (fields(line, 0, "A", 20) + fields(0, 4, "OFFA")));
    points.y.push_back(y_unit * fields.factor(3, "SFO") * (fields(line, 1, "O", 20) + fields(0, 5, "OFFO")));
  }
  return points;
}

/// A first rate below zero means that the rates are natural logarithms.
void set_rates(std::vector<double> rates, const UnitSystem& units, Card& card) {
  card.rates_are_logarithmic = !rates.empty() && rates.front() < 0;
  for (double& rate : rates) rate = (card.rates_are_logarithmic ? std::exp(rate) : rate) / units.time;
  card.rates = std::move(rates);
}

void read_table(const std::vector<Keyword>& deck, const Keyword& table, const UnitSystem& units, Card& card) {
  const Fields fields(table);
  std::vector<double> rates;
  for (std::size_t line = 1; line < fields.lines(); ++line) {
    if (fields.text(line, 0, 80).empty()) continue;
    rates.push_back(fields.factor(1, "SFA") * (fields(line, 0, "VALUE", 20) + fields(0, 2, "OFFA")));
    // Without their numbers, the curves follow the table in order.
    const double id = fields(line, 1, "LCID", 20);
    const std::size_t next = static_cast<std::size_t>(&table - deck.data()) + rates.size();
    const Points curve = read_curve(
        id != 0 ? find_definition(deck, {"*define_curve"}, id) : (next < deck.size() ? &deck[next] : nullptr), id,
        units.stress);
    card.add_curve(curve.x, curve.y);
  }
  set_rates(rates, units, card);
}

void read_yield_curve(const std::vector<Keyword>& deck, const Fields& fields, const UnitSystem& units, Card& card) {
  Points curve;
  if (const double id = fields(1, 2, "LCSS"); id != 0) {
    if (const Keyword* table = find_definition(deck, {"*define_table", "*define_table_2d"}, id)) {
      read_table(deck, *table, units, card);
      return;
    }
    curve = read_curve(find_definition(deck, {"*define_curve"}, id), id, units.stress);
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
  const Points scales =
      scale_id == 0 ? Points{{}, {1}} : read_curve(find_definition(deck, {"*define_curve"}, scale_id), scale_id, 1);
  for (const double scale : scales.y) {
    std::vector<double> scaled = curve.y;
    for (double& stress : scaled) stress *= scale;
    card.add_curve(curve.x, scaled);
  }
  set_rates(scales.x, units, card);
}

const Keyword& find_material(const std::vector<Keyword>& deck, const std::string& id) {
  std::vector<const Keyword*> materials;
  std::vector<std::string_view> ids;
  for (const Keyword& keyword : deck) {
    if (keyword.name.starts_with("*keyword") && keyword.name.find("long=y") != std::string::npos)
      throw input_error("line {}: LONG=Y is not supported; write fields of 10 columns", keyword.line);
    if (!is_named(keyword, {"*mat_024", "*mat_piecewise_linear_plasticity"})) continue;
    ids.push_back(Fields(keyword).text(0, 0));
    if (id.empty() || lower(id) == lower(ids.back())) materials.push_back(&keyword);
  }
  if (ids.empty()) throw input_error("there is no plain *MAT_024 (*MAT_PIECEWISE_LINEAR_PLASTICITY) in this file");
  if (materials.size() != 1) throw input_error("choose one of the materials {} with material.id", fmt::join(ids, ", "));
  for (const Keyword& keyword : deck) {
    if (keyword.name.starts_with("*mat_add_") && !keyword.name.starts_with("*mat_add_thermal") &&
        Fields(keyword).text(0, 0) == Fields(*materials.front()).text(0, 0)) {
      throw input_error("line {}: {} changes this material and is not supported; remove it", keyword.line,
                        keyword.name);
    }
  }
  return *materials.front();
}

}  // namespace

std::string write_dyna(const Card& card, const UnitSystem& units) {
  const auto real = [](double value) { return fixed_width(value, 10); };
  const bool has_rates = !card.rates.empty();
  std::string text = fmt::format(
      "*KEYWORD\n{}*MAT_PIECEWISE_LINEAR_PLASTICITY\n$#     mid        ro         e        pr      sigy      etan      "
      "fail      tdel\n"
      "{:10}{:>10}{}{}{}{}\n$#       c         p      lcss      lcsr        vp\n{}{}{:10}{:10}{}\n"
      "$#    eps1\n{}\n$#     es1\n{}\n",
      comment_lines(card.comments, "$"), card.id, card.density > 0 ? real(card.density / units.density) : "",
      real(card.modulus / units.stress), real(card.poisson_ratio), real(card.stresses.front().front() / units.stress),
      real(0), real(0), real(0), card.id * (has_rates ? 100 : 1), 0, real(has_rates ? 1 : 0), real(0), real(0));
  if (has_rates) {
    text += fmt::format("*DEFINE_TABLE\n$#    tbid\n{:10}\n$#       strain rate\n", 100 * card.id);
    for (const double rate : card.rates) text += fixed_width(rate * units.time, 20) + "\n";
  }
  const long points = resampling_points(card);
  long id = has_rates ? 100 * card.id + 1 : card.id;
  for (const auto& stresses : card.stresses) {
    text += fmt::format(
        "*DEFINE_CURVE\n$#    lcid      sidr       sfa       sfo      offa      offo    dattyp     "
        "lcint\n{:10}{:10}{}{}{}{}{:10}{:10}\n"
        "$#    plastic strain              stress\n",
        id++, 0, real(1), real(1), real(0), real(0), 0, points);
    for (std::size_t i = 0; i < stresses.size(); ++i)
      text += fixed_width(card.strains[i], 20) + fixed_width(stresses[i] / units.stress, 20) + "\n";
  }
  return text + "*END\n";
}

Card read_dyna(const std::vector<Keyword>& deck, const UnitSystem& units, const std::string& id) {
  const Fields fields(find_material(deck, id));
  const auto refuse = [&](std::size_t line, std::string_view field, std::string_view why) {
    throw input_error("line {}: {} {}", fields.number_of(line), field, why);
  };
  if (const double fail = fields(0, 6, "FAIL"); fail != 0 && fail < 1e15)
    refuse(0, "FAIL", "deletes elements, which lamina does not model; set it to 0");
  if (fields(0, 7, "TDEL") != 0) refuse(0, "TDEL", "deletes elements, which lamina does not model; set it to 0");
  Card card;
  card.density = fields(0, 1, "RO") * units.density;
  card.modulus = fields(0, 2, "E") * units.stress;
  card.poisson_ratio = fields(0, 3, "PR");
  read_yield_curve(deck, fields, units, card);
  if (card.rates.empty() && fields(1, 0, "C") != 0 && fields(1, 1, "P") != 0) {
    card.cowper_symonds_c = fields(1, 0, "C") / units.time;
    card.cowper_symonds_p = fields(1, 1, "P");
    card.cowper_symonds_scales_curve = fields(0, 4, "SIGY") <= 0;
  }
  if ((card.rates.size() > 1 || card.cowper_symonds_c != 0) && fields(1, 4, "VP") != 1) {
    refuse(1, "VP", "asks for the total strain rate, and lamina uses the plastic one; set it to 1");
  }
  return card;
}

}  // namespace lamina::calibration
