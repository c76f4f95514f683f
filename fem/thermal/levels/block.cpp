#include "fem/thermal/levels/block.h"

namespace lamina::thermal {
namespace {

/// It only weighs the faces of one block against each other, with a typical 30 W/(m² K) of radiation.
float weight_of(const OpenFace& face) {
  return static_cast<float>(face.convection + face.contact + 30 * face.free_area);
}

}  // namespace

unsigned BlockSum::corner_at(const Index& index) const {
  unsigned corner = 0;
  for (int a = 0; a < 3; ++a) corner |= static_cast<unsigned>(index[a] - children_.first[a]) << a;
  return corner;
}

template <class Areas>
void BlockSum::add_alloy(std::size_t alloy, double volume, double enthalpy, const Areas& areas, const OpenFace& face,
                         const Index& index, const Point& centre) {
  if (volume == 0) return;
  if (filled_ == 0) origin_ = centre;
  const unsigned corner = corner_at(index);
  filled_ |= 1U << corner;
  sum_.volume[alloy] += volume;
  sum_.now.enthalpy[alloy] += volume * enthalpy;
  for (int a = 0; a < 3; ++a) sum_.centre[a] += volume * (centre[a] - origin_[a]);
  if (face.loses()) {
    sum_.faces[alloy].add(face);
    sum_.face_weight += weight_of(face);
    for (int a = 0; a < 3; ++a) sum_.face_moment[a] += weight_of(face) * static_cast<float>(centre[a] - origin_[a]);
  }
  for (int side = 0; side < 6; ++side) {
    const int a = side / 2;
    if (index[a] == (side % 2 == 0 ? children_.first[a] : children_.end[a] - 1)) {
      sum_.area[alloy][side] += static_cast<float>(areas[side]);
    } else if (areas[side] > 0) {
      touched_[corner] |= 1U << (corner ^ (1U << a));
    }
  }
}

void BlockSum::add(const FiniteVolume& child, const Index& index) {
  for (const std::size_t alloy : {0, 1})
    add_alloy(alloy, child.volume[alloy], child.now.enthalpy[alloy], child.area[alloy], child.faces[alloy], index,
              child.centre);
  for (int a = 0; a < 3; ++a) sum_.face_moment[a] += child.face_moment[a];
}

void BlockSum::add_node(const std::array<NodeGeometry, 2>& alloys, const std::array<double, 2>& enthalpy,
                        const Index& index, const Point& place) {
  for (const std::size_t alloy : {0, 1})
    add_alloy(alloy, alloys[alloy].volume, enthalpy[alloy], alloys[alloy].areas, alloys[alloy].face, index, place);
}

std::optional<FiniteVolume> BlockSum::total() const {
  unsigned reached = filled_ & (~filled_ + 1);
  for (unsigned before = 0; before != reached && reached != filled_;) {
    before = reached;
    for (unsigned corner = 0; corner < 8; ++corner) reached |= (reached >> corner & 1U) != 0 ? touched_[corner] : 0;
  }
  if (reached != filled_) return {};
  FiniteVolume whole = sum_;
  for (int a = 0; filled_ != 0 && a < 3; ++a) {
    const double offset = sum_.centre[a] / (sum_.volume[0] + sum_.volume[1]);
    whole.centre[a] = origin_[a] + offset;
    whole.face_moment[a] -= whole.face_weight * static_cast<float>(offset);
  }
  for (const std::size_t alloy : {0, 1}) whole.now.enthalpy[alloy] /= whole.volume[alloy] > 0 ? whole.volume[alloy] : 1;
  return whole;
}

}  // namespace lamina::thermal
