#pragma once

#include "workflows/tensile/misfit.h"

namespace lamina::tensile {

/// A material with some of its keys open.
struct Candidate {
  Case input;  ///< with a value for each open key too
  std::vector<Range> ranges;

  [[nodiscard]] Parameters values() const;
};

/// Turns a yield curve into a uniform bar's curve, in closed form.
[[nodiscard]] Simulator conversion_of(const Case& input, const Tests& tests, const std::vector<Curve>& targets);

/// The law with guessed values and wide bounds for its parameters, and for the modulus unless that is known.
/// A spline gets `knots` points, unless the case has its own.
[[nodiscard]] Candidate guess(const Case& input, std::string_view law, std::size_t knots, const Tests& tests,
                              const std::vector<Curve>& targets);

/// Fits the law by conversion. With the law "auto" it takes the simplest that fits about as well as any, among those of
/// at most `most_parameters`.
[[nodiscard]] Candidate fit_directly(const Case& input, std::string_view law, std::size_t most_parameters,
                                     const Tests& tests, const std::vector<Curve>& targets);

/// Whether the modulus is not to be fitted: it was given as an option, or the case has one that the tests agree with.
[[nodiscard]] bool modulus_is_known(const Case& input, const Tests& tests);

}  // namespace lamina::tensile
