#include "calibration/cards/card.h"

#include <algorithm>
#include <cmath>

#include "calibration/cards/deck.h"
#include "calibration/cards/extrapolation.h"
#include "core/error.h"
#include "core/files.h"
#include "core/table.h"
#include "core/text.h"

namespace lamina::calibration {
namespace {

double along_table(const std::vector<double>& x, const std::vector<double>& y, double at) {
  const std::size_t n = x.size();
  if (at <= x.back() || n < 2) return interpolate(x, y, at);
  return std::max(1e-3 * y.front(), std::lerp(y[n - 2], y[n - 1], (at - x[n - 2]) / (x[n - 1] - x[n - 2])));
}

std::string_view obstacle_in_dyna(const Card& card) {
  if (card.friction == 0) return "";
  if (card.has_directions()) return "its cone, SAMP-1, has no directions";
  if (!card.temperatures.empty()) return "its cone, SAMP-1, does not depend on temperature";
  return card.dilatancy > 0 ? "its cone, SAMP-1, loses volume in compression if it gains some in tension" : "";
}

std::string_view obstacle_in_radioss(const Card& card) {
  if (card.has_directions() && !card.temperatures.empty())
    return "its law for Hill's surface over temperature, LAW74, does not flow along that surface's normal";
  return obstacle_in_dyna(card);
}

std::string_view obstacle_in_abaqus(const Card& card) {
  if (card.friction > 0 && card.ratios) return "its cone takes no ratios of Hill's";
  return card.damage.fading_from < 1 ? "its damage does not fade the stress as GISSMO's does" : "";
}

}  // namespace

const std::vector<UnitSystem>& unit_systems() {
  static const std::vector<UnitSystem> table{
      {"mm-t-s", "stress in MPa", 1e6, 1e12, 1, 1e-3, "Mg", "mm", "s"},
      {"mm-kg-ms", "stress in GPa", 1e9, 1e9, 1e-3, 1e-3, "kg", "mm", "ms"},
      {"mm-g-ms", "stress in MPa", 1e6, 1e6, 1e-3, 1e-3, "g", "mm", "ms"},
      {"m-kg-s", "stress in Pa", 1, 1, 1, 1, "kg", "m", "s"},
      {"cm-g-us", "stress in Mbar", 1e11, 1e3, 1e-6, 1e-2, "g", "cm", "mus"},
      {"in-lbf-s", "stress in psi", 6894.757293168, 1.0686895178e7, 1, 0.0254, "175.126835", "0.0254", "s"},
  };
  return table;
}

const std::vector<CardFormat>& card_formats() {
  static const std::vector<CardFormat> table{
      {"card.k", "LS-DYNA", write_dyna, obstacle_in_dyna},
      {"card.inp", "Abaqus", write_abaqus, obstacle_in_abaqus},
      {"card.rad", "OpenRadioss", write_radioss, obstacle_in_radioss},
  };
  return table;
}

double Card::stress_at(std::size_t curve, double strain) const { return along_table(strains, stresses[curve], strain); }

std::array<double, 7> Card::elastic_constants() const {
  const double shear = modulus / (2 + 2 * poisson_ratio);
  return orthotropy.value_or(std::array{modulus, modulus, shear, shear, shear, poisson_ratio, poisson_ratio});
}

std::vector<double> Card::stresses_at(double own_temperature) const {
  std::vector<double> curve = stresses.front();
  for (std::size_t i = 0; i < curve.size() && !temperatures.empty(); ++i) {
    std::vector<double> over_temperature;
    for (const std::vector<double>& isotherm : stresses) over_temperature.push_back(isotherm[i]);
    curve[i] = interpolate(temperatures, over_temperature, own_temperature);
  }
  return curve;
}

double Card::failure_factor_at(double own_temperature) const {
  return damage.temperature_factors.empty() ? 1
                                            : interpolate(temperatures, damage.temperature_factors, own_temperature);
}

std::vector<double> Card::at_temperatures(const Points& curve) const {
  if (curve.x.empty()) throw input_error("a curve over temperature has no points");
  std::vector<double> values;
  for (const double at : temperatures) values.push_back(interpolate(curve.x, curve.y, at));
  return values;
}

void Card::add_curve(const std::vector<double>& own_strains, const std::vector<double>& own_stresses) {
  if (own_strains.empty() || own_strains.front() < 0 ||
      std::ranges::adjacent_find(own_strains, std::greater_equal{}) != own_strains.end()) {
    throw input_error("the plastic strains of a yield curve must rise from 0");
  }
  if (own_strains.front() > 0)
    throw input_error("the yield curve starts at a plastic strain of {:g}; add its point at 0", own_strains.front());
  std::vector<double> all;
  std::ranges::set_union(strains, own_strains, std::back_inserter(all));
  if (all.size() == 1) all.push_back(1);
  const auto resampled = [&](const std::vector<double>& x, const std::vector<double>& y) {
    std::vector<double> values(all.size());
    std::ranges::transform(all, values.begin(), [&](double at) { return along_table(x, y, at); });
    return values;
  };
  for (auto& curve : stresses) curve = resampled(strains, curve);
  stresses.push_back(resampled(own_strains, own_stresses));
  strains = all;
}

void tabulate(const std::vector<std::function<double(double)>>& curves, double last_strain, Card& card) {
  const std::vector<double> fine = strains_up_to(last_strain);
  std::vector<std::vector<double>> exact;
  for (const auto& curve : curves) std::ranges::transform(fine, std::back_inserter(exact.emplace_back()), curve);

  // A steep rise counts by how far the point lies from the table along the elastic line, as the stress at a given
  // strain does.
  std::vector<std::size_t> kept{0, fine.size() - 1};
  while (kept.size() < 190) {
    std::pair<double, std::size_t> worst{1e-4, 0};
    for (const auto& y : exact) {
      for (std::size_t k = 0; k + 1 < kept.size(); ++k) {
        const double slope = (y[kept[k + 1]] - y[kept[k]]) / (fine[kept[k + 1]] - fine[kept[k]]);
        for (std::size_t i = kept[k] + 1; i < kept[k + 1]; ++i) {
          const double gap = std::abs(y[kept[k]] + slope * (fine[i] - fine[kept[k]]) - y[i]) /
                             (1 + std::max(slope, 0.0) / card.modulus);
          worst = std::max(worst, {gap / y[i], i});
        }
      }
    }
    if (worst.second == 0) break;
    kept.insert(std::ranges::upper_bound(kept, worst.second), worst.second);
  }

  // The tail: four steps in which the last slope, never more than the stress or less than 0, halves; then a level one.
  const double step = std::max(last_strain / 4, 0.005);
  card.strains.clear();
  card.stresses.clear();
  for (const std::size_t i : kept) card.strains.push_back(fine[i]);
  for (int i = 1; i <= 5; ++i) card.strains.push_back(last_strain + i * step);
  double slope = 0;
  for (const auto& y : exact) {
    auto& stresses = card.stresses.emplace_back();
    for (const std::size_t i : kept) stresses.push_back(y[i]);
    const double own_slope =
        std::clamp((y.back() - y[y.size() - 2]) / (last_strain - fine[fine.size() - 2]), 0.0, y.back());
    slope =
        card.rates.empty() ? own_slope : std::max(own_slope, least_rate_ratio * slope);  // so that rates never cross
    for (const double share : {1.0, 0.5, 0.25, 0.125, 0.0}) stresses.push_back(stresses.back() + share * slope * step);
  }
}

Card read_card(const std::filesystem::path& file, const UnitSystem& units, const std::string& id) {
  const std::string text = read_file(file, 2U << 30U);
  if (text.find('\0') != std::string::npos)
    throw input_error("{} is not plain text; save it as ASCII or UTF-8", file.string());
  const auto deck = keywords_of(text);
  const auto has = [&](std::string_view start) {
    return std::ranges::any_of(deck, [&](const Keyword& keyword) { return keyword.name.starts_with(start); });
  };
  const auto read = has("/") ? read_radioss : (has("*mat_") ? read_dyna : read_abaqus);
  Card card;
  at_place(file.string(), [&] { card = read(deck, units, id); });
  return card;
}

}  // namespace lamina::calibration
