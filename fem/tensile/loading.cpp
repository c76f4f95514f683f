#include "fem/tensile/loading.h"

#include <algorithm>

#include "core/table.h"
#include "fem/tensile/hardening.h"
#include "fem/tensile/linear_system.h"

namespace lamina::tensile {

namespace keys {
const Key extension = Key::quantity("loading.extension", units::length, "How far the grips move apart.").positive();
const Key points =
    Key::integer("loading.points", "Evenly spaced points of the curve, after zero.").within(1, 1e6).otherwise("100");
const Key displacements =
    Key::quantity("loading.displacements", units::length, "Uneven points, which take the place of the two keys above.")
        .not_negative()
        .list();
const Key speed =
    Key::quantity("loading.speed", units::speed, "Speed of the crosshead, for a material that depends on rate.")
        .positive();
const Key tolerance =
    Key::quantity("solver.tolerance", units::number, "Norm of the forces out of balance, over the pulling force.")
        .within(1e-12, 1e-4)
        .otherwise("1e-7");
}  // namespace keys

std::vector<Key> loading_keys() {
  return {keys::extension, keys::points, keys::displacements, keys::speed, keys::linear_solver, keys::tolerance};
}

Loading read_loading(const Case& input) {
  Loading loading;
  loading.displacements = input.has(keys::displacements)
                              ? input.numbers(keys::displacements)
                              : evenly_spaced(0, input.number(keys::extension), input.integer(keys::points) + 1);
  if (loading.displacements.front() == 0) loading.displacements.erase(loading.displacements.begin());
  if (loading.displacements.empty() ||
      std::ranges::adjacent_find(loading.displacements, std::greater_equal{}) != loading.displacements.end()) {
    throw input.error(keys::displacements, "each displacement must be larger than the one before, and than zero");
  }
  const bool needs_speed = input.has(keys::rates) || input.has(keys::cowper_symonds_c);
  loading.speed = needs_speed ? input.number(keys::speed) : 0;
  loading.tolerance = input.number(keys::tolerance);
  return loading;
}

}  // namespace lamina::tensile
