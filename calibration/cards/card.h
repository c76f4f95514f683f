#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace lamina::calibration {

/// A consistent system of units, as solvers need it.
struct UnitSystem {
  std::string_view name;
  std::string_view text;
  double stress, density, time, length;                ///< each in SI
  std::string_view mass_name, length_name, time_name;  ///< as Radioss spells them
};
[[nodiscard]] const std::vector<UnitSystem>& unit_systems();

struct Points {
  std::vector<double> x, y;
};

/// An elastic-plastic material as solvers take it, in SI.
struct Card {
  long id = 1;
  std::string name;  ///< any text; each format makes it safe, and has a name of its own if it is empty
  std::vector<std::string> comments;
  double modulus = 0;
  double poisson_ratio = 0;
  double density = 0;  ///< 0 if it is not known

  /// Cauchy stress against logarithmic plastic strain; straight between the points, and along the last two beyond them.
  std::vector<double> strains;
  std::vector<std::vector<double>> stresses;  ///< one curve, or one for each rate, or for each temperature
  std::vector<double> rates;                  ///< rising; above 0 on a card that is to be written
  bool rates_are_logarithmic = false;         ///< as read; a written card always interpolates in ln(rate)

  /// Of the factor 1 + (rate / C)^(1/P) on a single curve; 0 without it.
  double cowper_symonds_c = 0;
  double cowper_symonds_p = 0;
  bool cowper_symonds_scales_curve = true;  ///< as read; a written card always scales the whole curve

  /// Above 0 for a brittle material, which fails in tension at this Cauchy stress. The table must reach it.
  double failure_stress = 0;
  double failure_strain = 0;  ///< the plastic strain at that stress

  /// E₂, E₃, G₁₂, G₂₃, G₁₃, ν₂₃ and ν₁₃; `modulus` and `poisson_ratio` are E₁ and ν₁₂.
  std::optional<std::array<double, 7>> orthotropy;
  std::optional<std::array<double, 5>> ratios;  ///< Hill's R₂₂, R₃₃, R₁₂, R₂₃ and R₃₁, with R₁₁ = 1
  static constexpr std::array<double, 5> isotropic_ratios{1, 1, 1, 1, 1};
  double friction = 0, dilatancy = 0;  ///< of the cone (q + friction tr σ) / (1 + friction), and of its potential

  std::vector<double> temperatures;     ///< of the curves, rising; none or several, and none beside rates
  std::vector<double> modulus_factors;  ///< one for each of them, or none
  double temperature = 293.15;          ///< at which a solver starts, and where it cannot follow the temperature

  /// Ductile failure in the form of GISSMO. All its curves are level beyond their points.
  struct Damage {
    std::vector<double> triaxialities, strains;  ///< empty if there is none
    std::vector<double> cell_sizes, size_factors;
    std::vector<double> temperature_factors;  ///< one for each of `temperatures`, or none
    double exponent = 1, fading_from = 1, fading_exponent = 1;
  } damage;

  [[nodiscard]] bool fails() const { return failure_stress > 0 || !damage.strains.empty(); }
  [[nodiscard]] bool has_directions() const { return orthotropy || ratios; }
  /// Whether it is more than von Mises's surface at one temperature.
  [[nodiscard]] bool needs_model() const { return has_directions() || friction > 0 || !temperatures.empty(); }
  /// `orthotropy`, or those constants of an isotropic material.
  [[nodiscard]] std::array<double, 7> elastic_constants() const;
  /// The yield stress in compression over that in tension.
  [[nodiscard]] double compression_ratio() const { return (1 + friction) / (1 - friction); }
  [[nodiscard]] std::vector<double> stresses_at(double own_temperature) const;
  [[nodiscard]] double failure_factor_at(double own_temperature) const;
  /// The values of a curve over temperature at the card's own.
  [[nodiscard]] std::vector<double> at_temperatures(const Points& curve) const;

  /// The yield stress of one of the curves.
  [[nodiscard]] double stress_at(std::size_t curve, double strain) const;

  /// Adds a curve with strains of its own. All curves then get all strains.
  void add_curve(const std::vector<double>& own_strains, const std::vector<double>& own_stresses);
};

/// Fills the card's table from yield curves that hold up to `last_strain`, with the fewest points that follow them to
/// 0.01 %. CalculiX resamples a table of more than 200. The table goes on with a slope that fades to none.
void tabulate(const std::vector<std::function<double(double)>>& curves, double last_strain, Card& card);

/// One row of the table of card formats.
struct CardFormat {
  std::string_view name;  ///< of the file
  std::string_view text;
  std::string (*write)(const Card&, const UnitSystem&);
  /// Why the solver cannot hold a card's model; empty if it can, which `write` needs.
  std::string_view (*obstacle)(const Card&);
};
[[nodiscard]] const std::vector<CardFormat>& card_formats();

/// Reads a material of LS-DYNA, Abaqus or Radioss, of a kind that lamina writes. `id` is its number or name;
/// empty if the file has only one. A field that would change the answer and is not supported is an input error.
[[nodiscard]] Card read_card(const std::filesystem::path& file, const UnitSystem& units, const std::string& id);

}  // namespace lamina::calibration
