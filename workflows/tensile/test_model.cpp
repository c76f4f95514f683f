#include "workflows/tensile/test_model.h"

#include <algorithm>

namespace lamina::tensile {

SimulatedCurve TestModel::pull(const Parameters& parameters, const Communicator& communicator) {
  const Case input = base_.with(parameters);
  const bool may_reshape = std::ranges::any_of(parameters, [](const Parameter& p) {
    return p.name.starts_with("specimen.") || p.name.starts_with("mesh.") || p.name == "loading.angle";
  });
  if (!solver_ || communicator.handle() != communicator_ || (may_reshape && !solver_->suits(input))) {
    solver_ = std::make_unique<Solver>(input, communicator);
    communicator_ = communicator.handle();
  }
  Progress silent;
  return solver_->run(input, {}, silent);
}

Response TestModel::run(const Parameters& parameters, const Communicator& communicator) {
  const SimulatedCurve test = pull(parameters, communicator);
  if (!test.failure.empty()) return {{}, test.failure};
  if (test.has_broken) return {{}, "the specimen breaks before the end of its travel; remove material.failure"};
  return {{test.force.begin() + 1, test.force.end()}, ""};
}

}  // namespace lamina::tensile
