#include "workflows/checkpoint.h"

#include <unistd.h>

#include <sstream>

#include "core/case_files.h"
#include "core/result_folder.h"
#include "postprocess/vtk_series.h"

namespace lamina {
namespace {

constexpr std::array stop_signals{SIGTERM, SIGINT, SIGUSR1};

volatile std::sig_atomic_t stop_is_asked = 0;

void ask_to_stop(int signal) {
  stop_is_asked = 1;
  if (signal == SIGINT) (void)std::signal(SIGINT, SIG_DFL);  // a second Ctrl-C stops at once
}

constexpr std::string_view stop_message = "stopped by a signal; run the same command with --resume to go on";
volatile std::sig_atomic_t speaks = 0;

void stop_at_once(int /*signal*/) {
  for (const std::string_view part : {std::string_view("lamina: "), stop_message, std::string_view("\n")}) {
    if (speaks != 0 && write(STDERR_FILENO, part.data(), part.size()) < 0) break;
  }
  _exit(static_cast<int>(Status::stopped));
}

/// What two identities are compared by: the given lines, each with the title of its table. Defaults come and go between
/// releases, and the built-in alloys' mechanical data count only for a case with stress.
std::vector<std::string> essence_of(const std::string& identity) {
  const bool has_stress = identity.find("\n[mechanics") != std::string::npos;
  std::vector<std::string> lines;
  std::string title;
  std::istringstream text(without_folders(identity));
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with('[')) title = std::exchange(line, "");
    if (line.empty() || line.ends_with("# default") || (!has_stress && title.ends_with(".material.mechanics]")))
      continue;
    lines.push_back(line.find(" = ") == std::string::npos ? line : title + line);
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace

void stop_resumably_on_signals(const Communicator& ranks) {
  speaks = ranks.is_root() ? 1 : 0;
  for (const int signal : {SIGTERM, SIGUSR1}) (void)std::signal(signal, stop_at_once);
}

void require_no_checkpoint(const std::filesystem::path& file, bool overwrite) {
  std::error_code absent;
  if (!std::filesystem::exists(file, absent)) return;
  if (!CheckpointFile::starts_like_one(file)) {
    throw input_error(
        "{} is not from an earlier run, and a checkpoint would replace it; move it, or choose another folder with -o",
        file.string());
  }
  if (!overwrite)
    throw input_error("{} exists; go on from it with --resume, or start again with --overwrite", file.string());
}

void remove_checkpoint(const std::filesystem::path& file) {
  const std::filesystem::path frames = file.filename().string() + ".fields";
  for (std::size_t frame = 0;; ++frame) {
    const std::filesystem::path name = frames / post::VtkSeries::name_of(frame);
    remove_below(file.parent_path(), name.string() + ".part");
    if (!std::filesystem::exists(file.parent_path() / name)) break;
    remove_below(file.parent_path(), name);
  }
  for (const char* ending : {".part", ""}) remove_below(file.parent_path(), file.filename().string() + ending);
}

Checkpoint::Checkpoint(const Job& job, std::string identity) : job_(job), identity_(std::move(identity)) {
  if (job.checkpoint.empty()) return;
  for (const int signal : stop_signals) old_handlers_.push_back(std::signal(signal, ask_to_stop));
}

Checkpoint::~Checkpoint() {
  for (std::size_t i = 0; i < old_handlers_.size(); ++i) (void)std::signal(stop_signals[i], old_handlers_[i]);
}

bool Checkpoint::is_stopping() { return stop_is_asked != 0; }

std::optional<CheckpointFile> Checkpoint::open() const {
  std::error_code absent;
  const bool is_there = job_.resumes && job_.ranks.is_root() && std::filesystem::exists(job_.checkpoint, absent);
  if (job_.ranks.max(is_there ? 1 : 0) == 0) return {};
  CheckpointFile file(job_.checkpoint, job_.ranks);
  job_.ranks.on_root([&] {
    if (essence_of(file.identity()) != essence_of(identity_))
      throw input_error(
          "{} is from another case or seed; resume with those, or start again with --overwrite and without --resume",
          job_.checkpoint.string());
  });
  return file;
}

Json Checkpoint::load() const {
  const std::optional<CheckpointFile> file = open();
  return file ? file->state() : Json();
}

void Checkpoint::offer(double interval, const std::function<Json()>& state,
                       const std::function<std::vector<CheckpointBlock>()>& blocks) {
  if (job_.checkpoint.empty()) return;
  const double urge = job_.ranks.max(is_stopping() ? 2 : (since_save_.seconds() >= interval ? 1 : 0));
  if (urge == 0) return;
  CheckpointFile::write(job_.checkpoint, identity_, state(), blocks ? blocks() : std::vector<CheckpointBlock>(),
                        job_.ranks);
  since_save_ = {};
  if (urge == 2) throw Error(Status::stopped, std::string(stop_message));
}

}  // namespace lamina
