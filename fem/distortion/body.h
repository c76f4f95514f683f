#pragma once

#include "fem/distortion/element.h"
#include "fem/distortion/supports.h"

namespace lamina::distortion {

/// One rank's part of the finished job, with its history. Cells that hold no material yet are part of it, and follow
/// the rest with next to no stiffness. Quadrature points are numbered like the cells' corners.
///
/// In a cell that is partly filled, half of the material is spread over all its points. Otherwise the nodes beside the
/// empty points would be levers, which magnify the flow of the others and drift away.
struct Body {
  /// The substrate is free of stress at its initial temperature. All arguments must outlive this. Collective.
  Body(const Process& job, const Setup& settings, const Layout& cells, const Communicator& ranks);
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;

  const Process& process;
  const Setup& setup;
  const Layout& layout;
  Forest forest;
  std::vector<Filling> fillings;  ///< for each quadrature point
  Supports supports;

  std::vector<bool> is_born;  ///< for each point: its own material is there
  std::vector<PointState> points;
  std::vector<double> displacement;  ///< for each unknown, since there is material beside it

  [[nodiscard]] const Element& element(std::size_t cell) const { return elements_[element_of_[cell]]; }
  [[nodiscard]] const Solid& solid(std::size_t point) const {
    return fillings[point].pass == Filling::substrate ? setup.solids.front() : setup.solids.back();
  }
  /// Of the point's material; of its whole part of the cell while it has none.
  [[nodiscard]] double volume(std::size_t point) const {
    return part_volumes_[point / layout.corners()] * (shares_[point] > 0 ? shares_[point] : 1);
  }
  /// 0 if its own material is not there.
  [[nodiscard]] double own_temperature(std::size_t point) const {
    return is_born[point] ? points[point].temperature : 0;
  }

  /// Whether the corner's own material is there, or, if it gets none, all of its cell's.
  [[nodiscard]] bool is_laid(std::size_t corner) const;
  /// What has no material now stays empty.
  void end_births();
  /// Gives each point at 0 the temperature of the nearest ones of its cell that have one.
  [[nodiscard]] std::vector<double> spread(std::span<const double> temperatures) const;
  /// To be called after `is_born` has changed. If `dilutes`, what a point gains is free of stress and hardening.
  void share_out(bool dilutes);

private:
  std::vector<Element> elements_;  ///< one for each shape
  std::vector<std::size_t> element_of_;
  std::vector<double> part_volumes_;
  std::vector<double> shares_;  ///< of its part of the cell, that each point stands for
};

}  // namespace lamina::distortion
