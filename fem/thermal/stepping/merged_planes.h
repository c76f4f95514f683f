#pragma once

#include "fem/thermal/stepping/fine_nodes.h"

namespace lamina::thermal {

/// For a mesh without levels: takes out those level planes of nodes that lie too close for their distance from the
/// beam. Only planes at which the part's section does not change can go, so no node hangs. The heat stays the same.
class MergedPlanes {
public:
  /// All three must outlive this.
  MergedPlanes(const Mesh& mesh, const Process& process, FineNodes& fine);

  /// The beam will not go below `lowest_beam` again. Returns whether any plane went. Collective.
  bool merge(double lowest_beam);

  /// The owned DoFs that were taken out.
  [[nodiscard]] const std::vector<std::int32_t>& dofs() const { return dofs_; }
  /// Of such a DoF, on the line between its neighbours.
  [[nodiscard]] double enthalpy(const Index& node, std::size_t alloy) const;

private:
  void merge_dof(const Index& node, std::size_t alloy, const std::array<int, 3>& around);

  const Mesh& mesh_;
  const Process& process_;
  FineNodes& fine_;
  std::vector<double> to_section_change_;  ///< each plane's distance from the nearest one at which the section changes
  std::vector<std::int32_t> dofs_;
};

}  // namespace lamina::thermal
