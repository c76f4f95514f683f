#pragma once

#include "fem/thermal/stepping/heat_field.h"

namespace lamina::thermal {

/// Makes what observers see of a solver: on the mesh's list if it has one, and else on boxes as fine as the levels are.
class FieldViews {
public:
  /// Both must outlive this.
  FieldViews(const Mesh& mesh, HeatField& field) : mesh_(mesh), field_(field), halo_(mesh.halo) {}

  /// The temperature, and with a history its fields and the fill. The levels must be synchronised. With `in_detail`
  /// the boxes are cells wherever it was once hot. It is valid until the next call. Collective.
  [[nodiscard]] FieldView at(double time, bool in_detail, std::span<const std::array<double, 2>> interlayer);

private:
  void find_history(const CellList& list, double time, double before_first_layer);

  const Mesh& mesh_;
  HeatField& field_;
  Halo halo_;
  CellList boxes_;
  std::vector<std::uint8_t> is_born_;
  std::vector<double> fills_, temperatures_;
  std::array<std::vector<double>, 9> history_;
};

}  // namespace lamina::thermal
