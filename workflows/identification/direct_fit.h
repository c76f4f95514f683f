#pragma once

#include "workflows/identification/misfit.h"

namespace lamina::tensile {

/// A material with some of its keys open.
struct Candidate {
  Case input;  ///< with a value for each open key too
  std::vector<Range> ranges;
  std::vector<Case> rivals = {};  ///< other laws that fit about as well
  bool is_tail = false;           ///< whether the open parameters change only the curve past the peak force

  /// Where the open parameters are no keys themselves: their values, and the keys that follow from them.
  Parameters own_values = {};
  std::function<Parameters(const Parameters&)> keys_of = [](const Parameters& open) { return open; };

  [[nodiscard]] Parameters values() const;
};

/// Turns a yield curve into a uniform bar's curve, in closed form.
[[nodiscard]] Simulator conversion_of(const Case& input, const MeasuredTests& tests, const std::vector<Curve>& targets);

/// The law with guessed values and wide bounds for its parameters, and for the modulus unless that is known.
/// A spline gets `knots` points, unless the case has its own.
[[nodiscard]] Candidate guess(const Case& input, std::string_view law, std::size_t knots, const MeasuredTests& tests,
                              const std::vector<Curve>& targets);

/// Fits the law by conversion. Without a law it takes the simplest that fits about as well as any, among those of
/// at most `most_parameters`.
[[nodiscard]] Candidate fit_directly(const Case& input, const std::optional<std::string>& law,
                                     std::size_t most_parameters, const MeasuredTests& tests,
                                     const std::vector<Curve>& targets);

/// Whether the key is itself a stress on the yield curve.
[[nodiscard]] bool is_yield_stress(std::string_view key);

/// Sets the candidate's modulus, and opens it as far as the tests' elastic lines leave it in doubt. It stays closed if
/// it was given as an option, if the case has one that the tests agree with, or if their lines are not straight.
void open_modulus(const Case& input, const MeasuredTests& tests, Candidate& candidate);

/// The case with Poisson's ratio of a polymer, if the tests are of one and the case gives none.
[[nodiscard]] Case with_usual_poisson_ratio(const Case& input, const MeasuredTests& tests);

/// By how much the model misses the tests' proof stress beyond its interval, relative to it; 0 if they have none.
[[nodiscard]] double proof_stress_gap(const StressCurve& model, const MeasuredTests& tests);

}  // namespace lamina::tensile
