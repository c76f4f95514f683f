#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/field_view.h"

namespace lamina::thermal {

/// Two places closer than this are one.
inline constexpr double length_tolerance = 1e-9;

/// As "(1, 2, 3) mm".
[[nodiscard]] std::string place_text(const Point& place, int dimension);

struct Box {
  Point low{};
  Point high{};

  /// One that holds nothing until it is widened.
  [[nodiscard]] static Box empty() { return {{1e30, 1e30, 1e30}, {-1e30, -1e30, -1e30}}; }
  [[nodiscard]] Point centre() const {
    return {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2};
  }
  void widen(const Point& place);
  void widen(const Box& other);
  [[nodiscard]] bool holds(const Point& place) const;
};

/// All that lies behind every one of its faces.
struct ConvexPolytope {
  struct Face {
    Point normal;  ///< outward, of length 1
    double offset;

    /// How far `place` lies outside.
    [[nodiscard]] double operator()(const Point& place) const {
      return normal[0] * place[0] + normal[1] * place[1] + normal[2] * place[2] - offset;
    }
  };

  Box bounds = Box::empty();
  std::vector<Face> faces;

  void add_face(Point outward, const Point& through);
  [[nodiscard]] bool holds(const Point& place) const;

  [[nodiscard]] static ConvexPolytope of(const Box& box, int dimension);
  /// A triangle in 2D or a tetrahedron in 3D. It has no faces if it is flat.
  [[nodiscard]] static ConvexPolytope simplex(std::span<const Point> corners);
};

}  // namespace lamina::thermal
