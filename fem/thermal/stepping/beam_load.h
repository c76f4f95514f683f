#pragma once

#include <span>
#include <vector>

#include "fem/thermal/stepping/fine_nodes.h"

namespace lamina::thermal {

/// Shares the absorbed power η P among the DoFs. Each column of cells under the spot has the part p of the beam's
/// power, and each of its cells the fill φ and the part d of the beam's depth.
///
/// - If the spill is absorbed, a cell takes power in proportion to p d φ, and all together take η P.
/// - If it passes, a ray meets those cells whose φ is above its own m, which is spread evenly from 0 to 1. It shares
///   its power among them in proportion to d. One that meets none within the beam's depth heats the first top face
///   further down, or is lost.
///
/// The integrals are over each node's part of each cell, so a beam smaller than a cell loses nothing. They are exact in
/// depth and for a Gaussian; the other shapes take the midpoint rule in the plan.
class BeamLoad {
public:
  /// Power on a node below the beam's depth, which need not be at work.
  struct Spill {
    Index node;
    std::size_t alloy;
    double watts;
  };

  /// All four must outlive this.
  BeamLoad(const Mesh& mesh, const Process& process, const GrowingPart& part, const FineNodes& fine)
      : mesh_(mesh), process_(process), part_(part), fine_(fine) {}

  /// Finds the load at a time. Returns the watts that this rank's DoFs take within the beam's depth. Collective.
  double aim(const Pass& pass, double time);
  /// Adds that load, for so long, to the enthalpy.
  void apply(double seconds, std::span<double> enthalpy) const;
  /// On all ranks alike.
  [[nodiscard]] std::span<const Spill> spill() const { return spill_; }

private:
  struct LoadedRow {
    std::int32_t first_dof;
    std::int32_t count;
    std::size_t first_rate;
  };
  /// The share of a column's rays that end on the top of one cell.
  struct Landing {
    Index cell;
    double share;
  };

  /// The ends of the halves of the cells along an axis, from the beam's centre.
  [[nodiscard]] std::vector<double> halves(int axis, const Point& centre) const;
  /// Sets `plan_`, and returns the integral over the whole spot.
  double integrate_plan(const Pass& pass, const Point& centre);
  void weigh_cells(const Point& centre);
  void trace_column(const Index& bottom, std::span<double> weights, std::span<const double> fills);
  void sum_at_nodes();
  [[nodiscard]] double list_rows();
  void list_spill(double scale);

  const Mesh& mesh_;
  const Process& process_;
  const GrowingPart& part_;
  const FineNodes& fine_;

  // The last four of these hold while the first three stay the same.
  IndexBox block_{{}, {}};  ///< the cells that the beam heats
  double height_ = 0;
  std::size_t births_ = 0;
  std::vector<double> depths_;                 ///< d, of the halves of the cells
  std::array<std::vector<double>, 2> shares_;  ///< for each alloy and cell, the factor on p d
  std::vector<std::uint8_t> row_alloys_;       ///< for each row of cells, a bit for each alloy with a share
  std::vector<Landing> landings_;

  std::vector<double> plan_;   ///< p, of the quarters of the columns, x counting fastest
  std::vector<double> rates_;  ///< for each alloy and each of the block's nodes
  std::vector<LoadedRow> rows_;
  std::vector<Spill> spill_;
};

}  // namespace lamina::thermal
