#include "surrogate/trainer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "surrogate/backend.h"
#include "surrogate/initialiser.h"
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

  void take(std::size_t position, std::vector<std::size_t>& batch) {
    std::size_t epoch = position / rows_.size();
    std::size_t place = position % rows_.size();
    for (std::size_t& row : batch) {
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
/// Returns that loss: Huber's (1964), c (2 e − c) / (2 δ) for an error e with c = clamp(e, ±δ); or e² for δ = ∞.
double evaluate(Network& network, const Dataset& data, const std::vector<std::size_t>& rows, const Recipe& recipe,
                int ranks, Random* dropout) {
  const std::size_t batch = rows.size();
  network.load(data, rows);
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
  std::vector<std::size_t> rows(batch);
  std::vector<double> sums{0, static_cast<double>(batches)};
  for (std::size_t k = 0; k < batches; ++k) {
    for (std::size_t b = 0; b < batch; ++b) rows[b] = (k * batch + b) * data.rows() / (batches * batch);
    sums[0] += evaluate(network, data, rows, recipe, 1, nullptr);
  }
  team.sum(sums);
  return sums[0] / sums[1];
}

/// One cycle: a straight rise over the first 2 % of the steps, then a straight fall to zero.
double rate_at(const Recipe& recipe, long step, long steps) {
  const double done = (static_cast<double>(step) - 0.5) / static_cast<double>(steps);
  return recipe.anneals ? recipe.rate * std::min(done / 0.02, (1 - done) / 0.98) : recipe.rate;
}

/// Fits the scalings to the training rows, and applies them to both sets.
TrainedNetwork prepare(const Recipe& recipe, Dataset& training, Dataset& validation, const Communicator& team) {
  TrainedNetwork network{fit_scaling(recipe.scaling, training.x, training.inputs, team),
                         fit_scaling(output_scaling_for(recipe.scaling), training.y, training.outputs, team),
                         {},
                         {}};
  // A module's width is fixed before anyone knows how many principal components the rows have.
  if (recipe.module) network.inputs.pad(most_scaled_values(recipe.scaling, training.inputs));
  for (Dataset* data : {&training, &validation}) {
    network.inputs.apply(data->x);
    network.outputs.apply(data->y);
    data->inputs = network.inputs.factors.size();
  }
  return network;
}

/// With its first weights.
std::unique_ptr<Network> network_for(const Recipe& recipe, std::size_t inputs, std::size_t outputs, std::size_t batch,
                                     Random random) {
  if (!recipe.module) {
    auto network = backend().make_network(recipe.layers(inputs, outputs), batch, recipe.device);
    std::ranges::copy(initial_weights(network->layers(), random), network->weights());
    return network;
  }
  auto network = backend().make_network(*recipe.module, inputs, outputs, batch, recipe.device);
  constexpr std::size_t longest_side = 4096;  // SOAP factorises a square matrix for each side
  for (const Layer& matrix : network->layers()) {
    if (recipe.optimiser == "soap" && std::max(matrix.inputs, matrix.outputs) > longest_side)
      throw recipe.module->error(
          "has a parameter with a side of more than {}, too many for SOAP; set "
          "training.optimiser to adam",
          longest_side);
  }
  return network;
}

/// Like PyTorch's DistributedDataParallel, all ranks take the root's.
void share_statistics(Network& network, std::vector<float>& statistics, const Communicator& team) {
  statistics = network.statistics();
  if (statistics.empty()) return;
  if (!team.is_root()) std::ranges::fill(statistics, 0);
  team.reduce(statistics.data(), statistics.size(), MPI_SUM);
  network.set_statistics(statistics);
}

/// Minibatch descent on scaled rows. The ranks of the team share each batch and sum their gradients.
class Descent {
public:
  Descent(const Dataset& training, const TrainingRun& run, const Communicator& team)
      : training_(training),
        recipe_(run.recipe),
        team_(team),
        optimiser_(choose(optimisers(), recipe_.optimiser)),
        batch_((recipe_.batch + team.size() - 1) / team.size()),
        network_(network_for(recipe_, training.inputs, training.outputs, batch_.size(), run.random.fork("weights"))),
        stream_(training, run.random.fork("order").fork(team.rank())),
        dropouts_(run.random.fork("dropout").fork(team.rank())),
        steps_per_epoch_(team.sum(static_cast<double>(stream_.epoch_length())) /
                         static_cast<double>(batch_.size() * team.size())),
        steps_(recipe_.epochs > 0 ? std::lround(std::ceil(recipe_.epochs * steps_per_epoch_)) : recipe_.steps) {}

  [[nodiscard]] long steps() const { return steps_; }
  [[nodiscard]] Network& network() const { return *network_; }

  /// The state to go on from: `saved`, unless that is empty.
  TrainingState start(const TrainingState& saved) {
    if (saved.step > 0) {
      std::ranges::copy(saved.weights, network_->weights());
      network_->set_statistics(saved.statistics);
      return saved;
    }
    TrainingState state;
    state.weights.resize(weight_count(network_->layers()));
    state.optimiser.resize(optimiser_.state_size(network_->layers()));
    return state;
  }

  /// Takes a hundredth of the steps, and adds a point to the learning curve.
  void advance(TrainingState& state, const Dataset& validation) {
    const long count = std::min(steps_ - state.step, (steps_ + 99) / 100);
    double loss = 0;
    for (long i = 0; i < count; ++i) loss += step(state);
    std::copy_n(network_->weights(), state.weights.size(), state.weights.begin());
    share_statistics(*network_, state.statistics, team_);
    state.epochs.push_back(static_cast<double>(state.step) / steps_per_epoch_);
    state.training_loss.push_back(team_.sum(loss) / static_cast<double>(count));
    state.validation_loss.push_back(sampled_loss(*network_, validation, batch_.size(), recipe_, team_));
  }

private:
  /// Returns this rank's share of the batch's loss.
  double step(TrainingState& state) {
    stream_.take(state.step * batch_.size(), batch_);
    Random dropout = dropouts_.fork(++state.step);
    const double loss = evaluate(*network_, training_, batch_, recipe_, team_.size(), &dropout);
    float* gradient = network_->backward();
    team_.reduce(gradient, state.weights.size(), MPI_SUM);
    optimiser_.update({network_->layers(), static_cast<double>(state.step), rate_at(recipe_, state.step, steps_),
                       gradient, network_->weights(), state.optimiser.data()});
    return loss;
  }

  const Dataset& training_;
  const Recipe& recipe_;
  Communicator team_;
  const Optimiser& optimiser_;
  std::vector<std::size_t> batch_;  ///< this rank's rows
  std::unique_ptr<Network> network_;
  RowStream stream_;
  Random dropouts_;
  double steps_per_epoch_;
  long steps_;
};

}  // namespace

void check_network(const Recipe& recipe, std::size_t inputs, std::size_t outputs) {
  if (recipe.module || recipe.device == "cuda")
    (void)network_for(recipe, most_scaled_values(recipe.scaling, inputs), outputs, 1, Random(0));
}

TrainedNetwork train(Dataset training, Dataset validation, const TrainingRun& run, Progress& progress) {
  // A small batch takes less time than a message, so then every rank trains on all rows by itself.
  const bool is_shared = run.recipe.batch >= 128 && run.communicator.min(static_cast<double>(training.rows())) > 0;
  const Communicator team = is_shared ? run.communicator : Communicator::self();
  if (!is_shared) {
    training = gather(training, run.communicator);
    validation = gather(validation, run.communicator);
  }
  TrainedNetwork network = prepare(run.recipe, training, validation, team);
  Descent descent(training, run, team);
  TrainingState& state = network.state = descent.start(run.start);
  const FlushDenormals flush;
  while (state.step < descent.steps()) {
    descent.advance(state, validation);
    if (!std::isfinite(std::accumulate(state.weights.begin(), state.weights.end(), state.training_loss.back())))
      throw Divergence(state.step);
    if (run.at_milestone) run.at_milestone(state);
    progress.update(static_cast<double>(state.step) / static_cast<double>(descent.steps()));
  }
  network.layers = descent.network().layers();
  network.module = descent.network().trained_module();
  network.used_gpu = descent.network().is_on_gpu();
  return network;
}

}  // namespace lamina::surrogate
