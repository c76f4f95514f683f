#include "workflows/campaign/elasticity.h"

#include <Eigen/Cholesky>

#include "calibration/data/series.h"
#include "fem/tensile/loading.h"
#include "workflows/identification/estimates.h"

namespace lamina::tensile {
namespace {

/// The compliances s₁, s₂ and s₃ along the axes, and c₁₂, c₂₃ and c₁₃ with c_ij = 1 / G_ij - 2 ν_ij / E_i. The modulus
/// along n is linear in them: 1 / E = Σ n_i⁴ s_i + Σ n_i² n_j² c_ij.
using Compliances = Eigen::Matrix<double, 6, 1>;
constexpr std::array<std::array<int, 2>, 3> planes{{{0, 1}, {1, 2}, {0, 2}}};

Compliances weights_of(const Experiment& test) {
  const Eigen::Vector3d n = read_axes(test.input).col(0).cwiseAbs2();
  return {n[0] * n[0], n[1] * n[1], n[2] * n[2], n[0] * n[1], n[1] * n[2], n[0] * n[2]};
}

Estimate modulus_of(const Experiment& test) {
  std::vector<double> moduli;
  for (const PreparedTest& replicate : test.replicates) moduli.push_back(comparable_modulus(replicate));
  const Estimate mean =
      mean_estimate("", moduli, moduli.size() > 2 ? 0 : mean_of(test.replicates, &PreparedTest::modulus_margin));
  // One extensometer that sticks would spoil the mean.
  const double middle = moduli.size() > 2 ? calibration::median(moduli) : mean.value;
  return {"", units::stress, middle, middle - (mean.high - mean.value), middle + (mean.high - mean.value)};
}

bool differ(const Experiment& a, const Experiment& b) {
  const Estimate stiff = modulus_of(a);
  const Estimate soft = modulus_of(b);
  return !weights_of(a).isApprox(weights_of(b), 1e-3) &&
         stiff.value - soft.value >
             std::max(0.1 * soft.value, std::hypot(stiff.high - stiff.value, soft.high - soft.value));
}

/// Least squares, with a pull of this weight towards isotropy, which settles what the tests leave open.
Compliances fit_compliances(const std::vector<const Experiment*>& tests, double pull) {
  Eigen::Matrix<double, 6, 6> normal = decltype(normal)::Zero();
  Compliances right = Compliances::Zero();
  for (const Experiment* test : tests) {
    normal += weights_of(*test) * weights_of(*test).transpose();
    right += weights_of(*test) / modulus_of(*test).value;
  }
  for (int k = 0; k < 3; ++k) {
    const Compliances first = Compliances::Unit(planes[k][0]);
    const Compliances second = Compliances::Unit(planes[k][1]);
    for (const Compliances& row : {Compliances(first - second), Compliances(Compliances::Unit(3 + k) - first - second)})
      normal += pull * row * row.transpose();
  }
  return normal.ldlt().solve(right);
}

/// The tests do not measure Poisson's ratios. Each pair of axes gets the usual one in a pull along the stiffer.
void set_orthotropy(const Compliances& c, calibration::Card& card) {
  std::array<double, 3> shear{}, poisson{};
  for (int k = 0; k < 3; ++k) {
    const double coupling = card.poisson_ratio * std::min(c[planes[k][0]], c[planes[k][1]]);
    shear[k] = 1 / (c[3 + k] + 2 * coupling);
    poisson[k] = coupling / c[planes[k][0]];
  }
  if (!(c.head<3>().minCoeff() > 0 && std::ranges::min(shear) > 0))
    throw input_error("no orthotropic material has the moduli of these tests; check their angles and sizes");
  card.poisson_ratio = poisson[0];
  card.orthotropy = {1 / c[1], 1 / c[2], shear[0], shear[1], shear[2], poisson[1], poisson[2]};
}

}  // namespace

double comparable_modulus(const PreparedTest& test) {
  if (test.is_metal) return test.modulus;
  const std::size_t point = calibration::first_above(test.curve.stress, 0.6 * std::ranges::max(test.curve.stress));
  return test.curve.stress[point] / test.curve.strain[point];
}

bool gives_modulus(const Experiment& test, const std::vector<Experiment>& tests) {
  const auto is_true = [](const Experiment& one) {
    return one.is_plain && !one.is_check && !one.replicates.front().modulus_is_apparent;
  };
  return is_true(test) || (test.is_plain && !test.is_check && std::ranges::none_of(tests, is_true));
}

void set_elasticity(const std::vector<Experiment>& tests, const std::vector<double>& corrections,
                    bool may_have_directions, CampaignModel& model) {
  std::vector<std::vector<const Experiment*>> groups(model.isotherms.size());
  for (const Experiment& test : tests) {
    if (gives_modulus(test, tests)) groups[model.isotherm_of(test)].push_back(&test);
  }
  const std::vector<const Experiment*>& usual = groups[model.reference];
  if (usual.empty())
    throw input_error(
        "tests.{}: this gives the modulus at room temperature, so it needs an extensometer as others have; or give its "
        "modulus",
        model.isotherms[model.reference].source);
  const bool is_orthotropic = may_have_directions && std::ranges::any_of(usual, [&](const Experiment* a) {
                                return std::ranges::any_of(usual, [&](const Experiment* b) { return differ(*a, *b); });
                              });
  const Compliances compliances = fit_compliances(usual, is_orthotropic ? 1e-6 : 1e6) / corrections[model.reference];
  model.card.modulus = 1 / compliances[0];
  if (is_orthotropic) set_orthotropy(compliances, model.card);
  for (std::size_t k = 0; k < groups.size(); ++k) {
    if (k == model.reference || groups[k].empty()) continue;
    double sum = 0;
    for (const Experiment* test : groups[k]) sum += modulus_of(*test).value * weights_of(*test).dot(compliances);
    model.isotherms[k].modulus_factor = corrections[k] * sum / static_cast<double>(groups[k].size());
  }
}

}  // namespace lamina::tensile
