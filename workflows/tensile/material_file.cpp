#include "workflows/tensile/material_file.h"

#include "calibration/cards/card.h"
#include "fem/tensile/material.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {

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
  Case result = with_law(input.without("material"), "table");
  at_place(file, [&] {
    std::vector<double> stresses;
    for (const auto& curve : card.stresses) stresses.insert(stresses.end(), curve.begin(), curve.end());
    result = result.with({{keys::elastic_modulus.name, card.modulus}, {keys::poisson_ratio.name, card.poisson_ratio}})
                 .with(keys::plastic_strains.name, card.strains)
                 .with(keys::stresses.name, stresses);
    if (card.density > 0) result = result.with({{keys::density.name, card.density}});
    if (card.rates.size() > 1) result = result.with(keys::rates.name, card.rates);
    if (card.rates_are_logarithmic) result = result.with(keys::rate_interpolation, {"logarithmic"}, file);
    if (card.cowper_symonds_c != 0) {
      result = result
                   .with({{keys::cowper_symonds_c.name, card.cowper_symonds_c},
                          {keys::cowper_symonds_p.name, card.cowper_symonds_p}})
                   .with(keys::cowper_symonds_scales, {card.cowper_symonds_scales_curve ? "curve" : "yield"}, file);
    }
  });
  return result;
}

}  // namespace lamina::tensile
