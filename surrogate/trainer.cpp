#include "surrogate/trainer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "surrogate/initialiser.h"
#include "surrogate/network.h"
#include "surrogate/optimiser.h"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace lamina::surrogate {
namespace {

/// The moments of idle weights decay into denormal numbers, which x86 handles a hundred times more slowly.
class FlushDenormals {
#ifdef __SSE2__
public:
  FlushDenormals() { _mm_setcsr(saved_ | 0x8040U); }
  ~FlushDenormals() { _mm_setcsr(saved_); }

private:
  unsigned saved_ = _mm_getcsr();
#endif
};

/// The rows in shuffled epochs, one after another. What comes at a position depends on nothing that went before.
class RowStream {
public:
  RowStream(const Dataset& data, Random random) : random_(random) {
    Random rounding = random.fork("emphasis");
    for (std::size_t row = 0; row < data.rows(); ++row) {
      const auto copies = data.emphasis.empty() ? 1 : static_cast<std::size_t>(data.emphasis[row] + rounding.uniform());
      rows_.insert(rows_.end(), copies, static_cast<std::uint32_t>(row));
    }
  }

  [[nodiscard]] std::size_t epoch_length() const { return rows_.size(); }

  void take(std::size_t position, std::vector<std::uint32_t>& batch) {
    std::size_t epoch = position / rows_.size();
    std::size_t place = position % rows_.size();
    for (std::uint32_t& row : batch) {
      if (order_.empty() || epoch != epoch_) shuffle(epoch);
      row = order_[place];
      if (++place < rows_.size()) continue;
      place = 0;
      ++epoch;
    }
  }

private:
  void shuffle(std::size_t epoch) {
    epoch_ = epoch;
    order_ = rows_;
    random_.fork(epoch).shuffle(order_);
  }

  Random random_;
  std::vector<std::uint32_t> rows_, order_;
  std::size_t epoch_ = 0;
};

/// Runs the rows through the network, and leaves the gradient of their mean loss, over `ranks`, in its outputs.
/// Returns that loss.
double evaluate(Network& network, const Dataset& data, const std::vector<std::uint32_t>& rows, const Recipe& recipe,
                int ranks, Random* dropout) {
  const std::size_t batch = rows.size();
  float* inputs = network.inputs();
  for (std::size_t b = 0; b < batch; ++b) {
    const std::size_t ahead = rows[std::min(b + 16, batch - 1)];
    __builtin_prefetch(&data.x[ahead * data.inputs]);
    __builtin_prefetch(&data.x[(ahead + 1) * data.inputs - 1]);
    __builtin_prefetch(&data.y[ahead * data.outputs]);
    for (std::size_t i = 0; i < data.inputs; ++i) inputs[i * batch + b] = data.x[rows[b] * data.inputs + i];
  }
  float* outputs = network.forward(dropout);
  const auto knee = static_cast<float>(recipe.smooth_within);
  const double share = (std::isfinite(knee) ? 0.5 / knee : 1) / static_cast<double>(batch * data.outputs * ranks);
  double loss = 0;
  for (std::size_t o = 0; o < data.outputs; ++o) {
    for (std::size_t b = 0; b < batch; ++b) {
      const float error = outputs[o * batch + b] - data.y[rows[b] * data.outputs + o];
      const float held = std::clamp(error, -knee, knee);
      loss += held * (2 * error - held);
      outputs[o * batch + b] = static_cast<float>(2 * share) * held;
    }
  }
  return share * loss;
}

/// The mean loss on up to 4,096 rows, spread evenly over this rank's.
double sampled_loss(Network& network, const Dataset& data, std::size_t batch, const Recipe& recipe,
                    const Communicator& team) {
  const std::size_t batches = (std::min<std::size_t>(data.rows(), 4096) + batch - 1) / batch;
  std::vector<std::uint32_t> rows(batch);
  std::vector<double> sums{0, static_cast<double>(batches)};
  for (std::size_t k = 0; k < batches; ++k) {
    for (std::size_t b = 0; b < batch; ++b)
      rows[b] = static_cast<std::uint32_t>((k * batch + b) * data.rows() / (batches * batch));
    sums[0] += evaluate(network, data, rows, recipe, 1, nullptr);
  }
  team.sum(sums);
  return sums[0] / sums[1];
}

double rate_at(const Recipe& recipe, long step, long steps) {
  const double done = (static_cast<double>(step) - 0.5) / static_cast<double>(steps);
  return recipe.anneals ? recipe.rate * std::min(done / 0.02, (1 - done) / 0.98) : recipe.rate;
}

void scale(const TrainedNetwork& network, Dataset& data) {
  network.inputs.apply(data.x);
  network.outputs.apply(data.y);
  data.inputs = network.inputs.factors.size();
}

}  // namespace

TrainedNetwork train(Dataset training, Dataset validation, const TrainingRun& run, Progress& progress) {
  const Recipe& recipe = run.recipe;
  // A small batch takes less time than a message, so then every rank trains on all rows by itself.
  const bool is_shared = recipe.batch >= 128 && run.communicator.min(static_cast<double>(training.rows())) > 0;
  const Communicator team = is_shared ? run.communicator : Communicator::self();
  if (!is_shared) {
    training = gather(training, run.communicator);
    validation = gather(validation, run.communicator);
  }
  TrainedNetwork result{fit_scaling(recipe.scaling, training.x, training.inputs, team),
                        fit_scaling(recipe.scaling == "min-max" || recipe.scaling == "joint" ? "min-max" : "standard",
                                    training.y, training.outputs, team),
                        {},
                        run.start};
  scale(result, training);
  scale(result, validation);
  result.layers = recipe.layers(training.inputs, training.outputs);

  const Optimiser& optimiser = choose(optimisers(), recipe.optimiser);
  TrainingState& state = result.state;
  if (state.step == 0) {
    state.weights = initial_weights(result.layers, run.random.fork("weights"));
    state.optimiser.resize(optimiser.state_size(result.layers));
  }
  std::vector<std::uint32_t> rows((recipe.batch + team.size() - 1) / team.size());
  Network network(result.layers, rows.size(), recipe.device);
  std::copy(state.weights.begin(), state.weights.end(), network.weights());

  RowStream stream(training, run.random.fork("order").fork(team.rank()));
  const Random dropouts = run.random.fork("dropout").fork(team.rank());
  const double steps_per_epoch =
      team.sum(static_cast<double>(stream.epoch_length())) / static_cast<double>(rows.size() * team.size());
  const long steps = recipe.epochs > 0 ? std::lround(std::ceil(recipe.epochs * steps_per_epoch)) : recipe.steps;
  const FlushDenormals flush;
  while (state.step < steps) {
    const long first = state.step;
    double loss = 0;
    for (const long milestone = std::min(steps, first + (steps + 99) / 100); state.step < milestone;) {
      stream.take(state.step * rows.size(), rows);
      Random dropout = dropouts.fork(++state.step);
      loss += evaluate(network, training, rows, recipe, team.size(), &dropout);
      float* gradient = network.backward();
      team.reduce(gradient, state.weights.size(), MPI_SUM);
      optimiser.update({result.layers, static_cast<double>(state.step), rate_at(recipe, state.step, steps), gradient,
                        network.weights(), state.optimiser.data()});
    }
    std::copy_n(network.weights(), state.weights.size(), state.weights.begin());
    state.epochs.push_back(static_cast<double>(state.step) / steps_per_epoch);
    state.training_loss.push_back(team.sum(loss) / static_cast<double>(state.step - first));
    state.validation_loss.push_back(sampled_loss(network, validation, rows.size(), recipe, team));
    if (!std::isfinite(std::accumulate(state.weights.begin(), state.weights.end(), state.training_loss.back()))) {
      throw failure("the training diverged by step {}; lower training.learning_rate", state.step);
    }
    if (run.at_milestone) run.at_milestone(state);
    progress.update(static_cast<double>(state.step) / static_cast<double>(steps));
  }
  return result;
}

}  // namespace lamina::surrogate
