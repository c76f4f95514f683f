#include "fem/distortion/filling.h"

#include <algorithm>
#include <cmath>

#include "fem/distortion/element.h"
#include "fem/process/beads.h"

namespace lamina::distortion {
namespace {

/// Finds what lies at places of one cell.
class CellContent {
public:
  CellContent(const Process& process, const Layout::Cell& cell) : process_(process), cell_(cell) {
    for (const std::uint32_t pass : cell.passes) beads_.push_back(bead_of(process, pass));
  }

  [[nodiscard]] Filling fill(std::size_t corner) const {
    const Index counts = sample_counts();
    std::vector<Filling> found;
    Point centre{};
    IndexBox{{}, counts}.for_each([&](const Index& sample) {
      const Point place = at([&](int a) { return (side_of(corner, a) + (sample[a] + 0.5) / counts[a]) / 2; });
      const std::optional<std::int32_t> pass = pass_at(place);
      if (!pass) return;
      found.push_back({0, place, *pass});
      for (int a = 0; a < 3; ++a) centre[a] += place[a];
    });
    if (found.empty()) return {};
    const auto count = static_cast<double>(found.size());
    const double share = count / (counts[0] * counts[1] * counts[2]);
    const Point gauss = at([&](int a) { return (1 + gauss_coordinate(corner, a)) / 2; });
    if (const std::optional<std::int32_t> pass = pass_at(gauss); pass && share == 1) return {1, gauss, *pass};
    // The small weights decide between samples that are equally near, which rounding would otherwise do.
    Filling nearest = std::ranges::min(found, {}, [&](const Filling& one) {
      double square = 0;
      for (int a = 0; a < 3; ++a) square += std::pow(one.place[a] - std::lerp(centre[a] / count, gauss[a], 1e-3), 2);
      return square;
    });
    nearest.share = share;
    return nearest;
  }

private:
  template <class Share>
  [[nodiscard]] Point at(const Share& share) const {
    Point place{};
    for (int a = 0; a < process_.dimension; ++a) place[a] = std::lerp(cell_.box.low[a], cell_.box.high[a], share(a));
    return place;
  }

  /// Enough to find a single bead.
  [[nodiscard]] Index sample_counts() const {
    Index counts{1, 1, 1};
    for (int a = 0; a < process_.dimension; ++a) {
      const double step = a == process_.up() ? process_.layer_height : process_.bead_width / 4;
      const double wanted = beads_.empty() ? 0 : std::ceil((cell_.box.high[a] - cell_.box.low[a]) / 2 / step);
      counts[a] = static_cast<int>(std::clamp(wanted, 4.0, 16.0));
    }
    return counts;
  }

  [[nodiscard]] std::optional<std::int32_t> pass_at(const Point& place) const {
    if (process_.substrate.holds(place)) return Filling::substrate;
    const auto bead = std::ranges::find_if(beads_, [&](const auto& one) { return one.holds(place); });
    if (bead == beads_.end()) return {};
    return static_cast<std::int32_t>(cell_.passes[bead - beads_.begin()]);
  }

  const Process& process_;
  const Layout::Cell& cell_;
  std::vector<thermal::ConvexPolytope> beads_;
};

}  // namespace

std::vector<Filling> fill_cells(const Process& process, const Layout& layout, std::span<const std::int32_t> cells) {
  std::vector<Filling> fillings;
  for (const std::int32_t cell : cells) {
    const CellContent content(process, layout.cells()[cell]);
    for (std::size_t corner = 0; corner < layout.corners(); ++corner) fillings.push_back(content.fill(corner));
    const auto own = std::span(fillings).last(layout.corners());
    const std::int32_t fullest = std::ranges::max(own, {}, &Filling::share).pass;
    for (Filling& filling : own) filling.pass = filling.share > 0 ? filling.pass : fullest;
  }
  return fillings;
}

}  // namespace lamina::distortion
