#include "fem/mechanics/input/failure_keys.h"

#include "fem/mechanics/input/hardening_laws.h"

namespace lamina::mechanics {
namespace {

Key number(const std::string& name, std::string help) { return Key::quantity(name, units::number, std::move(help)); }

}  // namespace

FailureKeys::FailureKeys(const std::string& section)
    : strains(number(section + ".strains", "Plastic strains at ductile failure: one, or one for each triaxiality.")
                  .positive()
                  .list()),
      triaxialities(number(section + ".triaxialities", "Mean stress over von Mises's; 1/3 in tension.").list()),
      cell_sizes(Key::quantity(section + ".cell_sizes", units::length, "Sizes of cells, for the factors below.")
                     .positive()
                     .list()),
      size_factors(
          number(section + ".size_factors", "Factors of the failure strain, one for each size.").positive().list()),
      temperature_factors(
          number(section + ".temperature_factors", "Likewise, one for each of the material's `temperatures`.")
              .positive()
              .list()),
      exponent(number(section + ".exponent", "The damage is (∫ dp / failure strain) to this power; 1 if not given.")
                   .within(1, 10)),
      fading_from(number(section + ".fading_from", "The damage from which the stress fades. Without it, it does not.")
                      .within(0, 1)),
      fading_exponent(
          number(section + ".fading_exponent", "The exponent of that fading; 1 if not given.").within(1, 100)),
      strength(Key::quantity(section + ".strength", units::stress, "The largest principal stress at brittle failure.")
                   .positive()) {}

std::vector<Key> FailureKeys::all() const {
  return {strains,  triaxialities, cell_sizes,      size_factors, temperature_factors,
          exponent, fading_from,   fading_exponent, strength};
}

materials::PiecewiseLinear read_curve(const Case& input, const Key& x, const Key& y) {
  if (!input.has(y)) return {};
  const std::vector<double>& places = rising(input, x);
  return {places, input.numbers(y, places.size())};
}

std::shared_ptr<const materials::Failure> read_failure(const Case& input, const FailureKeys& keys,
                                                       const Key& temperatures) {
  materials::Failure failure;
  failure.strength = input.number_or(keys.strength, 0);
  if (!input.has(keys.strains)) {
    for (const Key& key : keys.all()) {
      if (input.has(key) && key.name != keys.strength.name) throw input.error(key, "this needs {}", keys.strains.name);
    }
    return failure.strength > 0 ? std::make_shared<materials::Failure>(failure) : nullptr;
  }
  const bool is_constant = !input.has(keys.triaxialities) && input.numbers(keys.strains).size() == 1;
  failure.strain = is_constant ? materials::PiecewiseLinear{{0}, input.numbers(keys.strains)}
                               : read_curve(input, keys.triaxialities, keys.strains);
  if (input.has(keys.cell_sizes)) (void)input.numbers(keys.size_factors);
  failure.size_factor = read_curve(input, keys.cell_sizes, keys.size_factors);
  failure.temperature_factor = read_curve(input, temperatures, keys.temperature_factors);
  failure.exponent = input.number_or(keys.exponent, 1);
  failure.fading_from = input.number_or(keys.fading_from, 1);
  failure.fading_exponent = input.number_or(keys.fading_exponent, 1);
  return std::make_shared<materials::Failure>(failure);
}

}  // namespace lamina::mechanics
