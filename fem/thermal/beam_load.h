#pragma once

#include <span>
#include <vector>

#include "fem/thermal/body.h"

namespace lamina::thermal {

/// Shares the beam's power among the slots. Its density is integrated over each node's part of each cell, so a beam
/// smaller than a cell loses nothing.
class BeamLoad {
public:
  struct Load {
    std::int32_t slot;
    double rate;  ///< of its enthalpy
  };

  /// All three must outlive this.
  BeamLoad(const Mesh& mesh, const Process& process, const Body& body)
      : mesh_(mesh), process_(process), body_(body), sums_(body.slots.size()) {}

  /// Over all ranks, the material that is there takes all the absorbed power. Valid until the next call. Collective.
  [[nodiscard]] std::span<const Load> at(const Pass& pass, double time);

private:
  /// The ends of the halves of the cells along an axis, from the beam's centre.
  [[nodiscard]] std::vector<double> halves(const Block& block, int axis, const Point& centre) const;
  void integrate_plan(const Block& block, const Pass& pass, const Point& centre);

  const Mesh& mesh_;
  const Process& process_;
  const Body& body_;
  std::vector<double> plan_;  ///< the integrals over the quarters of the columns, x counting fastest
  std::vector<double> sums_;  ///< for each slot; zero between calls
  std::vector<Load> loads_;
};

}  // namespace lamina::thermal
