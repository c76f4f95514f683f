#pragma once

#include "workflows/learning.h"
#include "workflows/thermal_surrogate/field_model.h"

namespace lamina::thermal {

/// Of the files that give the path and the substrate.
[[nodiscard]] std::string geometry_checksums(const Case& input);

/// A stored model, checked against the case that it is asked about.
struct StoredSurrogate {
  /// A case that changes what the model has not learned, or leaves its ranges without `surrogate.extrapolate`, is an
  /// input error.
  explicit StoredSurrogate(const Case& input);

  /// The network at the case's settings.
  [[nodiscard]] FieldModel at(const Case& input) const;

  StoredModel stored;
  Case asked;  ///< the case, with the defaults under which the model was trained
  std::vector<Range> ranges;
  PoolSize pool;
  std::vector<std::string> cautions;
};

}  // namespace lamina::thermal
