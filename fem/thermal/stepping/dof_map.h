#pragma once

#include <cstdint>
#include <vector>

#include "fem/thermal/mesh/lattice.h"
#include "fem/thermal/stepping/sweep.h"

namespace lamina::thermal {

/// Where the unknowns lie in the solver's arrays. A node has one DoF for each alloy around it, because the Kirchhoff
/// potential jumps between alloys. The arrays hold whole lines of nodes along x, but only those lines on which a DoF is
/// in use. The first line stands for all others: it is never written to, and has no weight.
class DofMap {
public:
  enum class Role : std::uint8_t { none, ghost, merged, plain, at_interface };

  /// For the nodes in a box.
  DofMap(const IndexBox& nodes, int dimension, std::size_t alloys);

  /// An owned node with two alloys.
  struct InterfaceNode {
    std::int32_t substrate;
    std::int32_t deposit;
  };

  /// It grows as DoFs are taken.
  [[nodiscard]] std::size_t size() const { return roles_.size(); }
  [[nodiscard]] const IndexBox& box() const { return box_; }
  /// Of a node in the box.
  [[nodiscard]] std::int32_t of(const Index& node, std::size_t alloy) const {
    return starts_[line_of(node, alloy)] + node[0] - box_.first[0] + 1;
  }
  /// The DoF of any node if that is in use, else 0.
  [[nodiscard]] std::int32_t find(const Index& node, std::size_t alloy) const {
    const std::int32_t dof = alloy < alloys_ && box_.holds(node) ? of(node, alloy) : 0;
    return roles_[dof] == Role::none ? 0 : dof;
  }
  [[nodiscard]] Role role(std::int32_t dof) const { return roles_[dof]; }
  [[nodiscard]] bool is_swept(std::int32_t dof) const { return roles_[dof] >= Role::plain; }
  [[nodiscard]] Index node(std::int32_t dof) const;
  [[nodiscard]] std::size_t alloy(std::int32_t dof) const { return lines_[dof / length_].key / lines_per_alloy(); }

  /// Gives a DoF a role, and with `none` frees it. Returns its number.
  std::int32_t set(const Index& node, std::size_t alloy, Role role);
  /// To be called after roles have changed. Only these level planes, in rising order, conduct to one another.
  void find_rows(const std::vector<int>& planes);

  /// The swept DoFs of an alloy, from the bottom up: those of interface nodes, or the others.
  [[nodiscard]] const std::vector<Row>& rows(std::size_t alloy, bool at_interface) const {
    return rows_[2 * alloy + (at_interface ? 1 : 0)];
  }
  [[nodiscard]] const std::vector<InterfaceNode>& interface_nodes() const { return interface_nodes_; }

private:
  struct Line {
    std::size_t key = 0;  ///< its place in `starts_`
    int users = 0;
  };

  [[nodiscard]] std::size_t lines_per_alloy() const { return starts_.size() / alloys_; }
  [[nodiscard]] std::size_t line_of(const Index& node, std::size_t alloy) const {
    return (alloy * (box_.end[2] - box_.first[2]) + node[2] - box_.first[2]) * (box_.end[1] - box_.first[1]) + node[1] -
           box_.first[1];
  }
  void add_rows(std::int32_t start, Role role, const std::vector<int>& planes);

  IndexBox box_;
  int dimension_;
  std::size_t alloys_;
  std::int32_t length_;               ///< of a line, with an unused DoF at each end
  std::vector<std::int32_t> starts_;  ///< for each line of the box and each alloy
  std::vector<Line> lines_;           ///< those of the arrays
  std::vector<std::int32_t> free_;    ///< their starts
  std::vector<Role> roles_;
  std::array<std::vector<Row>, 4> rows_;
  std::vector<InterfaceNode> interface_nodes_;
};

}  // namespace lamina::thermal
