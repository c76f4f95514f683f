#pragma once

#include <cstdint>
#include <vector>

#include "fem/thermal/mesh.h"
#include "fem/thermal/sweep.h"

namespace lamina::thermal {

/// Where the unknowns lie in the solver's arrays. A node has one slot for each alloy around it, because the Kirchhoff
/// potential jumps between alloys. Slot 0 stands for none; the first slots are never used and have no weight.
class Slots {
public:
  Slots(const Mesh& mesh, std::size_t alloys);

  /// An owned node with two alloys.
  struct Joint {
    std::int32_t substrate;
    std::int32_t deposit;
  };

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::int32_t of(std::size_t node, std::size_t alloy) const { return slots_[node * alloys_ + alloy]; }
  /// The node's slot of the substrate if it has one, else that of the deposit.
  [[nodiscard]] std::int32_t first_of(std::size_t node) const { return of(node, of(node, 0) != 0 ? 0 : alloys_ - 1); }
  [[nodiscard]] std::int32_t node(std::int32_t slot) const { return nodes_[slot]; }
  [[nodiscard]] std::size_t alloy(std::int32_t slot) const { return slot < first_of_deposit_ ? 0 : 1; }
  /// The slot of the same alloy at another index; 0 if there is none.
  [[nodiscard]] std::int32_t beside(std::int32_t slot, int axis, int step) const;

  /// The owned slots of an alloy that are in use, in order: those of joints, or the others.
  [[nodiscard]] const std::vector<Row>& rows(std::size_t alloy, bool of_joints) const {
    return rows_[2 * alloy + (of_joints ? 1 : 0)];
  }
  [[nodiscard]] const std::vector<Joint>& joints() const { return joints_; }
  /// The exchange of the ghost slots that conduct to owned ones.
  [[nodiscard]] Halo& halo() { return halo_; }

  /// Uses only the nodes on these level planes, given in rising order. Collective.
  void use_planes(const std::vector<int>& planes);

private:
  void add_to_rows(std::int32_t slot, int down, int up);

  const Mesh& mesh_;
  std::size_t alloys_;
  std::int32_t first_of_deposit_ = 0;
  std::vector<std::int32_t> slots_, nodes_;
  std::vector<std::vector<Row>> rows_;
  std::vector<Joint> joints_;
  Halo halo_;
};

}  // namespace lamina::thermal
