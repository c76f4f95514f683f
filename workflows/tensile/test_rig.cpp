#include "workflows/tensile/test_rig.h"

#include <numeric>

#include "core/forward_model.h"
#include "core/gather_records.h"

namespace lamina::tensile {

std::vector<Json> TestRig::run_all(const std::vector<Case>& specimens,
                                   const std::function<Json(std::size_t, Solver&)>& run) {
  // Solids cost most, and uniform bars next to nothing.
  std::vector<int> costs;
  for (const Case& input : specimens) {
    const Specimen specimen = read_specimen(input);
    costs.push_back(specimen.is_uniform() ? 0 : specimen.dimension());
  }
  std::vector<std::size_t> order(specimens.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return costs[i]; });

  NumberedRecords<Json> own;
  Progress silent;
  share_jobs(order.size(), job_.ranks, silent, [&](std::size_t turn) {
    const Case& input = specimens[order[turn]];
    auto solver = std::ranges::find_if(solvers_, [&](const auto& known) { return known->suits(input); });
    if (solver == solvers_.end())
      solver = solvers_.insert(solver, std::make_unique<Solver>(input, Communicator::self()));
    own[order[turn]] = run(order[turn], **solver);
  });
  simulations_ += static_cast<int>(specimens.size());
  std::vector<Json> outcomes;
  for (auto& [index, outcome] : gather_records(std::move(own), job_.ranks)) outcomes.push_back(std::move(outcome));
  return outcomes;
}

}  // namespace lamina::tensile
