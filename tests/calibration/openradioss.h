#pragma once

#include <string>

#include "calibration/cards/card.h"
#include "tests/support.h"

namespace lamina::test {

/// Whether the environment variable LAMINA_OPENRADIOSS names the solver's folder.
[[nodiscard]] bool has_openradioss();

struct CardFile {
  calibration::Card card;             ///< with an id that no other in the run has
  std::string_view format;            ///< card.rad or card.k
  std::string_view units = "mm-t-s";  ///< only card.rad may have others
};

/// The history of one element, in SI.
struct PulledElement {
  Values times, plastic_strains, stresses;
  bool is_deleted = false;
  Values extensions = {};  ///< the moving face's travel over the side
};

/// A face moves along `axis`: its own in uniaxial stress, or that of the axis `across` in simple shear.
struct BrickLoad {
  int axis = 0;
  int across = -1;
  double sign = 1;
};

/// Loads one brick of each card, whose side is in metres.
[[nodiscard]] std::vector<PulledElement> load_in_openradioss(const std::vector<CardFile>& files, const BrickLoad& load,
                                                             double strain, double side);

/// Pulls one brick of each card in uniaxial stress, at a constant rate of logarithmic strain, in one run of
/// OpenRadioss. Any error or warning of the solver is thrown.
[[nodiscard]] std::vector<PulledElement> pull_in_openradioss(const std::vector<CardFile>& files, double strain,
                                                             double rate);

}  // namespace lamina::test
