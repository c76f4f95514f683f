#pragma once

#include "fem/thermal/levels/levels.h"

namespace lamina::thermal {

/// The material as boxes: cells where the nodes work, and elsewhere one for each leaf, split until each holds cells of
/// one fill and alloy. With `records`, whatever has been hot is split into cells too. Corners may hang.
[[nodiscard]] CellList boxes_of(const Levels& levels, const Mesh& mesh, const Tiles<Cell>& cells,
                                const Tiles<NodeHistory>* records);

}  // namespace lamina::thermal
