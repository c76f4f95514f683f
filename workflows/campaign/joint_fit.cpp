#include "workflows/campaign/joint_fit.h"

#include <Eigen/Cholesky>

#include "calibration/fitting/fit.h"
#include "workflows/campaign/keys.h"

namespace lamina::tensile {
namespace {

using Jacobian = std::vector<std::vector<double>>;

/// A parameter that leaves its usual value by its whole range counts as one test that is off by this much.
constexpr double pull_to_usual = 0.003;
constexpr double parameter_step = 1e-6;

/// The residuals of all tests, one after another, and then those of the parameters' pull. A run also finds their
/// derivatives, if those are to be exact.
class JointMisfit final : public ForwardModel {
public:
  JointMisfit(const CampaignModel& start, std::size_t isotherm, const std::vector<const Experiment*>& tests,
              Stage stage, std::vector<ModelParameter> open, bool is_exact, TestRig& rig)
      : start_(start),
        isotherm_(isotherm),
        tests_(tests),
        stage_(stage),
        open_(std::move(open)),
        is_exact_(is_exact),
        rig_(rig) {
    for (const Experiment* test : tests) specimens_.push_back(loaded_for_fit(*test, stage));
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
        const double step = (values[i].value < open_[i].range.at(0.5) ? 1 : -1) * parameter_step * open_[i].size;
        moved[i].value += step;
        changes.push_back({model_at(moved).material(isotherm_), step});
      }
    } catch (const Error& open_surface) {
      return {{}, open_surface.what()};
    }
    const std::vector<Json> outcomes = rig_.run_all(specimens_, [&](std::size_t i, Solver& solver) {
      const SimulatedCurve curve = solver.differentiate(specimens_[i], *material, changes);
      if (!curve.failure.empty()) return Json(curve.failure);
      const Residuals own = residuals_of(*tests_[i], stage_, curve, *material, changes);
      return Json::array({own.values, own.jacobian});
    });

    Response response;
    jacobian_.assign(changes.size(), {});
    for (std::size_t t = 0; t < outcomes.size(); ++t) {
      if (outcomes[t].is_string())
        return {{}, fmt::format("in the test {}, {}", tests_[t]->name, outcomes[t].get<std::string>())};
      response.values.append_range(outcomes[t][0].get<std::vector<double>>());
      first_rows_[t + 1] = response.values.size();
      for (std::size_t i = 0; i < changes.size(); ++i)
        jacobian_[i].append_range(outcomes[t][1][i].get<std::vector<double>>());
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

  /// One test's part of a run's residuals.
  [[nodiscard]] std::span<const double> rows_of(std::size_t test, std::span<const double> residuals) const {
    return residuals.subspan(first_rows_[test], first_rows_[test + 1] - first_rows_[test]);
  }

private:
  const CampaignModel& start_;
  std::size_t isotherm_;
  const std::vector<const Experiment*>& tests_;
  Stage stage_;
  std::vector<ModelParameter> open_;
  bool is_exact_;
  TestRig& rig_;
  std::vector<Case> specimens_;
  std::vector<std::size_t> first_rows_ = std::vector<std::size_t>(tests_.size() + 1);
  Jacobian jacobian_;
};

/// Whether an error is over 1 %, and over the standard error of a mean of the test's replicates with this scatter.
bool is_miss(double error, double scatter, const Experiment& test) {
  return std::abs(error) > std::max(0.01, scatter / std::sqrt(test.replicates.size()));
}

/// A specimen that the model takes for far too strong stays elastic, and its ratio then has no derivative. So a fit of
/// new ratios starts at the strength of the weakest direction.
CampaignModel starting_weak(CampaignModel model, std::size_t isotherm, const std::vector<const Experiment*>& tests) {
  if (model.card.ratios != calibration::Card::isotropic_ratios || isotherm != model.reference) return model;
  const auto strength_of = [](const Experiment* test) { return mean_of(test->replicates, &PreparedTest::strength); };
  Isotherm& own = model.isotherms[isotherm];
  const auto source = std::ranges::find(tests, own.source, &Experiment::name);
  for (const Experiment* test : tests) {
    if (source != tests.end() && counts_strength(*test))
      own.strength = std::min(own.strength, std::max(strength_of(test) / strength_of(*source), 0.3));
  }
  return model;
}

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
    result.estimates.push_back({name, parameter.dimension, value, std::max(value - half, low),
                                std::min(value + half, high), !(half < parameter.widest)});
  }
}

}  // namespace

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
  JointFit result{.model = starting_weak(start, isotherm, tests), .parameters = parameters_of(start, isotherm, tests)};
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
  double variance = 0;
  for (std::size_t t = 0; t < tests.size(); ++t) {
    const Experiment& test = *tests[t];
    const std::span<const double> rows = misfit.rows_of(t, fit.residuals);
    const double square = std::inner_product(rows.begin(), rows.end(), rows.begin(), 0.0);
    result.cost += square;
    result.misses = result.misses || is_miss(std::sqrt(square), test.scatter, test) ||
                    (counts_strength(test) && is_miss(rows.front(), 2 * test.strength_scatter, test));
    variance += std::max(square, test.scatter * test.scatter / static_cast<double>(test.replicates.size())) /
                static_cast<double>(tests.size());
  }
  add_estimates(fit, variance, result);
  return result;
}

}  // namespace lamina::tensile
