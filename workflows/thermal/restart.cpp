#include "workflows/thermal/restart.h"

#include <cstring>

#include "postprocess/encoding.h"
#include "workflows/checkpoint.h"
#include "workflows/thermal/schema.h"

// Stored checkpoints hold these names.
namespace lamina {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeSeries, times, values)
}

namespace lamina::thermal {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IndexBox, first, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extremes, least, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EnergyBalance, absorbed, fed, lost, stored)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunState, time, born_until, outputs, long_step, hottest_now, temperatures, steps,
                                   balance_times, balances, interlayer)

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

/// This rank's DoFs, labelled with the box of the lattice that they lie in.
std::vector<CheckpointBlock> blocks_of(HeatSolver& solver) {
  constexpr std::size_t dofs_in_block = 100'000;  // a reader holds one block at a time
  const std::vector<SavedDof> dofs = solver.save_dofs();
  std::vector<CheckpointBlock> blocks;
  for (std::size_t first = 0; first < dofs.size(); first += dofs_in_block) {
    const auto some = std::span(dofs).subspan(first, std::min(dofs_in_block, dofs.size() - first));
    blocks.push_back({nlohmann::json(solver.mesh().node_at.block()), std::string(post::bytes_of(some))});
  }
  return blocks;
}

void restore(const CheckpointFile& file, HeatSolver& solver) {
  const Json& saved = file.state();
  solver.rebuild_until(nlohmann::json(saved.at("course")).get<RunState>(), saved.contains("leaves"));
  file.read_blocks(
      [&](const Json& label) {
        return !distortion::StressRun::is_own(label) &&
               nlohmann::json(label).get<IndexBox>().overlaps(solver.mesh().node_at.block());
      },
      [&](std::string_view bytes) {
        std::vector<SavedDof> dofs(bytes.size() / sizeof(SavedDof));
        std::memcpy(dofs.data(), bytes.data(), dofs.size() * sizeof(SavedDof));
        solver.restore_dofs(dofs);
      });
  solver.resume(nlohmann::json(saved.at("energy")).get<EnergyBalance>(), saved.value("leaves", std::vector<double>()));
}

}  // namespace

void run_with_checkpoints(HeatSolver& solver, distortion::StressRun& stress, RunOutput& output, const Case& input,
                          const Job& job) {
  Checkpoint checkpoint(job, input.without(keys::checkpoint_interval.name).to_toml() + input.file_checksums());
  const fs::path kept_frames = job.checkpoint.string() + ".fields";
  std::size_t frames = 0;
  if (const std::optional<CheckpointFile> file = checkpoint.open()) {
    const auto series = nlohmann::json(file->state().at("logs")).get<std::vector<TimeSeries>>();
    frames = series.back().times.size();
    job.ranks.on_root([&] { link_frames(kept_frames, job.folder, 0, frames); });
    output.restore(series);
    restore(*file, solver);
    stress.restore(*file);
  }
  const auto state = [&] {
    const std::vector<TimeSeries> series = output.save();
    job.ranks.on_root([&] { link_frames(job.folder, kept_frames, frames, series.back().times.size()); });
    frames = series.back().times.size();
    Json saved{{"course", nlohmann::json(solver.state())},
               {"energy", nlohmann::json(solver.field().energy())},
               {"logs", nlohmann::json(series)}};
    if (const auto leaves = solver.save_levels()) saved["leaves"] = *leaves;
    stress.save_to(saved);
    return saved;
  };

  output.follow(solver);
  Progress progress = job.progress("depositing");
  const Observers histories = output.histories();
  const Observers pictures = stress.shown_with(output.pictures());
  for (const double interval = input.number(keys::checkpoint_interval); !solver.is_done();
       progress.update(solver.state().time / solver.process().end_time)) {
    if (solver.can_be_saved() && stress.can_be_saved())
      checkpoint.offer(interval, state, [&] { return stress.saved_with(blocks_of(solver)); });
    solver.advance(histories, pictures);
    stress.follow();
  }
}

}  // namespace lamina::thermal
