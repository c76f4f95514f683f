#include "workflows/identification/inverse_training.h"

#include <ranges>

#include "core/memory.h"
#include "core/text.h"
#include "postprocess/hdf5_table.h"
#include "workflows/identification/given_curve.h"
#include "workflows/identification/inverse_model.h"
#include "workflows/learning.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

surrogate::Dataset dataset_of(const CurveTrainingSet& training_set, const Runs& runs, std::size_t copies,
                              Random noise) {
  surrogate::Dataset data{training_set.arguments(), training_set.ranges().size(), {}, {}, {}};
  for (const CurveTrainingSet::Run& run : runs) {
    for (std::size_t copy = 0; copy < copies; ++copy) {
      for (const double value : training_set.measure(run, noise.fork(run.number).fork(copy)))
        data.x.push_back(static_cast<float>(value));
      for (const double value : run.parameters) data.y.push_back(static_cast<float>(value));
    }
  }
  return data;
}

/// The fold of each run, by its number. The runs are shuffled and dealt in turn, so sizes differ by one at most.
std::map<std::size_t, long> deal_folds(const Runs& runs, long folds, Random random, const Communicator& ranks) {
  if (folds == 0) return {};
  std::vector<std::size_t> numbers;
  for (const CurveTrainingSet::Run& run : runs) numbers.push_back(run.number);
  numbers = ranks.concatenate(numbers);
  if (std::ssize(numbers) < folds)
    throw failure("only {} simulations ran to their end, which is too few for {} folds", numbers.size(), folds);
  std::ranges::sort(numbers);
  random.shuffle(numbers);
  std::map<std::size_t, long> fold_of;
  for (long place = 0; place < std::ssize(numbers); ++place) fold_of[numbers[place]] = place % folds;
  return fold_of;
}

post::Matrix matrix_of(std::string name, const CurveTrainingSet& training_set, const Runs& runs) {
  post::Matrix matrix{std::move(name), names_of(training_set.ranges()), {}};
  matrix.columns.emplace_back("stretch");
  for (const double displacement : training_set.displacements())
    matrix.columns.push_back(fmt::format("force at {:g} m", displacement));
  for (const CurveTrainingSet::Run& run : runs) {
    for (const auto& part : {run.parameters, {run.stretch}, run.forces})
      matrix.rows.insert(matrix.rows.end(), part.begin(), part.end());
  }
  return matrix;
}

Json json_of(const NetworkErrors& errors, double misfit) {
  return {{"misfit_N2", misfit}, {"covariance", errors.for_intervals()}};
}

}  // namespace

InverseTraining::InverseTraining(Result& result, const Job& job)
    : result_(result),
      input_(result.input),
      job_(job),
      training_set_(input_),
      recipe_(surrogate::read_recipe(surrogate::with_preset(input_, presets()))),
      folds_(static_cast<long>(input_.number_or(keys::folds, 0))) {
  const long wanted = input_.integer(lamina::keys::simulations);
  const long wanted_validation = input_.integer(lamina::keys::validation_simulations);
  if (folds_ > wanted)
    throw input_.error(keys::folds, "each fold needs a run, and training.simulations is only {}", wanted);
  // Fresh noise on copies of a run costs no simulation. The papers' recipes, which count epochs, add it once.
  copies_ = training_set_.is_noisy() && recipe_.epochs == 0 ? std::clamp<std::size_t>(100'000 / wanted, 1, 100) : 1;
  require_memory(static_cast<double>((wanted + wanted_validation) * training_set_.arguments()) * 40 / job.ranks.size(),
                 "this training", "use fewer simulations or points");
  result.report.notes.push_back(
      fmt::format("{} runs to train on and {} to validate on, over {} keys; {} points on each curve.", wanted,
                  wanted_validation, training_set_.ranges().size(), training_set_.displacements().size()));
  check_recipe(recipe_, training_set_.arguments(), training_set_.ranges().size(), job, result);
  if (input_.has(keys::test_curve)) test_forces_ = read_test_curve(input_, training_set_);
}

void InverseTraining::simulate() {
  const Stopwatch watch;
  training_ = training_set_.simulate(false, job_);
  validation_ = training_set_.simulate(true, job_);
  if (job_.only_fills_memo) return;
  const auto runs = static_cast<long>(job_.ranks.sum(static_cast<double>(training_.size() + validation_.size())));
  const long failed =
      input_.integer(lamina::keys::simulations) + input_.integer(lamina::keys::validation_simulations) - runs;
  result_.summary.update(
      {{"seconds", {{"simulate", seconds_of(watch, job_)}}}, {"simulations", runs}, {"failed_simulations", failed}});
  if (failed > 0) result_.report.cautions.push_back(fmt::format("{} simulations failed and were left out.", failed));
  if (exports(input_, job_)) {
    post::write_hdf5(
        job_.folder / "data.h5",
        {matrix_of("training", training_set_, training_), matrix_of("validation", training_set_, validation_)},
        job_.ranks);
  }
}

surrogate::Model InverseTraining::learn_from(const Runs& some, const Runs& others, const Job& job, Result& into) const {
  return surrogate::Model(
      {}, training_set_.arguments(),
      learn(input_, recipe_, dataset_of(training_set_, some, copies_, random_for(input_, "noise")),
            dataset_of(training_set_, others, 1, random_for(input_, "validation noise")), job, into));
}

void InverseTraining::cross_validate() const {
  const auto fold_of = deal_folds(training_, folds_, random_for(input_, "folds"), job_.ranks);
  std::array<double, 2> errors{};
  for (long fold = 0; fold < folds_; ++fold) {
    std::array<Runs, 2> parts;
    for (const CurveTrainingSet::Run& run : training_) parts[fold_of.at(run.number) == fold ? 1 : 0].push_back(run);
    Result unused(input_);
    const surrogate::Model partial =
        learn_from(parts[0], parts[1], {.ranks = job_.ranks, .is_quiet = job_.is_quiet}, unused);
    for (const int part : {0, 1})
      errors[part] += NetworkErrors(partial, training_set_, parts[part], random_for(input_, "noise"), job_.ranks).mse /
                      static_cast<double>(folds_);
  }
  result_.summary["folds"] = {{"training_mse", errors[0]}, {"held_out_mse", errors[1]}};
}

Json InverseTraining::description() const {
  const auto stretches = training_ | std::views::transform(&CurveTrainingSet::Run::stretch);
  const double least = job_.ranks.min(training_.empty() ? 1 : std::ranges::min(stretches));
  const double most = job_.ranks.max(training_.empty() ? 1 : std::ranges::max(stretches));
  return {
      {"arguments",
       takes_length(input_)
           ? "the forces in N at displacements_m, all stretched by one factor; then that factor times the largest force"
           : "the forces in N at displacements_m"},
      {"displacements_m", training_set_.displacements()},
      {"outputs", lamina::json_of(training_set_.ranges(), input_)},
      {"stretches", {least, most}}};
}

void InverseTraining::train(bool ends_at_peak, bool is_stand_in) {
  Json& summary = result_.summary;
  const surrogate::Model model = learn_from(training_, validation_, job_, result_);
  const NetworkErrors errors(model, training_set_, validation_, random_for(input_, "validation noise"), job_.ranks);
  const auto [force_mse, misfit] = force_errors(training_set_, validation_, errors, job_);
  summary["training"] = {
      {"parameter_mse", NetworkErrors(model, training_set_, training_, random_for(input_, "noise"), job_.ranks).mse}};
  summary["validation"] = {{"parameter_mse", errors.mse}, {"force_mse_N2", force_mse}};
  if (folds_ > 0) cross_validate();

  const NetworkErrors clean(model, training_set_, validation_, std::nullopt, job_.ranks);
  const double clean_misfit =
      training_set_.is_noisy() ? force_errors(training_set_, validation_, clean, job_)[1] : misfit;
  Json about = description();
  about.update({{"errors_with_noise", json_of(errors, misfit)},
                {"errors_without_noise", json_of(clean, clean_misfit)},
                {"ends_at_peak", ends_at_peak},
                {"stand_in", is_stand_in},
                {"validation", summary["validation"]}});
  save_model(model, "tensile", about, input_, job_);

  result_.report.answer = {
      fmt::format("On unseen runs: parameter MSE {:.2g}, force MSE {:.2g} N².", errors.mse, force_mse),
      fmt::format("{} simulations took {}, and the training {}.", summary["simulations"].get<long>(),
                  duration_text(summary["seconds"]["simulate"]), duration_text(summary["seconds"]["train"]))};
  if (!training_set_.is_noisy())
    result_.report.cautions.emplace_back(
        "It learned curves without noise, so it does not suit measured ones. For those, leave out "
        "training.force_noise.");
  add_plots(training_set_, validation_, errors, result_);
  if (!test_forces_.empty()) judge_on_test_curve(model, test_forces_, training_set_, result_);
}

}  // namespace lamina::tensile
