#pragma once

#include "fem/distortion/element.h"
#include "fem/distortion/supports.h"

namespace lamina::distortion {

/// One rank's part of the finished job, with its history. Cells that hold no material yet are part of it, and follow
/// the rest with next to no stiffness. Quadrature points are numbered like the cells' corners.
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

  std::vector<PointState> points;
  std::vector<double> displacement;  ///< for each unknown, since there is material beside it

  [[nodiscard]] const Element& element(std::size_t cell) const { return elements_[element_of_[cell]]; }
  [[nodiscard]] const Solid& solid(std::size_t point) const {
    return fillings[point].pass == Filling::substrate ? setup.solids.front() : setup.solids.back();
  }
  /// Of the point's material; of its whole part of the cell while it has none.
  [[nodiscard]] double volume(std::size_t point) const {
    return part_volumes_[point / layout.corners()] * (points[point].has_material() ? fillings[point].share : 1);
  }

private:
  std::vector<Element> elements_;  ///< one for each shape
  std::vector<std::size_t> element_of_;
  std::vector<double> part_volumes_;
};

}  // namespace lamina::distortion
