#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/communicator.h"
#include "core/field_view.h"
#include "fem/tensile/specimen.h"

namespace lamina::tensile {

/// The undeformed geometry at one quadrature point.
struct QuadraturePoint {
  std::array<double, 24> gradients{};   ///< of the shape functions, node after node
  std::array<double, 4> over_radius{};  ///< the shape functions over the radius, if the model is axisymmetric
  double volume = 0;
};

enum class Support : std::uint8_t { free, held, pulled };

/// One rank's cells of a specimen, as plain arrays. Unknown `dimension * node + axis` is a displacement.
struct Mesh {
  Model model = Model::plane_stress;
  int dimension = 2;
  Communicator communicator = Communicator::self();

  std::vector<Point> points;  ///< those that this rank owns come first
  std::size_t owned_points = 0;
  std::vector<std::uint64_t> global_points;  ///< the number of each point in the whole mesh
  std::vector<std::int32_t> corners;
  std::vector<QuadraturePoint> quadrature;  ///< as many for each cell as it has corners
  std::vector<Support> supports;            ///< for each unknown
  std::vector<double>
      extensometer;  ///< for each owned point, its x displacement's weight in the reading; empty if none

  /// The specimen is this mesh and its mirror images across these planes through the origin.
  std::array<bool, 3> is_mirrored{};
  double thickness = 0;  ///< in plane stress
  double length = 0;     ///< between the grips
  std::size_t all_cells = 0;
  std::size_t all_unknowns = 0;

  [[nodiscard]] std::size_t corners_per_cell() const { return dimension == 3 ? 8 : 4; }
  [[nodiscard]] std::size_t cells() const { return corners.size() / corners_per_cell(); }
};

/// Meshes the specimen with deal.II. A large mesh is partitioned by p4est. A small one, where messages would cost more
/// than they save, is made whole on every rank, and its `communicator` is then that rank alone.
[[nodiscard]] Mesh make_mesh(const Specimen& specimen, const Communicator& communicator);

}  // namespace lamina::tensile
