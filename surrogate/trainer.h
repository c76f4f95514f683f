#pragma once

#include <functional>
#include <vector>

#include "core/error.h"
#include "core/progress.h"
#include "core/random.h"
#include "surrogate/dataset.h"
#include "surrogate/recipe.h"
#include "surrogate/scaling.h"

namespace lamina::surrogate {

/// How far a training has come. It holds all that is needed to go on.
struct TrainingState {
  long step = 0;
  std::vector<float> weights;
  std::vector<float> optimiser;
  // The learning curve, at about a hundred steps. The losses are on scaled outputs.
  std::vector<double> epochs, training_loss, validation_loss;
  std::vector<float> statistics = {};  ///< see `Network::statistics`
};

struct TrainedNetwork {
  Scaling inputs;
  Scaling outputs;
  Layers layers;
  TrainingState state;
  std::string module = {};  ///< a user's, as trained. `layers` then has only the sizes of its matrices.
  bool used_gpu = false;
};

struct TrainingRun {
  Recipe recipe;
  Random random;
  Communicator communicator;
  TrainingState start;                                     ///< where to go on from; empty to begin
  std::function<void(const TrainingState&)> at_milestone;  ///< called on all ranks at each point of the learning curve
};

/// The failure of a training whose loss or weights stop being finite.
class Divergence : public Error {
public:
  explicit Divergence(long step)
      : Error(failure("the training diverged by step {}; lower training.learning_rate", step)) {}
};

/// Refuses a module that does not suit rows of these widths, and a device that is not there, before any rows are made.
void check_network(const Recipe& recipe, std::size_t inputs, std::size_t outputs);

/// Trains on all ranks at once. Each brings an even share of the rows (see `deal`), and all get the same network.
/// The validation rows only give the learning curve. May throw a `Divergence`.
[[nodiscard]] TrainedNetwork train(Dataset training, Dataset validation, const TrainingRun& run, Progress& progress);

}  // namespace lamina::surrogate
