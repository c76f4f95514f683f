#pragma once

#include "fem/distortion/body.h"

namespace lamina::distortion {

struct PlaceResult {
  Eigen::Vector3d displacement = Eigen::Vector3d::Zero();
  Mandel<> stress = Mandel<>::Zero();
  double plastic_strain = 0;

  /// xx, yy, zz, xy, yz, xz
  [[nodiscard]] std::array<double, 6> stress_components() const;
  [[nodiscard]] double von_mises() const;
};

struct Extreme {
  double value = 0;
  Point place{};
};

/// The displacement and stress of a whole body at one time, the same on all ranks. Where the supports leave the part
/// free to move, displacements are from the place that fits the substrate best, or what is left after a cut.
class Snapshot {
public:
  /// The body's layout and process must outlive this. Collective.
  Snapshot(const Body& body, bool is_cut);

  [[nodiscard]] const Layout& layout() const { return *layout_; }
  [[nodiscard]] bool has_material(std::size_t cell) const { return cells_[cell].volume > 0; }
  [[nodiscard]] double volume(std::size_t cell) const { return cells_[cell].volume; }
  /// Stress is linear within a cell, and held within the yield surface.
  [[nodiscard]] PlaceResult in_cell(std::size_t cell, const Point& place) const;
  /// The mean of the cells with material that hold the place; nothing if there are none.
  [[nodiscard]] std::optional<PlaceResult> at(const Point& place) const;
  /// From one such cell. Material that the body does not have yet moves with what lies beside it, and has no stress.
  [[nodiscard]] PlaceResult near(const Point& place) const;

  [[nodiscard]] Extreme largest_displacement() const;
  /// Of the means of the cells that are at least a quarter full. Slivers at a rim are not resolved.
  [[nodiscard]] Extreme largest_von_mises() const;
  /// The greatest less the least displacement of the substrate along an axis, from the place that fits it best.
  [[nodiscard]] double deflection(int axis) const { return deflection_below(INFINITY, axis); }
  /// That of its bottom alone, upward.
  [[nodiscard]] double bow() const {
    return deflection_below(process_->substrate.bounds.low[process_->up()], process_->up());
  }

private:
  using Motion = Eigen::Matrix<double, 6, 1>;

  struct Cell {
    std::int32_t number = 0;
    std::array<Point, 8> displacements{};
    std::array<double, 8> volumes{}, substrate_volumes{};  ///< beside each corner
    double volume = 0, fill = 0, plastic_strain = 0, yield_stress = 0;
    std::array<double, 6> stress{};
    std::array<std::array<double, 6>, 3> slopes{};  ///< over half the cell's width
  };

  [[nodiscard]] static Cell result_of(const Body& body, std::size_t cell);
  /// Calls `visit` with the place, displacement and volume of each corner that has material beside it.
  template <class Visit>
  void for_each_corner(bool only_substrate, const Visit& visit) const;
  /// The rigid motion in the null space of `restraint` that is nearest to the displacements.
  [[nodiscard]] Motion best_fit(const Eigen::Matrix<double, 6, 6>& restraint, bool only_substrate) const;
  void subtract(const Motion& motion);
  [[nodiscard]] double deflection_below(double height, int axis) const;

  const Layout* layout_;
  const Process* process_;
  std::vector<Cell> cells_;
};

}  // namespace lamina::distortion
