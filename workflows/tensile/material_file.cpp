#include "workflows/tensile/material_file.h"

#include "fem/tensile/material.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

using calibration::Card;

Case with_surface(const Case& input, const Card& card, const std::string& origin) {
  std::vector<double> values;
  if (card.ratios) values.assign(card.ratios->begin(), card.ratios->end());
  const bool is_cone = card.friction != 0 || card.dilatancy != 0;
  if (is_cone) values.insert(values.end(), {card.friction, card.dilatancy});
  if (values.empty()) return input;
  const std::string name = is_cone ? (card.ratios ? "hill-drucker-prager" : "drucker-prager") : "hill";
  Parameters parameters;
  for (const Key& key : choose(specimen_material().surfaces, name).parameters)
    parameters.push_back({key.name, values[parameters.size()]});
  return input.with(keys::surface, {name}, origin).with(parameters);
}

}  // namespace

Case with_failure(Case input, const Card& card) {
  const mechanics::FailureKeys& keys = specimen_material().failure;
  const Card::Damage& damage = card.damage;
  const auto set = [&](const Key& key, const std::vector<double>& values) {
    if (!values.empty()) input = input.with(key.name, values);
  };
  set(keys.strains, damage.strains);
  set(keys.triaxialities, damage.triaxialities);
  set(keys.cell_sizes, damage.cell_sizes);
  set(keys.size_factors, damage.size_factors);
  set(keys.temperature_factors, damage.temperature_factors);
  if (damage.exponent != 1) set(keys.exponent, {damage.exponent});
  if (damage.fading_from != 1) set(keys.fading_from, {damage.fading_from});
  if (damage.fading_exponent != 1) set(keys.fading_exponent, {damage.fading_exponent});
  if (card.failure_stress > 0) set(keys.strength, {card.failure_stress});
  return input;
}

Case with_card(const Case& input, const Card& card, const std::string& origin) {
  const mechanics::MaterialKeys& material = specimen_material();
  std::vector<double> stresses;
  for (const auto& curve : card.stresses) stresses.insert(stresses.end(), curve.begin(), curve.end());
  Case result = with_law(input.without("material"), "table")
                    .with({{keys::elastic_modulus.name, card.modulus}, {keys::poisson_ratio.name, card.poisson_ratio}})
                    .with(keys::plastic_strains.name, card.strains)
                    .with(keys::stresses.name, stresses);
  if (card.density > 0) result = result.with({{keys::density.name, card.density}});
  if (card.rates.size() > 1) result = result.with(keys::rates.name, card.rates);
  if (card.rates_are_logarithmic) result = result.with(keys::rate_interpolation, {"logarithmic"}, origin);
  if (card.cowper_symonds_c != 0) {
    result = result
                 .with({{keys::cowper_symonds_c.name, card.cowper_symonds_c},
                        {keys::cowper_symonds_p.name, card.cowper_symonds_p}})
                 .with(keys::cowper_symonds_scales, {card.cowper_symonds_scales_curve ? "curve" : "yield"}, origin);
  }
  for (std::size_t i = 0; card.orthotropy && i < material.orthotropy.size(); ++i)
    result = result.with({{material.orthotropy[i].name, card.elastic_constants()[i]}});
  if (!card.temperatures.empty()) result = result.with(material.points.temperatures.name, card.temperatures);
  if (!card.modulus_factors.empty()) result = result.with(material.modulus_factors.name, card.modulus_factors);
  return with_failure(with_surface(result, card, origin), card);
}

Case with_law(const Case& input, std::string_view law) {
  return input.without("material.hardening").with(keys::law, {std::string(law)}, "the fit");
}

Case with_material_file(const Case& input) {
  if (!input.has(keys::material_file)) return input;
  for (const Key& key : input.members(Key::of_kind(Key::Kind::text, "material.*", ""))) {
    const bool names_file = key.name == keys::material_file.name || key.name == keys::material_units.name ||
                            key.name == keys::material_id.name;
    if (!names_file && input.given(key))
      throw input.error(key, "material.file gives the whole material; remove one of them");
  }
  const std::string& file = input.text(keys::material_file);
  const calibration::Card card =
      calibration::read_card(file, choose(calibration::unit_systems(), input.text(keys::material_units)),
                             input.has(keys::material_id) ? input.text(keys::material_id) : "");
  Case result = input;
  at_place(file, [&] { result = with_card(input, card, file); });
  return result;
}

}  // namespace lamina::tensile
