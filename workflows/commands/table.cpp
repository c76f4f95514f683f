#include "core/choice.h"
#include "workflows/command.h"
#include "workflows/study/study.h"
#include "workflows/tensile/commands.h"
#include "workflows/thermal/commands.h"

namespace lamina {
namespace {

using Input = Command::Input;
using Options = Command::Options;
using Trait = Command::Trait;

Command study_of(std::string_view problem, Result (*run)(const Case&, const Job&)) {
  return {.problem = problem,
          .name = "study",
          .text = "Compare methods and settings",
          .run = run,
          .results = {"trials.csv", "table.csv", "learning_curves.csv"},
          .input = Input::study_file,
          .traits = {Trait::resumable}};
}

}  // namespace

const std::vector<Command>& commands() {
  static const std::vector<Command> table{
      {.problem = "tensile",
       .name = "simulate",
       .text = "Run one finite-element tensile test",
       .run = tensile::simulate,
       .results = {"curve.csv", "curve.partial.csv", "fields.pvd", "fields"},
       .traits = {Trait::in_situ},
       .objective = "seconds.simulate"},
      {.problem = "tensile",
       .name = "train",
       .text = "Sample, simulate and train the inverse network",
       .run = tensile::train,
       .results = {"model", "data.h5"},
       .options = {Options::like, Options::measurement},
       .traits = {Trait::resumable, Trait::needs_network, Trait::trains, Trait::fills_memo},
       .objective = "validation.parameter_mse"},
      {.problem = "tensile",
       .name = "calibrate",
       .text = "Turn measured curves into a material card",
       .run = tensile::calibrate,
       .results = {"card.k", "card.inp", "card.rad", "fit.csv", "fitted.toml", "cards", "tests"},
       .input = Input::curves,
       .options = {Options::measurement, Options::cards},
       .traits = {Trait::takes_inverse_model, Trait::reports_on_check},
       .objective = "rms_error_percent_of_peak"},
      {.problem = "thermal",
       .name = "simulate",
       .text = "Run one finite-element deposition",
       .run = thermal::simulate,
       .results = {"probes.csv", "melt_pool.csv", "layers.csv", "beads.csv", "fields.pvd", "fields", "stress.csv",
                   "stages"},
       .traits = {Trait::resumable, Trait::in_situ},
       .objective = "seconds.simulate"},
      {.problem = "thermal",
       .name = "train",
       .text = "Simulate and train the surrogate",
       .run = thermal::train,
       .results = {"model", "data.h5", "fields.pvd", "fields"},
       .traits = {Trait::resumable, Trait::in_situ, Trait::needs_network, Trait::trains},
       .objective = "validation.mape_percent"},
      {.problem = "thermal",
       .name = "predict",
       .text = "Write what simulate writes, from the surrogate",
       .run = thermal::predict,
       .results = {"probes.csv", "melt_pool.csv", "fields.pvd", "fields"},
       .input = Input::model,
       .options = {Options::prediction},
       .traits = {Trait::in_situ, Trait::needs_network}},
      {.problem = "thermal",
       .name = "calibrate",
       .text = "Fit keys of a case to thermocouple records and melt-pool sizes",
       .run = thermal::calibrate,
       .results = {"fit.csv", "fitted.toml"},
       .input = Input::case_and_records,
       .objective = "weighted_misfit"},
      {.problem = "thermal",
       .name = "map",
       .text = "Map melt pool and temperatures over two settings, from the surrogate",
       .run = thermal::map,
       .results = {"map.csv"},
       .input = Input::model,
       .traits = {Trait::needs_network}},
      {.problem = "thermal",
       .name = "schedule",
       .text = "Find each layer's power for a steady melt-pool depth",
       .run = thermal::schedule,
       .results = {"schedule.csv", "scheduled.toml"},
       .input = Input::model,
       .traits = {Trait::needs_network}},
      study_of("tensile", [](const Case& in, const Job& job) { return study::run("tensile", in, job); }),
      study_of("thermal", [](const Case& in, const Job& job) { return study::run("thermal", in, job); }),
  };
  return table;
}

const std::vector<ProblemKind>& problems() {
  static const std::vector<ProblemKind> table{
      {"tensile", "Tensile tests and material cards", tensile::schema},
      {"thermal", "Directed energy deposition", thermal::schema},
  };
  return table;
}

const Schema& schema_of(std::string_view problem) { return choose(problems(), problem).schema(); }

const Schema& Command::schema() const { return input == Input::study_file ? study::schema() : schema_of(problem); }

}  // namespace lamina
