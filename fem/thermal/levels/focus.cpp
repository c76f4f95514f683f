#include "fem/thermal/levels/focus.h"

#include "fem/thermal/stepping/step_limits.h"

namespace lamina::thermal {
namespace {

constexpr double steps_in_focus = 128;

Focus focus_of_beam(double time, double stable, const Process& process) {
  auto passes = std::span(process.path.passes()).subspan(process.path.pass_at(time + 2 * time_tolerance));
  double dark_since = 0;
  if (time >= passes.front().end_time - time_tolerance) {
    dark_since = passes.front().end_time;
    passes = passes.subspan(1);
  }
  if (passes.empty() || time < passes.front().start_time - time_tolerance) {
    const double until = time + std::max(steps_in_focus * stable, (time - dark_since) / 4);
    return {passes.empty() ? until : std::min(until, passes.front().start_time)};
  }
  Focus focus{time + steps_in_focus * std::min(stable, crossing_time(process.beam, passes.data()) / 4)};
  for (const Pass& pass : passes) {
    if (pass.start_time >= focus.until) break;
    if (&pass != passes.data() && (pass.layer != passes.front().layer || !focus.box.holds(pass.from))) {
      focus.until = pass.start_time;
      break;
    }
    for (const double end : {time, focus.until}) focus.box.widen(process.heated_box(pass.position(end)));
  }
  return focus;
}

}  // namespace

Focus focus_at(double time, double stable, const Mesh& mesh, const Process& process, std::span<const BirthEvent> births,
               double delay) {
  Focus focus = focus_of_beam(time, stable, process);
  const Lattice& lattice = mesh.lattice;
  if (focus.box.low[0] <= focus.box.high[0]) focus.box = lattice.box(lattice.cells_in(focus.box));
  for (const BirthEvent& birth : births) {
    if (birth.time + delay >= focus.until && birth.time + delay > time + time_tolerance) break;
    focus.box.widen(lattice.box(birth.cell));
  }
  return focus;
}

}  // namespace lamina::thermal
