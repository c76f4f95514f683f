#pragma once

#include <optional>

#include "fem/thermal/stepping/node_geometry.h"

namespace lamina::thermal {

/// Enthalpy that is linear in space: a value for each alloy at a block's centre, and one slope for both. Its mean over
/// the block's material is that at the centre, so handing it down keeps the heat.
struct Profile {
  std::array<double, 2> enthalpy{};
  Point slope{};

  [[nodiscard]] Profile moved(const Point& from, const Point& to) const {
    const double rise = slope[0] * (to[0] - from[0]) + slope[1] * (to[1] - from[1]) + slope[2] * (to[2] - from[2]);
    return {{std::max(enthalpy[0] + rise, 0.0), std::max(enthalpy[1] + rise, 0.0)}, slope};
  }
};

/// Of a block in a `BlockTree`.
struct Place {
  int level = 0;
  Index index{};
};

/// Material as one finite volume: sums over its nodes. Pairs are for the two alloys, and side 2 a is the lower one
/// along axis a.
struct FiniteVolume {
  std::array<double, 2> volume{};
  Point centre{};  ///< of its volume
  Profile now;
  std::array<std::array<float, 6>, 2> area{};
  std::array<OpenFace, 2> faces{};
  std::array<float, 3> face_moment{};  ///< Σ weight × (place - centre) over its open faces
  float face_weight = 0;

  [[nodiscard]] bool is_empty() const { return volume[0] == 0 && volume[1] == 0; }
  /// One that it has, if any.
  [[nodiscard]] std::size_t alloy() const { return volume[0] > 0 ? 0 : 1; }
};

/// What a parabola adds to a profile along one axis, at the distance d from the centre: s d + c (d² - L² / 12).
struct Bend {
  float slope = 0;
  float curvature = 0;
  float length = 0;  ///< L, of the material

  [[nodiscard]] double at(double distance) const {
    const double d = std::clamp<double>(distance, -length / 2, length / 2);
    return slope * d + curvature * (d * d - length * length / 12);
  }
};

struct Block {
  /// Its children work, it stands for them, or a block above stands for it.
  enum class State : std::uint8_t { open, leaf, covered };

  Place place;
  State state = State::open;
  FiniteVolume sum = {};  ///< unless it is open

  // While it is a leaf.
  Profile peak = {};
  float last_seen = 0;   ///< its temperature when the levels last adapted
  float last_shown = 0;  ///< and when the history last looked at its nodes

  // Kept by `CoarseGraph`.
  std::array<float, 3> steepest{};  ///< |∂h/∂x| on the steeper side
  std::array<float, 2> conductance{};
  std::array<std::int32_t, 2> unknown{};
  int pace = 0;
  /// Where the limiter flattens the profile, at an open face or an extremum. They serve for reading, not for opening.
  std::array<Bend, 3> bends{};

  /// In a leaf, of `sum.alloy()`.
  [[nodiscard]] double enthalpy_at(const Point& point) const {
    double enthalpy = sum.now.moved(sum.centre, point).enthalpy[sum.alloy()];
    for (int a = 0; a < 3; ++a) enthalpy += bends[a].at(point[a] - sum.centre[a]);
    return std::max(enthalpy, 0.0);
  }
};

/// Adds up the children of a block.
class BlockSum {
public:
  explicit BlockSum(const IndexBox& children) : children_(children) {}

  void add(const FiniteVolume& child, const Index& index);
  void add_node(const std::array<NodeGeometry, 2>& alloys, const std::array<double, 2>& enthalpy, const Index& index,
                const Point& place);
  /// There is none if its material is in pieces that do not touch.
  [[nodiscard]] std::optional<FiniteVolume> total() const;

private:
  /// Bit a of a child's corner is its side along axis a.
  [[nodiscard]] unsigned corner_at(const Index& index) const;
  template <class Areas>
  void add_alloy(std::size_t alloy, double volume, double enthalpy, const Areas& areas, const OpenFace& face,
                 const Index& index, const Point& centre);

  FiniteVolume sum_;  ///< with moments about `origin_` for the centre, and heat for the enthalpy
  IndexBox children_;
  Point origin_{};
  unsigned filled_ = 0;                ///< a bit for each corner
  std::array<unsigned, 8> touched_{};  ///< the same, of those that each corner conducts to
};

}  // namespace lamina::thermal
