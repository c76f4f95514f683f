#include "fem/materials/hardening_points.h"

#include <algorithm>
#include <cmath>

#include "core/pchip.h"

namespace lamina::materials {
namespace {

/// The interval of `knots` that holds `x`; the first or last one if none does.
std::size_t interval_of(const std::vector<double>& knots, double x) {
  return static_cast<std::size_t>(std::upper_bound(knots.begin() + 1, knots.end() - 1, x) - knots.begin() - 1);
}

/// Straight between points and along the last segment beyond them, as in LS-DYNA. Rates outside the table take its
/// ends.
class TableLaw final : public Hardening {
public:
  explicit TableLaw(HardeningTable table)
      : strains_(std::move(table.plastic_strains)),
        stresses_(std::move(table.stresses)),
        rates_(std::move(table.rates)),
        is_logarithmic_(table.is_logarithmic) {}

  [[nodiscard]] Point yield_stress(double plastic_strain, double rate, double /*temperature*/) const override {
    const std::size_t i = interval_of(strains_, plastic_strain);
    const auto on_curve = [&](std::size_t curve) -> Point {
      const double* stress = &stresses_[curve * strains_.size() + i];
      const double slope = (stress[1] - stress[0]) / (strains_[i + 1] - strains_[i]);
      return {stress[0] + slope * (plastic_strain - strains_[i]), slope};
    };
    if (rates_.size() < 2 || rate <= rates_.front()) return on_curve(0);
    if (rate >= rates_.back()) return on_curve(rates_.size() - 1);

    const std::size_t j = interval_of(rates_, rate);
    const Point slow = on_curve(j);
    const Point fast = on_curve(j + 1);
    const double span = is_logarithmic_ ? std::log(rates_[j + 1] / rates_[j]) : rates_[j + 1] - rates_[j];
    const double weight = (is_logarithmic_ ? std::log(rate / rates_[j]) : rate - rates_[j]) / span;
    return {std::lerp(slow.stress, fast.stress, weight), std::lerp(slow.slope, fast.slope, weight),
            (fast.stress - slow.stress) / (is_logarithmic_ ? span * rate : span)};
  }

private:
  std::vector<double> strains_, stresses_, rates_;
  bool is_logarithmic_;
};

/// Hermite's cubic with the slopes of `Pchip`, which would search once for the value and again for the slope. Beyond
/// its points it keeps its slope, if that rises.
class SplineLaw final : public Hardening {
public:
  SplineLaw(std::vector<double> strains, std::vector<double> stresses) : strains_(strains) {
    const Pchip curve(std::move(strains), std::move(stresses));
    for (const double strain : strains_) knots_.push_back({curve(strain), curve.prime(strain)});
  }

  [[nodiscard]] Point yield_stress(double plastic_strain, double /*rate*/, double /*temperature*/) const override {
    if (const double past = plastic_strain - strains_.back(); !(past < 0)) {
      const double slope = std::max(0.0, knots_.back().slope);
      return {knots_.back().stress + slope * past, slope};
    }
    const std::size_t i = interval_of(strains_, plastic_strain);
    const Point& from = knots_[i];
    const Point& to = knots_[i + 1];
    const double width = strains_[i + 1] - strains_[i];
    const double t = (plastic_strain - strains_[i]) / width;
    const double chord = (to.stress - from.stress) / width;
    const double cubic = from.slope + to.slope - 2 * chord;
    const double square = chord - from.slope - cubic;
    return {from.stress + width * t * (from.slope + t * (square + t * cubic)),
            from.slope + t * (2 * square + 3 * t * cubic)};
  }

private:
  std::vector<double> strains_;
  std::vector<Point> knots_;
};

}  // namespace

std::unique_ptr<Hardening> make_table(HardeningTable table) { return std::make_unique<TableLaw>(std::move(table)); }

std::unique_ptr<Hardening> make_spline(std::vector<double> plastic_strains, std::vector<double> stresses) {
  return std::make_unique<SplineLaw>(std::move(plastic_strains), std::move(stresses));
}

}  // namespace lamina::materials
