#include "surrogate/scaling.h"

#include <Eigen/Eigenvalues>
#include <limits>
#include <numeric>

namespace lamina::surrogate {
namespace {

using Rows = Eigen::Map<const Eigen::MatrixXf>;  // a column for each row

constexpr Eigen::Index most_components = 16;

Eigen::Map<Eigen::VectorXd> as_vector(std::vector<double>& values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

Scaling centred(const Rows& rows, double count, const Communicator& communicator) {
  Scaling scaling{std::vector<double>(rows.rows()), {}, std::vector<double>(rows.rows())};
  for (const auto& row : rows.colwise()) as_vector(scaling.centre) += row.cast<double>();
  communicator.sum(scaling.centre);
  as_vector(scaling.centre) /= count;
  return scaling;
}

Scaling standard(const Rows& rows, double count, const Communicator& communicator) {
  Scaling scaling = centred(rows, count, communicator);
  for (const auto& row : rows.colwise())
    as_vector(scaling.factors) += (row.cast<double>() - as_vector(scaling.centre)).cwiseAbs2();
  communicator.sum(scaling.factors);
  for (std::size_t i = 0; i < scaling.factors.size(); ++i) {
    const double deviation = std::sqrt(scaling.factors[i] / count);
    scaling.factors[i] =
        deviation > 1e-6 * std::abs(scaling.centre[i]) ? 1 / deviation : 1 / std::max(1.0, std::abs(scaling.centre[i]));
  }
  return scaling;
}

Scaling min_max(const Rows& rows, double /*count*/, const Communicator& communicator) {
  const std::vector<double> lowest(rows.rows(), std::numeric_limits<double>::lowest());
  Scaling scaling{lowest, {}, lowest};
  for (const auto& row : rows.colwise()) {
    as_vector(scaling.centre) = as_vector(scaling.centre).cwiseMax(-row.cast<double>());
    as_vector(scaling.factors) = as_vector(scaling.factors).cwiseMax(row.cast<double>());
  }
  communicator.max(scaling.centre);
  communicator.max(scaling.factors);
  for (std::size_t i = 0; i < lowest.size(); ++i) {
    const double span = scaling.factors[i] + scaling.centre[i];
    scaling.centre[i] *= -1;
    scaling.factors[i] = span > 0 ? 1 / span : 1;
  }
  return scaling;
}

Scaling joint(const Rows& rows, double count, const Communicator& communicator) {
  Scaling scaling = min_max(Rows(rows.data(), 1, rows.size()), count, communicator);
  scaling.centre.resize(rows.rows(), scaling.centre.front());
  scaling.factors.resize(rows.rows(), scaling.factors.front());
  return scaling;
}

/// Principal components: scaled = Λ^(−1/2) Uᵀ (raw − mean), where U Λ Uᵀ is the covariance.
Scaling whitened(const Rows& rows, double count, const Communicator& communicator) {
  Scaling scaling = centred(rows, count, communicator);
  const Eigen::MatrixXd offsets = rows.cast<double>().colwise() - as_vector(scaling.centre);
  Eigen::MatrixXd covariance = offsets * offsets.transpose() / count;
  communicator.reduce(covariance.data(), covariance.size(), MPI_SUM);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(covariance);
  const Eigen::Index last = rows.rows() - 1;
  // Smaller components than this hold only rounding and the solver's tolerance.
  const double floor = std::max(3e-6 * as_vector(scaling.centre).cwiseAbs().maxCoeff(), 1e-30);
  scaling.factors.clear();
  for (Eigen::Index i = last; i >= 0 && i > last - most_components; --i) {
    const double deviation = std::sqrt(std::max(solver.eigenvalues()[i], 0.0));
    if (i < last && deviation < floor) break;
    scaling.factors.push_back(1 / std::max(deviation, floor));
    for (const double weight : solver.eigenvectors().col(i)) scaling.basis.push_back(weight);
  }
  return scaling;
}

struct Method {
  std::string_view name;
  std::string_view text;
  Scaling (*fit)(const Rows&, double count, const Communicator&);
  std::string_view for_outputs;
  std::size_t most_values = std::numeric_limits<std::size_t>::max();
};

const std::vector<Method>& methods() {
  static const std::vector<Method> table{
      {"standard", "each input to a mean of 0 and a variance of 1", standard, "standard"},
      {"min-max", "each input to the range from 0 to 1", min_max, "min-max"},
      {"joint", "all inputs together to the range from 0 to 1", joint, "min-max"},
      {"whitened", "up to 16 principal components, each with a variance of 1", whitened, "standard", most_components},
  };
  return table;
}

}  // namespace

void Scaling::apply(std::vector<float>& rows) const {
  const std::size_t width = centre.size();
  std::vector<double> offsets(width);
  std::size_t written = 0;
  for (std::size_t first = 0; first < rows.size(); first += width) {
    for (std::size_t j = 0; j < width; ++j) offsets[j] = rows[first + j] - centre[j];
    for (std::size_t i = 0; i < factors.size(); ++i) {
      const double value =
          basis.empty() ? offsets[i] : std::inner_product(offsets.begin(), offsets.end(), &basis[i * width], 0.0);
      rows[written++] = static_cast<float>(factors[i] * value);
    }
  }
  rows.resize(written);
}

void Scaling::pad(std::size_t count) {
  if (count <= factors.size()) return;
  factors.resize(count);
  basis.resize(count * centre.size());
}

std::vector<Choice> scaling_choices() { return choices_of(methods()); }
std::string_view output_scaling_for(std::string_view name) { return choose(methods(), name).for_outputs; }

std::size_t most_scaled_values(std::string_view name, std::size_t width) {
  return std::min(width, choose(methods(), name).most_values);
}

Scaling fit_scaling(std::string_view name, const std::vector<float>& rows, std::size_t width,
                    const Communicator& communicator) {
  const Rows matrix(rows.data(), static_cast<Eigen::Index>(width), static_cast<Eigen::Index>(rows.size() / width));
  return choose(methods(), name).fit(matrix, communicator.sum(static_cast<double>(matrix.cols())), communicator);
}

}  // namespace lamina::surrogate
