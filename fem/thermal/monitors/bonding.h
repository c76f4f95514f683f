#pragma once

#include "fem/thermal/mesh/index_table.h"

#include "fem/process/bead_contacts.h"
#include "fem/thermal/monitors/pool_window.h"
#include "fem/thermal/saved_part.h"

namespace lamina::thermal {

/// Finds how well each bead is joined to what it rests on and to its neighbours, and how much substrate it melts. A
/// contact is bonded once it has been half molten after its bead was laid, by that bead's pool or by a later one.
class Bonding {
public:
  /// Areas, of the contacts that were laid by the end of the run.
  struct Faces {
    double all = 0;
    double bonded = 0;

    /// NaN if there are none.
    [[nodiscard]] double share() const { return all > 0 ? bonded / all : NAN; }
  };
  struct BeadResult {
    std::size_t first_pass = 0;
    double length = 0;
    double volume = 0;
    double fused_substrate = 0;  ///< the volume that it was the first to melt
    double mean_depth = 0;       ///< of its pool, while there is one
    Faces below = {}, beside = {};
    double slots = 0;  ///< the length over which an open slot parts it from a neighbour
  };

  /// For a job with a deposit. The mesh must outlive this.
  Bonding(const Mesh& mesh, const Process& process);

  /// See `MeltPool::on_pool`.
  void observe(const Moment& moment, const PoolWindow& window, double depth);

  /// Of the beads that were begun, and watched from their start. `process` is the solver's, at its end.
  [[nodiscard]] std::vector<BeadResult> results(const Process& process) const;

  [[nodiscard]] std::vector<SavedPart> save() const;
  void restore(const SavedPart& part);

  /// For a run that resumes from a checkpoint without this.
  double watched_from = 0;

private:
  struct Tally {
    double fused_substrate = 0;
    double depths = 0;
    double looks = 0;
  };

  void bond_contacts(const Moment& moment, const PoolWindow& window, std::size_t pass);
  /// Returns the volume that melts for the first time.
  double melt_substrate(const PoolWindow& window, double level);

  const Mesh& mesh_;
  BeadContacts contacts_;
  IndexTable<std::vector<std::uint32_t>> open_;  ///< contacts, the latest first, by the first cell of their tile
  std::vector<std::uint8_t> is_bonded_;
  std::vector<Tally> tallies_;   ///< for each bead
  Tiles<std::uint64_t> molten_;  ///< for each cell of the substrate, a bit for each of 64 sample points
};

}  // namespace lamina::thermal
