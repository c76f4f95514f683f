#pragma once

#include <map>

#include "fem/thermal/slots.h"
#include "fem/thermal/surface.h"

namespace lamina::thermal {

/// The material that is there so far, lumped to the slots: first-order elements with nodal quadrature. A cell counts by
/// how full it is. No weight is ever negative, and no change alters the heat in it but by what new material brings.
class Body {
public:
  /// Empty. Mesh and process must outlive this.
  Body(const Mesh& mesh, const Process& process);

  /// Mixes a piece with this enthalpy into its cell's slots. Returns its volume if the cell is owned, else 0.
  double add(const Piece& piece, double brought, std::span<double> enthalpy);
  /// Takes out those level planes of nodes that lie too close for their distance from the beam, which will not go below
  /// `lowest_beam` again. Only planes at which the part's section does not change can go, so no node hangs.
  void merge_planes(double lowest_beam, std::span<double> enthalpy);
  /// Gives the slots that were taken out the values on the line between their neighbours.
  void interpolate_merged(std::span<double> values) const;

  [[nodiscard]] double volume_of(std::size_t cell) const;
  /// The rows of an alloy that have any material, of joints or not.
  [[nodiscard]] std::span<const Row> rows(std::size_t alloy, bool of_joints) const;

  struct Merged {
    std::int32_t slot, below, above;
    double share_above;
  };

  Slots slots;
  std::vector<double> fill;  ///< this and the next are for each cell
  std::vector<std::uint8_t> is_born;
  std::vector<double> inverse_volume;  ///< 0 for ghosts, and for slots that are merged or have no material
  std::array<std::vector<double>, 3> weights;
  std::vector<Surface> surfaces;             ///< for each alloy
  std::map<std::int32_t, std::size_t> held;  ///< the slots on a side with a fixed temperature, and that side
  std::vector<Merged> merged;                ///< owned ones

private:
  void count_face(std::size_t cell, int axis, int side, int sign);
  void merge(std::int32_t slot, int down, int up, double share_above, std::span<double> enthalpy);

  const Mesh& mesh_;
  const Process& process_;
  MeshView view_;
  std::vector<int> planes_;          ///< those in use
  std::vector<double> to_change_;    ///< for each plane: its distance from the nearest one at which the section changes
  std::int32_t last_born_slot_ = 0;  ///< layers lie in order, so later rows need no sweep
};

}  // namespace lamina::thermal
