#pragma once

#include <functional>
#include <vector>

/// How a yield curve goes on where no test bears it out, and what keeps it physical.
namespace lamina::calibration {

/// Cauchy stress over logarithmic plastic strain.
using YieldCurve = std::function<double(double)>;

/// Plastic strains from 0 that lie close together at first, where a yield curve is steep.
[[nodiscard]] std::vector<double> strains_up_to(double last);

/// The plastic strain up to which a metal's card follows its tail.
inline constexpr double last_tail_strain = 1;

/// Swift's law goes on hardening and Voce's saturates, and real metals lie between them. Both continue a yield curve
/// from its end. What they predict depends on how much of the curve they are fitted to, so this is the highest of
/// several fits of the one and the lowest of the other.
class Extrapolations {
public:
  /// If the curve `ends_at_peak` force, its slope there equals its stress (Considère 1885), which gives a further fit.
  Extrapolations(const YieldCurve& curve, double last_strain, bool ends_at_peak);

  [[nodiscard]] double swift(double strain) const;
  [[nodiscard]] double voce(double strain) const;
  [[nodiscard]] double mean(double strain) const { return (swift(strain) + voce(strain)) / 2; }
  /// The stresses at these strains, from the end of the curve on, with the slope w σ'_Swift + (1 - w) σ'_Voce. The
  /// share w runs from one value there to another deep in a neck, so the tail never falls and stays between the two.
  [[nodiscard]] std::vector<double> blend(const std::vector<double>& strains, double first_share,
                                          double deep_share) const;

private:
  struct Fit {
    double slope;  ///< at the end of the curve, over the stress there
    double shape;  ///< Swift's exponent, or Voce's rate
  };

  double start_, stress_;
  std::vector<Fit> swifts_, voces_;
};

/// The curve up to `last_strain`, and then with the increments of `tail`.
[[nodiscard]] YieldCurve continued_by(YieldCurve curve, double last_strain, YieldCurve tail);

/// The curve nearest to this one, up to `last_strain`, that does not fall.
[[nodiscard]] YieldCurve never_falling(const YieldCurve& curve, double last_strain);

/// Of a curve to the next slower one. OpenRadioss warns of curves that touch.
inline constexpr double least_rate_ratio = 1.0005;

struct RateCurves {
  std::vector<YieldCurve> curves;
  double largest_lift = 0;  ///< of a curve within its own data, as a share of its stress
};

/// Makes the curves of rising rates, which tests bear out up to `reaches`, into ones that never cross. Past its reach a
/// curve keeps step with its neighbours. A curve that lies below a slower one is lifted to it.
[[nodiscard]] RateCurves order_by_rate(const std::vector<YieldCurve>& curves, const std::vector<double>& reaches,
                                       double last_strain);

}  // namespace lamina::calibration
