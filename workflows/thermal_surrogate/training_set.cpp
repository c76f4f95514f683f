#include "workflows/thermal_surrogate/training_set.h"

#include "core/forward_model.h"
#include "fem/thermal/heat_solver.h"
#include "fem/thermal/monitors/melt_pool.h"
#include "workflows/thermal/schema.h"

namespace lamina::thermal {
namespace {

constexpr std::size_t rows_at_once = 10'240;

HoldOut read_hold_out(const Case& input, bool varies) {
  const bool gives_layers = input.has(keys::training_layers);
  if (!input.has(keys::hold_out)) return gives_layers ? HoldOut::layers : (varies ? HoldOut::runs : HoldOut::rows);
  const std::vector<Choice>& choices = keys::hold_out.choices;
  const auto held_out = static_cast<HoldOut>(&choose(choices, input.text(keys::hold_out)) - choices.data());
  if (held_out == HoldOut::runs && !varies)
    throw input.error(keys::hold_out, "there is only one run; give training.vary");
  if (held_out != HoldOut::layers && gives_layers)
    throw input.error(keys::training_layers, "this goes with hold_out = \"layers\"");
  return held_out;
}

}  // namespace

const std::string& name_of(HoldOut held_out) { return keys::hold_out.choices[static_cast<std::size_t>(held_out)].name; }

FieldTrainingSet::FieldTrainingSet(const Case& input)
    : ranges(input.ranges(lamina::keys::vary)),
      held_out(read_hold_out(input, !ranges.empty())),
      input_(input),
      features_(choose(feature_sets(), input.text(keys::features))) {
  for (const Range& range : ranges) {
    if (range.name.starts_with("training.") || range.name.starts_with("output."))
      throw input.error(lamina::keys::vary, "{} is not a key of the process", range.name);
  }
  if (ranges.empty()) runs.emplace_back();
  for (const bool is_validation : {false, true}) {
    if (ranges.empty() || (is_validation && held_out != HoldOut::runs)) break;
    first_validation_run = runs.size();
    for (const auto& point : design_of(input, ranges.size(), is_validation))
      runs.push_back(calibration::parameters_at(point, ranges));
  }
  validation_runs = runs.size() - first_validation_run;
  if (input.integer(keys::adaptive_runs) > 0 && held_out != HoldOut::runs)
    throw input.error(keys::adaptive_runs, "this needs training.vary, with runs held out");
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const Process process(case_of(run));
    dimension = process.dimension;
    if (validation_start(process) >= process.end_time)
      throw input.error(keys::training_layers, "no layer is left to validate on");
  }
}

double FieldTrainingSet::validation_start(const Process& process) const {
  if (held_out != HoldOut::layers) return 0;
  const auto& firsts = process.path.layers();
  const auto layers = static_cast<std::size_t>(
      input_.number_or(keys::training_layers, std::max(1.0, std::floor(2.0 * static_cast<double>(firsts.size()) / 3))));
  return layers < firsts.size() ? process.path.passes()[firsts[layers]].start_time + time_tolerance : process.end_time;
}

std::vector<double> FieldTrainingSet::settings_of(std::size_t run) const {
  std::vector<double> settings;
  for (const Parameter& parameter : runs[run]) settings.push_back(parameter.value);
  return settings;
}

RowSampler::Plan FieldTrainingSet::sampling_plan(std::size_t run, const Process& process, const Mesh& mesh) const {
  const bool by_runs = held_out == HoldOut::runs;
  const double rows = input_.number(keys::most_rows) * static_cast<double>(std::ranges::count(mesh.is_ghost, 0)) /
                      static_cast<double>(mesh.all_nodes);
  const auto budget = [&](std::size_t among) {
    return static_cast<std::size_t>(std::ceil(rows / static_cast<double>(among)));
  };
  const std::size_t training_runs = by_runs ? first_validation_run + input_.integer(keys::adaptive_runs) : runs.size();
  const bool is_held_out = by_runs && run >= first_validation_run && run < first_validation_run + validation_runs;
  return {.run = static_cast<std::uint32_t>(run),
          .budgets = {budget(training_runs), budget(validation_runs)},
          .validation_share = held_out == HoldOut::rows ? 0.4 : (is_held_out ? 1 : 0),
          .validation_after = held_out == HoldOut::layers ? validation_start(process) : process.end_time + 1,
          .favours_hot = features_.stresses_the_pool,
          .takes_unborn = input_.flag(keys::unborn_nodes)};
}

void FieldTrainingSet::simulate_run(std::size_t run, const Communicator& ranks, Progress& progress) {
  const Process process(case_of(run));
  const Mesh mesh = make_mesh(process, ranks);
  RowSampler sampler(process, sampling_plan(run, process, mesh), random_for(input_, "rows").fork(run));
  MeltPool pool(mesh, process);
  simulate(mesh, process, {&pool}, {&sampler}, progress);
  sampler.take(0, training);
  sampler.take(1, validation);
  const PoolHistory sizes = pool.history();
  largest_pool = {std::max(largest_pool.length, std::ranges::max(sizes.length)),
                  std::max(largest_pool.width, std::ranges::max(sizes.width)),
                  std::max(largest_pool.depth, std::ranges::max(sizes.depth))};
}

void FieldTrainingSet::simulate_runs(const Job& job) {
  using Kept = std::tuple<std::vector<Sample>, std::vector<Sample>, PoolSize>;
  std::any* kept = nullptr;
  if (job.memo != nullptr) {
    // One run is simulated faster than it is worth keeping, and only a few sets of rows fit.
    const std::string name = identity();
    if (!job.memo->contains(name) && job.memo->size() >= 8) job.memo->clear();
    if (runs.size() > 1) kept = &(*job.memo)[name];
  }
  if (kept != nullptr && kept->has_value()) {
    std::tie(training, validation, largest_pool) = std::any_cast<const Kept&>(*kept);
    return;
  }
  Progress progress = job.progress("simulating");
  // Room that is never touched costs nothing, and growing by doubling would.
  for (auto* samples : {&training, &validation}) samples->reserve(input_.integer(keys::most_rows) + runs.size());
  if (runs.size() == 1) {
    simulate_run(0, job.ranks, progress);
  } else {
    Progress silent;
    share_jobs(runs.size(), job.ranks, progress,
               [&](std::size_t run) { simulate_run(run, Communicator::self(), silent); });
  }
  share_out(job);
  if (kept != nullptr) *kept = Kept(training, validation, largest_pool);
}

std::string FieldTrainingSet::identity() const {
  std::string text =
      fmt::format("{} {} {}", input_.without("training").to_toml(), name_of(held_out), features_.stresses_the_pool);
  for (const Key* key : {&keys::most_rows, &keys::training_layers, &keys::adaptive_runs, &keys::unborn_nodes})
    text += fmt::format(" {}", input_.number_or(*key, 0));
  for (const Parameters& run : runs) {
    for (const auto& [name, value] : run) text += fmt::format(" {} {}", name, value);
  }
  return text;
}

void FieldTrainingSet::add_runs(const std::vector<Parameters>& more, const Job& job) {
  const std::size_t first = runs.size();
  runs.insert(runs.end(), more.begin(), more.end());
  Progress progress = job.progress("simulating further runs");
  Progress silent;
  share_jobs(more.size(), job.ranks, progress,
             [&](std::size_t i) { simulate_run(first + i, Communicator::self(), silent); });
  share_out(job);
}

post::Matrix FieldTrainingSet::matrix_of(std::string name, const std::vector<Sample>& samples) const {
  post::Matrix matrix{std::move(name), {"x", "y", "z"}, {}};
  matrix.columns.resize(dimension);
  matrix.columns.emplace_back("time");
  for (const Range& range : ranges) matrix.columns.push_back(range.name);
  matrix.columns.insert(matrix.columns.end(), {"temperature", "chance"});
  for (const Sample& sample : samples) {
    std::ranges::copy(arguments_of({&sample, 1}), std::back_inserter(matrix.rows));
    matrix.rows.insert(matrix.rows.end(), {sample.temperature, sample.chance});
  }
  return matrix;
}

void FieldTrainingSet::share_out(const Job& job) {
  for (double* size : {&largest_pool.length, &largest_pool.width, &largest_pool.depth}) *size = job.ranks.max(*size);
  training = surrogate::deal(std::move(training), 1, job.ranks);
  validation = surrogate::deal(std::move(validation), 1, job.ranks);
}

std::vector<double> FieldTrainingSet::arguments_of(std::span<const Sample> samples) const {
  std::vector<double> rows;
  rows.reserve(samples.size() * argument_count());
  for (const Sample& sample : samples) {
    rows.insert(rows.end(), sample.place.begin(), sample.place.begin() + dimension);
    rows.push_back(sample.time);
    for (const Parameter& parameter : runs[sample.run]) rows.push_back(parameter.value);
  }
  return rows;
}

std::vector<double> FieldTrainingSet::apply(const surrogate::Model& model, const std::vector<Sample>& samples) const {
  std::vector<double> results;
  for (std::size_t first = 0; first < samples.size(); first += rows_at_once) {
    const auto some =
        model(arguments_of(std::span(samples).subspan(first, std::min(rows_at_once, samples.size() - first))));
    results.insert(results.end(), some.begin(), some.end());
  }
  return results;
}

surrogate::Dataset FieldTrainingSet::dataset_of(const surrogate::Model& features, const std::vector<Sample>& samples,
                                                std::size_t stride) const {
  surrogate::Dataset data{features(arguments_of(std::array{Sample{}})).size(), 1, {}, {}, {}};
  data.x.reserve((samples.size() / stride + 1) * data.inputs);
  std::vector<Sample> some;
  for (std::size_t i = 0; i < samples.size(); i += stride) {
    some.push_back(samples[i]);
    data.y.push_back(features_.stresses_the_pool ? std::log(samples[i].temperature) : samples[i].temperature);
    data.emphasis.push_back(samples[i].importance);
    if (some.size() < rows_at_once && i + stride < samples.size()) continue;
    const std::vector<double> values = features(arguments_of(some));
    data.x.insert(data.x.end(), values.begin(), values.end());
    some.clear();
  }
  return data;
}

}  // namespace lamina::thermal
