#pragma once

#include "fem/materials/material.h"
#include "fem/mechanics/input/failure_keys.h"
#include "fem/mechanics/input/hardening_laws.h"
#include "fem/mechanics/input/yield_surfaces.h"

namespace lamina::mechanics {

/// The keys of one material, below a section such as `material` or `substrate.material`.
struct MaterialKeys {
  explicit MaterialKeys(const std::string& section);
  [[nodiscard]] std::vector<Key> all() const;

  std::vector<HardeningLaw> laws;
  std::vector<SurfaceKind> surfaces;
  Key elastic_modulus, poisson_ratio, density, law, surface;
  PointKeys points;
  Key cowper_symonds_c, cowper_symonds_p, cowper_symonds_scales;
  std::vector<Key> orthotropy;  ///< the moduli along y and z; those in shear; Poisson's ratios yz and xz
  Key modulus_factors, yield_factors;
  FailureKeys failure;
};

/// Null for von Mises's.
[[nodiscard]] std::shared_ptr<const materials::YieldSurface> read_surface(const Case& input, const MaterialKeys& keys);

/// `hardening`, if given, takes the place of the case's law.
[[nodiscard]] materials::Material read_material(const Case& input, const MaterialKeys& keys,
                                                std::shared_ptr<const materials::Hardening> hardening = nullptr);

/// Whether its elasticity or its yield surface differs between directions.
[[nodiscard]] bool has_directions(const Case& input, const MaterialKeys& keys);
[[nodiscard]] bool depends_on_rate(const Case& input, const MaterialKeys& keys);

}  // namespace lamina::mechanics
