#pragma once

#include <filesystem>
#include <vector>

#include "core/case.h"
#include "fem/mechanics/element_kind.h"
#include "fem/tensile/test_kind.h"

namespace lamina::tensile {

namespace keys {
extern const Key shape, gauge_length, width, thickness, diameter, grip_distance, ends, imperfection, mesh_file;
extern const Key span, model, cells, cell_size, growth, symmetry;
}  // namespace keys
[[nodiscard]] std::vector<Key> specimen_keys();

using mechanics::ElementKind;

/// A test piece between its grips, and how to mesh it. It lies along x, and its middle is at the origin.
struct Specimen {
  enum class Outline { shouldered, notched, holed, top_hat };  ///< a bar has shoulders of no size

  TestKind kind = TestKind::tension;
  Outline outline = Outline::shouldered;
  bool is_round = false;
  double width = 0;      ///< or diameter, of the parallel part
  double end_width = 0;  ///< the same in the grips
  double thickness = 0;
  double gauge_length = 0;
  double parallel_length = 0;
  double length = 0;  ///< between the grips, or a beam's span
  double shoulder_radius = 0;
  double outer_radius = 0;  ///< of a second, convex arc in the shoulder; 0 if there is none
  double notch_radius = 0;
  double hole_diameter = 0;
  double support_radius = 0;
  double imperfection = 0;
  bool is_clamped = false;

  ElementKind model = ElementKind::plane_stress;
  std::vector<double> cells;  ///< along, across and through the whole specimen; empty to follow `cell_size`
  double cell_size = 0;       ///< along the axis, in the middle
  double growth = 0;          ///< from one cell to the next, away from the middle
  bool is_whole = false;      ///< whether the test lacks the mirror planes across x and y

  /// A mesh from Gmsh stands in for all of the above but `kind`, `thickness`, `gauge_length` and `model`.
  struct File {
    std::filesystem::path path;
    double unit = 1;
    std::string fixed_grip, moving_grip;
    bool operator==(const File&) const = default;
  } file;

  bool operator==(const Specimen&) const = default;

  [[nodiscard]] int dimension() const { return dimension_of(model); }
  /// Of the narrowest section.
  [[nodiscard]] double area() const;
  /// The size along z: the thickness, or a beam's width.
  [[nodiscard]] double depth() const { return kind == TestKind::bending ? width : thickness; }
  /// Half the width, or the radius, of a shouldered outline at a distance x from the middle.
  [[nodiscard]] double half_width(double x) const;
  /// Whether strain stays the same everywhere: a perfect bar whose ends may contract.
  [[nodiscard]] bool is_uniform() const {
    return file.path.empty() && !is_clamped && imperfection == 0 && end_width == width &&
           outline == Outline::shouldered && kind != TestKind::bending;
  }
};

[[nodiscard]] Specimen read_specimen(const Case& input);

/// Whether the mesh keeps its mirror planes even where the material's axes are oblique to them.
[[nodiscard]] bool forces_symmetry(const Case& input);

/// The case with every dimension that its named shape implies written out.
[[nodiscard]] Case with_shape_dimensions(const Case& input);

}  // namespace lamina::tensile
