#pragma once

#include <string_view>
#include <vector>

#include "core/choice.h"
#include "core/communicator.h"

namespace lamina::surrogate {

/// scaled = factors ∘ (basis (raw - centre))
struct Scaling {
  std::vector<double> centre;
  std::vector<double> basis;  ///< a row for each scaled value; empty for the identity
  std::vector<double> factors;

  /// Scales rows of raw values, which may leave fewer values in each.
  void apply(std::vector<float>& rows) const;
  /// Adds scaled values that are always zero, up to `count`.
  void pad(std::size_t count);
};

[[nodiscard]] std::vector<Choice> scaling_choices();
/// The scaling that the outputs get beside this one of the inputs.
[[nodiscard]] std::string_view output_scaling_for(std::string_view name);

/// The most values that the scaling of that name leaves of `width`.
[[nodiscard]] std::size_t most_scaled_values(std::string_view name, std::size_t width);

/// The scaling of that name for all ranks' rows of `width` values.
[[nodiscard]] Scaling fit_scaling(std::string_view name, const std::vector<float>& rows, std::size_t width,
                                  const Communicator& communicator);

}  // namespace lamina::surrogate
