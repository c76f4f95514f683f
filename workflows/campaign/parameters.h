#pragma once

#include "workflows/campaign/model.h"

namespace lamina::tensile {

/// A number of a campaign's model that a fit may move.
struct ModelParameter {
  Range range;
  std::function<double&(CampaignModel&)> in;
  double usual;        ///< what it is where no test says otherwise
  double widest;       ///< half the 95 % interval beyond which it counts as not fixed
  std::string remedy;  ///< the further test that would fix it; empty if no card shows it
  Dimension dimension = units::number;
  double size = 1;      ///< against which its steps are measured
  bool is_seen = true;  ///< whether the tests tell it from those before it; if not, it is held
};

/// The parameters of one isotherm, and at the reference one those of the surface, as these tests see them.
[[nodiscard]] std::vector<ModelParameter> parameters_of(const CampaignModel& model, std::size_t isotherm,
                                                        const std::vector<const Experiment*>& tests);

/// The plastic strain across the width over that along the length, in the test's uniaxial stress.
[[nodiscard]] double contraction_of(const materials::Material& material, const Experiment& test);

}  // namespace lamina::tensile
