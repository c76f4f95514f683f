#include "fem/thermal/monitors/bonding.h"

#include <bit>

#include "core/vectors.h"
#include "fem/thermal/monitors/cell_temperature.h"

namespace lamina::thermal {
namespace {

using Kind = BeadContact::Kind;

/// A node is half molten when the front passes it, however large its cells are.
double fusion_temperature(const Alloy& alloy) { return (alloy.solidus + alloy.liquidus) / 2; }

/// Which points of the rank-1 lattice with the generator (1, 19, 27) are above a temperature.
LAMINA_WIDEST_VECTORS std::uint64_t samples_above(const CellTemperature& temperature, double level, bool is_3d) {
  static constexpr auto shares = [] {
    std::array<std::array<double, 64>, 3> all{};
    for (int k = 0; k < 64; ++k) {
      for (int a = 0; a < 3; ++a) all[a][k] = (k * std::array{1, 19, 27}[a] % 64 + 0.5) / 64;
    }
    return all;
  }();
  const double depth = is_3d ? 1 : 0;
  std::uint64_t bits = 0;
  for (std::uint64_t k = 0; k < 64; ++k)
    bits |= std::uint64_t{temperature({shares[0][k], shares[1][k], depth * shares[2][k]}) > level ? 1U : 0U} << k;
  return bits;
}

/// Whether any corner of a cell is above a temperature.
bool reaches(const Index& cell, double level, const PoolWindow& window) {
  for (std::size_t corner = 0; corner < 8; ++corner) {
    const Index node = corner_of(cell, corner);
    if (window.temperature(node) > level) return true;
  }
  return false;
}

}  // namespace

Bonding::Bonding(const Mesh& mesh, const Process& process)
    : mesh_(mesh),
      contacts_(process),
      is_bonded_(contacts_.contacts.size()),
      tallies_(contacts_.beads.size()),
      molten_(mesh.lattice.all_cells().end) {
  for (auto number = static_cast<std::uint32_t>(contacts_.contacts.size()); number-- > 0;) {
    const BeadContact& contact = contacts_.contacts[number];
    if (contact.kind != Kind::slot)
      open_[molten_.tile_of(CellPlace(mesh.lattice, contact.place).cell).first].push_back(number);
  }
}

void Bonding::bond_contacts(const Moment& moment, const PoolWindow& window, std::size_t pass) {
  const Process& process = moment.process;
  const Pass& own = process.path.passes()[pass];
  const double laid_until = birth_front(own.along(own.position(moment.time)), process.beam.radius);
  const double of_deposit = fusion_temperature(process.alloys.back());
  const double of_both = std::max(of_deposit, fusion_temperature(process.alloys.front()));
  const IndexBox cells = mesh_.lattice.cells_at(window.bounds);
  const Box near = mesh_.lattice.box(cells);
  molten_.for_each_tile(cells, [&](const IndexBox& tile) {
    const auto open = open_.find(tile.first);
    if (open == open_.end()) return;
    std::vector<std::uint32_t>& numbers = open->second;
    const auto laid = std::ranges::partition_point(numbers, [&](std::uint32_t number) {
      const BeadContact& contact = contacts_.contacts[number];
      return contact.pass > pass || (contact.pass == pass && contact.along > laid_until);
    });
    const auto bonds = [&](std::uint32_t number) {
      const BeadContact& contact = contacts_.contacts[number];
      if (!near.holds(contact.place)) return false;
      const bool is_first_layer = process.path.passes()[contact.pass].layer == 0 && contact.kind == Kind::below;
      const double level = is_first_layer ? of_both : of_deposit;
      const CellPlace place(mesh_.lattice, contact.place);
      if (reaches(place.cell, level, window) && CellTemperature(place, window, mesh_.lattice)(place.share) > level)
        is_bonded_[number] = 1;
      return is_bonded_[number] != 0;
    };
    numbers.erase(std::remove_if(laid, numbers.end(), bonds), numbers.end());
  });
}

double Bonding::melt_substrate(const PoolWindow& window, double level) {
  const IndexBox cells = mesh_.lattice.cells_at(window.bounds);
  const bool is_3d = mesh_.dimension == 3;
  double volume = 0;
  mesh_.filling.substrate.for_each_written(cells, [&](const Index& index, const Cell& cell) {
    const std::uint64_t before = molten_(index);
    if (cell.samples == 0 || ~before == 0 || !reaches(index, level, window)) return;
    const CellTemperature temperature({index, {0.5, 0.5, is_3d ? 0.5 : 0}}, window, mesh_.lattice);
    const std::uint64_t gained = samples_above(temperature, level, is_3d) & ~before;
    molten_.at(index) |= gained;
    volume += std::popcount(gained) / 64.0 * cell.fill() * mesh_.lattice.volume(index);
  });
  return volume;
}

void Bonding::observe(const Moment& moment, const PoolWindow& window, double depth) {
  const std::size_t pass = moment.process.path.pass_at(moment.time);
  bond_contacts(moment, window, pass);
  Tally& tally = tallies_[contacts_.bead_of_pass[pass]];
  tally.fused_substrate += melt_substrate(window, fusion_temperature(moment.process.alloys.front()));
  if (moment.is_output || moment.time > moment.process.path.passes()[pass].end_time) return;
  tally.depths += depth;
  ++tally.looks;
}

std::vector<Bonding::BeadResult> Bonding::results(const Process& process) const {
  const std::vector<Pass>& passes = process.path.passes();
  std::vector<BeadResult> beads;
  for (const Bead& bead : contacts_.beads) {
    const Tally& tally = tallies_[beads.size()];
    beads.push_back(
        {bead.first_pass, bead.length, 0, tally.fused_substrate, tally.depths / std::max(tally.looks, 1.0)});
  }
  for (std::size_t pass = 0; pass < passes.size(); ++pass) {
    beads[contacts_.bead_of_pass[pass]].volume +=
        mesh_.filling.pass_volumes[pass] *
        pass_progress(process.end_time, passes[pass].start_time, passes[pass].end_time - passes[pass].start_time);
  }
  for (std::size_t number = 0; number < is_bonded_.size(); ++number) {
    const BeadContact& contact = contacts_.contacts[number];
    const Pass& pass = passes[contact.pass];
    // In a run that ends early, the pool has not yet passed over the last contacts.
    if (process.end_time < pass.end_time - time_tolerance &&
        pass.start_time + (contact.along + 2 * process.beam.radius) / pass.speed > process.end_time)
      continue;
    BeadResult& bead = beads[contacts_.bead_of_pass[contact.pass]];
    Faces& faces = contact.kind == Kind::below ? bead.below : bead.beside;
    const double area = contact.kind == Kind::below ? contacts_.area_below : contacts_.area_beside;
    faces = {faces.all + area, faces.bonded + is_bonded_[number] * area};
    if (contact.kind == Kind::slot) bead.slots += area / process.layer_height;
  }
  std::erase_if(beads, [&](const BeadResult& bead) {
    const double start = passes[bead.first_pass].start_time;
    return start >= process.end_time || start < watched_from || bead.length == 0;
  });
  return beads;
}

std::vector<SavedPart> Bonding::save() const {
  std::vector<SavedPart> parts = pack_tiles("molten", molten_, mesh_.lattice.all_cells());
  parts.push_back(pack("bonded", is_bonded_));
  parts.push_back(pack("beads", tallies_));
  return parts;
}

void Bonding::restore(const SavedPart& part) {
  if (part.kind == "bonded") is_bonded_ = unpack<std::uint8_t>(part);
  if (part.kind == "beads") tallies_ = unpack<Tally>(part);
  if (part.kind == "molten") unpack_tiles(part, molten_, [](const Index&) { return true; });
  if (is_bonded_.size() != contacts_.contacts.size() || tallies_.size() != contacts_.beads.size())
    throw input_error(
        "the checkpoint has other beads than this path; start again with --overwrite and without --resume");
}

}  // namespace lamina::thermal
