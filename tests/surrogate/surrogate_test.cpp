#include "surrogate/activation.h"
#include "surrogate/backend.h"
#include "surrogate/initialiser.h"
#include "surrogate/model.h"
#include "surrogate/optimiser.h"
#include "tests/support.h"
#include "workflows/tensile/schema.h"

namespace lamina::test {
namespace {

using namespace surrogate;

TEST(SurrogateNetwork, GradientMatchesDifferencesForEveryActivationWithDropoutAndRecurrence) {
  for (const Choice& activation : choices_of(activations())) {
    const Layers layers{{1 + 5, 5, activation.name, "uniform", 0.3, 2},
                        {5, 4, activation.name, "lecun-uniform", 0},
                        {4, 2, "linear", "lecun-uniform", 0}};
    const auto network = backend().make_network(layers, 2, "cpu");
    std::vector<float> weights = initial_weights(layers, Random(2));
    for (float& weight : weights) weight += 0.1F;  // so that no unit sits on a kink
    std::ranges::copy(weights, network->weights());
    network->load({2, 2, {0.3F, 0.5F, -0.8F, 0.9F}, {0, 0, 0, 0}, {}}, {0, 1});
    const auto half_square = [&] {
      Random dropout(9);
      const float* y = network->forward(&dropout);
      return std::inner_product(y, y + 4, y, 0.0) / 2;
    };
    const double loss = half_square();
    const float* exact = network->backward();
    for (std::size_t i = 0; i < weights.size(); ++i) {
      network->weights()[i] = weights[i] + 1e-3F;
      const double ahead = half_square();
      network->weights()[i] = weights[i] - 1e-3F;
      EXPECT_NEAR((ahead - half_square()) / 2e-3, exact[i], 1e-3 * (loss + std::abs(exact[i])) + 1e-5)
          << activation.name << " " << i;
      network->weights()[i] = weights[i];
    }
  }
}

TEST(SurrogateNetwork, AnInputErrorOfTheModuleReachesItsCaller) {
  EXPECT_THAT(
      complaint([] { (void)backend().make_network({{1, 1, "step", "", 0}, {1, 1, "linear", "", 0}}, 1, "cpu"); }),
      HasSubstr("\"step\" is not a choice"));
}

TEST(SurrogateOptimiser, UpdatesMatchPyTorchAtKerasDefaults) {
  // The weight after these gradients, from torch.optim 1.13. Its NAdam counts one momentum twice, so that value is
  // from Dozat's formula (2016) in Python.
  const std::map<std::string, double> expected{
      {"sgd", -0.0275},        {"rmsprop", -0.0048752819}, {"adagrad", -0.015341231}, {"adadelta", -0.0027440782},
      {"adam", -0.0025234251}, {"adamax", -0.0039833305},  {"nadam", -0.0037246259},
  };
  const Layers layers{{0, 1, "", "", 0}};
  for (const auto& [name, value] : expected) {
    const Optimiser& optimiser = choose(optimisers(), name);
    std::vector<float> state(optimiser.state_size(layers));
    float weight = 0;
    double step = 0;
    for (const float gradient : {1.0F, -0.5F, 2.0F, 0.25F})
      optimiser.update({layers, ++step, optimiser.default_rate, &gradient, &weight, state.data()});
    EXPECT_NEAR(weight / value, 1, 1e-4) << name;
  }
}

TEST(SurrogateOptimiser, SoapMatchesTheAlgorithmInNumPy) {
  const Layers layers{{2, 3, "", "", 0}, {3, 3, "", "", 0}, {1, 3, "", "", 0}};
  const std::size_t count = weight_count(layers);
  const std::vector<Values> table = reference("soap_steps");  // the rate, the gradient, and the weights after the step
  ASSERT_EQ(table.size(), 1 + 2 * count);
  ASSERT_EQ(table[0].size(), 45);
  const Optimiser& soap = choose(optimisers(), "soap");
  std::vector<float> state(soap.state_size(layers)), weights(count), gradient(count);
  for (std::size_t step = 0; step < table[0].size(); ++step) {
    for (std::size_t i = 0; i < count; ++i) gradient[i] = static_cast<float>(table[1 + i][step]);
    soap.update({layers, static_cast<double>(step + 1), table[0][step], gradient.data(), weights.data(), state.data()});
    for (std::size_t i = 0; i < count; ++i)
      ASSERT_NEAR(weights[i], table[1 + count + i][step], 2e-5) << "weight " << i << " after step " << step + 1;
  }
}

TEST(SurrogateInitialiser, VariancesAreKerass) {
  const std::map<std::string, double> expected{{"normal", 0.0025},
                                               {"uniform", 0.01 / 12},
                                               {"zero", 0},
                                               {"glorot-uniform", 2.0 / 500},
                                               {"glorot-normal", 2.0 / 500},
                                               {"he-uniform", 2.0 / 200},
                                               {"he-normal", 2.0 / 200},
                                               {"lecun-uniform", 1.0 / 200}};
  for (const auto& [name, variance] : expected) {
    const auto weights = initial_weights({{200, 300, "", name, 0}}, Random(1));
    EXPECT_NEAR(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0) / 60'000, variance,
                0.02 * variance)
        << name;
  }
}

TEST(SurrogateNetwork, ScriptOfARecurrentNetworkFollowsElmansFormula) {
  // h = tanh(0.5 x - 0.8 h + 0.1) from h = 1, and y = 2 h + 3.
  const TrainedNetwork network{{{0, 0}, {}, {1, 1}},
                               {{0}, {}, {1}},
                               {{2, 1, "tanh", "", 0, 2}, {1, 1, "linear", "", 0}},
                               {0, {0.5F, -0.8F, 0.1F, 2, 3}, {}, {}, {}, {}}};
  const double expected = 2 * std::tanh(0.5 * 0.7 - 0.8 * std::tanh(0.5 * 0.3 - 0.8 + 0.1) + 0.1) + 3;
  EXPECT_NEAR(Model({}, 2, network)({0.3, 0.7})[0], expected, 1e-6);
  const auto direct = backend().make_network(network.layers, 1, "cpu");
  std::ranges::copy(network.state.weights, direct->weights());
  direct->load({2, 1, {0.3F, 0.7F}, {0}, {}}, {0});
  EXPECT_NEAR(*direct->forward(nullptr), expected, 1e-6);
}

double wave(double x, double y) { return 100 + std::sin(3 * x) * y; }

TrainedNetwork learn_wave(const std::vector<std::string>& settings, TrainingState start = {},
                          const std::function<void(const TrainingState&)>& at_milestone = {}) {
  const Communicator world = Communicator::world();
  Dataset data{2, 1, {}, {}, {}};
  for (int row = world.rank(); row < 3000; row += world.size()) {
    Random random(row);
    const double x = data.x.emplace_back(random.uniform(-1, 1));
    data.y.push_back(static_cast<float>(wave(x, data.x.emplace_back(random.uniform(-1, 1)))));
  }
  Progress silent;
  return train(data, data,
               {read_recipe(with_preset(tensile_case("", settings), tensile::presets())), Random(1), world,
                std::move(start), at_milestone},
               silent);
}

TEST(SurrogateOnRanks, LearnsASmoothFunction) {
  const Values found = Model({}, 2, learn_wave({"training.steps=1500"}))({0.3, 0.7, -0.8, 0.2});
  EXPECT_NEAR(found[0], wave(0.3, 0.7), 3e-3);
  EXPECT_NEAR(found[1], wave(-0.8, 0.2), 3e-3);
}

TEST(SurrogateOnRanks, ResumedTrainingEndsOnTheSameWeights) {
  const std::vector<std::string> settings{"training={steps=200, dropout=0.1}"};
  TrainingState halfway;
  const TrainedNetwork whole = learn_wave(settings, {}, [&](const TrainingState& state) {
    if (state.step == 90) halfway = state;
  });
  ASSERT_EQ(halfway.step, 90);
  EXPECT_EQ(learn_wave(settings, halfway).state.weights, whole.state.weights);
}

TEST(SurrogateOnRanks, DivergenceIsAFailure) {
  EXPECT_THROW((void)learn_wave({"training={steps=300, optimiser='sgd', learning_rate=100}"}), Divergence);
}

}  // namespace
}  // namespace lamina::test
