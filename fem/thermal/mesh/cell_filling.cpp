#include "fem/thermal/mesh/cell_filling.h"

#include <cmath>
#include "fem/thermal/mesh/index_table.h"

#include "fem/process/beads.h"
#include "fem/thermal/mesh/cell_samples.h"
#include "fem/thermal/mesh/true_area.h"

namespace lamina::thermal {
namespace {

/// Adds solids to cells. A sample point that two of them hold counts once.
class Filler {
public:
  Filler(const Lattice& lattice, Tiles<Cell>& cells) : lattice_(lattice), cells_(cells) {}

  /// Returns the number of samples that a cell gains. It takes the factors of `kind`, and if it was empty its alloy.
  template <class Solid>
  unsigned add(const Solid& solid, const Index& index, Cell kind) {
    const Cell before = cells_(index);
    if (before.is_full()) return 0;
    SampleMask cover = samples_inside(solid, lattice_.box(index));
    if (cover.none()) return 0;
    if (before.samples > 0) {
      cover |= cut_[index];
      kind.alloy = before.alloy;
    }
    kind.samples = cover.count();
    if (kind.samples == before.samples) return 0;
    cells_.at(index) = kind;
    if (!kind.is_full()) cut_[index] = cover;
    if (kind.is_full() && before.samples > 0) cut_.erase(index);
    return kind.samples - before.samples;
  }

  template <class Solid>
  void add_substrate(const Solid& solid) {
    const IndexBox reached = lattice_.cells_in(solid.bounds);
    cells_.for_each_tile(reached, [&](const IndexBox& tile) {
      const IndexBox part = tile.within(reached);
      if (part.size() == tile.size() && holds_whole(solid, lattice_.box(tile))) {
        cells_.set_solid(tile.first, {.samples = Cell::all_samples});
      } else {
        part.for_each([&](const Index& index) { add(solid, index, {}); });
      }
    });
  }

private:
  const Lattice& lattice_;
  Tiles<Cell>& cells_;
  IndexTable<SampleMask> cut_;  ///< of the cells that are filled in part
};

// Steps along the axes have ‖n‖₁ times the area of a plane with the unit normal n.
Cell cell_of_bead(const Pass& pass, int up) {
  const double side = std::abs(pass.direction[0]) + std::abs(pass.direction[1]);
  const double slope = std::abs(pass.to[up] - pass.from[up]) / std::max(pass.length(), length_tolerance);
  return {0, 1, Cell::factor_of(1 / side), Cell::factor_of(std::hypot(1, slope) / (1 + slope * side))};
}

/// Every birth ends a time step. So the cells of a slanted bead come in slices one cell long, as those along an axis
/// do.
Point slice_of(Point centre, const Pass& pass, const Lattice& lattice) {
  if (pass.direction[0] == 0 || pass.direction[1] == 0) return centre;
  const double length = std::min(lattice.least_width(0), lattice.least_width(1));
  const double along = pass.along(centre);
  for (int a = 0; a < 2; ++a) centre[a] += ((std::floor(along / length) + 0.5) * length - along) * pass.direction[a];
  return centre;
}

}  // namespace

CellFilling::CellFilling(const Lattice& lattice, const Process& process)
    : substrate(Index{1, 1, 1}), finished(lattice.all_cells().end) {
  Filler filler(lattice, finished);
  for (const ConvexPolytope& polytope : process.substrate.polytopes) filler.add_substrate(polytope);
  if (process.substrate.surface) filler.add_substrate(*process.substrate.surface);
  set_area_factors(finished, lattice, process.substrate.skin);
  substrate = finished.copy();

  for (std::size_t pass = 0; pass < process.path.passes().size(); ++pass) {
    const ConvexPolytope bead = bead_of(process, pass);
    const Pass& own = process.path.passes()[pass];
    const Cell kind = cell_of_bead(own, process.up());
    double& volume = pass_volumes.emplace_back();
    lattice.cells_in(bead.bounds).for_each([&](const Index& index) {
      const unsigned gained = filler.add(bead, index, kind);
      if (gained == 0) return;
      births.push_back({birth_time(process, pass, slice_of(lattice.box(index).centre(), own, lattice)), index, gained});
      volume += gained * lattice.volume(index) / Cell::all_samples;
    });
  }
  std::ranges::stable_sort(births, {}, &BirthEvent::time);
  births.shrink_to_fit();
}

const BirthEvent& GrowingPart::grow() {
  const BirthEvent& birth = filling_->births[born_++];
  Cell& cell = cells.at(birth.cell);
  const unsigned samples = cell.samples + birth.samples;
  cell = filling_->finished(birth.cell);
  cell.samples = samples;
  return birth;
}

}  // namespace lamina::thermal
