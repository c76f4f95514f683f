#pragma once

#include "fem/common/solvers/linear_system.h"
#include "fem/distortion/body.h"
#include "fem/mechanics/newton.h"

namespace lamina::distortion {

/// Takes a body from one balance of forces to the next. All calls are collective.
class Equilibrium final : private mechanics::NonlinearSystem {
public:
  /// The body must outlive this.
  explicit Equilibrium(Body& body);

  /// One increment that takes `seconds`, to these temperatures at the quadrature points. A point without material is
  /// born at the end if its temperature is above 0. If the forces do not come within `tolerance` of balance, it returns
  /// false and leaves the body as it was.
  [[nodiscard]] bool advance(std::span<const double> temperatures, double seconds, double tolerance);

  /// Where the last increment was furthest from balance.
  [[nodiscard]] Point worst_place() const;
  [[nodiscard]] long iterations() const { return iterations_; }

private:
  using Modes = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, 6, 1>;

  /// A cell's tangent, with its inner modes m condensed out of the nodal unknowns n.
  struct Tangent {
    Element::Matrix nodal;                                                     ///< K_nn - K_nm K_mm⁻¹ K_mn
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, 6, 24> coupling;  ///< K_mm⁻¹ K_mn
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, 6, 6> inverse;    ///< K_mm⁻¹
    std::array<double, 8> stiffnesses{};  ///< the points' moduli times their volumes when it was made; 0 if one flowed
  };
  struct Cell {
    Modes modes, residual, correction;
  };

  [[nodiscard]] std::optional<double> find_correction(double forcing) override;
  [[nodiscard]] Residual move(double share) override;
  [[nodiscard]] Residual evaluate();
  [[nodiscard]] double slope() const;
  [[nodiscard]] Element::Vector cell_force(std::size_t cell);
  void update_tangent(std::size_t cell);
  void add_to_system(std::size_t cell);
  void commit();
  /// How far the corner is pressed into the table.
  [[nodiscard]] double penetration(std::size_t corner) const;
  [[nodiscard]] std::size_t unknown(std::size_t cell, long local) const;

  Body& body_;
  long nodal_unknowns_;  ///< of a cell
  Halo halo_;
  std::unique_ptr<solvers::LinearSystem> system_;
  std::vector<double> increment_, residual_, correction_;
  std::vector<Cell> cells_;
  std::vector<Tangent> tangents_;
  std::vector<PointLoad> loads_;
  std::vector<PointResponse> responses_;
  long iterations_ = 0;
};

}  // namespace lamina::distortion
