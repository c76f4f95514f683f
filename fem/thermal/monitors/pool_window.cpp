#include "fem/thermal/monitors/pool_window.h"

namespace lamina::thermal {

void PoolWindow::flood(const Index& seed, double liquidus) {
  is_taken_.assign(values.size(), 0);
  is_taken_[box.offset(seed)] = 1;
  nodes = {seed};
  bounds = {seed, corner_of(seed, 7)};
  const std::array<std::size_t, 3> strides{1, box.offset(shifted(box.first, 1, 1)),
                                           box.offset(shifted(box.first, 2, 1))};
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    const Index node = nodes[next];
    const std::size_t own = box.offset(node);
    for (int a = 0; a < 3; ++a) {
      bounds.first[a] = std::min(bounds.first[a], node[a]);
      bounds.end[a] = std::max(bounds.end[a], node[a] + 1);
      for (const int step : {-1, 1}) {
        const std::size_t other = step < 0 ? own - strides[a] : own + strides[a];
        if (node[a] + step < box.first[a] || node[a] + step == box.end[a] || values[other] <= liquidus) continue;
        if (std::exchange(is_taken_[other], 1) == 0) nodes.push_back(shifted(node, a, step));
      }
    }
  }
}

bool PoolWindow::find(LatticeField& field, const IndexBox& seeds, double liquidus, const Mesh& mesh) {
  const IndexBox all = mesh.lattice.all_nodes();
  box = seeds;
  if (bounds.overlaps(seeds)) box.widen(bounds.grown(2).within(all));
  for (int margin = 4;; margin *= 2) {
    read(field, mesh.team);
    Index hottest = seeds.first;
    double most = liquidus;
    seeds.for_each_row([&](const Index& start) {
      const auto row = std::span(values).subspan(box.offset(start), seeds.end[0] - start[0]);
      if (const auto found = std::ranges::max_element(row); *found > most) {
        most = *found;
        hottest = shifted(start, 0, static_cast<int>(found - row.begin()));
      }
    });
    bounds = {{}, {}};
    if (most <= liquidus) return false;
    flood(hottest, liquidus);
    const IndexBox needed = bounds.grown(2).within(all);
    if (needed.within(box) == needed) return true;
    box.widen(bounds.grown(margin).within(all));
  }
}

}  // namespace lamina::thermal
