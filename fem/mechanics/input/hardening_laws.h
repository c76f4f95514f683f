#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "fem/materials/hardening.h"

namespace lamina::mechanics {

/// The size of a yield curve, from which a law guesses its parameters.
struct CurveSketch {
  double yield = 0;
  double strength = 0;  ///< the highest stress
  double strain = 0;    ///< the last plastic strain
};

/// One row of the table of hardening laws.
struct HardeningLaw {
  /// Where a fit starts and what it may reach.
  struct Guess {
    double value;
    double low;
    double high;
  };

  std::string_view name;
  std::string_view text;
  std::vector<Key> parameters;
  std::function<std::unique_ptr<materials::Hardening>(const Case&)> make;
  std::vector<Guess> (*guess)(const CurveSketch&);  ///< null for laws that are given by points
};

/// The keys of the laws that are given by points.
struct PointKeys {
  explicit PointKeys(const std::string& section);
  Key plastic_strains, stresses, rates, rate_interpolation;
  Key temperatures;  ///< of the whole material, one section up
};

/// The values of a list, which must rise.
[[nodiscard]] const std::vector<double>& rising(const Case& input, const Key& key);

/// The table, with its keys below a section such as `material.hardening`.
[[nodiscard]] std::vector<HardeningLaw> hardening_laws(const std::string& section);

}  // namespace lamina::mechanics
