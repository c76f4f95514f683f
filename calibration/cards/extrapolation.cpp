#include "calibration/cards/extrapolation.h"

#include <algorithm>
#include <cmath>

#include "core/table.h"

namespace lamina::calibration {
namespace {

/// Where a rising function has the value `wanted`; the nearer end if it does not. Both ends are positive.
double solve_rising(const std::function<double(double)>& function, double wanted, double low, double high) {
  for (int i = 0; i < 50; ++i) {
    const double middle = std::sqrt(low * high);
    (function(middle) < wanted ? low : high) = middle;
  }
  return low;
}

YieldCurve through(std::vector<double> strains, std::vector<double> stresses) {
  return [x = std::move(strains), y = std::move(stresses)](double strain) { return interpolate(x, y, strain); };
}

// σ = K (p₀ + p)ⁿ (Swift 1952), over its value at the end of the curve, a strain of `past` beyond it.
double swift_ratio(double slope, double exponent, double past) {
  return std::pow(std::max(0.0, 1 + slope * past / exponent), exponent);
}

// σ = σ∞ - Q exp(-r p) (Voce 1948), likewise.
double voce_ratio(double slope, double rate, double past) { return 1 - slope / rate * std::expm1(-rate * past); }

}  // namespace

std::vector<double> strains_up_to(double last) {
  std::vector<double> strains = evenly_spaced(0, 1, 2001);
  for (double& strain : strains) strain = last * strain * strain * strain;
  return strains;
}

Extrapolations::Extrapolations(const YieldCurve& curve, double last_strain, bool ends_at_peak)
    : start_(last_strain), stress_(curve(last_strain)) {
  const auto ratio = [&](double back) { return std::min(curve(start_ - back) / stress_, 1 - 1e-7 * back); };
  const auto swift_slope = [&](double n, double span) { return n * (1 - std::pow(ratio(span), 1 / n)) / span; };
  // A short curve may end steeply. The exponent is held near the uniform strain, and Voce's law to twice the stress.
  const double most_exponent = std::clamp(1.6 * start_, 0.3, 1.0);
  for (const double share : {0.95, 0.75, 0.5}) {
    const double span = share * start_;
    const double least_exponent = std::clamp(std::log(ratio(span)) / std::log(1 - share), 1e-4, most_exponent);
    const double exponent = solve_rising([&](double n) { return -swift_ratio(swift_slope(n, span), n, -span / 2); },
                                         -ratio(span / 2), least_exponent, most_exponent);
    swifts_.push_back({swift_slope(exponent, span), exponent});
    const auto voce_slope = [&](double r) { return r * (1 - ratio(span)) / std::expm1(r * span); };
    const double least_rate = std::max(1.0, swifts_.back().slope);
    const double rate = solve_rising([&](double r) { return voce_ratio(voce_slope(r), r, -span / 2); }, ratio(span / 2),
                                     least_rate, std::max(least_rate, 20 / span));
    voces_.push_back({voce_slope(rate), rate});
  }
  if (!ends_at_peak) return;
  for (const double back : {start_ / 2, start_ / 8})
    voces_.push_back(
        {1, solve_rising([&](double r) { return -voce_ratio(1, r, -back); }, -ratio(back), 1, 40 / start_)});
  // A specimen's flaws bring its peak forward, so the material's own exponent may be well above the uniform strain.
  const double exponent = std::min(1.6 * start_, 1.0);
  swifts_.push_back({std::max(1.0, swift_slope(exponent, start_ / 2)), exponent});
}

double Extrapolations::swift(double strain) const {
  double most = 0;
  for (const auto& [slope, exponent] : swifts_) most = std::max(most, swift_ratio(slope, exponent, strain - start_));
  return stress_ * most;
}

double Extrapolations::voce(double strain) const {
  double least = swift(strain);
  for (const auto& [slope, rate] : voces_) least = std::min(least, stress_ * voce_ratio(slope, rate, strain - start_));
  return least;
}

std::vector<double> Extrapolations::blend(const std::vector<double>& strains, double first_share,
                                          double deep_share) const {
  constexpr double deep = 0.25;
  std::vector<double> stresses{swift(strains.front())};
  for (std::size_t i = 1; i < strains.size(); ++i) {
    const double share = std::lerp(first_share, deep_share, std::min((strains[i] - strains[0]) / deep, 1.0));
    const double rise =
        std::lerp(voce(strains[i]) - voce(strains[i - 1]), swift(strains[i]) - swift(strains[i - 1]), share);
    stresses.push_back(std::clamp(stresses.back() + rise, voce(strains[i]), swift(strains[i])));
  }
  return stresses;
}

YieldCurve continued_by(YieldCurve curve, double last_strain, YieldCurve tail) {
  const double gap = curve(last_strain) - tail(last_strain);
  return [=, curve = std::move(curve), tail = std::move(tail)](double strain) {
    return strain <= last_strain ? curve(strain) : tail(strain) + gap;
  };
}

// Isotonic regression by pooling adjacent violators (Ayer et al. 1955).
YieldCurve never_falling(const YieldCurve& curve, double last_strain) {
  struct Pool {
    double stress, width;
    std::size_t points;
  };
  const std::vector<double> strains = strains_up_to(last_strain);
  std::vector<Pool> pools;
  for (std::size_t i = 0; i < strains.size(); ++i) {
    Pool pool{curve(strains[i]), strains[std::max<std::size_t>(i, 1)] - strains[std::max<std::size_t>(i, 1) - 1], 1};
    for (; !pools.empty() && pools.back().stress > pool.stress; pools.pop_back()) {
      const Pool& last = pools.back();
      pool = {std::lerp(pool.stress, last.stress, last.width / (last.width + pool.width)), last.width + pool.width,
              last.points + pool.points};
    }
    pools.push_back(pool);
  }
  std::vector<double> stresses;
  for (const Pool& pool : pools) stresses.insert(stresses.end(), pool.points, pool.stress);
  return through(strains, stresses);
}

RateCurves order_by_rate(const std::vector<YieldCurve>& curves, const std::vector<double>& reaches,
                         double last_strain) {
  const std::vector<double> strains = strains_up_to(last_strain);
  const auto count = std::ssize(curves);
  const auto longest = std::ranges::max_element(reaches) - reaches.begin();
  std::vector<std::vector<double>> stresses(curves.size());
  RateCurves result;
  for (std::size_t i = 0; i < strains.size(); ++i) {
    const auto is_known = [&](std::ptrdiff_t k) { return i == 0 || k == longest || strains[i] <= reaches[k]; };
    const auto step_of = [&](std::ptrdiff_t k) { return curves[k](strains[i]) - curves[k](strains[i - 1]); };
    for (std::ptrdiff_t k = 0; k < count; ++k) {
      double stress = curves[k](strains[i]);
      if (!is_known(k)) {
        std::ptrdiff_t slower = k;
        std::ptrdiff_t faster = k;
        while (slower >= 0 && !is_known(slower)) --slower;
        while (faster < count && !is_known(faster)) ++faster;
        const bool follows_faster = faster < count && (slower < 0 || faster - k <= k - slower);
        stress = stresses[k].back() + step_of(follows_faster ? faster : slower);
        if (faster < count) stress = std::min(stress, std::max(curves[faster](strains[i]), stresses[k].back()));
      }
      const double lifted = k > 0 ? std::max(stress, least_rate_ratio * stresses[k - 1][i]) : stress;
      // Where plasticity begins is too unsure to compare.
      if (strains[i] > 0.002 && strains[i] <= reaches[k])
        result.largest_lift = std::max(result.largest_lift, lifted / stress - 1);
      stresses[k].push_back(lifted);
    }
  }
  for (std::vector<double>& own : stresses) result.curves.push_back(through(strains, std::move(own)));
  return result;
}

}  // namespace lamina::calibration
