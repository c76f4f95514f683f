#include "workflows/thermal/commands.h"
#include "workflows/thermal/run_output.h"
#include "workflows/thermal/schema.h"
#include "workflows/thermal_surrogate/prediction.h"

namespace lamina::thermal {

Result predict(const Case& given, const Job& job) {
  const StoredSurrogate surrogate(given);
  const Case& input = surrogate.asked;
  Result result(input);
  const Stopwatch watch;
  const Process process(input);
  const Mesh mesh = make_mesh(process, job.ranks);
  result.report.title = "Deposition, from the surrogate";
  result.report.cautions = surrogate.cautions;
  result.report.notes.push_back(fmt::format("{} nodes in {}D, with {} output times.", mesh.all_nodes, process.dimension,
                                            process.output_times().size()));
  if (job.only_checks) {
    (void)RunOutput(input, process, mesh, job);
    result.report.answer = {"The model can answer this case."};
  } else if (input.flag(keys::verify)) {
    predict_and_verify(surrogate, process, mesh, job, result);
  } else {
    predict_alone(surrogate, process, mesh, watch, job, result);
  }
  return result;
}

}  // namespace lamina::thermal
