#pragma once

#include <optional>
#include <vector>

#include "fem/thermal/beam.h"
#include "fem/thermal/slots.h"
#include "fem/thermal/surface.h"

namespace lamina::thermal {

/// Heat in joules, over all ranks, since the start.
struct Energy {
  double absorbed = 0;
  double fed = 0;  ///< brought by new material, above the coldest temperature
  double lost = 0;
  double stored = 0;

  /// What the other four leave unexplained, relative to the heat absorbed.
  [[nodiscard]] double error() const;
};

/// The heat equation ∂h/∂t = Δθ + q on first-order elements with nodal quadrature, stepped explicitly. Mass is lumped
/// and no edge weight is negative, so energy is conserved exactly and a stable step keeps the maximum principle.
class HeatField {
public:
  /// The substrate alone, at its initial temperature. Mesh and process must outlive this.
  HeatField(const Mesh& mesh, const Process& process);

  /// Fills cells with feed material. Collective, also on ranks with no cell to add.
  void add_cells(std::span<const std::int32_t> cells);
  /// Steps on, with the beam at `beam` if it is lit. Collective.
  void advance(double step, const std::optional<Point>& beam, double power_factor);
  /// The longest step that is stable while nothing is hotter than `hottest`.
  [[nodiscard]] double stable_step(double hottest) const;

  [[nodiscard]] std::span<const std::uint8_t> is_born() const { return is_born_; }
  // These are collective.
  [[nodiscard]] std::span<const double> temperature();
  [[nodiscard]] Extremes temperatures_so_far() const;
  [[nodiscard]] Energy energy() const;

private:
  void add_cell(std::size_t cell, double enthalpy);
  void change_face(std::size_t cell, int axis, int side, int sign);
  void heat(const Point& beam, double joules);
  void level_joints();
  [[nodiscard]] double volume_of(std::size_t cell) const;
  [[nodiscard]] double stored() const;

  const Mesh& mesh_;
  const Process& process_;
  MeshView view_;
  Slots slots_;
  Halo node_halo_, slot_halo_;
  BeamLoad beam_;
  std::vector<EnthalpyTable> tables_;
  std::vector<Surface> surfaces_;
  std::vector<Extremes> extremes_;   ///< of enthalpy, for each alloy
  std::int32_t last_born_slot_ = 0;  ///< layers lie in order, so later rows need no sweep

  // For each slot. Ghosts have no volume.
  std::vector<double> enthalpy_, potential_, next_potential_, inverse_volume_;
  std::array<std::vector<double>, 3> weights_;

  std::vector<std::uint8_t> is_born_;
  std::vector<double> temperature_;
  double feed_enthalpy_;
  double stored_at_start_ = 0;
  Energy energy_;  ///< this rank's
};

}  // namespace lamina::thermal
