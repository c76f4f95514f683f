#pragma once

#include "fem/thermal/levels/block_tree.h"
#include "fem/thermal/stepping/fine_nodes.h"

namespace lamina::thermal {

/// Conduction among the blocks in use, and between them and the fine nodes, by finite volumes (Losasso, Gibou and
/// Fedkiw 2004):
///
///     Vᵢ dhᵢ/dt = Σⱼ Wᵢⱼ (θⱼ - θᵢ) - lossᵢ,     Wᵢⱼ = Aᵢⱼ / |xⱼ - xᵢ|,
///
/// with the distance of the centres along the link's axis. Each block takes forward Euler steps as long as are stable
/// for it (Osher and Sanders 1983): a link moves heat at the pace of its faster end, and the slower end keeps its θ and
/// saves up what it gets. Both ends see the same heat, so energy is exact, and no step undercuts the coldest input.
class CoarseGraph {
public:
  /// All three must outlive this.
  CoarseGraph(const Process& process, FineNodes& fine, const Environment& environment);

  // A graph is built by these in turn. Blocks must stay where they are.
  void clear();
  void add(Block& block);
  void link(Block& low, Block& high, std::size_t alloy, int axis, double area);
  /// To a fine DoF on that side of the block.
  void link(Block& block, std::int32_t dof, std::size_t alloy, int side, double conductance);
  /// Gives each block its pace. `fine_step` is that of the fine nodes.
  void finish(double fine_step);

  /// Goes with one step of the fine nodes: trades heat with them, and steps the blocks that cannot wait any longer.
  void step(double seconds, const std::optional<Point>& nozzle);
  void add_heat(const Block& block, std::size_t alloy, double joules) { gain_[block.unknown[alloy]] += joules; }
  /// Brings all blocks up to the time of the fine nodes, and gives them their enthalpies and slopes.
  void synchronise(const BlockTree& tree);

  /// The longest step that is stable for all blocks.
  [[nodiscard]] double stable_step() const;
  [[nodiscard]] double heat() const;
  /// Of the enthalpy.
  [[nodiscard]] Extremes extremes(std::size_t alloy) const;
  [[nodiscard]] const std::vector<Block*>& blocks() const { return blocks_; }

  // Sums for the caller to take.
  Losses losses;
  double updates = 0;

private:
  /// Between two blocks, or from a block to a fine DoF.
  struct Joint {
    Block* low;
    Block* high;
    std::int32_t dof;
    float conductance;
    std::uint8_t alloy, side;  ///< of `low`
  };
  /// The same between the arrays' entries.
  struct Link {
    std::int32_t low, high;
    float conductance;
    int side;
  };
  struct Face {
    const Block* block;
    OpenFace open;
    double resistance;  ///< in K/W, from the block's centre
    std::int32_t unknown;
    std::uint8_t alloy;
  };
  /// The blocks whose stable step is about 2ᵖ fine ones, and the links whose faster end is such a block.
  struct Pace {
    std::array<std::int32_t, 3> first{};  ///< of their unknowns, for each alloy and then the end
    std::vector<Link> links;
    std::vector<Face> faces;
    std::vector<std::array<std::int32_t, 2>> mixed;  ///< the unknowns of those with two alloys
    double longest = INFINITY;
    double waited = 0;
  };

  void number_unknowns();
  /// Steps the first `count` paces.
  void catch_up(std::size_t count);
  void lose_heat(const Pace& pace, double seconds);
  void take_gains(const Pace& pace);
  [[nodiscard]] double stable_step_of(const Block& block) const;
  [[nodiscard]] double resistance_of(const FiniteVolume& block) const;

  const Process& process_;
  FineNodes& fine_;
  const Environment& environment_;
  std::array<double, 2> most_conductivity_{}, most_transfer_{};
  std::vector<Block*> blocks_;
  std::vector<Joint> joints_, border_joints_;
  std::vector<Link> borders_;  ///< whose high ends are fine DoFs
  std::array<Pace, 30> paces_;
  std::size_t paces_in_use_ = 0;
  std::optional<Point> nozzle_;

  // For each unknown, which is one alloy of one block.
  std::vector<double> enthalpy_, potential_, inverse_volume_;
  std::vector<std::array<float, 6>> inflow_;  ///< Σ W Δh through each side
  std::vector<double> gain_;                  ///< in joules, since its last step
};

}  // namespace lamina::thermal
