#include "fem/distortion/element.h"

#include "core/vectors.h"

namespace lamina::distortion {
namespace {

constexpr int stride = 28;  // of the rows of B and K, which is a whole number of vectors

/// The strain at a Gauss point when one corner moves by 1 along `axis`. The derivative of its shape function along a is
/// s_a Π (1 + s_b ξ_b) / (4 h_a) over the other axes b, of which terms are dropped as in the elements of Pian and Tong
/// (1986) and Belytschko and Bindeman (1993):
///   - A shear γ_ab keeps only its mean and its change along the third axis. The rest would stiffen bending.
///   - The products ξ_b ξ_c keep only their deviator, so that flow does not constrain the volume at every point.
Mandel<> corner_strain(int dimension, const Point& size, std::size_t point, std::size_t corner, int axis) {
  const auto sign = [&](int a) { return 2.0 * side_of(corner, a) - 1; };
  const auto linear = [&](int a) { return a < dimension ? sign(a) * gauss_coordinate(point, a) : 0; };
  const auto mean_slope = [&](int a) { return sign(a) / size[a] / (dimension == 3 ? 4 : 2); };
  const int next = (axis + 1) % 3;
  const int last = (axis + 2) % 3;
  Mandel<> strain = Mandel<>::Zero();
  strain[axis] = mean_slope(axis) * (1 + linear(next)) * (1 + linear(last));
  strain.head<3>().array() -= mean_slope(axis) * linear(next) * linear(last) / 3;
  // The shear between axis a and the next one is component 3 + a.
  if (next < dimension) strain[3 + axis] = mean_slope(next) * (1 + linear(last)) / std::numbers::sqrt2;
  if (last < dimension) strain[3 + last] = mean_slope(last) * (1 + linear(next)) / std::numbers::sqrt2;
  return strain;
}

LAMINA_WIDEST_VECTORS void multiply(const double* __restrict strain, long rows, const double* __restrict unknowns,
                                    double* __restrict strains) {
  for (long i = 0; i < rows; ++i) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (long j = 0; j < stride; ++j) sum += strain[i * stride + j] * unknowns[j];
    strains[i] = sum;
  }
}

LAMINA_WIDEST_VECTORS void add_transposed(const double* __restrict strain, long rows, const double* __restrict stresses,
                                          double* __restrict force) {
  for (long i = 0; i < rows; ++i) {
    for (long j = 0; j < stride; ++j) force[j] += strain[i * stride + j] * stresses[i];
  }
}

/// Adds Bᵀ D B of one point.
LAMINA_WIDEST_VECTORS void add_point(const double* __restrict strain, const double* __restrict tangent, long rows,
                                     double* __restrict sum) {
  std::array<std::array<double, stride>, 6> stress{};
  for (long i = 0; i < 6; ++i) {
    for (long k = 0; k < 6; ++k) {
      for (long j = 0; j < stride; ++j) stress[i][j] += tangent[6 * i + k] * strain[k * stride + j];
    }
  }
  for (long i = 0; i < rows; ++i) {
    for (long j = 0; j < stride; ++j) {
      double entry = sum[i * stride + j];
      for (long k = 0; k < 6; ++k) entry += strain[k * stride + i] * stress[k][j];
      sum[i * stride + j] = entry;
    }
  }
}

}  // namespace

// The inner modes add ξ_a to each normal strain ε_aa (Simo and Rifai 1990), so that a bent or unevenly heated cell can
// contract sideways. In 2D each point also has its strain out of the plane, whose force is its stress there.
Element::Element(int dimension, const Point& size, const Forest::Interpolation& interpolation)
    : unknowns_(dimension * interpolation.rows() + modes_in(dimension)) {
  const long corners = interpolation.rows();
  const long first_mode = dimension * corners;
  strain_.setZero(6 * corners, stride);
  for (long point = 0; point < corners; ++point) {
    auto rows = strain_.middleRows<6>(6 * point);
    for (int a = 0; a < dimension; ++a) {
      for (long corner = 0; corner < corners; ++corner) {
        const Mandel<> strain = corner_strain(dimension, size, point, corner, a);
        for (long node = 0; node < corners; ++node)
          rows.col(dimension * node + a) += interpolation(corner, node) * strain;
      }
      rows(a, first_mode + a) = gauss_coordinate(point, a) / size[a];
    }
    if (dimension == 2) rows(2, first_mode + 2 + point) = 1 / size[1];
  }
}

Element::PointValues Element::strains(const Vector& unknowns) const {
  std::array<double, stride> padded{};
  std::ranges::copy(unknowns, padded.begin());
  PointValues values(strain_.rows());
  multiply(strain_.data(), strain_.rows(), padded.data(), values.data());
  return values;
}

Element::Vector Element::force(const PointValues& stresses) const {
  Eigen::Matrix<double, stride, 1> padded = decltype(padded)::Zero();
  add_transposed(strain_.data(), strain_.rows(), stresses.data(), padded.data());
  return padded.head(unknowns_);
}

Element::Matrix Element::stiffness(std::span<const MandelMatrix> tangents) const {
  Eigen::Matrix<double, stride, stride, Eigen::RowMajor> sum = decltype(sum)::Zero();
  for (long point = 0; point < std::ssize(tangents); ++point)
    add_point(&strain_(6 * point, 0), tangents[point].data(), unknowns_, sum.data());
  return sum.topLeftCorner(unknowns_, unknowns_);
}

}  // namespace lamina::distortion
