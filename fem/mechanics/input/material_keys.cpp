#include "fem/mechanics/input/material_keys.h"

#include <algorithm>
#include <cmath>

#include "fem/materials/cowper_symonds.h"
#include "fem/materials/orthotropy.h"
#include "fem/materials/temperature.h"

namespace lamina::mechanics {
namespace {

/// Appends the key that chooses a row, and each of the rows' parameters once.
template <class Row>
void append_table(const Key& choice, const std::vector<Row>& table, std::vector<Key>& all) {
  all.push_back(choice);
  for (const Row& row : table) {
    for (const Key& key : row.parameters) {
      if (std::ranges::find(all, key.name, &Key::name) == all.end()) all.push_back(key);
    }
  }
}

/// Refuses the keys beside `choice` that belong to other rows than the chosen one.
template <class Row>
void refuse_other_parameters(const Case& input, const Key& choice, const Row& row, std::string_view what) {
  const std::string section = choice.name.substr(0, choice.name.rfind('.'));
  for (const Key& key : input.members(Key::of_kind(Key::Kind::text, section + ".*", ""))) {
    if (key.name == choice.name || !input.given(key)) continue;
    if (std::ranges::find(row.parameters, key.name, &Key::name) == row.parameters.end())
      throw input.error(key, "the {} {} ({}) has no such parameter; remove it", what, row.name, row.text);
  }
}

std::unique_ptr<materials::Hardening> read_hardening(const Case& input, const MaterialKeys& keys) {
  const HardeningLaw& row = choose(keys.laws, input.text(keys.law));
  refuse_other_parameters(input, keys.law, row, "law");
  auto law = row.make(input);
  if (!input.has(keys.cowper_symonds_c) && !input.has(keys.cowper_symonds_p)) return law;
  if (input.has(keys.points.rates)) {
    const std::string& name = keys.cowper_symonds_c.name;
    throw input.error(keys.points.rates, "give either these rates or {}, not both", name.substr(0, name.rfind('.')));
  }
  const double c = input.number(keys.cowper_symonds_c);
  const double p = input.number(keys.cowper_symonds_p);
  const bool scales_curve = !input.has(keys.cowper_symonds_scales) || input.text(keys.cowper_symonds_scales) == "curve";
  return std::make_unique<materials::CowperSymonds>(std::move(law), c, p, scales_curve);
}

std::shared_ptr<const materials::Hardening> with_yield_factors(const Case& input, const MaterialKeys& keys,
                                                               std::shared_ptr<const materials::Hardening> law) {
  const materials::PiecewiseLinear factors = read_curve(input, keys.points.temperatures, keys.yield_factors);
  if (factors.empty()) return law;
  std::vector<materials::Isotherm> isotherms;
  for (std::size_t i = 0; i < factors.x.size(); ++i) isotherms.push_back({factors.x[i], law, factors.y[i]});
  return materials::over_temperature(std::move(isotherms));
}

std::vector<Key> orthotropy_keys(const std::string& section) {
  std::vector<Key> keys;
  for (const std::string axis : {"y", "z"}) {
    keys.push_back(Key::quantity(section + ".modulus_" + axis, units::stress,
                                 "Young's modulus along " + axis + "; `elastic_modulus` is that along x.")
                       .positive(2e12));
  }
  for (const std::string plane : {"xy", "yz", "xz"}) {
    keys.push_back(
        Key::quantity(section + ".shear_modulus_" + plane, units::stress, "Shear modulus in the " + plane + " plane.")
            .positive(2e12));
  }
  for (const std::string plane : {"yz", "xz"}) {
    keys.push_back(Key::quantity(section + ".poisson_ratio_" + plane, units::number,
                                 fmt::format("Contraction along z in a pull along {}. The default is `poisson_ratio`, "
                                             "which is that of xy.",
                                             plane.front()))
                       .within(0, 1));
  }
  return keys;
}

bool is_orthotropic(const Case& input, const MaterialKeys& keys) {
  return std::ranges::any_of(keys.orthotropy, [&](const Key& key) { return input.has(key); });
}

materials::Material with_orthotropy(const Case& input, const MaterialKeys& keys, materials::Material material) {
  const auto value = [&](std::size_t i) { return input.number(keys.orthotropy[i]); };
  const double poisson = input.number(keys.poisson_ratio);
  const materials::Orthotropy constants{
      {input.number(keys.elastic_modulus), value(0), value(1)},
      {value(2), value(3), value(4)},
      {poisson, input.number_or(keys.orthotropy[5], poisson), input.number_or(keys.orthotropy[6], poisson)}};
  at_place(input.origin(keys.orthotropy[0]), [&] { material = with_compliance(material, constants.compliance()); });
  return material;
}

}  // namespace

MaterialKeys::MaterialKeys(const std::string& section)
    : laws(hardening_laws(section + ".hardening")),
      surfaces(yield_surfaces(section + ".surface")),
      elastic_modulus(Key::quantity(section + ".elastic_modulus", units::stress, "Young's modulus.").positive(2e12)),
      poisson_ratio(Key::quantity(section + ".poisson_ratio", units::number, "Poisson's ratio.")
                        .within(0, 0.499)
                        .otherwise("0.3")),
      density(Key::quantity(section + ".density", units::density, "Used only on material cards.").positive(25e3)),
      law(Key::choice(section + ".hardening.law", choices_of(laws),
                      "Cauchy yield stress against logarithmic plastic strain p.")),
      surface(Key::choice(section + ".surface.kind", choices_of(surfaces),
                          "The yield surface. The hardening law is its curve in tension along x.")),
      points(section + ".hardening"),
      cowper_symonds_c(Key::quantity(section + ".cowper_symonds.c", units::rate,
                                     "C of the factor 1 + (plastic strain rate / C)^(1/P).")
                           .positive()),
      cowper_symonds_p(Key::quantity(section + ".cowper_symonds.p", units::number, "P of that factor.").positive()),
      cowper_symonds_scales(
          Key::choice(section + ".cowper_symonds.scales",
                      {{"curve", "the whole yield curve (the default)"}, {"yield", "the stress at first yield only"}},
                      "What that factor scales.")),
      orthotropy(orthotropy_keys(section + ".orthotropy")),
      modulus_factors(Key::quantity(section + ".modulus_factors", units::number,
                                    "Factors of all moduli, one for each of `temperatures`.")
                          .positive()
                          .list()),
      yield_factors(Key::quantity(section + ".yield_factors", units::number, "Likewise of the whole yield curve.")
                        .positive()
                        .list()),
      failure(section + ".failure") {}

std::vector<Key> MaterialKeys::all() const {
  std::vector<Key> keys{elastic_modulus, poisson_ratio, density};
  append_table(law, laws, keys);
  keys.insert(keys.end(), {cowper_symonds_c, cowper_symonds_p, cowper_symonds_scales});
  append_table(surface, surfaces, keys);
  keys.insert(keys.end(), orthotropy.begin(), orthotropy.end());
  keys.insert(keys.end(), {points.temperatures, modulus_factors, yield_factors});
  std::ranges::copy(failure.all(), std::back_inserter(keys));
  return keys;
}

std::shared_ptr<const materials::YieldSurface> read_surface(const Case& input, const MaterialKeys& keys) {
  const SurfaceKind& row = input.has(keys.surface) ? choose(keys.surfaces, input.text(keys.surface)) : keys.surfaces[0];
  refuse_other_parameters(input, keys.surface, row, "surface");
  if (row.make == nullptr) return nullptr;
  std::vector<double> values;
  values.reserve(row.parameters.size());
  for (const Key& key : row.parameters) values.push_back(input.number(key));
  std::shared_ptr<const materials::YieldSurface> surface;
  at_place(input.origin(keys.surface) + ": " + keys.surface.name, [&] { surface = row.make(values); });
  return surface;
}

materials::Material read_material(const Case& input, const MaterialKeys& keys,
                                  std::shared_ptr<const materials::Hardening> hardening) {
  if (!hardening) hardening = read_hardening(input, keys);
  const auto elasticity =
      materials::Elasticity::isotropic(input.number(keys.elastic_modulus), input.number(keys.poisson_ratio));
  materials::Material material(elasticity, with_yield_factors(input, keys, std::move(hardening)),
                               read_surface(input, keys));
  if (!(material.least_stress > 0 && std::isfinite(material.least_stress)))
    throw input.error(keys.law, "its parameters give no positive stress at first yield");
  material.modulus_factor = read_curve(input, keys.points.temperatures, keys.modulus_factors);
  material.failure = read_failure(input, keys.failure, keys.points.temperatures);
  return is_orthotropic(input, keys) ? with_orthotropy(input, keys, material) : material;
}

bool has_directions(const Case& input, const MaterialKeys& keys) {
  const Eigen::Matrix3d oblique{{2. / 7, 3. / 7, 6. / 7}, {3. / 7, -6. / 7, 2. / 7}, {6. / 7, 2. / 7, -3. / 7}};
  const auto surface = read_surface(input, keys);
  return is_orthotropic(input, keys) || (surface && !has_symmetry(*surface, oblique));
}

bool depends_on_rate(const Case& input, const MaterialKeys& keys) {
  return input.has(keys.points.rates) || input.has(keys.cowper_symonds_c);
}

}  // namespace lamina::mechanics
