#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "calibration/cards/card.h"
#include "core/error.h"

/// What the card formats share, and what each gives.
namespace lamina::calibration {

struct DeckLine {
  std::string_view text;
  std::size_t number;
};

/// A line that starts with "*", or with "/" in Radioss, and the lines below it.
struct Keyword {
  std::string name;  ///< the whole line, in lower case
  std::size_t line;
  std::vector<DeckLine> lines;
  std::vector<std::string_view> comments;  ///< without their marks
};

/// The keywords of a deck up to its end mark. They point into `text`.
[[nodiscard]] std::vector<Keyword> keywords_of(std::string_view text);

/// The data lines of an LS-DYNA or Radioss keyword after its title. Fields have a fixed width or stand between commas.
class Fields {
public:
  explicit Fields(const Keyword& keyword);

  [[nodiscard]] std::size_t lines() const;
  [[nodiscard]] std::string_view text(std::size_t line, std::size_t index, std::size_t width = 10) const;
  [[nodiscard]] double operator()(std::size_t line, std::size_t index, std::string_view name,
                                  std::size_t width = 10) const;
  /// A scale factor, for which 0 means 1.
  [[nodiscard]] double factor(std::size_t line, std::size_t index, std::string_view name, std::size_t width = 10) const;
  [[nodiscard]] std::string_view columns(std::size_t line, std::size_t first, std::size_t width) const;
  [[nodiscard]] std::size_t number_of(std::size_t line) const;

private:
  const Keyword& keyword_;
  std::size_t first_;
};

struct UnusedField {
  std::size_t line, index;
  std::string_view name;
  std::size_t width = 20;
};
/// Refuses fields that are not 0. Limits of 1e15 and more stand for none.
void require_unused(const Fields& fields, std::initializer_list<UnusedField> unused);

[[nodiscard]] std::vector<double> scaled(std::vector<double> values, double factor);
/// The one factor that takes `bottom` to `top`, if there is one.
[[nodiscard]] std::optional<double> proportion_of(const std::vector<double>& top, const std::vector<double>& bottom);
/// The curve with a further point on each side, since solvers extrapolate. Positive places stay positive.
[[nodiscard]] Points with_level_ends(std::vector<double> x, std::vector<double> y);

/// Decks do not say what their temperatures are in, but for this comment.
inline constexpr std::string_view kelvin_comment = "Temperatures are in kelvin.";
void require_kelvin(const std::vector<Keyword>& deck, std::size_t line);
/// Refuses a material over temperature, unless all the curves `over_rate` are its own at this temperature.
void require_reference_curve(const Card& over_rate, double temperature, std::size_t line, const Card& card);
/// Gives the card the curve and the friction of a SAMP-1 material, or refuses one that is no cone.
void set_cone(const Points& tension, const Points& compression, double plastic_poisson_ratio, std::size_t line,
              Card& card);

/// OpenRadioss is unstable with VP = 1, so rate cards ask for the total strain rate. This comment under the material's
/// keyword says that the plastic one is meant.
inline constexpr std::string_view plastic_rates_comment =
    "lamina reads these rates as plastic strain rates, whatever VP says.";
/// Refuses a material with rate effects, unless its VP, which stands in this line, or that comment means plastic rates.
void require_plastic_rates(const Keyword& material, double vp, std::size_t line);

/// The refusal of a keyword that belongs to the material.
[[nodiscard]] Error unsupported(std::size_t line, std::string_view keyword, bool is_failure);

/// Which of the materials `ids` is `wanted`; the only one if that is empty.
[[nodiscard]] std::size_t chosen_material(const std::vector<std::string>& ids, const std::string& wanted);

/// The number in a field; 0 if it is blank. Anything else is an input error that names the field and the line.
[[nodiscard]] double deck_number(std::string_view field, std::string_view name, std::size_t line);
/// The field after `index` commas; empty if there is none.
[[nodiscard]] std::string_view comma_field(std::string_view text, std::size_t index);
/// The number with as many digits as fit, right-aligned in `width` columns.
[[nodiscard]] std::string fixed_width(double value, std::size_t width);
/// The comments in lines of at most 80 columns, each after `mark`.
[[nodiscard]] std::string comment_lines(const std::vector<std::string>& comments, std::string_view mark);
/// The card's name as a title line that is neither a keyword, a comment nor a parameter.
[[nodiscard]] std::string title_line(const Card& card);
/// The number of one of `count` curves of a card.
[[nodiscard]] long curve_id(const Card& card, std::size_t curve, std::size_t count);
/// The numbers of a card's further curves and tables, above 100 times its own. Some take the next numbers too.
enum class ExtraCurve : long {
  rates = 80,
  moduli = 83,
  no_failure = 89,
  compression,
  failure_strain,
  size_factor,
  temperature_factor
};
[[nodiscard]] inline long extra_id(const Card& card, ExtraCurve curve) {
  return 100 * card.id + static_cast<long>(curve);
}
/// The principal stress that deletes an element: a little below the failure stress, at which the table may be level.
[[nodiscard]] double deletion_stress(const Card& card);

[[nodiscard]] std::string write_dyna(const Card& card, const UnitSystem& units);
[[nodiscard]] std::string write_abaqus(const Card& card, const UnitSystem& units);
[[nodiscard]] std::string write_radioss(const Card& card, const UnitSystem& units);
[[nodiscard]] Card read_dyna(const std::vector<Keyword>& deck, const UnitSystem& units, const std::string& id);
[[nodiscard]] Card read_abaqus(const std::vector<Keyword>& deck, const UnitSystem& units, const std::string& id);
[[nodiscard]] Card read_radioss(const std::vector<Keyword>& deck, const UnitSystem& units, const std::string& id);

}  // namespace lamina::calibration
