#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Everything inside lamina is in SI. These convert at the edges.
namespace lamina {

/// A kind of physical quantity, with the unit in which lamina shows it.
struct Dimension {
  std::string_view name;
  std::string_view si;
  std::string_view shown;
  double shown_in_si = 1;

  [[nodiscard]] double show(double value) const { return value / shown_in_si; }
  /// The value with its unit, for people.
  [[nodiscard]] std::string format(double value, int digits = 4) const;
  [[nodiscard]] bool is_number() const { return shown.empty(); }
};

namespace units {
inline constexpr Dimension number{"pure number", "1", ""};
inline constexpr Dimension share{"share", "1", "%", 0.01};
inline constexpr Dimension length{"length", "m", "mm", 1e-3};
inline constexpr Dimension area{"area", "m^2", "mm^2", 1e-6};
inline constexpr Dimension time{"time", "s", "s"};
inline constexpr Dimension rate{"rate", "1/s", "1/s"};
inline constexpr Dimension speed{"speed", "m/s", "mm/s", 1e-3};
inline constexpr Dimension force{"force", "N", "N"};
inline constexpr Dimension stiffness{"stiffness", "N/m", "kN/mm", 1e6};
inline constexpr Dimension stress{"stress", "Pa", "MPa", 1e6};
inline constexpr Dimension density{"density", "kg/m^3", "kg/m^3"};
inline constexpr Dimension temperature{"temperature", "K", "K"};
inline constexpr Dimension cooling_rate{"cooling rate", "K/s", "K/s"};
inline constexpr Dimension power{"power", "W", "W"};
inline constexpr Dimension conductivity{"thermal conductivity", "W/(m K)", "W/(m K)"};
inline constexpr Dimension specific_heat{"specific heat", "J/(kg K)", "J/(kg K)"};
inline constexpr Dimension specific_energy{"specific energy", "J/kg", "kJ/kg", 1e3};
inline constexpr Dimension heat_transfer{"heat transfer coefficient", "W/(m^2 K)", "W/(m^2 K)"};
}  // namespace units

/// si = scale * value + offset
struct Conversion {
  double scale = 1;
  double offset = 0;

  [[nodiscard]] double operator()(double value) const { return scale * value + offset; }
};

/// How to take `unit` to SI; nothing if it is unknown or of another dimension.
[[nodiscard]] std::optional<Conversion> conversion(std::string_view unit, const Dimension& dimension);

/// Reads a number with its unit, such as "300 mm/min". Throws an input error that says what is wrong with it.
[[nodiscard]] double parse_quantity(std::string_view text, const Dimension& dimension);

}  // namespace lamina
