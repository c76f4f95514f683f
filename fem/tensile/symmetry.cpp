#include "fem/tensile/symmetry.h"

#include <cmath>

#include "fem/materials/orthotropy.h"
#include "fem/materials/temperature.h"
#include "fem/tensile/loading.h"

namespace lamina::tensile {
namespace {

void require_symmetries(const Mesh& mesh, const materials::Material& material) {
  if (!material.surface) return;
  // A tensor that one radian leaves unchanged is unchanged by every multiple of it, and so by every angle.
  const Eigen::Matrix3d turn{{1, 0, 0}, {0, std::cos(1), -std::sin(1)}, {0, std::sin(1), std::cos(1)}};
  if (mesh.kind == ElementKind::axisymmetric && !has_symmetry(material, turn)) {
    throw input_error(
        "the material differs between the directions across the specimen, so a round one does not stay round; "
        "set mesh.model to 3d");
  }
  for (int axis = 0; axis < 3; ++axis) {
    Eigen::Matrix3d mirror = Eigen::Matrix3d::Identity();
    mirror(axis, axis) = -1;
    if ((!mesh.is_mirrored[axis] && axis < mesh.dimension) || has_symmetry(material, mirror)) continue;
    throw input_error(
        "the material is not its own mirror image along {}, as this mesh assumes; give a {}mesh of the whole "
        "specimen in specimen.mesh",
        "xyz"[axis], axis == 2 ? "3D " : "");
  }
}

}  // namespace

materials::Material as_tested(const materials::Material& material, const Case& input, const Mesh& mesh) {
  materials::Material tested = turned(at_temperature(material, read_temperature(input)), read_axes(input));
  if (forces_symmetry(input)) tested = without_shear_coupling(tested);
  require_symmetries(mesh, tested);
  return tested;
}

}  // namespace lamina::tensile
