#include "fem/tensile/fields.h"

#include <cmath>

namespace lamina::tensile {

Fields::Fields(const Mesh& mesh, const materials::Failure* failure)
    : mesh_(mesh), failure_(failure), points_(mesh.points), corners_(mesh.corners) {
  for (std::size_t i = 0; i < points_.size(); ++i) point_images_.push_back({i, Eigen::Vector3d::Ones()});
  for (std::size_t i = 0; i < mesh.cells(); ++i) cell_images_.push_back({i, Eigen::Vector3d::Ones()});
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh.is_mirrored[axis]) mirror(axis);
  }
  for (const Image& image : point_images_) is_ghost_.push_back(image.source >= mesh.owned_points ? 1 : 0);
}

void Fields::mirror(int axis) {
  const auto flipped = [axis](Image image) {
    image.signs[axis] *= -1;
    return image;
  };
  std::vector<std::int32_t> twin(points_.size());
  for (std::size_t i = 0; i < twin.size(); ++i) {
    Point place = points_[i];
    const bool is_on_plane = std::abs(place[axis]) < 1e-12 * mesh_.length;
    twin[i] = static_cast<std::int32_t>(is_on_plane ? i : points_.size());
    if (is_on_plane) continue;
    place[axis] *= -1;
    points_.push_back(place);
    point_images_.push_back(flipped(point_images_[i]));
  }
  // Swapping neighbouring corners keeps the mirrored cells right-handed.
  for (std::size_t i = 0, count = corners_.size(); i < count; ++i) corners_.push_back(twin[corners_[i ^ 1U]]);
  for (std::size_t i = 0, count = cell_images_.size(); i < count; ++i) cell_images_.push_back(flipped(cell_images_[i]));
}

FieldView Fields::view(const mechanics::State& state, double time) {
  for (auto* values : {&displacement_, &stress_, &von_mises_, &plastic_strain_, &triaxiality_, &thickness_, &damage_})
    values->clear();
  for (const auto& [point, signs] : point_images_) {
    for (int a = 0; a < 3; ++a)
      displacement_.push_back(a < mesh_.dimension ? signs[a] * state.displacement[point * mesh_.dimension + a] : 0);
  }
  const std::size_t count = mesh_.corners_per_cell();
  const double share = 1 / static_cast<double>(count);
  for (const auto& [cell, signs] : cell_images_) {
    Eigen::Matrix3d stress = Eigen::Matrix3d::Zero();
    double strain = 0;
    double stretch = 0;
    double damage = 0;
    for (const mechanics::PointState& point : std::span(state.points).subspan(cell * count, count)) {
      stress += share * signs.asDiagonal() * point.stress * signs.asDiagonal();
      strain += share * point.plastic_strain;
      stretch += share * point.thickness_stretch;
      damage += share * point.damage;
    }
    const double mean = stress.trace() / 3;
    const double von_mises = std::sqrt(1.5) * (stress - mean * Eigen::Matrix3d::Identity()).norm();
    stress_.insert(stress_.end(), {stress(0, 0), stress(1, 1), stress(2, 2), stress(0, 1), stress(1, 2),
                                   stress(0, 2)});  // VTK's order
    von_mises_.push_back(von_mises);
    triaxiality_.push_back(materials::triaxiality_of(stress));
    plastic_strain_.push_back(strain);
    thickness_.push_back(stretch * mesh_.thickness);
    if (failure_ != nullptr) damage_.push_back(std::pow(damage, failure_->exponent));
  }

  constexpr double mm = units::length.shown_in_si;
  constexpr double mpa = units::stress.shown_in_si;
  FieldView view{time,
                 {mesh_.dimension, 0, points_, corners_, cell_images_.size(), is_ghost_},
                 {},
                 {{"displacement", displacement_, 3, mm}},
                 {{"plastic_strain", plastic_strain_},
                  {"stress", stress_, 6, mpa},
                  {"von_mises", von_mises_, 1, mpa},
                  {"triaxiality", triaxiality_}}};
  if (mesh_.kind == ElementKind::plane_stress) view.cell_fields.push_back({"thickness", thickness_, 1, mm});
  if (failure_ != nullptr && !failure_->strain.empty()) view.cell_fields.push_back({"damage", damage_});
  return view;
}

}  // namespace lamina::tensile
