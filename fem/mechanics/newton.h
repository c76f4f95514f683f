#pragma once

#include <optional>

namespace lamina::mechanics {

/// Newton's method has converged when the norm of the forces out of balance is at most `relative` times the larger of
/// `least_force` and a reference. That is the resultant if the constraints name one, and otherwise the norm of the
/// cells' nodal forces before they are added up.
struct Tolerance {
  double relative = 0;
  double least_force = 0;
};

/// The forces out of balance r(u) of a body in one load step. All calls are collective.
class NonlinearSystem {
public:
  struct Residual {
    double norm = 0;       ///< infinite if a cell fails
    double reference = 0;  ///< see `Tolerance`
    double slope = 0;      ///< r · δ; only the search on the energy reads it
  };

  virtual ~NonlinearSystem() = default;
  /// Solves K(u) δ = r(u), leaving at most `forcing` of r. Returns the slope at u, or nothing if that fails.
  [[nodiscard]] virtual std::optional<double> find_correction(double forcing) = 0;
  /// u ← u - share δ.
  [[nodiscard]] virtual Residual move(double share) = 0;
};

enum class LineSearch {
  on_residual,  ///< gives up soon, for a step that can be cut
  on_energy     ///< for a residual that is the gradient of a convex energy; it converges from any start
};

/// Returns the number of iterations, or nothing if they do not converge.
[[nodiscard]] std::optional<int> solve_by_newton(NonlinearSystem& system, NonlinearSystem::Residual start,
                                                 const Tolerance& tolerance, LineSearch search);

}  // namespace lamina::mechanics
