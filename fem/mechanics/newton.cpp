#include "fem/mechanics/newton.h"

#include <algorithm>
#include <cmath>

namespace lamina::mechanics {
namespace {

using Residual = NonlinearSystem::Residual;

/// Points that switch between flow and unloading can raise the residual on the way to the answer, so this only stops it
/// from growing much.
Residual search_on_residual(NonlinearSystem& system, double previous) {
  Residual residual = system.move(1);
  for (double share = 0.5; share > 0.05 && !(residual.norm < 1.5 * previous); share /= 2)
    residual = system.move(-share);
  return residual;
}

/// The energy along u - s δ is least where g(s) = r · δ, which falls with s, is 0. Regula falsi, kept off the ends of
/// its bracket, goes on until |g| ≤ g(0) / 2 (Matthies and Strang 1979).
Residual search_on_energy(NonlinearSystem& system, double first_slope) {
  struct End {
    double share, slope;
  };
  Residual residual = system.move(1);
  if (residual.slope >= -first_slope / 2) return residual;
  End low{0, first_slope};
  End high{1, residual.slope};
  double share = 1;
  for (int trial = 0; trial < 20 && std::abs(residual.slope) > first_slope / 2; ++trial) {
    const double next = std::lerp(low.share, high.share, std::clamp(low.slope / (low.slope - high.slope), 0.1, 0.7));
    residual = system.move(next - share);
    share = next;
    (residual.slope > 0 ? low : high) = {share, residual.slope};
  }
  return residual;
}

}  // namespace

// K(u) δ = r(u), u ← u - δ. The linear solve is only as exact as the residual warrants (Dembo, Eisenstat and Steihaug
// 1982).
std::optional<int> solve_by_newton(NonlinearSystem& system, Residual start, const Tolerance& tolerance,
                                   LineSearch search) {
  const bool is_convex = search == LineSearch::on_energy;
  const int most_iterations = is_convex ? 100 : 25;
  Residual residual = start;
  int setbacks = 0;
  for (int iteration = 0; iteration < most_iterations && std::isfinite(residual.norm) && setbacks < 4; ++iteration) {
    const double norm = residual.norm;
    const double scale = std::max(residual.reference, tolerance.least_force);
    if (norm <= tolerance.relative * scale) return iteration;
    const double forcing =
        std::clamp(std::max(norm / scale, 0.3 * tolerance.relative * scale / norm), is_convex ? 0.1 : 1e-3, 0.1);
    const std::optional<double> slope = system.find_correction(forcing);
    if (!slope) break;
    residual = is_convex ? search_on_energy(system, *slope) : search_on_residual(system, norm);
    if (!is_convex && !(residual.norm < 0.95 * norm)) ++setbacks;
  }
  return std::nullopt;
}

}  // namespace lamina::mechanics
