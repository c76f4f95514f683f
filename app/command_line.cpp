#include "app/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "workflows/command.h"
#include "workflows/examples.h"
#include "workflows/study/study.h"
#include "workflows/thermal/commands.h"

namespace lamina {
namespace {

/// An option that sets a key of the case, whose text is its help.
struct KeyOption {
  std::string option;
  std::string key;
  std::string value = {};  ///< makes it a flag that sets this
};

const std::vector<KeyOption> measurement_options{{"--width", "measurement.width"},
                                                 {"--thickness", "measurement.thickness"},
                                                 {"--diameter", "measurement.diameter"},
                                                 {"--area", "measurement.area"},
                                                 {"--gauge-length", "measurement.gauge_length"},
                                                 {"--grip-distance", "measurement.grip_distance"},
                                                 {"--force", "measurement.force"},
                                                 {"--stress", "measurement.stress"},
                                                 {"--extension", "measurement.extension"},
                                                 {"--strain", "measurement.strain"},
                                                 {"--time", "measurement.time"},
                                                 {"--rate", "measurement.rate"},
                                                 {"--sheet", "measurement.sheet"},
                                                 {"--from", "measurement.from"},
                                                 {"--to", "measurement.to"},
                                                 {"--modulus-window", "measurement.modulus_window"},
                                                 {"--class", "measurement.material_class"},
                                                 {"--negative", "measurement.negative", "true"},
                                                 {"--extensometer", "measurement.sensor", "extensometer"},
                                                 {"--crosshead", "measurement.sensor", "crosshead"},
                                                 {"--specimen", "specimen.shape"},
                                                 {"--compliance", "measurement.compliance"},
                                                 {"--modulus", "measurement.modulus"},
                                                 {"--poisson", "material.poisson_ratio"},
                                                 {"--density", "material.density"},
                                                 {"--law", "calibration.law"},
                                                 {"--until", "calibration.until"}};
const std::vector<KeyOption> card_options{
    {"--method", "calibration.method"},    {"--model", "calibration.model"}, {"--each", "calibration.each", "true"},
    {"--cell-size", "mesh.cell_size"},     {"--name", "card.name"},          {"--rate-law", "card.rate_law"},
    {"--material-id", "card.material_id"}, {"--card-units", "card.units"}};

std::vector<KeyOption> key_options_of(const Command& command) {
  std::vector<KeyOption> options{{"--seed", "seed"}};
  const auto add = [&](const std::vector<KeyOption>& more) { options.insert(options.end(), more.begin(), more.end()); };
  for (const Command::Options group : command.options) {
    switch (group) {
      case Command::Options::like:
        add({{"--like", "measurement.files"}});
        break;
      case Command::Options::measurement:
        add(measurement_options);
        break;
      case Command::Options::cards:
        add(card_options);
        break;
      case Command::Options::prediction:
        add({{"--verify", "surrogate.verify", "true"}, {"--extrapolate", "surrogate.extrapolate", "true"}});
        break;
    }
  }
  return options;
}

std::string help_of(const Key& key, const KeyOption& option) {
  if (option.option == "--like") return "Centre the ranges on these measured curves.";
  if (option.option == "--compliance")
    return "The frame's stiffness, such as 20kN/mm, or a table of its travel against force.";
  if (!option.value.empty())
    return key.choices.empty() ? key.help : "The extension is " + choose(key.choices, option.value).text + ".";
  return key.choices.empty() ? key.help
                             : fmt::format("{} One of: {}.", key.help, fmt::join(names_of(key.choices), ", "));
}

/// One command's arguments.
class Arguments {
public:
  Arguments(const Command& command, CLI::App& parent)
      : command_(command),
        schema_(command.schema()),
        key_options_(key_options_of(command)),
        app_(parent.add_subcommand(std::string(command.name), std::string(command.text))) {
    add_inputs();
    add_job_options();
    add_key_options();
  }

  [[nodiscard]] bool is_chosen() const { return app_->parsed(); }

  [[nodiscard]] std::string run(const Communicator& ranks, const Stopwatch& since_start) {
    std::optional<Case> input;
    ranks.together([&] { input = read_case(); });
    job_.ranks = ranks;
    const std::filesystem::path named =
        std::filesystem::absolute(source_.empty() || (takes_curves() && input->has(files_key())) ? first_file(*input)
                                                                                                 : source_)
            .lexically_normal();
    const std::string stem = (named.has_filename() ? named : named.parent_path()).stem().string();
    return execute(command_, *input, job_, output_.empty() ? fmt::format("{}-{}", stem, command_.name) : output_,
                   overwrite_, since_start);
  }

private:
  void add_inputs() {
    switch (command_.input) {
      case Command::Input::case_file:
        app_->add_option("CASE", source_, "The case file");
        break;
      case Command::Input::case_and_records:
        app_->add_option("CASE", source_, "The case file");
        app_->add_option("RECORD", files_, "Tables of temperatures over time, or of melt-pool sizes");
        break;
      case Command::Input::curves:
        app_->add_option("CURVE", files_, "The testing machine's exports, or folders of them");
        app_->add_option("--case", source_, "A case file for all else, or a campaign of several tests");
        break;
      case Command::Input::model:
        app_->add_option("MODEL", source_, "The model's folder");
        break;
      case Command::Input::study_file:
        app_->add_option("CASE", source_, "The study file");
        break;
    }
  }

  void add_job_options() {
    app_->add_option("-o,--output", output_, "Where results go. The default is named after the input and the command.")
        ->type_name("DIR");
    app_->add_flag("--overwrite", overwrite_, "Replace earlier results there.");
    app_->add_option("--set", settings_, "Set any key; see `lamina keys`. The value is TOML, or else a string.")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    app_->add_flag("--check", job_.only_checks,
                   "Read and check everything, say how large the job is, and run nothing.");
    app_->add_flag("-q,--quiet", job_.is_quiet = false, "Show no progress and no notes.");
    if (command_.has(Command::Trait::resumable))
      app_->add_flag("--resume", job_.resumes, "Go on from the folder's checkpoint, if it has one.");
    if (command_.has(Command::Trait::in_situ)) {
      app_->add_option("--catalyst", job_.catalyst_scripts, "Run a ParaView Catalyst script in situ.")
          ->type_name("SCRIPT")
          ->check(CLI::ExistingPath)
          ->allow_extra_args(false);
    }
  }

  void add_key_options() {
    for (const KeyOption& option : key_options_) {
      const Key& key = schema_.at(option.key);
      if (!option.value.empty()) {
        app_->add_flag(option.option)->description(help_of(key, option));
        continue;
      }
      CLI::Option* added =
          app_->add_option(option.option)->description(help_of(key, option))->type_name("VALUE")->expected(1);
      if (key.is_list) added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
  }

  [[nodiscard]] bool takes_curves() const { return command_.input == Command::Input::curves; }
  [[nodiscard]] bool takes_model() const { return command_.input == Command::Input::model; }
  [[nodiscard]] std::string first_file(const Case& input) const { return input.text(files_key()); }
  [[nodiscard]] const Key& files_key() const { return schema_.at("measurement.files"); }

  [[nodiscard]] Case read_case() const {
    const CLI::Option* like = app_->get_option_no_throw("--like");
    if (source_.empty() && files_.empty() && (like == nullptr || like->empty())) {
      throw input_error("name the {}; see `lamina {} {} --help`",
                        takes_curves() ? "measured curve" : (takes_model() ? "model's folder" : "case file"),
                        command_.problem, command_.name);
    }
    Case input(schema_);
    if (!source_.empty())
      input = takes_model() && !source_.ends_with(".toml") ? thermal::case_of_model(source_) : input.with_file(source_);
    if (!files_.empty()) input = input.with(files_key(), files_, "the command line");
    return with_key_options(with_settings(input));
  }

  [[nodiscard]] Case with_settings(Case input) const {
    for (const std::string& setting : settings_) {
      const std::size_t sign = setting.find('=');
      if (sign == std::string::npos) throw input_error("--set {}: write KEY=VALUE, such as --set seed=2", setting);
      input =
          input.with(std::string(trim(setting.substr(0, sign))), std::string(trim(setting.substr(sign + 1))), "--set");
    }
    return input;
  }

  [[nodiscard]] Case with_key_options(Case input) const {
    std::map<std::string, std::string> set_by;
    for (const KeyOption& option : key_options_) {
      const auto& words = app_->get_option(option.option)->results();
      if (words.empty()) continue;
      if (!set_by.emplace(option.key, option.option).second)
        throw input_error("give {} or {}, not both", set_by[option.key], option.option);
      const bool is_stiffness = option.option == "--compliance" && !std::filesystem::exists(words.front()) &&
                                words.front().find_first_of("0123456789") == 0;
      input = input.with(schema_.at(is_stiffness ? "measurement.frame_stiffness" : option.key),
                         option.value.empty() ? words : std::vector{option.value}, option.option);
    }
    return input;
  }

  const Command& command_;
  const Schema& schema_;
  std::vector<KeyOption> key_options_;
  CLI::App* app_;
  std::string source_, output_;
  std::vector<std::string> files_, settings_;
  bool overwrite_ = false;
  Job job_;
};

}  // namespace

std::string run_command_line(int argc, char** argv, const Communicator& ranks, const Stopwatch& since_start) {
  CLI::App app(
      "Finite elements and neural networks for additive manufacturing. Each command runs alone or under mpirun.",
      "lamina");
  app.set_version_flag("--version", "lamina " LAMINA_VERSION);
  app.require_subcommand(0, 1);
  std::map<std::string_view, CLI::App*> groups;
  for (const ProblemKind& problem : problems())
    groups[problem.name] =
        app.add_subcommand(std::string(problem.name), std::string(problem.text))->require_subcommand(0, 1);
  std::vector<std::unique_ptr<Arguments>> all;
  for (const Command& command : commands())
    all.push_back(std::make_unique<Arguments>(command, *groups.at(command.problem)));

  std::map<std::string, const Schema& (*)()> schemas{{"study", study::schema}};
  for (const ProblemKind& problem : problems()) schemas.emplace(problem.name, problem.schema);
  std::string kind;
  CLI::App* keys = app.add_subcommand("keys", "List the keys of a case file, as Markdown");
  keys->add_option("PROBLEM", kind, "tensile, thermal or study")->required()->check(CLI::IsMember(schemas));

  std::string folder = "inputs";
  CLI::App* examples = app.add_subcommand("examples", "Copy out the example cases, curves, paths, studies and scripts");
  examples->add_option("DIR", folder, "A new folder for them")->capture_default_str();

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    if (error.get_exit_code() != 0) throw input_error("{}; add --help for the usage", error.what());
    app.exit(error, help);
    return help.str();
  }
  if (examples->parsed()) return copy_examples(folder, ranks);
  if (keys->parsed()) return schemas.at(kind)().reference();
  for (const auto& arguments : all) {
    if (arguments->is_chosen()) return arguments->run(ranks, since_start);
  }
  throw input_error("name a command\n\n{}", app.help());
}

}  // namespace lamina
