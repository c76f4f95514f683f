#include "workflows/thermal/recording.h"

#include "core/memory.h"
#include "workflows/thermal/schema.h"

namespace lamina::thermal {
namespace {

/// The upright section through the path.
Box section_of(const Process& process) {
  Box box = process.substrate;
  const Pass& top = process.path.passes().back();
  box.high[process.up()] = top.from[process.up()];
  if (process.dimension == 2) return box;
  for (int a = 0; a < 2; ++a) {
    if (std::abs(top.direction[a]) < 1e-9) box.low[a] = box.high[a] = top.from[a];
  }
  if (box.low[0] < box.high[0] && box.low[1] < box.high[1]) {
    std::copy_n(top.from.begin(), 2, box.low.begin());
    std::copy_n(top.position(top.end_time).begin(), 2, box.high.begin());
  }
  return box;
}

}  // namespace

std::vector<Point> probe_places(const Case& input, int dimension) {
  std::vector<Point> places;
  for (const Key& key : input.members(keys::probes))
    std::ranges::copy(input.numbers(key, dimension), places.emplace_back().begin());
  return places;
}

Mesh make_mesh(const Process& process, const Communicator& ranks) {
  Lattice lattice(process);
  require_memory(lattice.cells() * 1000 / ranks.size(), fmt::format("a mesh of {:.3g} cells", lattice.cells()),
                 "raise mesh.cell_size, or use more nodes");
  return {std::move(lattice), ranks};
}

Recording::Recording(const Case& input, const Process& process, const Mesh& mesh, const Job& job, Shown shown)
    : process_(process),
      mesh_(mesh),
      probes_(mesh.view(), probe_places(input, process.dimension)),
      melt_pool_(process) {
  const std::vector<Key> probes = input.members(keys::probes);
  for (const Key& key : probes) names_.push_back(keys::probes.member(key.name).value_or(""));
  for (const std::size_t lost : probes_.outside(mesh.communicator)) {
    throw input.error(
        probes[lost],
        "there is never material here; height is the last coordinate, and the substrate runs from {} to {}",
        units::length.format(process.substrate.low[process.up()]),
        units::length.format(process.substrate.high[process.up()]));
  }
  if (shown == Shown::everywhere) catalyst_ = open_scripts(job, mesh.communicator);
  const auto frames = static_cast<std::size_t>(input.integer(lamina::keys::field_frames));
  if (job.folder.empty() || frames == 0) return;
  const Box section = section_of(process);
  if (shown == Shown::everywhere)
    files_.emplace(job.folder, post::Frames(process.output_times(), frames), mesh.communicator);
  camera_.emplace(mesh.view(), section.low, section.high,
                  post::Frames(process.output_times(), std::min<std::size_t>(frames, 60)));
}

Observers Recording::pictures() {
  Observers observers;
  if (files_) observers.push_back(&*files_);
  if (camera_) observers.push_back(&*camera_);
  if (catalyst_) observers.push_back(catalyst_.get());
  return observers;
}

Observers Recording::all() {
  Observers observers = histories();
  std::ranges::copy(pictures(), std::back_inserter(observers));
  return observers;
}

Table Recording::probe_table() const {
  const std::vector<double> values = probes_.values(mesh_.communicator);
  Table table{{"time", units::time, probes_.times()}};
  for (const std::string& name : names_) table.push_back({name, units::temperature, {}});
  for (std::size_t i = 0; i < values.size(); ++i) table[1 + i % names_.size()].values.push_back(values[i]);
  return table;
}

std::optional<post::Movie> Recording::movie(std::string title) const {
  if (!camera_) return {};
  return camera_->movie(std::move(title), std::min(process_.alloys.back().liquidus, 1e9), mesh_.communicator);
}

void Recording::describe(Result& result) const {
  close(result);
  const Table probes = probe_table();
  const Table pool = melt_pool_table();
  result.files["probes.csv"] = to_csv(probes);
  result.files["melt_pool.csv"] = to_csv(pool);
  if (auto field = movie("Temperature along the path")) result.report.parts.emplace_back(std::move(*field));

  post::Plot histories{"Probes", {"time", units::time}, {"temperature", units::temperature}, {}};
  for (const Column& column : std::span(probes).subspan(1))
    histories.series.push_back({column.name, probes[0].values, column.values});
  if (!names_.empty()) result.report.parts.emplace_back(histories);

  post::Plot sizes{"Melt pool", {"time", units::time}, {"size", units::length}, {}};
  std::vector<std::string> largest;
  for (const Column& column : std::span(pool).subspan(1)) {
    if (process_.dimension == 2 && column.name == "width") continue;
    sizes.series.push_back({column.name, pool[0].values, column.values});
    largest.push_back(fmt::format("{} {}", column.name, units::length.format(std::ranges::max(column.values), 3)));
    result.summary["melt_pool"][fmt::format("max_{}_mm", column.name)] =
        units::length.show(std::ranges::max(column.values));
  }
  if (std::ranges::max(pool[1].values) > 0) {
    result.report.answer.push_back(fmt::format("Melt pool at its largest: {}.", fmt::join(largest, ", ")));
    result.report.parts.emplace_back(sizes);
  } else if (std::isfinite(process_.alloys.back().liquidus)) {
    result.report.cautions.emplace_back("Nothing is molten at any output time.");
  }
}

}  // namespace lamina::thermal
