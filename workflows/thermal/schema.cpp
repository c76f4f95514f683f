#include "workflows/thermal/schema.h"

#include "fem/process/process.h"
#include "workflows/distortion/keys.h"
#include "workflows/learning.h"
#include "workflows/thermal/commands.h"
#include "workflows/thermal_surrogate/features.h"
#include "workflows/thermal_surrogate/indicators.h"

namespace lamina::thermal {

namespace keys {
const Key probes =
    Key::quantity("output.probes.*", units::length, "A named place whose temperature goes into probes.csv.")
        .within(-100, 100)
        .list();

const Key checkpoint_interval = Key::quantity("output.checkpoint_interval", units::time,
                                              "Of the clock, between the checkpoints of `thermal simulate`.")
                                    .within(0, 1e8)
                                    .otherwise("10 min");

const Key records =
    Key::of_kind(Key::Kind::path, "measurement.files", "The records that `thermal calibrate` fits.").list();
const Key fitted = Key::of_kind(Key::Kind::range, "calibration.vary.*", "A key to fit, with its range.");
const Key time_offset = Key::quantity("calibration.time_offset", units::time,
                                      "What the records' clock shows when the job starts. It can be fitted too.")
                            .within(-1e8, 1e8)
                            .otherwise("0 s");
const Key temperature_error =
    Key::quantity("calibration.temperature_error", units::share,
                  "How far a history may be off, over its range. With the next key it weighs the two kinds of record.")
        .positive(1)
        .otherwise("2 %");
const Key size_error = Key::quantity("calibration.size_error", units::share, "How far a melt-pool size may be off.")
                           .positive(1)
                           .otherwise("5 %");

const Key features = Key::choice("training.features", choices_of(feature_sets()),
                                 "The network's inputs, besides the varied keys. The recipe gives the default.");
const Key recurrent_steps =
    Key::integer(
        "training.recurrent_steps",
        "Above 1, the first layer is recurrent, and reads the inputs at this many times up to the one asked for.")
        .within(1, 64)
        .otherwise("1");
const Key recurrent_interval =
    Key::quantity("training.recurrent_interval", units::time, "Between those times.").positive(1e6).otherwise("1 s");
const Key unborn_nodes =
    Key::of_kind(Key::Kind::flag, "training.unborn_nodes",
                 "Also learn the nodes without material, at the feed temperature, as Fetni et al. (2021) do.")
        .otherwise("false");
const Key hold_out = Key::choice("training.hold_out",
                                 {{"rows", "a random 40 % of the nodes and times (the default with nothing to vary)"},
                                  {"runs", "whole runs (the default with `training.vary`)"},
                                  {"layers", "the time after `training.training_layers`"}},
                                 "What the network is judged on, and does not see.");
const Key training_layers =
    Key::integer("training.training_layers",
                 "How many layers to train on, when the rest are held out. The default is two thirds.")
        .within(1, 1e5);
const Key most_rows = Key::integer("training.rows",
                                   "The most rows that are kept to train on, and as many to validate on. With physical "
                                   "features, hot ones are favoured.")
                          .within(1000, 1e9)
                          .otherwise("2000000");
const Key shown_run =
    Key::integer("training.shown_run", "The validation run that the report, the field files and Catalyst show.")
        .within(1, 1e7)
        .otherwise("1");

const Key adaptive_runs =
    Key::integer("training.adaptive_runs", "Further runs, placed where two briefly trained networks disagree the most.")
        .within(0, 1e4)
        .otherwise("0");

const Key model = Key::of_kind(Key::Kind::path, "surrogate.model", "A model from `thermal train`.");
const Key extrapolate =
    Key::of_kind(Key::Kind::flag, "surrogate.extrapolate", "Allow settings outside the ranges that it learned.")
        .otherwise("false");
const Key verify = Key::of_kind(Key::Kind::flag, "surrogate.verify", "Run the solver beside it.").otherwise("false");

const Key map_axes =
    Key::of_kind(Key::Kind::text, "map.axes", "Two of the keys that the model learned. The default is its first two.")
        .list();
const Key map_points = Key::integer("map.points", "Settings along each axis.").within(2, 100).otherwise("21");
const Key map_layer = Key::integer("map.layer", "The layer that is judged. The default is the last.").within(1, 1e5);
const Key schedule_depth = Key::quantity("schedule.depth", units::length,
                                         "The melt-pool depth to hold. The default is the mean at constant power.")
                               .positive(1);

const std::vector<Key>& limits() {
  static const std::vector<Key> all = [] {
    std::vector<Key> made;
    for (const Indicator& indicator : indicators()) {
      made.push_back(Key::quantity(fmt::format("map.limits.{}", indicator.name), indicator.dimension,
                                   fmt::format("The least and the most {} to accept.", indicator.text))
                         .list());
    }
    return made;
  }();
  return all;
}
}  // namespace keys

const std::vector<surrogate::Preset>& presets() {
  static const std::vector<surrogate::Preset> table{
      {"default", "physical features into 4 × 64 SiLU, trained by SOAP for 6,000 steps, or 24,000 over varied keys",
       "features = 'physical'\nscaling = 'standard'\nschedule = 'one-cycle'\nloss = 'absolute'\nsteps = 6000\nbatch = "
       "2048\nhidden_layers = 4\nwidth = 64\n"
       "initialiser = 'he-uniform'\nactivation = 'silu'\noutput_initialiser = 'zero'\noptimiser = 'soap'"},
      {"paper", "7 inputs into 4 × 100 ReLU, as in Fetni et al. (2021); one epoch of Adam at batch 32 is assumed",
       "features = 'paper'\nscaling = 'min-max'\nschedule = 'constant'\nloss = 'squared'\nepochs = 1\nbatch = "
       "32\nhidden_layers = 4\nwidth = 100\n"
       "initialiser = 'glorot-uniform'\nactivation = 'relu'\noutput_initialiser = 'glorot-uniform'\noptimiser = "
       "'adam'"},
  };
  return table;
}

Case within(Case input, const std::vector<Range>& ranges) {
  for (const Range& range : ranges) {
    if (!input.has_value(range.name) || std::abs(range.fraction(input.value(range.name)) - 0.5) > 0.5)
      input = input.with({{range.name, range.at(0.5)}});
  }
  return input;
}

const Schema& schema() {
  static const Schema all(
      {{lamina::keys::seed},
       process_keys(),
       distortion::mechanics_keys(),
       {lamina::keys::field_frames, keys::checkpoint_interval, keys::probes},
       {keys::records, keys::fitted, keys::time_offset, keys::temperature_error, keys::size_error},
       {keys::features, keys::recurrent_steps, keys::recurrent_interval, keys::unborn_nodes, keys::hold_out,
        keys::training_layers, keys::most_rows, keys::shown_run, keys::adaptive_runs},
       learning_keys(64, 8, presets()),
       {keys::model, keys::extrapolate, keys::verify, keys::map_axes, keys::map_points, keys::map_layer},
       keys::limits(),
       {keys::schedule_depth}});
  return all;
}

}  // namespace lamina::thermal
