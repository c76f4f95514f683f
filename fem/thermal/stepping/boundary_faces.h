#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <valarray>
#include <vector>

#include "core/field_view.h"
#include "fem/process/surroundings.h"

namespace lamina::thermal {

inline constexpr double stefan_boltzmann = 5.670374419e-8;

/// Grey radiation as a coefficient: ε σ (T⁴ - T∞⁴) / (T - T∞).
[[nodiscard]] inline double radiative_transfer(const Surroundings& air, double emissivity, double temperature) {
  return stefan_boltzmann * emissivity * (temperature * temperature + air.temperature * air.temperature) *
         (temperature + air.temperature);
}

/// α_jet exp(-3 s² / r_jet²), at the distance s from the nozzle.
[[nodiscard]] inline double jet_convection(const Surroundings& air, const Point& nozzle, const Point& place) {
  double square = 0;
  for (int a = 0; a < 3; ++a) square += std::pow((place[a] - nozzle[a]) / air.jet_radius, 2);
  return square < 4 ? air.jet_convection * std::exp(-3 * square) : 0;
}

/// Heat that leaves the part: all of it, and then what each body of the fixtures takes.
using Losses = std::valarray<double>;

/// The faces of a node or of a block that lose heat.
struct OpenFace {
  double convection = 0;  ///< in W/K, like `contact`
  double free_area = 0;   ///< which radiates, and which the jet reaches
  double contact = 0;
  int body = 0;  ///< of the fixtures; where two meet, the one with more contact

  [[nodiscard]] bool loses() const { return convection > 0 || free_area > 0 || contact > 0; }
  void add(const OpenFace& more, double share = 1) {
    if (share * more.contact > contact) body = more.body;
    convection += share * more.convection;
    free_area += share * more.free_area;
    contact += share * more.contact;
  }
};

/// Of a body of the fixtures.
struct BodyState {
  double temperature = 0;
  double heat = 0;  ///< that it has taken
};

/// What lies around the part at one time.
struct Environment {
  const Surroundings& air;
  std::vector<BodyState> bodies;

  /// The loss in watts, of which the fixture's part times `seconds` is added to `losses`:
  ///
  ///     loss = (G_air (T - T∞) + G_contact (T - T_body)) / (1 + (G_air + G_contact) R),
  ///
  /// with G_air = α A + (α_jet + α_radiation) A_free, and the material's resistance R on the way to the faces.
  double loss(const OpenFace& face, double temperature, double emissivity, double jet, double resistance,
              double seconds, Losses& losses) const {
    const double to_air = face.convection + face.free_area * (jet + radiative_transfer(air, emissivity, temperature));
    const double in_series = resistance > 0 ? 1 / (1 + (to_air + face.contact) * resistance) : 1;
    double watts = in_series * to_air * (temperature - air.temperature);
    if (face.contact > 0) {
      const double to_body = in_series * face.contact * (temperature - bodies[face.body].temperature);
      losses[1 + face.body] += seconds * to_body;
      watts += to_body;
    }
    return watts;
  }
};

/// The open faces of one alloy's DoFs.
class BoundaryFaces {
public:
  struct Entry {
    std::int32_t dof;
    OpenFace face;
  };

  void resize(std::size_t dofs) { place_.resize(dofs, -1); }
  /// A DoF that loses nothing is dropped.
  void set(std::int32_t dof, const OpenFace& face);

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  [[nodiscard]] OpenFace of(std::int32_t dof) const {
    return place_[dof] < 0 ? OpenFace{} : entries_[place_[dof]].face;
  }

private:
  std::vector<Entry> entries_;
  std::vector<std::int32_t> place_;
};

}  // namespace lamina::thermal
