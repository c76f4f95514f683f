#include "fem/process/fixtures.h"

#include <algorithm>
#include <cmath>

#include "core/named_tables.h"

namespace lamina::thermal {
namespace {

constexpr Dimension capacity{"heat capacity", "J/K", "kJ/K", 1e3};

Key corner(std::string name, std::string help) {
  return Key::quantity(std::move(name), units::length, std::move(help)).within(-100, 100).list();
}

const Key low = corner("fixtures.*.low", "The least corner of the box in which a table or a clamp touches the part.");
const Key high = corner("fixtures.*.high", "Its greatest corner. Where two boxes overlap, the later one counts.");
const Key conductance =
    Key::quantity("fixtures.*.conductance", units::heat_transfer, "Of the contact, in place of the air's losses.")
        .within(0, 1e7);
const Key heat_capacity =
    Key::quantity("fixtures.*.heat_capacity", capacity, "Of a fixture that warms up: its mass times its specific heat.")
        .positive(1e12);
const Key temperature = Key::quantity("fixtures.*.temperature", units::temperature,
                                      "At which it stays, or with a heat capacity at which it starts. The default "
                                      "there is the surroundings'.")
                            .positive(1e4);
const Key part_of = Key::of_kind(Key::Kind::text, "fixtures.*.part_of",
                                 "An earlier fixture, of which this is one more contact, in place of those two keys.");

Fixtures::Body read_body(const Case& input, const std::string& name, double ambient) {
  const Key own_capacity = in_table(heat_capacity, name);
  const Key own_temperature = in_table(temperature, name);
  if (!input.has(own_capacity) && !input.has(own_temperature))
    throw input.error(in_table(conductance, name),
                      "give this fixture a heat_capacity, or a temperature at which it stays");
  return {name, input.number_or(own_capacity, INFINITY), input.number_or(own_temperature, ambient)};
}

}  // namespace

std::vector<Key> fixture_keys() { return {low, high, conductance, heat_capacity, temperature, part_of}; }

Fixtures::Fixtures(const Case& input, int dimension, double ambient) {
  for (const std::string& name : table_names(input, fixture_keys())) {
    Contact contact{fmt::format("{}: fixtures.{}", input.origin(in_table(low, name)), name),
                    {},
                    input.number(in_table(conductance, name)),
                    bodies.size()};
    std::ranges::copy(input.numbers(in_table(low, name), dimension), contact.box.low.begin());
    std::ranges::copy(input.numbers(in_table(high, name), dimension), contact.box.high.begin());
    if (!std::ranges::equal(contact.box.low, contact.box.high, std::less_equal{}))
      throw input.error(in_table(high, name), "this lies below `low` along an axis");
    if (const Key owner = in_table(part_of, name); input.has(owner)) {
      contact.body = std::ranges::find(bodies, input.text(owner), &Body::name) - bodies.begin();
      if (contact.body == bodies.size())
        throw input.error(owner, "no earlier fixture with a heat capacity or a temperature has this name");
      if (input.has(in_table(heat_capacity, name)) || input.has(in_table(temperature, name)))
        throw input.error(owner, "heat_capacity and temperature are those of that fixture; remove them here");
    } else {
      bodies.push_back(read_body(input, name, ambient));
    }
    contacts.push_back(contact);
  }
}

double Fixtures::coldest() const {
  return bodies.empty() ? INFINITY : std::ranges::min(bodies, {}, &Body::temperature).temperature;
}

double Fixtures::most_conductance() const {
  return contacts.empty() ? 0 : std::ranges::max(contacts, {}, &Contact::conductance).conductance;
}

}  // namespace lamina::thermal
