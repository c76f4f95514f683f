#include "workflows/study/plan.h"

#include "surrogate/recipe.h"
#include "workflows/study/study.h"

namespace lamina::study {

namespace keys {
const Key search =
    Key::choice("search", choices_of(calibration::searches()), "Which settings are tried.").otherwise("grid");
const Key trials =
    Key::integer("trials", "How many settings a random or guided search tries.").within(1, 2000).otherwise("30");
const Key repeats =
    Key::integer("repeats", "Seeds for each setting, counted up from `seed`.").within(1, 1e4).otherwise("3");
const Key objective =
    Key::of_kind(Key::Kind::text, "objective",
                 "The figure of summary.json that is best when least. The default is the task's main error.");
const Key figures =
    Key::of_kind(Key::Kind::text, "figures", "Further figures to plot. The tables hold them all.").list();
}  // namespace keys

namespace {

const Key case_file = Key::of_kind(Key::Kind::path, "case", "The case that every trial starts from.");
const Key task =
    Key::choice("task",
                {{"train", "train a network"}, {"simulate", "run the solver"}, {"calibrate", "fit measured curves"}},
                "The command of each trial.")
        .otherwise("train");
const Key fixed = Key::of_kind(Key::Kind::verbatim, "fixed.*", "Any key of the case, for all trials.");
const Key varied =
    Key::of_kind(Key::Kind::verbatim, "factors.*", "Any key of the case, with a list of its levels.").list();
const Key runs = Key::of_kind(Key::Kind::verbatim, "runs.*",
                              "`[runs.NAME]` sets several keys together. The runs are the levels of one more factor.");

const Command& command_of(std::string_view problem, const Case& input) {
  const auto found = std::ranges::find_if(
      commands(), [&](const Command& c) { return c.problem == problem && c.name == input.text(task); });
  if (found == commands().end()) throw input.error(task, "there is no command {} {}", problem, input.text(task));
  return *found;
}

Case with_settings(Case input, const std::vector<Plan::Factor::Setting>& settings) {
  for (const auto& [key, value, origin] : settings)
    input = input.with(key, value, origin, std::filesystem::path(origin).parent_path());
  return input;
}

bool names_a_module(const Plan::Factor::Level& level) {
  return std::ranges::contains(level.settings, surrogate::keys::user_module.name, &Plan::Factor::Setting::key);
}

std::string label_of(std::string value) {
  std::erase_if(value, [](char c) { return c == '"' || c == '\'' || c == '\n'; });
  return value;
}

/// The named runs come first, as the levels of one factor.
std::vector<Plan::Factor> factors_of(const Case& input) {
  using Factor = Plan::Factor;
  std::vector<Factor> factors;
  for (const Key& key : input.members(runs)) {
    const std::string rest = runs.member(key.name).value_or("");
    const std::string name = rest.substr(0, rest.find('.'));
    if (factors.empty()) factors.push_back({"run", {}});
    auto& levels = factors.front().levels;
    auto level = std::ranges::find(levels, name, &Factor::Level::label);
    if (level == levels.end()) level = levels.insert(level, {name, {}});
    level->settings.push_back({rest.substr(rest.find('.') + 1), input.text(key), input.origin(key)});
  }
  for (const Key& key : input.members(varied)) {
    Factor& factor = factors.emplace_back(Factor{varied.member(key.name).value_or(""), {}});
    for (const std::string& value : input.words(key))
      factor.levels.push_back({label_of(value), {{factor.name, value, input.origin(key)}}});
  }
  return factors;
}

}  // namespace

const Schema& schema() {
  static const Schema all({{case_file, task, keys::search, keys::trials, keys::repeats, lamina::keys::seed,
                            keys::objective, keys::figures, fixed, varied, runs}});
  return all;
}

std::optional<std::filesystem::path> file_of_setting(std::string_view problem, const Case& input,
                                                     const std::string& key, const std::string& value) {
  for (const Key* family : {&fixed, &varied, &runs}) {
    for (const Key& member : input.members(*family)) {
      if (key != member.name && !key.starts_with(member.name + ".")) continue;
      std::string name = family->member(key).value_or("");
      if (family == &runs) name.erase(0, name.find('.') + 1);
      const Key* set = schema_of(problem).find(name);
      const auto file = std::filesystem::path(input.origin(member)).parent_path() / value;
      if (set != nullptr &&
          (set->kind == Key::Kind::path || (set->kind == Key::Kind::include && std::filesystem::is_regular_file(file))))
        return file;
    }
  }
  return {};
}

Plan::Plan(std::string_view problem, const Case& input)
    : command(command_of(problem, input)), base(schema_of(problem)) {
  if (input.has(case_file)) base = base.with_file(input.text(case_file));
  for (const Key& key : input.members(fixed))
    base = with_settings(base, {{fixed.member(key.name).value_or(""), input.text(key), input.origin(key)}});
  factors = factors_of(input);
  if (factors.empty()) throw input.error(varied, "give at least one key with its levels");
  for (const Factor& factor : factors) {
    for (const Factor::Level& level : factor.levels) (void)with_settings(base, level.settings);
  }
  if (choose(calibration::searches(), input.text(keys::search)).varies_budget && !command.has(Command::Trait::trains))
    throw input.error(keys::search, "Hyperband shortens trainings, so the task must be train");
}

calibration::SearchState Plan::search_start(const Case& input) const {
  calibration::SearchState state{
      {}, static_cast<std::size_t>(input.integer(keys::trials)), {}, random_for(input, "search")};
  for (const Factor& factor : factors) state.counts.push_back(factor.levels.size());
  return state;
}

Case Plan::case_of(const calibration::Proposal& proposal, long seed) const {
  Case result = base.with({{lamina::keys::seed.name, static_cast<double>(seed)}});
  for (std::size_t f = 0; f < factors.size(); ++f) {
    if (proposal.levels[f] != calibration::unchanged)
      result = with_settings(result, factors[f].levels[proposal.levels[f]].settings);
  }
  if (proposal.budget == 1) return result;
  return result.with({{"training.effort", proposal.budget * result.value("training.effort")}});
}

std::vector<std::string> Plan::labels_of(const calibration::Proposal& proposal) const {
  std::vector<std::string> labels;
  for (std::size_t f = 0; f < factors.size(); ++f)
    labels.push_back(proposal.levels[f] == calibration::unchanged ? "" : factors[f].levels[proposal.levels[f]].label);
  return labels;
}

std::vector<calibration::Proposal> Plan::worth_checking(const std::vector<calibration::Proposal>& proposals) const {
  std::vector<calibration::Proposal> chosen{proposals.front()};
  for (std::size_t f = 0; f < factors.size(); ++f) {
    for (std::size_t level = 0; level < factors[f].levels.size(); ++level) {
      if (!names_a_module(factors[f].levels[level])) continue;
      const auto first = std::ranges::find(proposals, level, [&](const auto& one) { return one.levels[f]; });
      if (first != proposals.begin() && first != proposals.end()) chosen.push_back(*first);
    }
  }
  return chosen;
}

std::string Plan::module_checksums() const {
  std::string sums;
  for (const Factor& factor : factors) {
    for (const Factor::Level& level : factor.levels) {
      if (names_a_module(level))
        sums += with_settings(base, level.settings).file_checksums(surrogate::keys::user_module.name);
    }
  }
  return sums;
}

}  // namespace lamina::study
