#include "fem/thermal/slots.h"

namespace lamina::thermal {

Slots::Slots(const Mesh& mesh, std::size_t alloys)
    : alloys_(alloys),
      size_(mesh.lattice.lines(0).size() + sweep_padding),
      slots_(mesh.nodes.size() * alloys),
      rows_(2 * alloys) {
  const MeshView view = mesh.view();
  for (std::size_t cell = 0; cell < view.cells(); ++cell) {
    for (const std::int32_t node : view.cell(cell))
      slots_[node * alloys + static_cast<std::size_t>(mesh.alloys[cell])] = 1;
  }
  for (std::size_t alloy = 0; alloy < alloys; ++alloy) {
    for (std::size_t i = alloy; i < slots_.size(); i += alloys) {
      if (slots_[i] != 0) slots_[i] = static_cast<std::int32_t>(size_++);
    }
  }
  size_ += sweep_padding;

  for (std::size_t node = 0; node < mesh.nodes.size(); ++node) {
    if (mesh.is_ghost[node] != 0) continue;
    if (alloys == 2 && of(node, 0) != 0 && of(node, 1) != 0) joints_.push_back({of(node, 0), of(node, 1)});
    for (std::size_t alloy = 0; alloy < alloys; ++alloy) {
      if (of(node, alloy) != 0) add_to_rows(mesh, node, alloy);
    }
  }
}

void Slots::add_to_rows(const Mesh& mesh, std::size_t node, std::size_t alloy) {
  const auto neighbour = [&](int axis, int step) {
    const std::int32_t other = mesh.node_at(shifted(mesh.nodes[node], axis, step));
    return other < 0 ? 0 : of(other, alloy);
  };
  const Row own{of(node, alloy), 1, {neighbour(1, -1), neighbour(2, -1)}, {neighbour(1, 1), neighbour(2, 1)}};
  auto& rows = rows_[2 * alloy + (alloys_ == 2 && of(node, 1 - alloy) != 0 ? 1 : 0)];

  // A row without neighbours on one side reads the unused slots, of which there are enough for one lattice line.
  const auto continues = [&](const Row& row) {
    const auto follows = [&](std::int32_t start, std::int32_t slot) {
      return start == 0 ? slot == 0 : slot == start + row.count;
    };
    return row.count <= mesh.lattice.cells_along(0) && follows(row.first, own.first) &&
           follows(row.below[0], own.below[0]) && follows(row.below[1], own.below[1]) &&
           follows(row.above[0], own.above[0]) && follows(row.above[1], own.above[1]);
  };
  if (!rows.empty() && continues(rows.back())) {
    ++rows.back().count;
  } else {
    rows.push_back(own);
  }
}

}  // namespace lamina::thermal
