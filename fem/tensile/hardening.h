#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/case.h"

namespace lamina::tensile {

/// Yield stress as a function of accumulated plastic strain and its rate.
class Hardening {
public:
  struct Point {
    double stress = 0;      ///< Cauchy stress
    double slope = 0;       ///< d stress / d strain; negative when softening, may be infinite at zero
    double rate_slope = 0;  ///< d stress / d rate
  };

  virtual ~Hardening() = default;
  [[nodiscard]] virtual Point at(double plastic_strain, double rate) const = 0;
};

/// The size of a yield curve, from which a law guesses its parameters.
struct CurveSketch {
  double yield = 0;
  double strength = 0;  ///< the highest stress
  double strain = 0;    ///< the last plastic strain
};

/// One row of the table of hardening laws.
struct HardeningLaw {
  /// Where a fit starts and what it may reach.
  struct Guess {
    double value;
    double low;
    double high;
  };

  std::string_view name;
  std::string_view text;
  std::vector<Key> parameters;
  std::unique_ptr<Hardening> (*make)(const Case&);
  std::vector<Guess> (*guess)(const CurveSketch&);  ///< null for laws that are given by points
};

[[nodiscard]] const std::vector<HardeningLaw>& hardening_laws();

namespace keys {
extern const Key law, plastic_strains, stresses, rates, rate_interpolation;
extern const Key cowper_symonds_c, cowper_symonds_p, cowper_symonds_scales;
}  // namespace keys

[[nodiscard]] std::vector<Key> hardening_keys();
[[nodiscard]] std::unique_ptr<Hardening> make_hardening(const Case& input);

}  // namespace lamina::tensile
