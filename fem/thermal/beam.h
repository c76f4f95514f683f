#pragma once

#include <array>
#include <span>
#include <vector>

#include "fem/thermal/mesh.h"

namespace lamina::thermal {

/// Shares the beam's power among the nodes. The Gaussian is integrated exactly, so a beam smaller than a cell loses
/// nothing.
class BeamLoad {
public:
  /// The part of the power that the corners of one cell take from it.
  struct Share {
    std::int32_t cell;
    std::array<double, 8> corners;
  };

  BeamLoad(const Mesh& mesh, const Process::Beam& beam) : mesh_(mesh), beam_(beam) {}

  /// The shares of the born cells near `centre`, ghost cells included. Over all ranks' own cells they sum to 1.
  /// Collective.
  [[nodiscard]] std::span<const Share> at(const Point& centre, std::span<const std::uint8_t> is_born);

private:
  /// The Gaussian's integrals along one axis, for the two ends of each cell from `first` on.
  struct Profile {
    int first = 0;
    std::vector<std::array<double, 2>> cells{{1, 0}};
  };

  void integrate(int axis, double centre);

  const Mesh& mesh_;
  Process::Beam beam_;
  std::array<Profile, 3> profiles_;
  std::vector<Share> shares_;
};

}  // namespace lamina::thermal
