#pragma once

#include <cstdint>

#include "fem/process/process.h"

namespace lamina::thermal {

/// A run of passes in one layer, which ends where the beam goes out or, after a long straight, turns a corner.
struct Bead {
  std::size_t first_pass;
  double length = 0;
};

/// A sample of the faces at which a bead meets earlier material.
struct BeadContact {
  enum class Kind : std::uint8_t { below, beside, slot };  ///< a slot parts it from its neighbour

  Point place;
  std::uint32_t pass;
  float along;  ///< that pass
  Kind kind;
};

/// Where the beads of a job rest on the substrate or on one another, and where they meet their neighbours in the layer.
struct BeadContacts {
  explicit BeadContacts(const Process& process);

  std::vector<Bead> beads;
  std::vector<std::uint32_t> bead_of_pass;
  std::vector<BeadContact> contacts;  ///< spread evenly, in the order of the path
  double area_below = 0;              ///< this and the next are what one contact stands for
  double area_beside = 0;
};

}  // namespace lamina::thermal
