#include "workflows/thermal_surrogate/solver_comparison.h"

#include "fem/thermal/heat_solver.h"

namespace lamina::thermal {
namespace {

/// Takes the solver's field, and shows it to others beside the surrogate's.
class DifferenceObserver final : public FieldObserver {
public:
  DifferenceObserver(SurrogateRun& prediction, Observers observers)
      : prediction_(prediction), observers_(std::move(observers)) {}

  void observe(const FieldView& solved) override {
    const auto truth = solved.point_field(temperature_field);
    for (const double value : truth) hottest = std::fmax(hottest, value);
    const Stopwatch watch;
    offer(observers_, solved.time, [&] {
      FieldView both = prediction_.whole_field(solved.time);
      difference_.resize(truth.size());
      std::ranges::transform(both.point_field(temperature_field), truth, difference_.begin(), std::minus{});
      both.point_fields.insert(both.point_fields.end(), {{"solver", truth}, {"difference", difference_}});
      return both;
    });
    seconds += watch.seconds();
  }

  double hottest = 0;
  double seconds = 0;

private:
  SurrogateRun& prediction_;
  Observers observers_;
  std::vector<double> difference_;
};

}  // namespace

SolverComparison::SolverComparison(const Case& input, const Process& process, const Mesh& mesh, const FieldModel& model,
                                   const PoolSize& pool, const Job& job)
    : solver(input, process, mesh, job, RunOutput::Shown::in_report), surrogate(input, process, mesh, job) {
  SurrogateRun prediction(model, mesh, process);
  DifferenceObserver difference(prediction, surrogate.pictures());
  const Stopwatch watch;
  Progress progress = job.progress("running the solver beside the surrogate");
  simulate(mesh, process, solver.monitors(), {&difference}, progress);
  solver_seconds = mesh.communicator.max(watch.seconds() - difference.seconds);
  Progress silent;
  prediction.run(surrogate.monitors(), surrogate.probed_nodes(), pool, {}, silent);
  surrogate_seconds = mesh.communicator.max(watch.seconds()) - solver_seconds;
  hottest_in_solver = mesh.communicator.max(difference.hottest);
  hottest = mesh.communicator.max(prediction.hottest());
  coldest = mesh.communicator.min(prediction.coldest());
}

}  // namespace lamina::thermal
