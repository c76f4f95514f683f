#pragma once

#include "core/field_view.h"
#include "fem/mechanics/equilibrium.h"
#include "fem/tensile/mesh.h"

namespace lamina::tensile {

/// Shows a state on the whole specimen: the mesh and its mirror images.
class Fields {
public:
  /// Damage is shown if the material has a `failure` strain.
  explicit Fields(const Mesh& mesh, const materials::Failure* failure = nullptr);

  /// The view is valid until the next call.
  [[nodiscard]] FieldView view(const mechanics::State& state, double time);

private:
  /// A point or a cell of the mesh, with the signs that its coordinates take in one image.
  struct Image {
    std::size_t source;
    Eigen::Vector3d signs;
  };

  void mirror(int axis);

  const Mesh& mesh_;
  const materials::Failure* failure_;
  std::vector<Point> points_;
  std::vector<std::int32_t> corners_;
  std::vector<std::uint8_t> is_ghost_;
  std::vector<Image> point_images_, cell_images_;
  std::vector<double> displacement_, stress_, von_mises_, plastic_strain_, triaxiality_, thickness_, damage_;
};

}  // namespace lamina::tensile
