#include "fem/thermal/stepping/boundary_faces.h"

namespace lamina::thermal {

void BoundaryFaces::set(std::int32_t dof, const OpenFace& face) {
  const std::int32_t place = place_[dof];
  if (face.loses() && place < 0) {
    place_[dof] = static_cast<std::int32_t>(entries_.size());
    entries_.push_back({dof, face});
  } else if (face.loses()) {
    entries_[place].face = face;
  } else if (place >= 0) {
    entries_[place] = entries_.back();
    place_[entries_[place].dof] = place;
    place_[dof] = -1;
    entries_.pop_back();
  }
}

}  // namespace lamina::thermal
