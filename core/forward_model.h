#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/case.h"
#include "core/communicator.h"
#include "core/progress.h"

namespace lamina {

/// What a forward model gives: its values, or why there are none.
struct Response {
  std::vector<double> values;
  std::string failure;

  [[nodiscard]] bool ok() const { return failure.empty(); }
};

/// Named parameters in, a response out. Sampling, fitting and studies know a simulation only as this.
class ForwardModel {
public:
  virtual ~ForwardModel() = default;
  /// Solves on the ranks of `communicator`, which all get the response.
  [[nodiscard]] virtual Response run(const Parameters& parameters, const Communicator& communicator) = 0;
};

/// Deals `count` jobs out among the ranks and calls `job` with the number of each that falls to this rank.
/// An exception in any job is thrown on all ranks.
void share_jobs(std::size_t count, const Communicator& communicator, Progress& progress,
                const std::function<void(std::size_t)>& job);

/// Runs each set of parameters whole on one rank. All ranks get all the responses.
[[nodiscard]] std::vector<Response> run_all(ForwardModel& model, const std::vector<Parameters>& sets,
                                            const Communicator& communicator);

}  // namespace lamina
