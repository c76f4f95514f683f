#include "fem/thermal/levels/resting_history.h"

namespace lamina::thermal {

RestingHistory::RestingHistory(const Mesh& mesh, const BlockTree& tree, const FineNodes& fine, const Tiles<Cell>& cells,
                               ThermalHistory& history)
    : mesh_(mesh), tree_(tree), fine_(fine), cells_(cells), history_(history) {
  for (int level = 1; level <= tree.top(); ++level) peaks.emplace_back(tree.all(level).end);
}

void RestingHistory::begin(Block& leaf) const {
  const std::size_t alloy = leaf.sum.alloy();
  leaf.peak = {};
  if (!leaf.sum.is_empty())
    leaf.last_seen = leaf.last_shown =
        static_cast<float>(fine_.tables[alloy].temperature(leaf.sum.now.enthalpy[alloy]));
}

void RestingHistory::follow(Block& leaf, double time) {
  constexpr double between_looks = 20;  // K
  const FiniteVolume& sum = leaf.sum;
  const EnthalpyTable& table = fine_.tables[sum.alloy()];
  const EnthalpyTable::Line& line = table.temperature_line(sum.now.enthalpy[sum.alloy()]);
  const double now = line(sum.now.enthalpy[sum.alloy()]);
  const double before = std::exchange(leaf.last_seen, static_cast<float>(now));
  if (std::abs(now - leaf.last_shown) < between_looks) return;
  const Box box = tree_.box(leaf.place);
  double spread = 0;
  for (int a = 0; a < 3; ++a) spread += line.slope * std::abs(sum.now.slope[a]) * (box.high[a] - box.low[a]) / 2;
  if (!history_.is_near_threshold(std::min(now, before) - spread, std::max(now, before) + spread)) return;
  leaf.last_shown = leaf.last_seen;
  tree_.nodes(leaf.place).for_each([&](const Index& node) {
    if (has_material(cells_, node, mesh_.dimension))
      history_.look_at(node, table.temperature(leaf.enthalpy_at(mesh_.lattice.point(node))), time);
  });
}

void RestingHistory::keep_peak(const Block& leaf) {
  const std::size_t alloy = leaf.sum.alloy();
  if (leaf.peak.enthalpy[alloy] == 0) return;
  const double enthalpy = leaf.peak.moved(leaf.sum.centre, tree_.box(leaf.place).centre()).enthalpy[alloy];
  const EnthalpyTable::Line& line = fine_.tables[alloy].temperature_line(enthalpy);
  Peak& kept = peaks[leaf.place.level - 1].at(leaf.place.index);
  if (line(enthalpy) <= kept.temperature) return;
  kept.temperature = static_cast<float>(line(enthalpy));
  for (int a = 0; a < 3; ++a) kept.slope[a] = static_cast<float>(line.slope * leaf.peak.slope[a]);
}

double RestingHistory::peak_of(const Index& node) const {
  const Point place = mesh_.lattice.point(node);
  double highest = 0;
  for (Place block{0, node}; block.level < tree_.top();) {
    block = tree_.parent(block);
    const Peak& peak = peaks[block.level - 1](block.index);
    if (peak.temperature == 0) continue;
    const Point middle = tree_.box(block).centre();
    double here = peak.temperature;
    for (int a = 0; a < 3; ++a) here += peak.slope[a] * (place[a] - middle[a]);
    highest = std::max(highest, here);
  }
  return highest;
}

}  // namespace lamina::thermal
