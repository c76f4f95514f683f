#include "fem/mechanics/input/yield_surfaces.h"

#include "fem/materials/differentiated_surface.h"
#include "fem/materials/surfaces/drucker_prager.h"
#include "fem/materials/surfaces/quadric.h"

namespace lamina::mechanics {
namespace {

/// From Hill's five ratios, and the cone's two factors if they follow.
std::shared_ptr<const materials::YieldSurface> quadric_of(const std::vector<double>& v) {
  const auto hill = materials::Hill::from_ratios(v[0], v[1], v[2], v[3], v[4]);
  return v.size() == 5 ? std::make_shared<materials::Quadric>(hill)
                       : std::make_shared<materials::Quadric>(hill, v[5], v[6]);
}

}  // namespace

std::vector<SurfaceKind> yield_surfaces(const std::string& section) {
  using namespace materials;
  using Values = std::vector<double>;
  const auto parameter = [&](const std::string& name, std::string help) {
    return Key::quantity(section + "." + name, units::number, std::move(help));
  };
  const auto ratio = [&](const std::string& axes) {
    return parameter("ratio_" + axes, axes.size() == 1 ? "Yield stress along " + axes + ", over that along x."
                                                       : "Yield stress in " + axes + " shear, over von Mises's.")
        .within(0.1, 10);
  };
  const auto hill = std::vector{ratio("y"), ratio("z"), ratio("xy"), ratio("yz"), ratio("xz")};
  const auto cone =
      std::vector{parameter("friction", "Factor of the stress's trace in the yield function.").within(0, 0.5),
                  parameter("dilatancy", "That factor in the flow potential; 0 keeps the volume.").within(0, 0.5)};
  std::vector<Key> both = hill;
  both.insert(both.end(), cone.begin(), cone.end());
  return {
      {"von-mises", "isotropic, and blind to pressure (the default)", {}, nullptr},
      {"hill", "Hill's orthotropic surface of 1948", hill, quadric_of},
      {"drucker-prager", "a cone, stronger in compression than in tension", cone,
       [](const Values& v) { return make_surface(DruckerPrager{v[0], v[1]}); }},
      {"hill-drucker-prager", "that cone with Hill's stress in place of von Mises's", both, quadric_of},
  };
}

}  // namespace lamina::mechanics
