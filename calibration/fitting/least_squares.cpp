#include <ceres/cost_function.h>
#include <ceres/problem.h>
#include <ceres/solver.h>
#include <glog/logging.h>

#include "calibration/fitting/fit.h"

namespace lamina::calibration {
namespace {

/// Shows Ceres the model in scaled parameters. It never runs the model twice at one point.
class Cost final : public ceres::CostFunction {
public:
  Cost(const Problem& problem, Fit& best)
      : problem_(problem),
        best_(best),
        parameters_(problem.start),
        response_(try_all(problem, {parameters_}, best).front()) {
    if (!response_.ok()) throw failure("the fit cannot start: {}", response_.failure);
    set_num_residuals(static_cast<int>(response_.values.size()));
    mutable_parameter_block_sizes()->push_back(static_cast<int>(parameters_.size()));
    for (std::size_t i = 0; i < parameters_.size(); ++i) point_.push_back(parameters_[i].value / problem.scale(i));
  }

  [[nodiscard]] const std::vector<double>& point() const { return point_; }

  bool Evaluate(const double* const* blocks, double* residuals, double** jacobians) const override {
    const std::size_t count = point_.size();
    if (!std::equal(point_.begin(), point_.end(), blocks[0])) {
      point_.assign(blocks[0], blocks[0] + count);
      for (std::size_t i = 0; i < count; ++i)
        parameters_[i].value =
            std::clamp(point_[i] * problem_.scale(i), problem_.ranges[i].low, problem_.ranges[i].high);
      response_ = try_all(problem_, {parameters_}, best_).front();
    }
    if (!response_.ok()) return false;
    std::ranges::copy(response_.values, residuals);
    if (jacobians == nullptr || jacobians[0] == nullptr) return true;

    const auto jacobian = problem_.last_jacobian
                              ? problem_.last_jacobian()
                              : jacobian_at(problem_, parameters_, response_.values, best_.simulations);
    if (jacobian.empty()) return false;
    best_.jacobian = jacobian;
    for (std::size_t i = 0; i < count; ++i) {
      // A parameter that presses on its bound is held there, or Ceres would keep cutting its steps short.
      const double downhill =
          -std::inner_product(jacobian[i].begin(), jacobian[i].end(), response_.values.begin(), 0.0);
      const bool is_held =
          std::abs(parameters_[i].value - (downhill > 0 ? problem_.ranges[i].high : problem_.ranges[i].low)) <
          1e-12 * problem_.scale(i);
      for (std::size_t row = 0; row < jacobian[i].size(); ++row)
        jacobians[0][row * count + i] = is_held ? 0 : jacobian[i][row] * problem_.scale(i);
    }
    if (problem_.progress != nullptr) problem_.progress->update(++iterations_ / (problem_.most_iterations + 1));
    return true;
  }

private:
  const Problem& problem_;
  Fit& best_;
  mutable Parameters parameters_;
  mutable Response response_;
  mutable std::vector<double> point_;
  mutable double iterations_ = 0;
};

}  // namespace

Fit least_squares(const Problem& problem) {
  FLAGS_minloglevel = google::GLOG_FATAL;
  Fit best;
  Cost cost(problem, best);
  std::vector<double> point = cost.point();
  ceres::Problem::Options ownership;
  ownership.cost_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
  ceres::Problem task(ownership);
  task.AddResidualBlock(&cost, nullptr, point.data());
  for (std::size_t i = 0; i < point.size(); ++i) {
    task.SetParameterLowerBound(point.data(), static_cast<int>(i), problem.ranges[i].low / problem.scale(i));
    task.SetParameterUpperBound(point.data(), static_cast<int>(i), problem.ranges[i].high / problem.scale(i));
  }
  ceres::Solver::Options options;
  options.linear_solver_type = ceres::DENSE_QR;
  options.logging_type = ceres::SILENT;
  options.max_num_iterations = problem.most_iterations;
  options.function_tolerance = problem.tolerance;
  options.parameter_tolerance = problem.least_move > 0 ? problem.least_move : problem.step;
  options.gradient_tolerance = 0;
  options.initial_trust_region_radius = 1 / problem.step;  // a rough model gets more damping
  options.max_num_line_search_step_size_iterations = 0;
  ceres::Solver::Summary summary;
  ceres::Solve(options, &task, &summary);
  return best;
}

}  // namespace lamina::calibration
