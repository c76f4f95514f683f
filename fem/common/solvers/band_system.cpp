#include "fem/common/solvers/band_system.h"

#include <algorithm>

// NOLINTBEGIN(readability-identifier-naming): LAPACK's names
extern "C" void dgbtrf_(const int* size, const int* columns, const int* below, const int* above, double* band,
                        const int* band_rows, int* pivots, int* status);
extern "C" void dgbtrs_(const char* transposed, const int* size, const int* below, const int* above, const int* columns,
                        const double* band, const int* band_rows, const int* pivots, double* vector,
                        const int* vector_rows, int* status, std::size_t transposed_length);
// NOLINTEND(readability-identifier-naming)

namespace lamina::solvers {
namespace {

class BandSystem final : public LinearSystem {
public:
  BandSystem(const CellMesh& mesh, int half_band)
      : dim_(mesh.dimension),
        size_(static_cast<int>(mesh.all_unknowns)),
        half_band_(half_band),
        rows_(3 * half_band + 1),
        band_(mesh.all_unknowns * rows_),
        pivots_(mesh.all_unknowns) {}

  void clear() override {
    std::ranges::fill(band_, 0);
    is_factorised_ = false;
  }

  void add(std::span<const std::int32_t> corners, const double* matrix) override {
    for (const std::int32_t row_node : corners) {
      for (std::ptrdiff_t row = row_node * dim_; row < (row_node + 1) * dim_; ++row) {
        for (const std::int32_t node : corners) {
          for (std::ptrdiff_t column = node * dim_; column < (node + 1) * dim_; ++column) {
            band_[column * (rows_ - 1) + 2 * std::ptrdiff_t{half_band_} + row] += *matrix++;
          }
        }
      }
    }
  }

  bool solve(std::span<double> vector, double /*tolerance*/) override {
    const int one = 1;
    int status = 0;
    if (!is_factorised_)
      dgbtrf_(&size_, &size_, &half_band_, &half_band_, band_.data(), &rows_, pivots_.data(), &status);
    if (status != 0) return false;
    is_factorised_ = true;
    dgbtrs_("N", &size_, &half_band_, &half_band_, &one, band_.data(), &rows_, pivots_.data(), vector.data(), &size_,
            &status, 1);
    return status == 0;
  }

private:
  std::ptrdiff_t dim_;
  int size_, half_band_, rows_;
  std::vector<double> band_;
  std::vector<int> pivots_;
  bool is_factorised_ = false;
};

}  // namespace

int half_band(const CellMesh& mesh) {
  int widest = 0;
  for (std::size_t cell = 0; cell < mesh.cells(); ++cell) {
    const auto [low, high] = std::ranges::minmax(mesh.corners_of(cell));
    widest = std::max(widest, high - low);
  }
  return (widest + 1) * mesh.dimension - 1;
}

std::unique_ptr<LinearSystem> make_band_system(const CellMesh& mesh) {
  return std::make_unique<BandSystem>(mesh, half_band(mesh));
}

}  // namespace lamina::solvers
