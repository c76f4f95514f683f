#include "workflows/distortion/solid_keys.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "fem/tensile/material.h"
#include "workflows/tensile/commands.h"
#include "workflows/tensile/material_file.h"

namespace lamina::distortion {
namespace {

using materials::room_temperature;

constexpr Dimension expansion_unit{"thermal expansion", "1/K", "1/K"};

Key property(const std::string& alloy, std::string_view name, const Dimension& dimension, std::string help) {
  return Key::quantity(fmt::format("{}.mechanics.{}", alloy, name), dimension, std::move(help)).list();
}

std::vector<double> read_temperatures(const Case& input, const SolidKeys& keys) {
  const bool varies = std::ranges::any_of(
      std::array{keys.elastic_modulus, keys.poisson_ratio, keys.expansion, keys.yield_stress, keys.hardening_modulus},
      [&](const Key& key) { return input.has(key) && input.numbers(key).size() > 1; });
  std::vector<double> temperatures = varies ? input.numbers(keys.temperatures) : std::vector{room_temperature};
  if (std::ranges::adjacent_find(temperatures, std::greater_equal{}) != temperatures.end())
    throw input.error(keys.temperatures, "each temperature must be higher than the one before");
  return temperatures;
}

std::array<double, 2> read_annealing(const Case& input, const Key& key, double solidus) {
  if (!input.has(key)) return {solidus, solidus};
  const std::vector<double>& range = input.numbers(key);
  if (range.size() > 2 || range.front() > range.back())
    throw input.error(key, "give one temperature, or two with the lower first");
  return {range.front(), range.back()};
}

/// Gives the tables a row at each of these temperatures too, which leaves their straight lines as they are.
void add_rows(SolidProperties& properties, const std::vector<double>& temperatures) {
  std::set<double> all(temperatures.begin(), temperatures.end());
  all.insert(properties.temperatures.begin(), properties.temperatures.end());
  for (std::vector<double>* column : {&properties.elastic_modulus, &properties.poisson_ratio, &properties.yield_stress,
                                      &properties.hardening_modulus, &properties.expansion}) {
    std::vector<double> values;
    for (const double temperature : all) values.push_back(interpolate(properties.temperatures, *column, temperature));
    *column = std::move(values);
  }
  properties.temperatures.assign(all.begin(), all.end());
}

/// A column takes the card's values over the temperatures that it covers, and beyond them keeps its own proportions.
/// A value that is the same at all `tested` temperatures counts for 20 °C alone. Returns what it covers.
std::array<double, 2> follow_card(const std::vector<double>& temperatures, std::vector<double>& column,
                                  const std::vector<double>& tested, const std::function<double(double)>& of_card) {
  const bool varies = std::ranges::any_of(tested, [&](double one) { return of_card(one) != of_card(tested.front()); });
  const std::array range{varies ? tested.front() : room_temperature, varies ? tested.back() : room_temperature};
  const std::vector<double> own = column;
  for (std::size_t row = 0; row < column.size(); ++row) {
    const double covered = std::clamp(temperatures[row], range[0], range[1]);
    const double there = interpolate(temperatures, own, covered);
    column[row] = of_card(covered) * (there > 0 ? own[row] / there : 1);
  }
  return range;
}

void apply_card(const Case& input, const SolidKeys& keys, SolidProperties& properties, post::Report& report) {
  at_place(fmt::format("{}: {}", input.origin(keys.card), keys.card.name), [&] {
    const Case fitted = tensile::with_material_file(Case(tensile::schema()).with_file(input.text(keys.card)));
    const tensile::Material material(fitted);
    if (material.anisotropy) throw input_error("this card is orthotropic, and stress in a build is isotropic");
    if (material.surface)
      throw input_error("this card has the yield surface {}, and stress in a build knows only von Mises's",
                        fitted.text(tensile::keys::surface));
    const Key& key = tensile::specimen_material().points.temperatures;
    const std::vector<double> tested = fitted.has(key) ? fitted.numbers(key) : std::vector{room_temperature};
    add_rows(properties, tested);
    const auto cold_modulus = [&] {
      return interpolate(properties.temperatures, properties.elastic_modulus, room_temperature);
    };
    const double tabled = cold_modulus();
    follow_card(properties.temperatures, properties.elastic_modulus, tested,
                [&](double temperature) { return material.elastic_modulus() * material.modulus_factor(temperature); });
    if (input.has(keys.elastic_modulus) && std::abs(std::log(cold_modulus() / tabled)) > std::log(1.5))
      report.cautions.push_back(fmt::format("The card of the {} has a modulus of {}, and its alloy one of {}.",
                                            keys.owner, units::stress.format(cold_modulus(), 5),
                                            units::stress.format(tabled, 5)));
    if (fitted.given(tensile::keys::poisson_ratio))
      std::ranges::fill(properties.poisson_ratio, fitted.number(tensile::keys::poisson_ratio));
    properties.curve = material.hardening;
    properties.curve_range =
        follow_card(properties.temperatures, properties.yield_stress, tested,
                    [&](double temperature) { return material.yield_stress(0, 0, temperature).stress; });
  });
}

}  // namespace

SolidKeys::SolidKeys(const std::string& alloy)
    : owner(alloy.substr(0, alloy.find('.'))),
      temperatures(property(alloy, "temperatures", units::temperature,
                            "Where the next five keys hold. Each has one value, or one for each temperature; they are "
                            "linear between these and constant outside.")
                       .positive(1e4)),
      elastic_modulus(property(alloy, "elastic_modulus", units::stress, "Young's modulus.").within(0, 2e12)),
      poisson_ratio(property(alloy, "poisson_ratio", units::number, "The default is 0.3.").within(0, 0.499)),
      expansion(property(alloy, "expansion", expansion_unit, "The mean coefficient of thermal expansion from 20 °C.")
                    .within(-1e-3, 1e-3)),
      yield_stress(property(alloy, "yield_stress", units::stress, "The stress at first yield.").within(0, 1e11)),
      hardening_modulus(property(alloy, "hardening_modulus", units::stress,
                                 "The rise of the yield stress over plastic strain. The default is 0.")
                            .within(0, 2e12)),
      annealing(property(alloy, "annealing_temperature", units::temperature,
                         "Hardening is erased above it, or over a range of two. The default is the solidus.")
                    .positive(1e4)),
      card(Key::of_kind(Key::Kind::path, alloy + ".mechanics.card",
                        "A `fitted.toml` from `tensile calibrate`. It gives the modulus and the flow curve at the "
                        "temperatures of its tests. Beyond those they change as the tables do.")) {}

std::vector<Key> SolidKeys::all() const {
  return {temperatures, elastic_modulus, poisson_ratio, expansion, yield_stress, hardening_modulus, annealing, card};
}

SolidProperties read_solid(const Case& input, const SolidKeys& keys, double solidus, post::Report& report) {
  const bool has_card = input.has(keys.card);
  if (!has_card && !input.has(keys.elastic_modulus))
    throw input.error(keys.elastic_modulus,
                      "this key is missing. Stress needs the {}'s mechanical data: give them, or take a built-in alloy",
                      keys.owner);
  SolidProperties properties;
  properties.temperatures = read_temperatures(input, keys);
  const auto table = [&](const Key& key, std::optional<double> otherwise) {
    const std::size_t count = properties.temperatures.size();
    if (otherwise && !input.has(key)) return std::vector(count, *otherwise);
    return input.numbers(key).size() == 1 ? std::vector(count, input.number(key)) : input.numbers(key, count);
  };
  const auto scalable = [&](const Key& key) {
    std::vector<double> values = table(key, has_card ? std::optional(1.0) : std::nullopt);
    if (!(interpolate(properties.temperatures, values, room_temperature) > 0))
      throw input.error(key, "this must be above 0 at 20 °C");
    return values;
  };
  properties.elastic_modulus = scalable(keys.elastic_modulus);
  properties.yield_stress = scalable(keys.yield_stress);
  properties.poisson_ratio = table(keys.poisson_ratio, 0.3);
  properties.hardening_modulus = table(keys.hardening_modulus, 0);
  properties.expansion = table(keys.expansion, {});
  properties.solidus = solidus;
  properties.annealing = read_annealing(input, keys.annealing, solidus);
  if (has_card) apply_card(input, keys, properties, report);
  if (std::isfinite(solidus) && properties.yield_stress.back() >= properties.yield_stress.front())
    report.cautions.push_back(fmt::format(
        "The yield stress of the {} does not fall with temperature, so hot metal is too strong.", keys.owner));
  return properties;
}

}  // namespace lamina::distortion
