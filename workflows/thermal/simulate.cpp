#include "fem/thermal/solver.h"
#include "workflows/thermal/commands.h"
#include "workflows/thermal/recording.h"

namespace lamina::thermal {
namespace {

post::Plot energy_plot(const Outcome& outcome) {
  constexpr Dimension energy{"energy", "J", "kJ", 1e3};
  post::Plot plot{"Energy balance",
                  {"time", units::time},
                  {"heat since the start", energy},
                  {},
                  "What is absorbed or fed is either stored or lost."};
  for (const auto& [name, part] : {std::pair("absorbed", &Energy::absorbed),
                                   {"fed with new material", &Energy::fed},
                                   {"stored", &Energy::stored},
                                   {"lost", &Energy::lost}}) {
    post::Series& series = plot.series.emplace_back(post::Series{name, outcome.balance_times, {}});
    for (const Energy& balance : outcome.balances) series.y.push_back(balance.*part);
  }
  return plot;
}

}  // namespace

Result simulate(const Case& input, const Job& job) {
  const Stopwatch watch;
  Result result(input);
  const Process process(input);
  const Mesh mesh = make_mesh(process, job.ranks);
  Recording recording(input, process, mesh, job);
  result.report.title = "Deposition";
  result.report.notes.push_back(fmt::format("{} nodes in {}D; {} pass(es) in {}, with {} output times.", mesh.all_nodes,
                                            process.dimension, process.path.passes().size(),
                                            units::time.format(process.end_time), process.output_times().size()));
  if (job.only_checks) {
    result.report.answer = {"The case is sound."};
    return result;
  }

  Progress progress = job.progress("depositing");
  const Outcome outcome = simulate(mesh, process, recording.all(), progress);
  const auto [coldest, hottest] = outcome.temperatures;
  result.summary = {{"seconds", {{"simulate", seconds_of(watch, job)}}},
                    {"nodes", mesh.all_nodes},
                    {"steps", outcome.steps},
                    {"energy_error", outcome.balances.back().error()},
                    {"min_temperature_K", coldest},
                    {"max_temperature_K", hottest}};
  result.report.answer.push_back(fmt::format("Temperatures from {:.0f} to {:.0f} K; energy is conserved to {:.1e}.",
                                             coldest, hottest, outcome.balances.back().error()));
  if (const double boiling = process.alloys.back().boiling_point; hottest > boiling) {
    result.report.cautions.push_back(
        fmt::format("The pool passes the boiling point, {:.0f} K. A conduction model is not true there.", boiling));
  }
  recording.describe(result);
  result.report.parts.emplace_back(energy_plot(outcome));
  return result;
}

}  // namespace lamina::thermal
