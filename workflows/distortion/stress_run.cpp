#include "workflows/distortion/stress_run.h"

#include "fem/distortion/grid_lines.h"
#include "fem/thermal/monitors/point_sampler.h"
#include "fem/thermal/saved_part.h"
#include "postprocess/vtk_series.h"
#include "workflows/distortion/keys.h"
#include "workflows/distortion/stress_fields.h"
#include "workflows/distortion/stress_report.h"

namespace lamina::distortion {

// Stored checkpoints hold these names.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StressState, looked_at, solved_at, increments, failure)

namespace {

/// The case as a body that is ready to be heated.
struct Model {
  Model(const Process& process, const Job& job, Result& result)
      : setup(read_setup(result.input, process, result.report)),
        mesh(choose_layout(process, setup)),
        body(process, setup, mesh.layout, job.ranks) {
    describe_discretisation(body, mesh.cell_size, Increments(process, setup.travel), job.only_checks, result);
  }

  Setup setup;
  SizedLayout mesh;
  Body body;
};

}  // namespace

class StressRun::Active final : public FieldObserver {
public:
  Active(thermal::HeatSolver& heat_solver, const Job& own_job, Result& own_result)
      : heat(heat_solver),
        job(own_job),
        result(own_result),
        model(heat.process(), job, result),
        solver(model.body, [this] { return sample(); }),
        sampler_(heat, places()) {}

  void follow() {
    const Stopwatch watch;
    solver.follow(heat.state().time);
    seconds += watch.seconds();
  }

  [[nodiscard]] bool has_just_looked() const { return solver.state().looked_at == heat.state().time; }

  bool wants(double time) override {
    follow();
    keen_.clear();
    std::ranges::copy_if(pictures, std::back_inserter(keen_), [&](FieldObserver* one) { return one->wants(time); });
    return !keen_.empty();
  }

  void observe(const FieldView& view) override {
    const FieldView all = solver.state().failure.empty() ? fields.added_to(view, solver.snapshot()) : view;
    for (FieldObserver* picture : keen_) picture->observe(all);
  }

  thermal::HeatSolver& heat;
  const Job& job;
  Result& result;
  Model model;
  StressSolver solver;
  Observers pictures;
  StressFields fields;
  double seconds = 0;
  bool waits_for_a_look = true;  ///< before it is saved

private:
  [[nodiscard]] std::vector<Point> places() const {
    std::vector<Point> places;
    for (const Filling& filling : model.body.fillings) {
      if (filling.share > 0) places.push_back(filling.place);
    }
    return places;
  }

  Temperatures sample() {
    const auto [now, peak] = sampler_.take();
    const std::vector<double> none(model.body.fillings.size(), NAN);
    Temperatures all{none, none};
    for (std::size_t point = 0, place = 0; point < none.size(); ++point) {
      if (model.body.fillings[point].share == 0) continue;
      all.now[point] = now[place];
      all.peak[point] = peak[place++];
    }
    return all;
  }

  thermal::PointSampler sampler_;
  Observers keen_;
};

void check_stress(const Process& process, const Job& job, Result& result) {
  if (asks_for_stress(result.input)) (void)Model(process, job, result);
}

StressRun::StressRun(thermal::HeatSolver& heat, const Job& job, Result& result)
    : active_(asks_for_stress(result.input) ? std::make_unique<Active>(heat, job, result) : nullptr) {}

StressRun::~StressRun() = default;

Observers StressRun::shown_with(Observers pictures) {
  if (!active_) return pictures;
  active_->pictures = std::move(pictures);
  return {active_.get()};
}

void StressRun::follow() {
  if (!active_) return;
  active_->follow();
  if (active_->has_just_looked()) active_->waits_for_a_look = active_->heat.can_be_saved();
}

bool StressRun::can_be_saved() const {
  return !active_ || active_->has_just_looked() || !active_->waits_for_a_look ||
         !active_->solver.state().failure.empty();
}

void StressRun::save_to(Json& state) const {
  if (active_) state["stress"] = nlohmann::json(active_->solver.state());
}

std::vector<CheckpointBlock> StressRun::saved_with(std::vector<CheckpointBlock> blocks) {
  if (!active_) return blocks;
  const std::vector<SavedCell> cells = active_->solver.save(active_->heat.state().time);
  blocks.push_back({{{"stress", active_->model.body.forest.all_cells}}, thermal::pack("stress", cells).bytes});
  return blocks;
}

void StressRun::restore(const CheckpointFile& file) {
  if (!active_) return;
  file.read_blocks(is_own, [&](std::string_view bytes) {
    active_->solver.restore(thermal::unpack<SavedCell>({"stress", std::string(bytes)}));
  });
  active_->solver.resume(nlohmann::json(file.state().at("stress")).get<StressState>());
}

void StressRun::finish() {
  if (!active_) return;
  const Stopwatch watch;
  const Job& job = active_->job;
  const Body& body = active_->model.body;
  Result& result = active_->result;
  StressSolver& solver = active_->solver;
  std::vector<Stage> stages;
  const auto note = [&](std::string_view name, std::string_view text) {
    if (solver.state().failure.empty()) stages.push_back({name, text, solver.snapshot()});
  };
  solver.cool();
  note("cooled", "after cooling");
  solver.release();
  note("released", body.setup.clamps.empty() ? "after cooling" : "after release");
  if (body.setup.cut_height) {
    solver.cut(*body.setup.cut_height);
    note("cut", "after the cut");
  }

  result.failure = solver.state().failure;
  result.summary["seconds"]["stress"] = job.ranks.max(active_->seconds + watch.seconds());
  result.summary["stress"].update({{"increments", solver.state().increments}, {"iterations", solver.iterations()}});
  if (stages.empty()) return;
  describe_stages(stages, body, result);
  if (job.folder.empty() || result.input.integer(lamina::keys::field_frames) == 0) return;
  job.ranks.on_root([&] {
    post::VtkSeries files(job.folder / "stages", post::Frames({}, 0), Communicator::self());
    for (std::size_t stage = 0; stage < stages.size(); ++stage)
      files.observe(active_->fields.alone(stages[stage].snapshot, static_cast<double>(stage)));
  });
}

}  // namespace lamina::distortion
