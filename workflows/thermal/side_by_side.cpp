#include "workflows/thermal/side_by_side.h"

#include "fem/thermal/solver.h"

namespace lamina::thermal {
namespace {

/// Takes the solver's field, and shows it to others beside the surrogate's.
class Junction final : public FieldObserver {
public:
  Junction(Playback& playback, Observers observers) : playback_(playback), observers_(std::move(observers)) {}

  void observe(const FieldView& solved) override {
    const auto truth = solved.point_fields.front().values;
    for (const double value : truth) hottest = std::fmax(hottest, value);
    const Stopwatch watch;
    offer(observers_, solved.time, [&] {
      FieldView both = playback_.whole_field(solved.time);
      difference_.resize(truth.size());
      std::ranges::transform(both.point_fields.front().values, truth, difference_.begin(), std::minus{});
      both.point_fields.insert(both.point_fields.end(), {{"solver", truth}, {"difference", difference_}});
      return both;
    });
    seconds += watch.seconds();
  }

  double hottest = 0;
  double seconds = 0;

private:
  Playback& playback_;
  Observers observers_;
  std::vector<double> difference_;
};

}  // namespace

SideBySide::SideBySide(const Case& input, const Process& process, const Mesh& mesh, const FieldModel& model,
                       const PoolSize& pool, const Job& job)
    : solver(input, process, mesh, job, Recording::Shown::in_report), surrogate(input, process, mesh, job) {
  Playback playback(model, mesh, process);
  Junction junction(playback, surrogate.pictures());
  Observers observers = solver.all();
  observers.push_back(&junction);
  const Stopwatch watch;
  Progress progress = job.progress("running the solver beside the surrogate");
  simulate(mesh, process, observers, progress);
  solver_seconds = mesh.communicator.max(watch.seconds() - junction.seconds);
  Progress silent;
  playback.run(surrogate.histories(), surrogate.probed_points(), pool, {}, silent);
  surrogate_seconds = mesh.communicator.max(watch.seconds()) - solver_seconds;
  hottest_in_solver = mesh.communicator.max(junction.hottest);
  hottest = mesh.communicator.max(playback.hottest());
  coldest = mesh.communicator.min(playback.coldest());
}

}  // namespace lamina::thermal
