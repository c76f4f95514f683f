#include "fem/process/readers/slicer_marks.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace lamina::thermal {

SlicerMarks::SlicerMarks(std::string_view text) {
  // Pictures and settings may come first.
  const std::string head = "\n" + lower(text.substr(0, 1U << 19U));
  const auto mentions = [&](std::string_view part) { return head.find(part) != std::string::npos; };
  is_sliced =
      ((mentions("m104 s") || mentions("m109 s")) && mentions("g92 e0")) ||
      std::ranges::any_of(std::array{";flavor:", "cura_steamengine", "slic3r", "prusaslicer", "superslicer",
                                     "orcaslicer", "bambustudio", "simplify3d", "ideamaker", "kiri:moto", "kisslicer"},
                          mentions);
  std::size_t first = head.size();
  for (const std::string mark : {";layer:", ";layer_change", "; change_layer", "; layer 1,", "; begin_layer_object",
                                 ";(<layer", "; <layer", ";; --- layer"})
    first = std::min({first, head.find("\n" + mark), head.find("\r" + mark)});
  if (!is_sliced || first == head.size()) return;
  const std::string_view before = text.substr(0, first);
  first_layer_line = 1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
}

}  // namespace lamina::thermal
