#include "workflows/tensile/schema.h"

#include "calibration/cards/card.h"
#include "calibration/data/record.h"
#include "fem/tensile/loading.h"
#include "fem/tensile/material.h"
#include "fem/tensile/specimen.h"
#include "workflows/campaign/keys.h"
#include "workflows/learning.h"
#include "workflows/tensile/commands.h"

namespace lamina::tensile {
namespace {

/// A network of Meissner et al. (2020), Tables A3 and A7. A second hidden layer is linear there. How they scale
/// the forces is not stated.
surrogate::Preset paper(std::string_view name, std::string_view text, int batch, std::array<int, 2> widths,
                        std::string_view initialiser, std::string_view activation, double dropout,
                        std::string_view output_initialiser, std::string_view optimiser) {
  return {
      name, text,
      fmt::format("scaling = 'joint'\nschedule = 'constant'\nloss = 'squared'\nepochs = 250\nbatch = "
                  "{}\nhidden_layers = {}\nwidth = {}\n"
                  "initialiser = '{}'\nactivation = '{}'\ndropout = {}\noutput_initialiser = '{}'\noptimiser = '{}'\n"
                  "later = {{width = {}, initialiser = 'normal', activation = 'linear', dropout = 0.05}}",
                  batch, widths[1] > 0 ? 2 : 1, widths[0], initialiser, activation, dropout, output_initialiser,
                  optimiser, widths[widths[1] > 0 ? 1 : 0])};
}

Key spread(std::string name, std::string help) {
  return Key::quantity(std::move(name), units::share, std::move(help)).within(0, 0.9);
}

}  // namespace

namespace keys {
const Key material_file =
    Key::of_kind(Key::Kind::path, "material.file",
                 "An LS-DYNA, Abaqus or Radioss file with a plastic material, in place of the keys above.");
const Key material_units =
    Key::choice("material.units", choices_of(calibration::unit_systems()), "The units of that file.");
const Key material_id =
    Key::of_kind(Key::Kind::text, "material.id", "The material's number or name, if the file has several.");

const Key force_noise = Key::quantity("training.force_noise", units::force,
                                      "Standard deviation of the noise added to each force, in N or in % of that "
                                      "force. The default is 0.3 % of the curve's peak.")
                            .or_share()
                            .not_negative();
const Key strain_offset = spread("training.strain_offset",
                                 "Standard deviation of the shift that a toe leaves, as a share of the elastic strain "
                                 "at the peak. The default is 0 with `force_noise`, else 1 %.");
const Key strength_spread = spread("training.strength_spread",
                                   "All the yield curve's stresses are also scaled together, by up to this much either "
                                   "way. The default is 0, or 35 % with `--like`.");
const Key extension_spread = spread(
    "training.extension_spread",
    "The curves' last plastic strains differ by up to this much either way. The default is 0, or 40 % with `--like`.");
const Key test_curve =
    Key::of_kind(Key::Kind::path, "training.test_curve",
                 "A table of displacement and force, taken as it is, on which the network is judged too.");
const Key folds =
    Key::integer("training.folds", "Also cross-validate on this many folds of the training runs.").within(2, 100);

const Key method =
    Key::choice(
        "calibration.method",
        {{"auto", "network-refined if there is a model that knows such curves, else least-squares"},
         {"least-squares", "Gauss-Newton steps on the FE model, from a direct conversion of the curve"},
         {"network", "the network's estimate alone"},
         {"network-refined", "Gauss-Newton steps from the network's estimate"},
         {"response-surface", "sequential linear response surfaces, as in LS-OPT: 14 runs each, at most 16 times"},
         {"evolution", "differential evolution"}},
        "How the parameters are found. A method that is named is never swapped for another.")
        .otherwise("auto");
const Key network = Key::of_kind(Key::Kind::path, "calibration.model", "A model from `tensile train`.");
const Key until = Key::choice("calibration.until",
                              {{"break", "through necking, where the specimen's shape is known (the default)"},
                               {"peak", "up to the highest force"}},
                              "How much of the curve to fit.");
const Key failure = Key::choice("calibration.failure",
                                {{"none", "the cards never fail"},
                                 {"ductile", "at a plastic strain over triaxiality; every record ends at its break"},
                                 {"brittle", "at a principal stress; every record ends at its break"}},
                                "How the cards fail. By default the tests' breaks tell.");
const Key each =
    Key::of_kind(Key::Kind::flag, "calibration.each", "A card for each curve, in `cards/`, in place of one for all.")
        .otherwise("false");
const Key fitted = Key::of_kind(Key::Kind::range, "calibration.vary.*", "Fit only these keys, within these ranges.");
// The table of laws belongs to another file, so the schema adds the choices.
const Key fitted_law =
    Key::choice("calibration.law",
                {{"auto", "the case's or the model's law, else the simplest that fits as well as any"}},
                "The hardening law to fit.")
        .otherwise("auto");

const Key card_units = Key::choice("card.units", choices_of(calibration::unit_systems()), "The cards' system of units.")
                           .otherwise("mm-t-s");
const Key card_id =
    Key::integer("card.material_id", "The material's number on the cards.").within(1, 9'999'999).otherwise("1");
const Key card_name = Key::of_kind(Key::Kind::text, "card.name", "The material's name on the cards and in the report.");
const Key rate_law = Key::choice("card.rate_law",
                                 {{"table", "each speed's own curve (the default)"},
                                  {"cowper-symonds", "one curve, times 1 + (rate / C)^(1/P)"},
                                  {"johnson-cook", "one curve, times 1 + C ln(rate / slowest rate)"}},
                                 "How the cards hold several speeds.");
}  // namespace keys

Method method_of(const Case& input) {
  const std::vector<Choice>& choices = keys::method.choices;
  return static_cast<Method>(&choose(choices, input.text(keys::method)) - choices.data());
}

const std::string& name_of(Method method) { return keys::method.choices[static_cast<std::size_t>(method)].name; }

std::optional<std::string> named_law(const Case& input) {
  if (input.text(keys::fitted_law) != "auto") return input.text(keys::fitted_law);
  return input.has(keys::law) ? std::optional(input.text(keys::law)) : std::nullopt;
}

const std::vector<surrogate::Preset>& presets() {
  static const std::vector<surrogate::Preset> table{
      {"default", "whitened principal components into 2 × 64 SiLU, trained by SOAP",
       "scaling = 'whitened'\nschedule = 'one-cycle'\nloss = 'squared'\nsteps = 8000\nbatch = 256\nhidden_layers = "
       "2\nwidth = 64\n"
       "initialiser = 'lecun-uniform'\nactivation = 'silu'\noutput_initialiser = 'zero'\noptimiser = 'soap'"},
      paper("paper", "the default network of Meissner et al. (2020): 250 ReLU, batch 12, 250 epochs of Adam", 12,
            {250, 0}, "normal", "relu", 0.05, "normal", "adam"),
      paper("hpo1", "their best by random search on factorial samples", 27, {350, 250}, "he-uniform", "hard-sigmoid",
            0.1, "he-uniform", "adamax"),
      paper("hpo2", "by Hyperband", 12, {50, 300}, "he-uniform", "hard-sigmoid", 0, "normal", "adam"),
      paper("hpo3", "by Bayesian search", 39, {400, 0}, "lecun-uniform", "hard-sigmoid", 0, "he-uniform", "adam"),
      paper("hpo4", "by TPE", 3, {250, 350}, "he-uniform", "softsign", 0.35, "he-normal", "adagrad"),
      paper("hpo5", "their best by random search on a Latin hypercube", 27, {350, 250}, "he-uniform", "hard-sigmoid",
            0.1, "he-uniform", "adamax"),
      paper("hpo6", "by Hyperband", 12, {50, 300}, "he-uniform", "hard-sigmoid", 0, "normal", "adam"),
      paper("hpo7", "by Bayesian search", 27, {200, 0}, "he-uniform", "hard-sigmoid", 0, "glorot-uniform", "adam"),
      paper("hpo8", "by TPE", 30, {450, 0}, "lecun-uniform", "selu", 0.05, "zero", "adamax"),
  };
  return table;
}

const Schema& schema() {
  static const Schema all = [] {
    Key law = keys::fitted_law;
    law.choices.insert(law.choices.end(), keys::law.choices.begin(),
                       keys::law.choices.end() - 1);  // a table is not fitted
    return Schema({{lamina::keys::seed},
                   specimen_keys(),
                   material_keys(),
                   {keys::material_file, keys::material_units, keys::material_id},
                   loading_keys(),
                   {lamina::keys::field_frames},
                   {keys::force_noise, keys::strain_offset, keys::strength_spread, keys::extension_spread,
                    keys::test_curve, keys::folds},
                   learning_keys(10'000, 1000, presets()),
                   calibration::measurement_keys(),
                   {law, keys::method, keys::network, keys::until, keys::failure, keys::each, keys::fitted,
                    keys::card_units, keys::card_id, keys::card_name, keys::rate_law},
                   campaign_keys()});
  }();
  return all;
}

}  // namespace lamina::tensile
