#include "workflows/thermal/run_output.h"

#include "fem/thermal/history/thermal_history.h"
#include "workflows/thermal/schema.h"

namespace lamina::thermal {
namespace {

/// From the last fall through 500 °C back to the one through 800 °C before it; NaN if there is none.
double t85_of(std::span<const double> times, std::span<const double> history) {
  double t85 = NAN;
  double start = NAN;
  for (std::size_t i = 1; i < times.size(); ++i) {
    const auto fall_through = [&](double level) {
      if (!(history[i - 1] > level && history[i] <= level)) return double{NAN};
      return std::lerp(times[i - 1], times[i], (history[i - 1] - level) / (history[i - 1] - history[i]));
    };
    start = std::fmax(start, fall_through(t85_start));
    if (const double end = fall_through(t85_end); end > start) t85 = end - std::exchange(start, NAN);
  }
  return t85;
}

}  // namespace

std::vector<Point> probe_places(const Case& input, int dimension) {
  std::vector<Point> places;
  for (const Key& key : input.members(keys::probes))
    std::ranges::copy(input.numbers(key, dimension), places.emplace_back().begin());
  return places;
}

void check_mesh_and_probes(const Case& input, const Communicator& ranks) {
  const Process process(input);
  (void)RunOutput(input, process, make_mesh(process, ranks, Listing::if_needed), {});
}

RunOutput::RunOutput(const Case& input, const Process& process, const Mesh& mesh, const Job& job, Shown shown)
    : process_(process), mesh_(mesh), probes_(mesh, probe_places(input, process.dimension)), melt_pool_(mesh, process) {
  const std::vector<Key> probes = input.members(keys::probes);
  for (const Key& key : probes) names_.push_back(keys::probes.member(key.name).value_or(""));
  for (std::size_t probe = 0; probe < probes.size(); ++probe) {
    if (probes_.points.has_material(probe, mesh.filling.finished)) continue;
    throw input.error(
        probes[probe],
        "there is never material here; height is the last coordinate, and the substrate runs from {} to {}",
        units::length.format(process.substrate.bounds.low[process.up()]),
        units::length.format(process.substrate.bounds.high[process.up()]));
  }
  if (shown == Shown::everywhere) catalyst_ = open_scripts(job, mesh.communicator);
  const auto frames = static_cast<std::size_t>(input.integer(lamina::keys::field_frames));
  if (job.folder.empty() || frames == 0) return;
  if (shown == Shown::everywhere)
    files_.emplace(job.folder, post::Frames(process.output_times(), frames), mesh.communicator);
  camera_.emplace(mesh, process, post::Frames(process.output_times(), std::min<std::size_t>(frames, 60)));
}

Monitors RunOutput::monitors() {
  Monitors monitors{&probes_, &melt_pool_};
  if (camera_) monitors.push_back(&*camera_);
  return monitors;
}

Observers RunOutput::pictures() {
  Observers observers;
  if (files_) observers.push_back(&*files_);
  if (catalyst_) observers.push_back(catalyst_.get());
  return observers;
}

std::array<TimeSeries*, 6> RunOutput::series() {
  return {
      &probes_.series, &melt_pool_.series, camera_ ? &camera_->series : nullptr, files_ ? &files_->series() : nullptr,
      &probes_.peaks,  &melt_pool_.peaks};
}

std::vector<TimeSeries> RunOutput::save() {
  std::vector<TimeSeries> saved;
  for (const TimeSeries* one : series())
    saved.push_back(one != nullptr ? one->merged(mesh_.communicator) : TimeSeries{});
  return saved;
}

void RunOutput::restore(const std::vector<TimeSeries>& saved) {
  const auto all = series();
  for (std::size_t i = 0; i < std::min(all.size(), saved.size()); ++i) {
    if (all[i] != nullptr) *all[i] = saved[i];
  }
}

Table RunOutput::probe_table() const {
  std::vector<double> values = probes_.series.merged(mesh_.communicator).values;
  std::ranges::replace(values, TimeSeries::unseen, NAN);
  Table table{{"time", units::time, probes_.series.times}};
  for (const std::string& name : names_) table.push_back({name, units::temperature, {}});
  for (std::size_t i = 0; i < values.size(); ++i) table[1 + i % names_.size()].values.push_back(values[i]);
  return table;
}

std::optional<post::Movie> RunOutput::movie(std::string title) const {
  if (!camera_) return {};
  return camera_->movie(std::move(title));
}

void RunOutput::describe_probes(Result& result) const {
  const Table probes = probe_table();
  const std::vector<double> peaks = probes_.peaks.merged(mesh_.communicator).values;
  result.files["probes.csv"] = to_csv(probes);
  post::Plot histories{"Probes", {"time", units::time}, {"temperature", units::temperature}, {}};
  post::TextTable figures{"At the probes", {"probe", "peak", "last t8/5"}, {}};
  for (const Column& column : std::span(probes).subspan(1)) {
    double peak = peaks[histories.series.size()] > 0 ? peaks[histories.series.size()] : NAN;
    for (const double value : column.values) peak = std::fmax(peak, value);
    const double t85 = t85_of(probes[0].values, column.values);
    histories.series.push_back({column.name, probes[0].values, column.values});
    result.summary["probes"][column.name] = {{"peak_K", peak}, {"t85_s", t85}};
    figures.rows.push_back({column.name, std::isnan(peak) ? "no material yet" : units::temperature.format(peak),
                            std::isnan(t85) ? "none" : units::time.format(t85, 3)});
  }
  if (!names_.empty()) result.report.parts.insert(result.report.parts.end(), {histories, figures});
}

void RunOutput::describe_pool(Result& result) const {
  const Table pool = pool_history().table();
  const Table most = melt_pool_.largest().table();
  result.files["melt_pool.csv"] = to_csv(pool);
  post::Plot sizes{"Melt pool", {"time", units::time}, {"size", units::length}, {}};
  std::vector<std::string> largest;
  for (std::size_t size = 1; size < pool.size(); ++size) {
    const std::string& name = pool[size].name;
    if (process_.dimension == 2 && name == "width") continue;
    sizes.series.push_back({name, pool[0].values, pool[size].values});
    largest.push_back(fmt::format("{} {}", name, units::length.format(most[size].values[0], 3)));
    result.summary["melt_pool"][fmt::format("max_{}_mm", name)] = units::length.show(most[size].values[0]);
  }
  if (most[1].values[0] > 0) {
    result.report.answer.push_back(fmt::format("Melt pool at its largest: {}.", fmt::join(largest, ", ")));
    result.report.parts.emplace_back(sizes);
  } else if (std::isfinite(process_.alloys.back().liquidus)) {
    result.report.cautions.emplace_back("Nothing melts under the beam.");
  }
}

void RunOutput::describe(Result& result) const {
  close(result);
  if (auto field = movie("Temperature in an upright section")) result.report.parts.emplace_back(std::move(*field));
  describe_probes(result);
  describe_pool(result);
}

}  // namespace lamina::thermal
