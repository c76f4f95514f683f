#include "fem/materials/temperature.h"
#include "fem/tensile/loading.h"
#include "fem/tensile/material.h"
#include "fem/tensile/solver.h"
#include "postprocess/vtk_series.h"
#include "workflows/in_situ.h"
#include "workflows/tensile/commands.h"
#include "workflows/tensile/material_file.h"
#include "workflows/tensile/test_report.h"

namespace lamina::tensile {

Result simulate(const Case& given, const Job& job) {
  const Stopwatch watch;
  Result result(with_shape_dimensions(with_material_file(given)));
  const Case& input = result.input;
  const Material material(input);
  std::vector<double> times{0};
  for (const double displacement : read_loading(input).displacements) times.push_back(units::length.show(displacement));
  Solver solver(input, job.ranks);
  const Mesh& mesh = solver.mesh();
  result.report.title =
      std::array{"Tensile", "Compression", "Shear", "Bending"}[static_cast<std::size_t>(solver.specimen().kind)] +
      std::string(" test");
  result.report.notes.push_back(
      fmt::format("{} cells with {} unknowns{}; {} points on the curve.", mesh.all_cells, mesh.all_unknowns,
                  mesh.is_mirrored[0] ? ", using the specimen's symmetry" : "", times.size() - 1));
  if (job.only_checks) {
    result.report.answer = {"The case is sound."};
    return result;
  }

  // Every rank solves a small mesh whole, and then only the root shows it.
  const bool shows = !job.folder.empty() && (mesh.communicator.size() > 1 || job.ranks.is_root());
  post::VtkSeries files(job.folder,
                        {times, shows ? static_cast<std::size_t>(input.integer(lamina::keys::field_frames)) : 0},
                        mesh.communicator);
  Progress progress = job.progress("pulling");
  SimulatedCurve test;
  std::unique_ptr<post::Catalyst> catalyst;
  const auto pull = [&] {
    if (shows) catalyst = open_scripts(job, mesh.communicator);
    test = solver.run(input, catalyst ? Observers{&files, catalyst.get()} : Observers{&files}, progress);
  };
  // A rank that fails in a shared solve cannot meet the others, which wait for its messages.
  if (mesh.communicator.size() > 1) {
    pull();
  } else {
    job.ranks.together(pull);
  }

  result.summary = {
      {"seconds", {{"simulate", seconds_of(watch, job)}}}, {"cells", mesh.all_cells}, {"unknowns", mesh.all_unknowns}};
  close_scripts(catalyst.get(), result);
  describe_test(test, at_temperature(material, read_temperature(input)), result);
  return result;
}

}  // namespace lamina::tensile
