#include "fem/common/solvers/substructures.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "fem/common/solvers/condensation.h"
#include "fem/common/solvers/krylov.h"
#include "fem/common/solvers/petsc_system.h"

namespace lamina::solvers {
namespace {

Condensation::Matrix pattern_of(const CellMesh& mesh) {
  std::vector<std::vector<std::int32_t>> neighbours(mesh.points.size());
  for (std::size_t first = 0; first < mesh.corners.size(); first += mesh.corners_per_cell()) {
    const auto corners = std::span(mesh.corners).subspan(first, mesh.corners_per_cell());
    for (const std::int32_t point : corners)
      neighbours[point].insert(neighbours[point].end(), corners.begin(), corners.end());
  }
  const long dim = mesh.dimension;
  Condensation::Matrix matrix(static_cast<long>(mesh.unknowns()), static_cast<long>(mesh.unknowns()));
  for (long row = 0; row < matrix.rows(); ++row) {
    std::vector<std::int32_t>& points = neighbours[row / dim];
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    matrix.startVec(row);
    for (long k = 0; k < dim * std::ssize(points); ++k) matrix.insertBack(row, dim * points[k / dim] + k % dim) = 0;
  }
  matrix.finalize();
  return matrix;
}

template <long dim>
void add_cell(Condensation::Matrix& sum, std::span<const std::int32_t> corners, const double* matrix) {
  constexpr long count = 1 << dim;
  // With the corners in rising order, one walk along a row finds them all.
  std::array<long, count> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](long corner) { return corners[corner]; });
  for (long row = 0; row < count; ++row) {
    const SuiteSparse_long* starts = sum.outerIndexPtr() + dim * corners[row];
    long offset = 0;
    for (const long column : order) {
      while (sum.innerIndexPtr()[starts[0] + offset] < dim * corners[column]) offset += dim;
      for (long i = 0; i < dim; ++i) {
        Eigen::Map<Eigen::Matrix<double, dim, 1>>(sum.valuePtr() + starts[i] + offset) +=
            Eigen::Map<const Eigen::Matrix<double, dim, 1>>(matrix + ((dim * row + i) * count + column) * dim);
      }
    }
  }
}

/// Reads the columns of each point's rows once.
template <long dim>
void multiply_blocks(const Condensation::Matrix& matrix, const double* in, double* out) {
  using Block = Eigen::Map<const Eigen::Matrix<double, dim, dim, Eigen::RowMajor>, 0, Eigen::OuterStride<>>;
  using Vector = Eigen::Matrix<double, dim, 1>;
  for (long row = 0; row < matrix.rows(); row += dim) {
    const long start = matrix.outerIndexPtr()[row];
    const long length = matrix.outerIndexPtr()[row + 1] - start;
    Eigen::Matrix<double, dim, dim, Eigen::RowMajor> sums = decltype(sums)::Zero();
    for (long k = start; k < start + length; k += dim) {
      sums += Block(matrix.valuePtr() + k, Eigen::OuterStride<>(length)) *
              Eigen::Map<const Vector>(in + matrix.innerIndexPtr()[k]).asDiagonal();
    }
    Eigen::Map<Vector>(out + row).noalias() = sums.rowwise().sum();
  }
}

/// The unknowns that this rank shares with others, and the system of the Schur complements on all of those.
class Cuts {
public:
  Cuts(const CellMesh& mesh, Halo& halo) : halo_(halo), values_(mesh.unknowns(), 1) {
    const auto owned = static_cast<long>(mesh.owned_unknowns());
    halo.accumulate(values_);
    for (long i = 0; i < std::ssize(values_); ++i) {
      if (i >= owned || values_[i] > 1) shared.push_back(i);
    }
    owned_ = std::ranges::lower_bound(shared, owned) - shared.begin();
    if (mesh.communicator.size() == 1) return;

    const std::vector<long> counts = mesh.communicator.concatenate(std::vector{owned_});
    const long first = std::accumulate(counts.begin(), counts.begin() + mesh.communicator.rank(), 0L);
    for (long k = 0; k < owned_; ++k) values_[shared[k]] = static_cast<double>(first + k);
    halo.update(values_);
    for (const long unknown : shared) numbers_.push_back(static_cast<PetscInt>(values_[unknown]));
    Mat pattern = create_matrix(mesh.communicator, owned_, 1, MATPREALLOCATOR);
    check(MatSetUp(pattern));
    add_to(pattern, Eigen::MatrixXd::Zero(std::ssize(shared), std::ssize(shared)));
    Mat matrix = create_matrix(mesh.communicator, owned_, 1, MATAIJ);
    check(MatPreallocatorPreallocate(pattern, PETSC_TRUE, matrix));
    check(MatDestroy(&pattern));
    system_.emplace(matrix, 0);
    factorise_as_symmetric(matrix, system_->preconditioner());
  }

  void set(const Eigen::MatrixXd& complement) {
    if (!system_) return;
    check(MatZeroEntries(system_->matrix()));
    add_to(system_->matrix(), complement);
  }

  /// From this rank's part of the right-hand side to the solution.
  void solve(Eigen::VectorXd& on_shared) {
    if (!system_) return;
    for (long k = 0; k < on_shared.size(); ++k) values_[shared[k]] = on_shared[k];
    halo_.accumulate(values_);
    for (long k = 0; k < owned_; ++k) on_shared[k] = values_[shared[k]];
    system_->precondition({on_shared.data(), static_cast<std::size_t>(owned_)});
    for (long k = 0; k < owned_; ++k) values_[shared[k]] = on_shared[k];
    halo_.update(values_);
    for (long k = 0; k < on_shared.size(); ++k) on_shared[k] = values_[shared[k]];
  }

  std::vector<SuiteSparse_long> shared;  ///< the owned ones first

private:
  void add_to(Mat matrix, const Eigen::MatrixXd& block) const {
    const auto count = static_cast<PetscInt>(numbers_.size());
    check(MatSetValues(matrix, count, numbers_.data(), count, numbers_.data(), block.data(), ADD_VALUES));
    assemble(matrix);
  }

  Halo& halo_;
  std::vector<double> values_;
  long owned_ = 0;
  std::vector<PetscInt> numbers_;
  std::optional<Krylov> system_;
};

/// Substructuring (Przemieniecki 1963). With i a rank's inner unknowns and s its shared ones,
///   Σ (K_ss - K_si K_ii⁻¹ K_is) u_s = Σ (f_s - K_si K_ii⁻¹ f_i) over the ranks,   u_i = K_ii⁻¹ (f_i - K_is u_s).
/// This solve takes one triangle of K, and preconditions GMRES on the whole of it.
class Substructures final : public LinearSystem {
public:
  explicit Substructures(const CellMesh& mesh)
      : mesh_(mesh),
        halo_(unknowns_halo(mesh)),
        matrix_(pattern_of(mesh)),
        cuts_(mesh, halo_),
        condensation_(matrix_, cuts_.shared),
        krylov_(shell(), 16),
        in_(mesh.unknowns()),
        out_(in_) {
    PC preconditioner = krylov_.preconditioner();
    check(PCSetType(preconditioner, PCSHELL));
    check(PCShellSetContext(preconditioner, this));
    check(PCShellSetSetUp(preconditioner, [](PC shell) { return of(shell).factorise(shell); }));
    check(PCShellSetApply(preconditioner, [](PC shell, Vec in, Vec out) {
      return of(shell).through(in, out, &Substructures::precondition);
    }));
    krylov_.read_options();
  }

  void clear() override {
    if (is_indefinite_ && !fallback_) fallback_ = make_petsc_system(mesh_, Preconditioner::ldlt);
    if (fallback_) return fallback_->clear();
    matrix_.coeffs().setZero();
  }

  void add(std::span<const std::int32_t> corners, const double* matrix) override {
    if (fallback_) return fallback_->add(corners, matrix);
    mesh_.dimension == 3 ? add_cell<3>(matrix_, corners, matrix) : add_cell<2>(matrix_, corners, matrix);
  }

  bool solve(std::span<double> vector, double tolerance) override {
    if (fallback_) return fallback_->solve(vector, tolerance);
    assemble(krylov_.matrix());  // tells PETSc that it has changed
    const bool converged = krylov_.solve(vector, tolerance);
    if (lacks_memory_) throw std::bad_alloc();
    return converged && !is_indefinite_;
  }

  void forget_preconditioner() override {
    fallback_ ? fallback_->forget_preconditioner() : krylov_.forget_preconditioner();
  }

private:
  static Substructures& of(PC shell) {
    void* own = nullptr;
    PCShellGetContext(shell, &own);
    return *static_cast<Substructures*>(own);
  }

  Mat shell() {
    const auto size = static_cast<PetscInt>(mesh_.owned_unknowns());
    const auto product = [](Mat matrix, Vec in, Vec out) {
      void* own = nullptr;
      MatShellGetContext(matrix, &own);
      return static_cast<Substructures*>(own)->through(in, out, &Substructures::multiply);
    };
    Mat matrix = nullptr;
    check(MatCreateShell(mesh_.communicator.handle(), size, size, PETSC_DETERMINE, PETSC_DETERMINE, this, &matrix));
    check(MatShellSetOperation(matrix, MATOP_MULT, reinterpret_cast<void (*)()>(+product)));
    return matrix;
  }

  PetscErrorCode through(Vec in, Vec out, void (Substructures::*operation)()) {
    const std::size_t owned = mesh_.owned_unknowns();
    const double* from = nullptr;
    double* to = nullptr;
    check(VecGetArrayRead(in, &from));
    std::fill(std::copy_n(from, owned, in_.begin()), in_.end(), 0);
    check(VecRestoreArrayRead(in, &from));
    (this->*operation)();
    check(VecGetArray(out, &to));
    std::copy_n(out_.begin(), owned, to);
    return VecRestoreArray(out, &to);
  }

  void multiply() {
    halo_.update(in_);
    (mesh_.dimension == 3 ? multiply_blocks<3> : multiply_blocks<2>)(matrix_, in_.data(), out_.data());
    halo_.accumulate(out_);
  }

  PetscErrorCode factorise(PC shell) {
    Eigen::MatrixXd complement;
    bool is_definite = false;
    try {
      is_definite = condensation_.factorise(complement);
    } catch (const std::bad_alloc&) {
      lacks_memory_ = true;
    }
    lacks_memory_ = mesh_.communicator.max(lacks_memory_ ? 1 : 0) > 0;
    is_indefinite_ = mesh_.communicator.max(is_definite ? 0 : 1) > 0;
    if (!is_indefinite_) cuts_.set(complement);
    return PCSetFailedReason(shell, is_indefinite_ ? PC_FACTOR_NUMERIC_ZEROPIVOT : PC_NOERROR);
  }

  void precondition() {
    Eigen::VectorXd on_shared = condensation_.condense(in_);
    cuts_.solve(on_shared);
    condensation_.expand(on_shared, out_);
  }

  const CellMesh& mesh_;
  Halo halo_;
  Condensation::Matrix matrix_;
  Cuts cuts_;
  Condensation condensation_;
  Krylov krylov_;
  std::vector<double> in_, out_;  ///< with the ghosts
  bool is_indefinite_ = false;
  bool lacks_memory_ = false;  ///< on any rank
  std::unique_ptr<LinearSystem> fallback_;
};

}  // namespace

std::unique_ptr<LinearSystem> make_substructures(const CellMesh& mesh) { return std::make_unique<Substructures>(mesh); }

}  // namespace lamina::solvers
