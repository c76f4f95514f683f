#include "fem/tensile/solver.h"

#include "fem/tensile/fields.h"
#include "fem/tensile/loading.h"
#include "fem/tensile/material.h"
#include "fem/tensile/recorder.h"
#include "fem/tensile/symmetry.h"

namespace lamina::tensile {

Solver::Solver(const Case& input, const Communicator& communicator)
    : specimen_(read_specimen(input)),
      mesh_(make_mesh(specimen_, communicator)),
      equilibrium_(std::make_unique<mechanics::Equilibrium>(mesh_, mesh_.constraints, read_linear_solver(input))) {
  if (input.has(keys::law) && has_directions(input, specimen_material()))
    (void)as_tested(Material(input), input, mesh_);
}

Solver::~Solver() = default;

SimulatedCurve Solver::run(const Case& input, const Observers& observers, Progress& progress) {
  return run(input, Material(input), observers, progress);
}

SimulatedCurve Solver::run(const Case& input, const materials::Material& material, const Observers& observers,
                           Progress& progress) {
  return follow(input, material, {}, nullptr, observers, progress);
}

SimulatedCurve Solver::differentiate(const Case& input, const materials::Material& material,
                                     const std::vector<mechanics::MaterialChange>& changes) {
  Progress silent;
  return follow(input, material, changes, nullptr, {}, silent);
}

SimulatedCurve Solver::trace(const Case& input, const materials::Material& material, FlowHistory& history) {
  Progress silent;
  SimulatedCurve curve = follow(input, material, {}, &history, {}, silent);
  history.drop_quiet_cells();
  return curve;
}

SimulatedCurve Solver::follow(const Case& input, const materials::Material& given,
                              std::vector<mechanics::MaterialChange> changes, FlowHistory* history,
                              const Observers& observers, Progress& progress) {
  const materials::Material material = as_tested(given, input, mesh_);
  for (mechanics::MaterialChange& change : changes) change.material = as_tested(change.material, input, mesh_);
  mechanics::Sensitivity sensitivity(*equilibrium_, material, std::move(changes));
  const Loading loading = read_loading(input);
  // A beam deflects by L² / 6h times the strain of its faces.
  const double slenderness = specimen_.kind == TestKind::bending ? mesh_.length / (6 * specimen_.thickness) : 1;
  mechanics::LoadStepper stepper(
      *equilibrium_, material,
      {slenderness * mesh_.length, loading.speed, loading.tolerance, mesh_.first_mode, specimen_.is_uniform()});
  Recorder recorder(mesh_, specimen_.is_uniform());
  SimulatedCurve& curve = recorder.curve;
  std::optional<Fields> fields;
  const auto publish = [&] {
    recorder.add_point(stepper.state(), stepper.load());
    recorder.add_derivatives(sensitivity);
    const double time = units::length.show(stepper.load());
    // The break takes the place of the last frame.
    offer(observers, stepper.has_broken() ? units::length.show(loading.displacements.back()) : time, [&] {
      return (fields ? *fields : fields.emplace(mesh_, material.failure.get())).view(stepper.state(), time);
    });
  };
  const auto watch = [&](const mechanics::AcceptedStep& step) {
    recorder.watch(step);
    if (history != nullptr) recorder.add_flow(step, *history);
    if (!sensitivity.follow(step)) curve.failure = "the tangent is singular, so the curve has no derivatives";
  };

  publish();
  for (const double target : loading.displacements) {
    if (!stepper.advance_to(target, watch)) {
      curve.failure =
          fmt::format("no equilibrium was found past a displacement of {}, where the plastic strain is up to {:.3g}",
                      units::length.format(stepper.load()), curve.max_plastic_strain.back());
      break;
    }
    if (stepper.load() > curve.displacement.back()) publish();
    curve.has_broken = stepper.has_broken();
    if (curve.has_broken) break;
    progress.update(target / loading.displacements.back());
  }
  curve.steps = stepper.steps();
  curve.iterations = stepper.iterations();
  return std::move(curve);
}

}  // namespace lamina::tensile
