#pragma once

#include <optional>

#include "fem/process/box_index.h"

namespace lamina::thermal {

using Triangle = std::array<Point, 3>;

/// The solid that triangles enclose. It may be hollow, and may consist of several bodies, which may overlap.
class ClosedSurface {
public:
  /// What decides about the places in one box. The surface must outlive it.
  struct Patch {
    std::vector<const Triangle*> triangles;
    bool is_oriented = false;
    bool cuts = false;  ///< if not, all of the box lies on one side of the surface

    [[nodiscard]] bool holds(const Point& place) const;
  };

  explicit ClosedSurface(std::vector<Triangle> triangles);

  Box bounds = Box::empty();

  [[nodiscard]] Patch patch(const Box& box) const;
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  /// A place at the rim of a hole that leaves it open what is inside.
  [[nodiscard]] const std::optional<Point>& hole() const { return hole_; }

private:
  void inspect_edges();

  std::vector<Triangle> triangles_;
  BoxIndex index_;
  bool is_oriented_ = true;  ///< neighbours agree on which side is outside
  std::optional<Point> hole_;
};

}  // namespace lamina::thermal
