#pragma once

#include "calibration/cards/card.h"
#include "calibration/cards/extrapolation.h"
#include "fem/materials/material.h"
#include "workflows/campaign/experiment.h"

namespace lamina::tensile {

/// The yield curve at one temperature. Its shape is that of one tension test, and all tests set its open parameters.
struct Isotherm {
  double temperature = 0;
  double modulus_factor = 1;
  std::string source;  ///< the name of that test
  std::string law;
  calibration::YieldCurve shape;
  double reach = 0;                                 ///< the plastic strain up to which that test gives the shape
  std::optional<calibration::Extrapolations> tail;  ///< of a ductile metal; other curves stay level
  bool yields = true;

  double strength = 1;   ///< a factor of the whole curve
  double hardening = 1;  ///< of its rise from the proof stress on
  double swift_share_at_peak = 0.6, swift_share_in_neck = 0.6;

  [[nodiscard]] std::shared_ptr<const materials::Hardening> curve() const;
};

/// The material of a campaign while it is fitted.
struct CampaignModel {
  calibration::Card card;           ///< all but the yield curves and the failure
  std::vector<Isotherm> isotherms;  ///< rising
  std::size_t reference = 0;        ///< the one nearest to room temperature
  bool has_cone = false;            ///< even while its friction is 0

  /// The isotherm of a test that is fitted; the nearest one for others.
  [[nodiscard]] std::size_t isotherm_of(const Experiment& test) const;
  /// As it is at one isotherm.
  [[nodiscard]] materials::Material material(std::size_t isotherm) const;
  /// With the yield curves as tables.
  [[nodiscard]] calibration::Card tabulated() const;
};

/// Refuses a fitted test at whose temperature no plain tension test gives a yield curve.
void require_yield_curves(const std::vector<Experiment>& tests);

/// Von Mises's surface, with the elasticity and the shapes of the yield curves that the plain tension tests give.
[[nodiscard]] CampaignModel first_model(const Case& input, const std::vector<Experiment>& tests, const Job& job);

}  // namespace lamina::tensile
