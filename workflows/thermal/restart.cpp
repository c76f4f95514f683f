#include "workflows/thermal/restart.h"

#include "workflows/thermal/schema.h"

// Stored checkpoints hold these names.
namespace lamina {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeSeries, times, values)
}

namespace lamina::thermal {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IndexBox, first, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BodyState, temperature, heat)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extremes, least, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EnergyBalance, absorbed, fed, lost, stored)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunState, time, born_until, next_output, long_step, hottest_now,
                                                temperatures, steps, balance_times, balances, fixtures, interlayer,
                                                delays, last_check)

namespace {

namespace fs = std::filesystem;

/// Gives the field files from `first` up to `end` a second name. They are never changed in place, so a link will do.
void link_frames(const fs::path& from, const fs::path& to, std::size_t first, std::size_t end) {
  for (std::size_t frame = first; frame < end; ++frame) {
    const std::string name = post::VtkSeries::name_of(frame);
    const fs::path draft = to / (name + ".part");
    std::error_code status;
    if (!fs::is_regular_file(from / name, status))
      throw input_error("{} is missing; put it back, or start again with --overwrite and without --resume",
                        (from / name).string());
    fs::create_directories(draft.parent_path(), status);
    fs::remove(draft, status);
    fs::create_hard_link(from / name, draft, status);
    if (status) fs::copy_file(from / name, draft, status);
    if (!status) fs::rename(draft, to / name, status);
    if (status) throw failure("cannot write {}: {}", (to / name).string(), status.message());
  }
}

/// Before version 4, all spill was absorbed, a run had 1,000 rows, and few meshes had levels.
Json settings_of(const Json& state, const Case& given) {
  if (state.contains("settings")) return state.at("settings");
  Json settings = Json::object();
  if (!given.has(keys::spill)) settings[keys::spill.name] = "absorbed";
  if (!given.has(keys::interval)) settings[keys::interval.name] = fmt::format("{} s", Process(given).end_time / 1000);
  if (!state.contains("leaves")) settings[keys::levels.name] = "0";
  return settings;
}

std::vector<CheckpointBlock> blocks_of(HeatSolver& solver, const Bonding* bonding) {
  std::vector<SavedPart> parts = solver.save();
  if (bonding != nullptr) std::ranges::move(bonding->save(), std::back_inserter(parts));
  std::vector<CheckpointBlock> blocks;
  for (SavedPart& part : parts) {
    blocks.push_back({{{"kind", part.kind}}, std::move(part.bytes)});
    if (part.nodes) blocks.back().label["nodes"] = nlohmann::json(*part.nodes);
  }
  return blocks;
}

}  // namespace

Restart::Restart(const Case& given, const Job& job)
    : job_(job),
      checkpoint_(job, given.without(keys::checkpoint_interval.name).to_toml() + given.file_checksums()),
      file_(checkpoint_.open()),
      input_(given) {
  if (file_) settings_ = settings_of(file_->state(), given);
  for (const auto& [name, value] : settings_.items())
    input_ = input_.with(name, value.get<std::string>(), job.checkpoint.string());
}

RunState Restart::state(const Process& process) const {
  if (!file_) return {};
  const Json& saved = file_->state().at("course");
  auto state = nlohmann::json(saved).get<RunState>();
  if (saved.contains("outputs")) {
    state.next_output = process.output_times().at(saved.at("outputs"));
    state.fixtures.resize(state.balances.size());
  }
  return state;
}

void Restart::restore(const CheckpointFile& file, HeatSolver& solver, const Followers& followers) const {
  const Json& saved = file.state();
  followers.output.restore(nlohmann::json(saved.at("logs")).get<std::vector<TimeSeries>>());
  std::string kind = "earlier dofs";  // whose label, if they have one, is their box
  file.read_blocks(
      [&](const Json& label) {
        kind = label.value("kind", "earlier dofs");
        const Json& nodes = label.contains("nodes") ? label.at("nodes") : label;
        return !distortion::StressRun::is_own(label) &&
               (!nodes.contains("first") ||
                nlohmann::json(nodes).get<IndexBox>().overlaps(solver.field().fine.dofs.box()) ||
                solver.mesh().communicator.is_root());
      },
      [&](std::string_view bytes) {
        const SavedPart part{kind, std::string(bytes)};
        solver.restore(part);
        if (followers.bonding != nullptr) followers.bonding->restore(part);
      });
  solver.resume(nlohmann::json(saved.at("energy")).get<EnergyBalance>());
  if (followers.bonding != nullptr) followers.bonding->watched_from = saved.value("bonding_from", solver.state().time);
  followers.stress.restore(file);
}

void Restart::run(HeatSolver& solver, const Followers& followers) {
  RunOutput& output = followers.output;
  if (file_) restore(*file_, solver, followers);
  const fs::path kept_frames = job_.checkpoint.string() + ".fields";
  std::size_t frames = output.field_files();
  job_.ranks.on_root([&] { link_frames(kept_frames, job_.folder, 0, frames); });
  const auto state = [&] {
    job_.ranks.on_root([&] { link_frames(job_.folder, kept_frames, frames, output.field_files()); });
    frames = output.field_files();
    Json saved{{"course", nlohmann::json(solver.state())},
               {"energy", nlohmann::json(solver.field().energy())},
               {"logs", nlohmann::json(output.save())},
               {"settings", settings_},
               {"bonding_from", followers.bonding != nullptr ? followers.bonding->watched_from : 0}};
    followers.stress.save_to(saved);
    return saved;
  };

  const auto done = [&] { return solver.state().time / solver.process().end_time; };
  Progress progress = job_.progress("depositing");
  progress.resume_at(done());
  const Observers pictures = followers.stress.shown_with(output.pictures());
  for (const double interval = input_.number(keys::checkpoint_interval); !solver.is_done(); progress.update(done())) {
    if (solver.can_be_saved() && followers.stress.can_be_saved())
      checkpoint_.offer(interval, state,
                        [&] { return followers.stress.saved_with(blocks_of(solver, followers.bonding)); });
    solver.advance(pictures);
    followers.stress.follow();
  }
}

}  // namespace lamina::thermal
