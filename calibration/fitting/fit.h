#pragma once

#include <string_view>
#include <vector>

#include "core/forward_model.h"
#include "core/random.h"

namespace lamina::calibration {

/// Parameters to be found, so that the sum of the squares of a forward model's values is least.
struct Problem {
  ForwardModel& residuals;
  std::vector<Range> ranges;
  Parameters start;
  Communicator communicator = Communicator::self();  ///< shares the runs; all its ranks get the same answer
  double step = 1e-6;       ///< for differences, relative to each parameter's size; above the model's own noise
  double tolerance = 1e-6;  ///< the least relative gain in the sum that is worth another iteration
  int most_iterations = 50;
  Progress* progress = nullptr;
  double least_move = 0;  ///< the least relative move that is worth another iteration, if not `step`
  /// The exact derivatives of the model's last run, in place of differences; for `least_squares` on one rank.
  std::function<std::vector<std::vector<double>>()> last_jacobian = {};

  /// The size of a parameter, against which steps are measured.
  [[nodiscard]] double scale(std::size_t i) const;
};

struct Fit {
  Parameters parameters;
  std::vector<double> residuals;
  std::vector<std::vector<double>>
      jacobian;  ///< of the residuals, a column for each parameter; empty if the method has none
  int simulations = 0;

  [[nodiscard]] double cost() const;
};

/// Runs the sets and keeps the best in `best`, which counts the runs. Returns their responses.
std::vector<Response> try_all(const Problem& problem, const std::vector<Parameters>& sets, Fit& best);

/// The jacobian of the residuals at `parameters`, by differences. Empty if the model fails on both sides.
[[nodiscard]] std::vector<std::vector<double>> jacobian_at(const Problem& problem, const Parameters& parameters,
                                                           const std::vector<double>& residuals, int& simulations);

/// Gauss-Newton steps with Levenberg and Marquardt's damping, by Ceres. It fails if the model does at the start.
[[nodiscard]] Fit least_squares(const Problem& problem);
/// Sequential linear response surfaces in a shrinking region (Stander and Craig 2002).
/// It begins as the ranges, or around the start where those are far wider than the parameter is large.
[[nodiscard]] Fit response_surface(const Problem& problem, Random random);
/// Differential evolution (Storn and Price 1997) over the ranges.
[[nodiscard]] Fit evolution(const Problem& problem, Random random);

}  // namespace lamina::calibration
