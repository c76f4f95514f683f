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

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::int32_t of(std::size_t node, std::size_t alloy) const { return slots_[node * alloys_ + alloy]; }
  /// Of all nodes, with the alloy counting fastest.
  [[nodiscard]] const std::vector<std::int32_t>& all() const { return slots_; }
  /// The owned slots of an alloy, in order: those of joints, or the others.
  [[nodiscard]] const std::vector<Row>& rows(std::size_t alloy, bool of_joints) const {
    return rows_[2 * alloy + (of_joints ? 1 : 0)];
  }
  [[nodiscard]] const std::vector<Joint>& joints() const { return joints_; }

private:
  void add_to_rows(const Mesh& mesh, std::size_t node, std::size_t alloy);

  std::size_t alloys_;
  std::size_t size_;
  std::vector<std::int32_t> slots_;
  std::vector<std::vector<Row>> rows_;
  std::vector<Joint> joints_;
};

}  // namespace lamina::thermal
