#pragma once

#include "core/field_view.h"
#include "fem/distortion/snapshot.h"

namespace lamina::distortion {

/// A snapshot as the fields of a tensile test. A view is valid until the next call.
class StressFields {
public:
  /// On the view's own mesh, whose cells are boxes.
  [[nodiscard]] FieldView added_to(FieldView view, const Snapshot& snapshot);
  /// On the snapshot's whole mesh.
  [[nodiscard]] FieldView alone(const Snapshot& snapshot, double time);

private:
  std::vector<double> displacement_, stress_, von_mises_, plastic_strain_;
  std::vector<Point> points_;
  std::vector<std::int32_t> corners_;
};

}  // namespace lamina::distortion
