#include "fem/thermal/surface.h"

namespace lamina::thermal {

void Surface::change(const Patch& by) {
  if (by.convection == 0 && by.free_area == 0) return;
  if (place_[by.slot] < 0) {
    place_[by.slot] = static_cast<std::int32_t>(patches_.size());
    patches_.push_back({by.slot});
  }
  Patch& patch = patches_[place_[by.slot]];
  patch = {by.slot, patch.faces + by.faces, patch.convection + by.convection, patch.free_area + by.free_area};
  if (patch.faces == 0) take(by.slot);
}

Surface::Patch Surface::take(std::int32_t slot) {
  const std::int32_t place = place_[slot];
  if (place < 0) return {};
  const Patch taken = patches_[place];
  patches_[place] = patches_.back();
  place_[patches_[place].slot] = place;
  place_[slot] = -1;
  patches_.pop_back();
  return taken;
}

}  // namespace lamina::thermal
