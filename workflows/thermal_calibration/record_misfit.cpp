#include "workflows/thermal_calibration/record_misfit.h"

#include <numeric>

#include "fem/thermal/heat_solver.h"
#include "workflows/thermal/run_output.h"
#include "workflows/thermal/schema.h"

namespace lamina::thermal {
namespace {

constexpr std::size_t most_rows = 5000;
constexpr double independent_rows = 20;  // a history counts as so many measurements, however fast it was sampled

}  // namespace

std::vector<double> allowed_errors(const std::vector<Record>& records, const Case& input) {
  double widest = 1;
  for (const Record& record : records) {
    if (!record.is_size) widest = std::max(widest, std::ranges::max(record.values) - std::ranges::min(record.values));
  }
  std::vector<double> errors;
  for (const Record& record : records)
    errors.push_back(record.is_size ? input.number(keys::size_error) * std::max(std::ranges::max(record.values), 1e-6)
                                    : input.number(keys::temperature_error) * widest);
  return errors;
}

RecordMisfit::RecordMisfit(Case input, std::vector<Record> records, const Solved& start, const Range& offsets)
    : input_(std::move(input)) {
  const std::vector<double>& times = start.probes[0].values;
  for (const Record& record : records) {
    Record& kept = records_.emplace_back(record);
    if (record.times.empty()) continue;
    const std::vector<double>& solved = (record.is_size ? start.pool : start.probes)[record.column].values;
    const auto born = static_cast<std::size_t>(
        std::ranges::find_if(solved, [](double value) { return !std::isnan(value); }) - solved.begin());
    const auto first =
        std::ranges::lower_bound(record.times,
                                 born == 0 ? offsets.low : (born < times.size() ? times[born] : 1e30) + offsets.high) -
        record.times.begin();
    const auto end = std::ranges::upper_bound(record.times, times.back() + offsets.low) - record.times.begin();
    if (end <= first)
      throw input_error(
          "no row of the record of {} falls into the run, which lasts {}; set calibration.time_offset or end_time",
          record.name, units::time.format(times.back()));
    kept.times.clear();
    kept.values.clear();
    for (auto row = first; row < end; row += (end - first) / static_cast<long>(most_rows) + 1) {
      kept.times.push_back(record.times[row]);
      kept.values.push_back(record.values[row]);
    }
  }
  const std::vector<double> errors = allowed_errors(records_, input_);
  for (std::size_t i = 0; i < records_.size(); ++i)
    weights_.push_back(std::sqrt(std::min(1.0, independent_rows / static_cast<double>(records_[i].values.size()))) /
                       errors[i]);
}

RecordMisfit::Solved RecordMisfit::solve(const Case& input, const Communicator& ranks) {
  const Process process(input);
  const Mesh mesh = make_mesh(process, ranks, Listing::if_needed);
  RunOutput output(input, process, mesh, {});
  Progress silent;
  simulate(mesh, process, output.monitors(), {}, silent);
  Solved solved{output.probe_table(), output.pool_history().table(), {}};
  for (const double time : solved.pool[0].values) {
    const Pass& pass = process.path.passes()[process.path.pass_at(time)];
    const double share = (time - pass.start_time) / (std::min(pass.end_time, process.end_time) - pass.start_time);
    solved.is_steady.push_back(share >= 0.5 && share <= 0.9);
  }
  return solved;
}

std::vector<double> RecordMisfit::values_at(const Record& record, const Solved& solved, double offset) {
  const Table& table = record.is_size ? solved.pool : solved.probes;
  std::vector<double> history = table[record.column].values;
  if (record.times.empty()) {
    const auto rows = static_cast<double>(std::ranges::count(solved.is_steady, true));
    if (rows == 0)
      throw input_error(
          "no output time falls into the second half of a pass, where the pool is measured; shorten output.interval");
    return std::vector(record.values.size(),
                       std::inner_product(history.begin(), history.end(), solved.is_steady.begin(), 0.0) / rows);
  }
  // Other settings may bring the material a little later than the first did.
  for (std::size_t row = history.size() - 1; row > 0; --row)
    history[row - 1] = std::isnan(history[row - 1]) ? history[row] : history[row - 1];
  std::vector<double> values;
  for (const double time : record.times) values.push_back(interpolate(table[0].values, history, time - offset));
  return values;
}

std::vector<double> RecordMisfit::residuals(const Solved& solved, double offset) const {
  std::vector<double> all;
  for (std::size_t i = 0; i < records_.size(); ++i) {
    std::ranges::transform(values_at(records_[i], solved, offset), records_[i].values, std::back_inserter(all),
                           [&](double value, double measured) { return weights_[i] * (value - measured); });
  }
  return all;
}

Response RecordMisfit::run(const Parameters& parameters, const Communicator& communicator) {
  try {
    const Case here = input_.with(parameters);
    Response response{residuals(solve(here, communicator), here.number(keys::time_offset)), ""};
    if (std::ranges::any_of(response.values, [](double value) { return std::isnan(value); }))
      response.failure = "a probe never has material";
    return response;
  } catch (const Error& error) {
    return {{}, error.what()};
  }
}

}  // namespace lamina::thermal
