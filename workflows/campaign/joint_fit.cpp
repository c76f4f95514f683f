#include "workflows/campaign/joint_fit.h"

#include <Eigen/Cholesky>

#include "calibration/fitting/fit.h"
#include "fem/mechanics/sensitivity.h"
#include "fem/tensile/loading.h"
#include "workflows/campaign/keys.h"

namespace lamina::tensile {
namespace {

using Jacobian = std::vector<std::vector<double>>;

/// A contraction that is off by 0.05 counts as a force that is off by 1 %.
constexpr double contraction_weight = 0.2;
/// A parameter that leaves its usual value by its whole range counts as one test that is off by this much.
constexpr double pull_to_usual = 0.003;
constexpr double parameter_step = 1e-6;

/// A polymer is fitted to its peak force. Past it the neck runs along the specimen in jumps, which have no derivative.
/// If it broke about there, its last force is held a little longer: the yield surface alone can make one direction
/// weaker.
Case loaded(const Experiment& test, Stage stage) {
  const bool is_meshed = stage == Stage::whole && needs_mesh(test);
  const bool goes_on = is_meshed ? test.is_metal() : test.quick_holds_throughout;
  double last = goes_on ? test.mean.travel.back() : test.peak_travel;
  if (!test.is_metal() && test.is_plain && test.break_travel > 0 && test.mean.travel.back() < 1.4 * test.peak_travel)
    last = 1.4 * test.peak_travel;
  return test.loaded_to(is_meshed ? test.specimen : test.quick.value(), last, is_meshed ? 20 : 60);
}

/// The gaps at the simulated points, weighted by the travel between them. A point also moves along the measured curve
/// as its reading changes.
void add_gaps(const Experiment& test, const SimulatedCurve& curve, std::vector<double>& gaps, Jacobian& jacobian) {
  const std::vector<double>& grips = curve.displacement;
  const double reach = 0.005 * test.mean.travel.back();
  for (std::size_t k = 1; k < grips.size(); ++k) {
    const double share = (grips[std::min(k + 1, grips.size() - 1)] - grips[k - 1]) / (2 * grips.back());
    const double weight = std::sqrt(share) / test.peak_force;
    const double reading = curve.readings()[k];
    const double slope = (test.mean.at(reading + reach) - test.mean.at(reading - reach)) / (2 * reach);
    gaps.push_back(weight * (curve.force[k] - test.mean.at(reading)));
    for (std::size_t i = 0; i < jacobian.size(); ++i)
      jacobian[i].push_back(weight * (curve.force_derivatives[i][k] - slope * curve.reading_derivatives[i][k]));
  }
}

/// The residuals of all tests, one after another, and then those of the parameters' pull. A run also finds their
/// derivatives, if those are to be exact.
class JointMisfit final : public ForwardModel {
public:
  JointMisfit(const CampaignModel& start, std::size_t isotherm, const std::vector<const Experiment*>& tests,
              Stage stage, std::vector<ModelParameter> open, bool is_exact, TestRig& rig)
      : start_(start), isotherm_(isotherm), tests_(tests), open_(std::move(open)), is_exact_(is_exact), rig_(rig) {
    for (const Experiment* test : tests) specimens_.push_back(loaded(*test, stage));
  }

  [[nodiscard]] CampaignModel model_at(const Parameters& values) const {
    CampaignModel model = start_;
    for (std::size_t i = 0; i < open_.size(); ++i) open_[i].in(model) = values[i].value;
    return model;
  }

  Response run(const Parameters& values, const Communicator& /*communicator*/) override {
    std::optional<materials::Material> material;
    std::vector<mechanics::MaterialChange> changes;
    try {
      material = model_at(values).material(isotherm_);
      for (std::size_t i = 0; is_exact_ && i < values.size(); ++i) {
        Parameters moved = values;
        const double step = values[i].value < open_[i].range.at(0.5) ? parameter_step : -parameter_step;
        moved[i].value += step;
        changes.push_back({model_at(moved).material(isotherm_), step});
      }
    } catch (const Error& open_surface) {
      return {{}, open_surface.what()};
    }
    const std::vector<Json> outcomes = rig_.run_all(specimens_, [&](std::size_t i, Solver& solver) {
      return residuals_of(*tests_[i], solver.differentiate(specimens_[i], *material, changes), *material, changes);
    });

    Response response;
    jacobian_.assign(changes.size(), {});
    for (std::size_t t = 0; t < outcomes.size(); ++t) {
      if (outcomes[t].is_string())
        return {{}, fmt::format("in the test {}, {}", tests_[t]->name, outcomes[t].get<std::string>())};
      std::ranges::copy(outcomes[t][0].get<std::vector<double>>(), std::back_inserter(response.values));
      for (std::size_t i = 0; i < changes.size(); ++i)
        std::ranges::copy(outcomes[t][1][i].get<std::vector<double>>(), std::back_inserter(jacobian_[i]));
    }
    for (std::size_t i = 0; i < open_.size(); ++i) {
      const double weight = pull_to_usual / (open_[i].range.high - open_[i].range.low);
      response.values.push_back(weight * (values[i].value - open_[i].usual));
      for (std::size_t j = 0; j < changes.size(); ++j) jacobian_[j].push_back(i == j ? weight : 0);
    }
    return response;
  }

  /// Of the last run.
  [[nodiscard]] const Jacobian& jacobian() const { return jacobian_; }

  /// The mean squared error of each test.
  [[nodiscard]] std::vector<double> squares_of(const std::vector<double>& residuals) const {
    std::vector<double> squares;
    for (std::size_t row = 0, first = 0; const Case& specimen : specimens_) {
      const std::size_t count =
          specimen.numbers(keys::displacements).size() + (tests_[squares.size()]->contraction ? 1 : 0);
      double& sum = squares.emplace_back();
      for (first = row; row < first + count; ++row) sum += residuals[row] * residuals[row];
    }
    return squares;
  }

private:
  /// The gaps and their Jacobian, or why there are none.
  static Json residuals_of(const Experiment& test, const SimulatedCurve& curve, const materials::Material& material,
                           const std::vector<mechanics::MaterialChange>& changes) {
    if (!curve.failure.empty()) return curve.failure;
    std::vector<double> gaps;
    Jacobian jacobian(changes.size());
    add_gaps(test, curve, gaps, jacobian);
    if (test.contraction) {
      const double own = contraction_of(material, test);
      gaps.push_back(contraction_weight * (own - *test.contraction));
      for (std::size_t i = 0; i < changes.size(); ++i)
        jacobian[i].push_back(contraction_weight * (contraction_of(changes[i].material, test) - own) / changes[i].step);
    }
    return Json::array({gaps, jacobian});
  }

  const CampaignModel& start_;
  std::size_t isotherm_;
  const std::vector<const Experiment*>& tests_;
  std::vector<ModelParameter> open_;
  bool is_exact_;
  TestRig& rig_;
  std::vector<Case> specimens_;
  Jacobian jacobian_;
};

/// The standard error of a test's mean curve, over its peak.
double doubt_of(const Experiment& test) { return test.scatter / std::sqrt(test.replicates.size()); }

/// A test's errors go together along its curve, so each test counts as one reading with this variance.
void add_estimates(const calibration::Fit& fit, double variance, JointFit& result) {
  const auto count = std::ssize(fit.jacobian);
  Eigen::MatrixXd slopes(fit.residuals.size(), count);
  for (Eigen::Index i = 0; i < count; ++i)
    slopes.col(i) = Eigen::Map<const Eigen::VectorXd>(fit.jacobian[i].data(), slopes.rows());
  const Eigen::VectorXd variances =
      variance * (slopes.transpose() * slopes).ldlt().solve(Eigen::MatrixXd::Identity(count, count)).diagonal();
  for (Eigen::Index i = 0; const ModelParameter& parameter : result.parameters) {
    const double half = parameter.is_seen && i < count ? 1.96 * std::sqrt(variances[i++]) : INFINITY;
    const double value = parameter.in(result.model);
    const auto [name, low, high] = parameter.range;
    result.estimates.push_back({name, units::number, value, std::max(value - half, low), std::min(value + half, high),
                                !(half < parameter.widest)});
  }
}

}  // namespace

bool needs_mesh(const Experiment& test) { return !test.quick || (test.is_metal() && !test.quick_holds_throughout); }

std::vector<const Experiment*> tests_of(const std::vector<Experiment>& tests, const CampaignModel& model,
                                        std::size_t isotherm, Stage stage) {
  std::vector<const Experiment*> chosen;
  for (const Experiment& test : tests) {
    if (!test.is_check && model.isotherm_of(test) == isotherm && (test.quick || stage == Stage::whole))
      chosen.push_back(&test);
  }
  return chosen;
}

JointFit fit_jointly(const CampaignModel& start, std::size_t isotherm, const std::vector<const Experiment*>& tests,
                     Stage stage, TestRig& rig) {
  JointFit result{.model = start, .parameters = parameters_of(start, isotherm, tests)};
  std::vector<ModelParameter> open = result.parameters;
  std::erase_if(open, [](const ModelParameter& parameter) { return !parameter.is_seen; });
  if (open.empty()) return result;

  const Case& input = tests.front()->input;
  const bool is_exact = !input.has(keys::derivatives) || input.text(keys::derivatives) == "exact";
  JointMisfit misfit(start, isotherm, tests, stage, open, is_exact, rig);
  Progress progress = rig.job().progress(fmt::format("fitting {} tests", tests.size()));
  calibration::Problem problem{.residuals = misfit,
                               .ranges = {},
                               .start = {},
                               .step = 1e-3,
                               .tolerance = stage == Stage::quick ? 1e-4 : 0.02,
                               .most_iterations = 15,
                               .progress = stage == Stage::whole ? &progress : nullptr,
                               .least_move = 3e-4};
  for (const ModelParameter& parameter : open) {
    problem.ranges.push_back(parameter.range);
    problem.start.push_back({parameter.range.name, parameter.in(result.model)});
  }
  if (is_exact) problem.last_jacobian = [&] { return misfit.jacobian(); };
  const calibration::Fit fit = calibration::least_squares(problem);

  result.model = misfit.model_at(fit.parameters);
  const std::vector<double> squares = misfit.squares_of(fit.residuals);
  double variance = 0;
  for (std::size_t t = 0; t < tests.size(); ++t) {
    result.cost += squares[t];
    result.misses = result.misses || std::sqrt(squares[t]) > std::max(0.01, doubt_of(*tests[t]));
    variance += std::max(squares[t], std::pow(doubt_of(*tests[t]), 2)) / static_cast<double>(tests.size());
  }
  add_estimates(fit, variance, result);
  return result;
}

}  // namespace lamina::tensile
