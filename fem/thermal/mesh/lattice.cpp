#include "fem/thermal/mesh/lattice.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/table.h"

namespace lamina::thermal {
namespace {

constexpr double growth = 1 + cell_growth;
constexpr double most_lines = 1e6;

/// The faces that get a line. The others cut through cells.
std::set<double> faces_along(const Process& process, int axis) {
  const Box& deposit = process.deposit_bounds;
  const Box& substrate = process.substrate.bounds;
  const bool is_up = axis == process.up();
  Box all = substrate;
  all.widen(deposit);
  std::set faces{all.low[axis], all.high[axis]};
  const double bead = is_up ? process.layer_height : process.bead_width;
  const double least = 0.6 * (bead > 0 ? std::min(bead, process.cell_size[axis]) : process.cell_size[axis]);
  const auto add = [&](double face, double gap) {
    const auto next = faces.lower_bound(face - gap);
    if (next != faces.end() && *next > face + gap && face > all.low[axis]) faces.insert(face);
  };
  add(substrate.high[axis], is_up ? length_tolerance : least);
  for (const double face : {substrate.low[axis], deposit.low[axis], deposit.high[axis]}) add(face, least);
  for (const Pass& pass : process.path.passes()) {
    if (is_up && pass.from[axis] == pass.to[axis]) add(pass.from[axis], least);
  }
  return faces;
}

/// Lines through those faces, no more than a cell size apart.
std::vector<double> even_lines(const std::set<double>& faces, double size) {
  const double span = *faces.rbegin() - *faces.begin();
  if (span < length_tolerance) throw input_error("the substrate is under a nanometre thick; check its size");
  if (span / size > most_lines)
    throw input_error("mesh.cell_size: {} gives more than a million cells along one axis; use larger cells",
                      units::length.format(size));
  std::vector<double> lines{*faces.begin()};
  for (const double face : faces) {
    if (face == lines.back()) continue;
    const double cells = std::max(1.0, std::ceil((face - lines.back()) / size - 1e-6));
    const auto more = evenly_spaced(lines.back(), face, static_cast<std::size_t>(cells) + 1);
    lines.insert(lines.end(), more.begin() + 1, more.end());
  }
  return lines;
}

/// Lines from `from` (left out) to `to`, whose spacing starts near `size` and grows.
std::vector<double> growing_lines(double from, double to, double size) {
  const double exact = std::log1p(std::abs(to - from) / size * (1 - 1 / growth)) / std::log(growth);
  const int count = from == to ? 0 : std::max(1, static_cast<int>(std::lround(exact)));
  std::vector<double> lines;
  for (int i = 1; i <= count; ++i)
    lines.push_back(std::lerp(from, to, (std::pow(growth, i) - 1) / (std::pow(growth, count) - 1)));
  return lines;
}

/// Keeps the lines from `low` to `high`, and thins out the rest.
std::vector<double> coarsened(const std::vector<double>& lines, double low, double high, double size) {
  const auto first = std::upper_bound(lines.begin() + 1, lines.end(), low + length_tolerance) - 1;
  const auto last = std::lower_bound(first, lines.end() - 1, high - length_tolerance);
  std::vector<double> result = growing_lines(*first, lines.front(), size);
  std::ranges::reverse(result);
  result.insert(result.end(), first, last + 1);
  std::ranges::copy(growing_lines(*last, lines.back(), size), std::back_inserter(result));
  return result;
}

}  // namespace

double fine_depth(const Process& process) { return process.layer_height + 1.75 * process.beam.depth; }

Lattice::Lattice(const Process& process) : dimension_(process.dimension), thickness_(process.thickness) {
  double bead_length = 0;
  for (const Pass& pass : process.path.passes()) bead_length += pass.length();
  const Box fine = process.path.bounds();
  for (int axis = 0; axis < dimension_; ++axis) {
    const double margin = axis == process.up() ? fine_depth(process)
                                               : process.bead_width / 2 * (dimension_ - 2) + 1.5 * process.beam.radius;
    auto& lines = lines_[axis] = even_lines(faces_along(process, axis), process.cell_size[axis]);
    if (process.coarsens)
      lines = coarsened(lines, fine.low[axis] - margin, fine.high[axis] + margin, process.cell_size[axis]);
    least_widths_[axis] = width(axis, 0);
    for (int cell = 1; cell < cells_along(axis); ++cell)
      least_widths_[axis] = std::min(least_widths_[axis], width(axis, cell));
  }
  const double across = dimension_ == 3 ? process.bead_width / least_widths_[1] + 1 : 1;
  const double in_beads = bead_length / least_widths_[0] * across * process.layer_height / least_widths_[process.up()];
  material_cells_ = std::min(cells_in(process.substrate.bounds).size() + in_beads, all_cells().size());
}

IndexBox Lattice::cells_in(const Box& box) const {
  IndexBox block;
  for (int a = 0; a < dimension_; ++a) {
    const auto& lines = lines_[a];
    block.first[a] = static_cast<int>(std::upper_bound(lines.begin() + 1, lines.end(), box.low[a] + length_tolerance) -
                                      lines.begin()) -
                     1;
    block.end[a] =
        std::max(block.first[a],
                 static_cast<int>(std::lower_bound(lines.begin(), lines.end() - 1, box.high[a] - length_tolerance) -
                                  lines.begin()));
  }
  return block;
}

}  // namespace lamina::thermal
