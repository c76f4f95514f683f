#include "fem/thermal/views/level_boxes.h"

namespace lamina::thermal {
namespace {

class BoxLister {
public:
  BoxLister(const Mesh& mesh, const Tiles<Cell>& cells, const Tiles<NodeHistory>* records)
      : list{.dimension = mesh.dimension},
        mesh_(mesh),
        cells_(cells),
        records_(records),
        numbers_(mesh.lattice.all_nodes().end, -1) {}

  void add_cells(const IndexBox& box) {
    box.for_each([&](const Index& cell) { add({cell, corner_of(cell, 7)}); });
  }

  void split(const IndexBox& box) {
    if (box.size() == 0 || cells_.is_blank(box)) return;
    const std::optional<Index> other = first_unlike(box);
    if (box.size() == 1 || (!other && (cells_(box.first).samples == 0 || !was_hot(box)))) {
      add(box);
      return;
    }
    // A change at the start of a plane or a row is likely to run through all of it.
    int axis = other && (*other)[0] == box.first[0] ? ((*other)[1] == box.first[1] ? 2 : 1) : -1;
    const bool halves = axis < 0 || (axis == 1 && (*other)[2] != box.first[2]);
    for (int a = 0; halves && a < 3; ++a)
      axis = a == 0 || box.end[a] - box.first[a] > box.end[axis] - box.first[axis] ? a : axis;
    std::array parts{box, box};
    parts[0].end[axis] = parts[1].first[axis] =
        halves || !other ? (box.first[axis] + box.end[axis]) / 2 : (*other)[axis];
    for (const IndexBox& part : parts) split(part);
  }

  CellList list;

private:
  [[nodiscard]] std::optional<Index> first_unlike(const IndexBox& box) const {
    std::optional<Index> found;
    const Cell first = cells_(box.first);
    box.for_each_row([&](Index index) {
      for (; !found && index[0] < box.end[0]; ++index[0]) {
        if (!cells_(index).is_like(first)) found = index;
      }
    });
    return found;
  }

  [[nodiscard]] bool was_hot(const IndexBox& box) const {
    bool was = false;
    if (records_ != nullptr)
      records_->for_each_written(mesh_.lattice.nodes_of(box), [&](const Index&, const NodeHistory& record) {
        was = was || record.melts > 0 || record.t85 > 0 || record.time_above != 0;
      });
    return was;
  }

  void add(const IndexBox& box) {
    const Cell& cell = cells_(box.first);
    if (cell.samples == 0) return;
    list.cells.push_back(box.first);
    list.alloys.push_back(cell.alloy);
    ++list.owned_cells;
    for (std::size_t corner = 0; corner < std::size_t{1} << mesh_.dimension; ++corner) {
      Index node = box.first;
      for (std::size_t a = 0; a < 3; ++a) node[a] = (corner >> a & 1U) != 0 ? box.end[a] : node[a];
      std::int32_t& number = numbers_.at(node);
      list.corners.push_back(number >= 0 ? number : static_cast<std::int32_t>(list.nodes.size()));
      if (std::exchange(number, list.corners.back()) >= 0) continue;
      list.nodes.push_back(node);
      list.points.push_back(mesh_.lattice.point(node));
      list.is_ghost.push_back(0);
    }
  }

  const Mesh& mesh_;
  const Tiles<Cell>& cells_;
  const Tiles<NodeHistory>* records_;
  Tiles<std::int32_t> numbers_;
};

}  // namespace

CellList boxes_of(const Levels& levels, const Mesh& mesh, const Tiles<Cell>& cells, const Tiles<NodeHistory>* records) {
  // A cell belongs to the block that has its lowest corner.
  const auto cells_of = [&](const Block* block) {
    return levels.tree().nodes(block->place).within(mesh.lattice.all_cells());
  };
  BoxLister lister(mesh, cells, records);
  for (const Block* block : levels.open_blocks()) lister.add_cells(cells_of(block));
  for (const Block* leaf : levels.graph().blocks()) lister.split(cells_of(leaf));
  return std::move(lister.list);
}

}  // namespace lamina::thermal
