#include "workflows/distortion/stress_report.h"

#include <algorithm>
#include <cmath>

#include "workflows/thermal/run_output.h"
#include "workflows/thermal/schema.h"

namespace lamina::distortion {
namespace {

std::string millimetres(double length) { return units::length.format(length, 3); }

void add_probes(const std::vector<Stage>& stages, const Body& body, Result& result) {
  constexpr std::array<std::string_view, 10> figures{"ux_mm",   "uy_mm",   "uz_mm",   "sxx_MPa", "syy_MPa",
                                                     "szz_MPa", "sxy_MPa", "syz_MPa", "sxz_MPa", "von_mises_MPa"};
  const std::vector<Key> probes = result.input.members(thermal::keys::probes);
  const std::vector<Point> places = thermal::probe_places(result.input, body.process.dimension);
  std::string csv = fmt::format("stage,probe,{}\n", fmt::join(figures, ","));
  for (const Stage& stage : stages) {
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
      const std::string name = thermal::keys::probes.member(probes[probe].name).value_or("");
      csv += fmt::format("{},{}", stage.name, csv_text(name));
      const std::optional<PlaceResult> here = stage.snapshot.at(places[probe]);
      if (!here) {
        csv += std::string(figures.size(), ',') + "\n";
        continue;
      }
      std::vector<double> values;
      for (const double length : here->displacement) values.push_back(units::length.show(length));
      for (const double stress : here->stress_components()) values.push_back(units::stress.show(stress));
      values.push_back(units::stress.show(here->von_mises()));
      csv += fmt::format(",{:.7g}\n", fmt::join(values, ","));
      for (std::size_t i = 0; i < figures.size(); ++i)
        result.summary["stress"][std::string(stage.name)]["probes"][name][std::string(figures[i])] = values[i];
    }
  }
  result.files["stress.csv"] = csv;
}

/// Along the middle of the substrate's longer side.
post::Plot bow_plot(const std::vector<Stage>& stages, const Process& process) {
  const auto& [low, high] = process.substrate.bounds;
  const int axis = process.dimension == 3 && high[1] - low[1] > high[0] - low[0] ? 1 : 0;
  post::Plot plot{"Bow of the plate",
                  {axis == 0 ? "x" : "y", units::length},
                  {"rise", units::length},
                  {},
                  "The bottom of the substrate, along the middle of its longer side."};
  for (const Stage& stage : stages) {
    post::Series series{std::string(stage.name), {}, {}};
    Point place = process.substrate.bounds.centre();
    place[process.up()] = low[process.up()];
    for (const double along : evenly_spaced(low[axis], high[axis], 61)) {
      place[axis] = along;
      const std::optional<PlaceResult> here = stage.snapshot.at(place);
      if (!here) continue;
      series.x.push_back(along);
      series.y.push_back(here->displacement[process.up()]);
    }
    if (!series.x.empty()) plot.series.push_back(std::move(series));
  }
  return plot;
}

/// A free plate of width b stiffens by about (κ b² / 8 t)² when it is bent both ways.
void check_bow(double bow, const Process& process, Result& result) {
  const auto& [low, high] = process.substrate.bounds;
  const double across = process.dimension == 3 ? high[1] - low[1] : process.thickness;
  const double aspect = std::min(across, high[0] - low[0]) / std::max(across, high[0] - low[0]);
  if (bow * aspect * aspect > 0.3 * (high[process.up()] - low[process.up()]))
    result.report.cautions.emplace_back(
        "The plate bends by a good part of its thickness. It then stretches too, which is not modelled, so the "
        "true bow may differ by a tenth or more.");
}

void lead_with_distortion(const std::vector<Stage>& stages, const Body& body, Result& result) {
  const Snapshot& cooled = stages[0].snapshot;
  const double bow = stages[1].snapshot.bow();
  const Stage& last = stages.back();
  const Extreme largest = last.snapshot.largest_displacement();
  std::vector answer{fmt::format("Largest distortion {}: {}, at {}. The residual stress reaches {}.", last.text,
                                 millimetres(largest.value), thermal::place_text(largest.place, body.process.dimension),
                                 units::stress.format(last.snapshot.largest_von_mises().value, 4)),
                     fmt::format("The plate's bottom is out of flat by {}.", millimetres(bow))};
  if (!body.setup.clamps.empty())
    answer.back() +=
        fmt::format(" In the clamps, the part moves by up to {}.", millimetres(cooled.largest_displacement().value));
  check_bow(bow, body.process, result);
  result.summary["distortion_mm"] = units::length.show(largest.value);
  result.summary["stress"]["plate_bow_mm"] = units::length.show(bow);
  result.report.answer.insert(result.report.answer.begin(), answer.begin(), answer.end());
}

}  // namespace

void describe_discretisation(const Body& body, const Point& cell_size, const Increments& increments, bool is_check,
                             Result& result) {
  const Process& process = body.process;
  std::vector<std::string> sizes;
  for (int a = 0; a < process.dimension; ++a)
    sizes.push_back(units::number.format(units::length.show(cell_size[a]), 3));
  result.summary["stress"] = {{"cells", body.forest.all_cells},
                              {"unknowns", body.forest.all_unknowns},
                              {"travel_mm", units::length.show(increments.travel())}};
  result.report.notes.push_back(
      fmt::format("Stress has {} cells, of about {} mm near the path. The beam moves up to {} in an increment.",
                  body.forest.all_cells, fmt::join(sizes, " × "), millimetres(increments.travel())));
  // Fitted to runs of 1,500 to 17,000 unknowns.
  const double seconds =
      increments.count() * 0.06 * std::pow(static_cast<double>(body.forest.all_unknowns) / 5000, 1.7);
  if (is_check) result.report.answer.push_back(fmt::format("Stress adds about {}.", units::time.format(seconds, 2)));
  const double across = process.dimension == 3 ? std::min(cell_size[0], cell_size[1]) : cell_size[0];
  if (across > 3.001 * std::max(process.bead_width, process.beam.radius))
    result.report.cautions.emplace_back(
        "The cells for stress are more than three beads wide, so thin walls are too stiff and local stresses are "
        "smeared. Compare a run with smaller cells.");
}

void describe_stages(const std::vector<Stage>& stages, const Body& body, Result& result) {
  const int dimension = body.process.dimension;
  post::TextTable table{
      "Distortion and residual stress", {"stage", "largest displacement", "at", "highest von Mises stress", "at"}, {}};
  for (const Stage& stage : stages) {
    const Extreme displacement = stage.snapshot.largest_displacement();
    const Extreme stress = stage.snapshot.largest_von_mises();
    result.summary["stress"][std::string(stage.name)] = {
        {"max_displacement_mm", units::length.show(displacement.value)},
        {"max_von_mises_MPa", units::stress.show(stress.value)}};
    table.rows.push_back({std::string(stage.name), millimetres(displacement.value),
                          thermal::place_text(displacement.place, dimension), units::stress.format(stress.value, 4),
                          thermal::place_text(stress.place, dimension)});
  }
  add_probes(stages, body, result);

  // The part is more distorted in later stages, so an earlier one must not pass for the answer.
  if (result.failure.empty()) lead_with_distortion(stages, body, result);
  if (post::Plot plot = bow_plot(stages, body.process); !plot.series.empty())
    result.report.parts.emplace(result.report.parts.begin(), std::move(plot));
  result.report.parts.emplace(result.report.parts.begin(), std::move(table));
}

}  // namespace lamina::distortion
