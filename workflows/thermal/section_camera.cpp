#include "workflows/thermal/section_camera.h"

#include <cmath>

namespace lamina::thermal {
namespace {

Box section_of(const Process& process, const Lattice& lattice) {
  const auto top = std::span(process.path.passes()).subspan(process.path.layers().back());
  Pass pass = *std::ranges::max_element(top, {}, &Pass::length);
  if (const auto [low, high] = process.path.bounds();
      process.dimension == 3 && 8 * pass.length() < std::hypot(high[0] - low[0], high[1] - low[1]))
    pass = {.from = {low[0], (low[1] + high[1]) / 2, 0}};
  Box box = lattice.box(lattice.all_cells());
  std::array reach{-1e30, 1e30};
  for (int a = 0; a < process.up(); ++a) {
    if (std::abs(pass.direction[a]) < 1e-9) continue;
    const std::array ends{(box.low[a] - pass.from[a]) / pass.direction[a],
                          (box.high[a] - pass.from[a]) / pass.direction[a]};
    reach = {std::max(reach[0], std::ranges::min(ends)), std::min(reach[1], std::ranges::max(ends))};
  }
  if (pass.direction[0] + pass.direction[1] < 0) std::swap(reach[0], reach[1]);
  for (int a = 0; a < process.up(); ++a) {
    box.low[a] = pass.from[a] + reach[0] * pass.direction[a];
    box.high[a] = pass.from[a] + reach[1] * pass.direction[a];
  }
  return box;
}

post::Movie blank_movie(const Process& process, const Box& section) {
  constexpr double pixels = 12'000;
  const auto& [low, high] = section;
  post::Movie movie;
  movie.liquidus = std::min(process.alloys.back().liquidus, 1e9);
  movie.width = std::hypot(high[0] - low[0], process.dimension == 3 ? high[1] - low[1] : 0);
  movie.height = high[process.up()] - low[process.up()];
  movie.columns = static_cast<std::size_t>(std::clamp(std::sqrt(pixels * movie.width / movie.height), 24.0, 500.0));
  movie.rows = static_cast<std::size_t>(pixels) / movie.columns;
  return movie;
}

std::vector<Point> pixel_centres(const post::Movie& movie, int up, const Box& section) {
  const auto share = [](std::size_t i, std::size_t count) {
    return (static_cast<double>(i) + 0.5) / static_cast<double>(count);
  };
  std::vector<Point> places;
  for (std::size_t row = 0; row < movie.rows; ++row) {
    for (std::size_t column = 0; column < movie.columns; ++column) {
      Point& place = places.emplace_back();
      for (int a = 0; a <= up; ++a)
        place[a] =
            std::lerp(section.low[a], section.high[a], a == up ? share(row, movie.rows) : share(column, movie.columns));
    }
  }
  return places;
}

}  // namespace

SectionCamera::SectionCamera(const Mesh& mesh, const Process& process, post::Frames frames)
    : mesh_(mesh),
      frames_(std::move(frames)),
      section_(section_of(process, mesh.lattice)),
      blank_(blank_movie(process, section_)),
      pixels_(mesh.lattice, pixel_centres(blank_, process.up(), section_)) {}

void SectionCamera::observe(const Moment& moment) {
  if (!moment.is_output || !frames_.is_due(moment.planned_time, series.times.size())) return;
  std::ranges::copy(pixels_.read(moment.field, mesh_.team), series.add_row(moment.time, pixels_.size()).begin());
}

post::Movie SectionCamera::movie(std::string title) const {
  post::Movie movie = blank_;
  movie.title = std::move(title);
  movie.times = series.times;
  movie.values = series.merged(mesh_.communicator).values;
  std::ranges::replace(movie.values, TimeSeries::unseen, NAN);
  return movie;
}

}  // namespace lamina::thermal
