#pragma once

#include <map>

#include "fem/thermal/mesh/mesh.h"
#include "fem/thermal/stepping/dof_map.h"
#include "fem/thermal/stepping/node_geometry.h"

namespace lamina::thermal {

/// The nodes that are at work on this rank, with the sweep's arrays for them. An edge to a node that is not at work has
/// no weight.
class FineNodes {
public:
  /// None at first. All three must outlive this; `cells` is the material that is there so far.
  FineNodes(const Mesh& mesh, const Process& process, const Tiles<Cell>& cells);

  /// Puts a node to work, with an enthalpy for each alloy. A DoF with no material yet waits at the feed's.
  void wake(const Index& node, const std::array<double, 2>& given, bool is_ghost = false);
  void rest(const Index& node);
  /// To be called after those two, and after `planes` has changed. Collective.
  void connect();
  /// Mixes the feed into the corners of a cell that has just gained this material. They must be at work, if this rank
  /// has them at all.
  void add(const BirthEvent& birth);

  [[nodiscard]] std::array<NodeGeometry, 2> geometry(const Index& node) const {
    return geometry_of(node, cells_, mesh_.lattice, process_);
  }
  /// The node's DoF of the substrate if it has one, else that of the deposit; 0 if it is not at work.
  [[nodiscard]] std::int32_t first_dof(const Index& node) const {
    const std::int32_t dof = dofs.find(node, 0);
    return dof != 0 ? dof : dofs.find(node, 1);
  }
  /// Calls `visit` with the alloy and the number of each owned DoF of a node that has material.
  template <class Visit>
  void for_each_dof(const Index& node, const Visit& visit) const {
    for (std::size_t alloy = 0; alloy < tables.size(); ++alloy) {
      if (const std::int32_t dof = dofs.of(node, alloy); inverse_volume[dof] > 0) visit(alloy, dof);
    }
  }
  /// The rows of an alloy up to the highest that has material, at interface nodes or elsewhere.
  [[nodiscard]] std::span<const Row> rows(std::size_t alloy, bool at_interface) const;
  /// Calls `visit` with the alloy and each of all those rows.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    for (std::size_t kind = 0; kind < 2 * tables.size(); ++kind) {
      for (const Row& row : rows(kind / 2, kind % 2 == 1)) visit(kind / 2, row);
    }
  }

  DofMap dofs;
  std::vector<int> planes;            ///< the level planes of nodes that are in use
  Halo halo;                          ///< of the ghost DoFs that conduct to owned ones
  std::vector<EnthalpyTable> tables;  ///< this and the next two are for each alloy
  std::vector<double> feed_enthalpy;
  std::vector<BoundaryFaces> boundaries;
  std::map<std::int32_t, int> fixed;  ///< the DoFs on a side with a fixed temperature, and that side

  // For each DoF.
  std::vector<double> inverse_volume;  ///< 0 for ghosts, and for DoFs that are merged or have no material
  std::array<std::vector<double>, 3> weights;
  std::vector<double> enthalpy, potential, next_potential;

private:
  void grow_arrays();
  void set_geometry(const Index& node, std::size_t alloy, std::int32_t dof, const NodeGeometry& own);

  const Mesh& mesh_;
  const Process& process_;
  const Tiles<Cell>& cells_;
  std::int32_t last_born_dof_ = 0;  ///< without levels the lines lie in order, so later rows need no sweep
};

}  // namespace lamina::thermal
