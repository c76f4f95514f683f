#pragma once

#include "fem/thermal/monitors/melt_pool.h"
#include "workflows/thermal_surrogate/field_model.h"

namespace lamina::thermal {

/// What process engineers judge a layer by, at the middle of its pass.
struct Indicators {
  double depth = 0;       ///< of the melt pool, from the top of the layer
  double peak = 0;        ///< the highest temperature there
  double interlayer = 0;  ///< of the layer's top, when its wait ends
  double cooling =
      0;  ///< how fast that top cools once it is solid, to four fifths of the solidus; 0 if it does not get there
};

struct Indicator {
  std::string_view name;
  std::string_view text;
  Dimension dimension;
  double Indicators::* value;
};
[[nodiscard]] const std::vector<Indicator>& indicators();

/// The pass that stands for a layer: the longest of its second half.
[[nodiscard]] const Pass& judged_pass(const Process& process, std::size_t layer);

/// Asks the network at a few hundred places and times. `layer` counts from 0.
[[nodiscard]] Indicators indicators_of(FieldModel& model, const Process& process, std::size_t layer,
                                       const PoolSize& pool);

/// The mean depth of each layer's melt pool while the beam is on, from a history of it.
[[nodiscard]] std::vector<double> layer_depths(const PoolHistory& pool, const Process& process);

}  // namespace lamina::thermal
