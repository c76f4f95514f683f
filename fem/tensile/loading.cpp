#include "fem/tensile/loading.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <numbers>

#include "core/table.h"
#include "fem/tensile/material.h"
#include "fem/tensile/specimen.h"

namespace lamina::tensile {
namespace {

constexpr Dimension plane_angle{"angle", "rad", "deg", std::numbers::pi / 180};

struct LinearSolver {
  std::string_view name;
  std::string_view text;
  solvers::Method method;
};

const std::vector<LinearSolver> linear_solvers{
    {"auto", "a band solver for small meshes, multigrid past two million unknowns, else CHOLMOD on each rank's part",
     solvers::Method::automatic},
    {"direct", "PETSc with MUMPS", solvers::Method::direct},
    {"amg", "PETSc with algebraic multigrid, which needs the least memory", solvers::Method::multigrid}};

}  // namespace

namespace keys {
const Key extension = Key::quantity("loading.extension", units::length,
                                    "How far the moving grip or the nose travels, unless the specimen breaks first.")
                          .positive();
const Key points =
    Key::integer("loading.points", "Evenly spaced points of the curve, after zero.").within(1, 1e6).otherwise("100");
const Key displacements =
    Key::quantity("loading.displacements", units::length, "Uneven points, which take the place of the two keys above.")
        .not_negative()
        .list();
const Key speed =
    Key::quantity("loading.speed", units::speed, "Speed of the crosshead, for a material that depends on rate.")
        .positive();
const Key kind = Key::choice("loading.kind",
                             {{"tension", "the default, but for a top hat"},
                              {"compression", "the grips approach; travel and force count as positive"},
                              {"shear", "one grip moves across the width, or a top hat is pressed"},
                              {"bending", "a flat bar on two rollers, pressed in its middle"}},
                             "The kind of test.");
const Key angle =
    Key::quantity("loading.angle", plane_angle,
                  "Of the specimen's length, from the first of `axes` towards the second; 0 if not given.");
const Key axes = Key::choice("loading.axes",
                             {{"1-2", "the default"},
                              {"2-1", "along 2, across 1"},
                              {"1-3", "along 1, across 3"},
                              {"3-1", "along 3, across 1"},
                              {"2-3", "along 2, across 3"},
                              {"3-2", "along 3, across 2"}},
                             "The material's axes along the specimen's length and width. 1, 2 and 3 are the x, y and z "
                             "of its keys.");
const Key temperature =
    Key::quantity("loading.temperature", units::temperature, "Of the whole specimen; 20 °C if not given.")
        .positive(5000);
const Key linear_solver =
    Key::choice("solver.linear", choices_of(linear_solvers), "How Newton's linear systems are solved.")
        .otherwise("auto");
const Key tolerance =
    Key::quantity("solver.tolerance", units::number, "Norm of the forces out of balance, over the pulling force.")
        .within(1e-12, 1e-4)
        .otherwise("1e-7");
}  // namespace keys

std::vector<Key> loading_keys() {
  return {keys::extension, keys::points, keys::displacements, keys::speed,         keys::kind,
          keys::angle,     keys::axes,   keys::temperature,   keys::linear_solver, keys::tolerance};
}

Loading read_loading(const Case& input) {
  Loading loading;
  loading.displacements = input.has(keys::displacements)
                              ? input.numbers(keys::displacements)
                              : evenly_spaced(0, input.number(keys::extension), input.integer(keys::points) + 1);
  if (loading.displacements.front() == 0) loading.displacements.erase(loading.displacements.begin());
  if (loading.displacements.empty() ||
      std::ranges::adjacent_find(loading.displacements, std::greater_equal{}) != loading.displacements.end()) {
    throw input.error(keys::displacements, "each displacement must be larger than the one before, and than zero");
  }
  loading.speed = depends_on_rate(input, specimen_material()) ? input.number(keys::speed) : 0;
  loading.tolerance = input.number(keys::tolerance);
  return loading;
}

TestKind read_kind(const Case& input) {
  if (!input.has(keys::kind)) return input.text(keys::shape) == "top-hat" ? TestKind::shear : TestKind::tension;
  return static_cast<TestKind>(&choose(keys::kind.choices, input.text(keys::kind)) - keys::kind.choices.data());
}

double read_temperature(const Case& input) { return input.number_or(keys::temperature, materials::room_temperature); }

Eigen::Matrix3d read_axes(const Case& input) {
  const std::string names = input.has(keys::axes) ? input.text(keys::axes) : "1-2";
  const Eigen::Vector3d first = Eigen::Vector3d::Unit(names[0] - '1');
  const Eigen::Vector3d second = Eigen::Vector3d::Unit(names[2] - '1');
  const double angle = input.number_or(keys::angle, 0);
  const Eigen::Vector3d length = std::cos(angle) * first + std::sin(angle) * second;
  const Eigen::Vector3d thickness = first.cross(second);
  const Eigen::Vector3d y = read_kind(input) == TestKind::bending ? thickness : thickness.cross(length);
  Eigen::Matrix3d axes;
  axes << length, y, length.cross(y);
  return axes;
}

bool is_oblique(const Case& input) { return std::abs(std::sin(2 * input.number_or(keys::angle, 0))) > 1e-6; }

solvers::Method read_linear_solver(const Case& input) {
  return choose(linear_solvers, input.text(keys::linear_solver)).method;
}

}  // namespace lamina::tensile
