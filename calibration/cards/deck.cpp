#include "calibration/cards/deck.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace lamina::calibration {

std::vector<Keyword> keywords_of(std::string_view text) {
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  std::vector<Keyword> deck;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(std::min<std::size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
    // The first keyword tells the two syntaxes apart.
    const bool may_be_radioss = deck.empty() || deck.front().name.starts_with('/');
    const bool may_be_starred = deck.empty() || !may_be_radioss;
    if (may_be_radioss && line.starts_with("#enddata")) break;
    if (line.starts_with('$') || (may_be_radioss && line.starts_with('#')) ||
        (may_be_starred && trim(line).starts_with("**"))) {
      if (!deck.empty()) deck.back().comments.push_back(trim(line.substr(1)));
    } else if ((may_be_radioss && line.starts_with('/')) || (may_be_starred && trim(line).starts_with('*'))) {
      std::string name = lower(trim(line));
      if (trim(std::string_view(name).substr(1, name.find('$') - 1)) == "end") break;
      deck.push_back({std::move(name), number, {}, {}});
    } else if (!deck.empty() && !deck.back().name.starts_with("*node") && !deck.back().name.starts_with("*element")) {
      deck.back().lines.push_back({line, number});
    }
  }
  return deck;
}

Fields::Fields(const Keyword& keyword)
    : keyword_(keyword),
      first_((keyword.name.starts_with('/') && !keyword.name.starts_with("/fail/")) ||
                     keyword.name.find("_title") != std::string::npos
                 ? 1
                 : 0) {}

std::size_t Fields::lines() const { return keyword_.lines.size() - std::min(first_, keyword_.lines.size()); }

std::string_view Fields::text(std::size_t line, std::size_t index, std::size_t width) const {
  if (line >= lines()) return {};
  const std::string_view all = keyword_.lines[first_ + line].text;
  if (all.find(',') != std::string_view::npos) return comma_field(all, index);
  if (all.find('\t') != std::string_view::npos)
    throw input_error("line {} has a tab; use spaces or commas between the fields", number_of(line));
  return columns(line, index * width, width);
}

std::string_view Fields::columns(std::size_t line, std::size_t first, std::size_t width) const {
  if (line >= lines()) return {};
  const std::string_view all = keyword_.lines[first_ + line].text;
  return trim(all.substr(std::min(first, all.size()), width));
}

double Fields::operator()(std::size_t line, std::size_t index, std::string_view name, std::size_t width) const {
  return deck_number(text(line, index, width), name, number_of(line));
}

double Fields::factor(std::size_t line, std::size_t index, std::string_view name, std::size_t width) const {
  const double value = (*this)(line, index, name, width);
  return value == 0 ? 1 : value;
}

std::size_t Fields::number_of(std::size_t line) const {
  return line < lines() ? keyword_.lines[first_ + line].number : keyword_.line;
}

void require_unused(const Fields& fields, std::initializer_list<UnusedField> unused) {
  for (const auto& [line, index, name, width] : unused) {
    if (const double value = fields(line, index, name, width); value != 0 && value < 1e15)
      throw input_error("line {}: {} is not supported; set it to 0", fields.number_of(line), name);
  }
}

std::vector<double> scaled(std::vector<double> values, double factor) {
  for (double& value : values) value *= factor;
  return values;
}

std::optional<double> proportion_of(const std::vector<double>& top, const std::vector<double>& bottom) {
  if (top.empty() || top.size() != bottom.size()) return {};
  const double factor = top.front() / bottom.front();
  const auto agree = [&](double a, double b) { return std::abs(a - factor * b) <= 1e-5 * std::abs(a); };
  return std::ranges::equal(top, bottom, agree) ? std::optional(factor) : std::nullopt;
}

Points with_level_ends(std::vector<double> x, std::vector<double> y) {
  if (x.empty()) return {};
  x.insert(x.begin(), x.front() > 0 ? x.front() / 2 : x.front() - 1);
  x.push_back(x.back() > 0 ? 2 * x.back() : 1);
  y.insert(y.begin(), y.front());
  y.push_back(y.back());
  return {std::move(x), std::move(y)};
}

void require_kelvin(const std::vector<Keyword>& deck, std::size_t line) {
  const auto says_so = [](std::string_view comment) { return comment.ends_with(kelvin_comment); };
  if (std::ranges::any_of(deck, [&](const Keyword& keyword) { return std::ranges::any_of(keyword.comments, says_so); }))
    return;
  throw input_error(
      "line {}: the material depends on temperature, whose unit the deck does not give; keep one temperature, or use "
      "kelvin and put the comment \"{}\" under the material's keyword",
      line, kelvin_comment);
}

void require_reference_curve(const Card& over_rate, double temperature, std::size_t line, const Card& card) {
  const auto is_own = [&](const std::vector<double>& curve) {
    return std::abs(proportion_of(curve, card.stresses_at(temperature)).value_or(0) - 1) < 1e-5;
  };
  if (!card.stresses.empty() && over_rate.strains == card.strains && std::ranges::all_of(over_rate.stresses, is_own))
    return;
  throw input_error("line {}: every curve over strain rate must be that of the reference temperature", line);
}

void set_cone(const Points& tension, const Points& compression, double plastic_poisson_ratio, std::size_t line,
              Card& card) {
  const std::optional<double> ratio = proportion_of(compression.y, tension.y);
  if (!ratio || compression.x != tension.x || plastic_poisson_ratio != 0.5) {
    throw input_error(
        "line {}: the curve of compression must be a multiple of that of tension, and the plastic Poisson's ratio 0.5",
        line);
  }
  card.add_curve(tension.x, tension.y);
  card.friction = (*ratio - 1) / (*ratio + 1);
}

void require_plastic_rates(const Keyword& material, double vp, std::size_t line) {
  if (vp == 1 || std::ranges::count(material.comments, plastic_rates_comment) > 0) return;
  throw input_error("line {}: VP asks for the total strain rate, and lamina uses the plastic one; set it to 1", line);
}

Error unsupported(std::size_t line, std::string_view keyword, bool is_failure) {
  return input_error("line {}: {} {}; remove it", line, keyword,
                     is_failure ? "makes this material fail in a way that lamina does not simulate"
                                : "changes this material and is not supported");
}

std::size_t chosen_material(const std::vector<std::string>& ids, const std::string& wanted) {
  const auto is_wanted = [&](const std::string& id) { return wanted.empty() || lower(id) == lower(wanted); };
  if (std::ranges::count_if(ids, is_wanted) != 1)
    throw input_error("choose one of the materials {} with material.id", fmt::join(ids, ", "));
  return static_cast<std::size_t>(std::ranges::find_if(ids, is_wanted) - ids.begin());
}

double deck_number(std::string_view field, std::string_view name, std::size_t line) {
  std::string text = lower(trim(field));
  if (text.starts_with('+')) text.erase(0, 1);
  // Fortran also writes 7.8d-9 and 7.8-9.
  if (const std::size_t d = text.find('d'); d != std::string::npos) text[d] = 'e';
  if (const std::size_t sign = text.find_first_of("+-", 1); sign != std::string::npos && text[sign - 1] != 'e')
    text.insert(sign, "e");
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (!text.empty() && (status != std::errc() || end != text.data() + text.size() || !std::isfinite(value))) {
    throw input_error("line {}: {} is \"{}\"; write a number there", line, name, trim(field));
  }
  return value;
}

std::string_view comma_field(std::string_view text, std::size_t index) {
  for (; index > 0; --index) {
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) return {};
    text.remove_prefix(comma + 1);
  }
  return trim(text.substr(0, text.find(',')));
}

std::string fixed_width(double value, std::size_t width) {
  std::string text;
  for (int digits = 10; text.empty() || text.size() >= width; --digits) {
    text = fmt::format("{:.{}g}", value, digits);
    if (const std::size_t e = text.find('e'); e != std::string::npos)
      text = text.substr(0, e + 1) + std::to_string(std::stoi(text.substr(e + 1)));
    if (text.find('.') == std::string::npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  }
  return fmt::format("{:>{}}", text, width);
}

std::string comment_lines(const std::vector<std::string>& comments, std::string_view mark) {
  const std::size_t width = 79 - mark.size();
  std::string text;
  for (const std::string& comment : comments) {
    const std::string plain = printable(comment);
    for (std::string_view rest = plain; !rest.empty();) {
      const std::size_t cut = rest.size() <= width ? rest.size() : std::min(rest.rfind(' ', width), width);
      text += fmt::format("{} {}\n", mark, rest.substr(0, cut));
      rest = trim(rest.substr(cut));
    }
  }
  return text;
}

std::string title_line(const Card& card) {
  std::string title = printable(trim(card.name));
  if (title.empty()) return fmt::format("lamina {}", card.id);
  std::ranges::replace(title, '&', '+');
  if (title.find_first_of("*$#/") == 0) title.insert(0, "lamina ");
  return title.substr(0, 70);
}

long curve_id(const Card& card, std::size_t curve, std::size_t count) {
  if (count > 79) throw input_error("a card holds at most 79 curves, and this one needs {}", count);
  return count == 1 ? card.id : 100 * card.id + static_cast<long>(curve) + 1;
}

double deletion_stress(const Card& card) { return 0.999 * card.failure_stress; }

}  // namespace lamina::calibration
