#include "workflows/checkpoint.h"

#include "core/files.h"

namespace lamina {
namespace {

constexpr int format_version = 1;
constexpr std::array stop_signals{SIGTERM, SIGINT, SIGUSR1};

volatile std::sig_atomic_t stop_is_asked = 0;

void ask_to_stop(int signal) {
  stop_is_asked = 1;
  if (signal == SIGINT) (void)std::signal(SIGINT, SIG_DFL);  // a second Ctrl-C stops at once
}

}  // namespace

Checkpoint::Checkpoint(const Job& job, std::string identity) : job_(job), identity_(std::move(identity)) {
  if (job.checkpoint.empty()) return;
  for (const int signal : stop_signals) old_handlers_.push_back(std::signal(signal, ask_to_stop));
}

Checkpoint::~Checkpoint() {
  for (std::size_t i = 0; i < old_handlers_.size(); ++i) (void)std::signal(stop_signals[i], old_handlers_[i]);
}

bool Checkpoint::is_stopping() { return stop_is_asked != 0; }

Json Checkpoint::load() const {
  std::string bytes;
  job_.ranks.on_root([&] {
    if (!job_.resumes || !std::filesystem::exists(job_.checkpoint)) return;
    bytes = read_file(job_.checkpoint, 1U << 30U);
    Json saved = Json::from_cbor(bytes, true, false);
    const std::string name = job_.checkpoint.string();
    if (!saved.is_object() || saved["format"] != "lamina checkpoint")
      throw input_error("{} is damaged; start again with --overwrite and without --resume", name);
    if (saved["version"] != format_version) throw input_error("{} is from a newer lamina; resume with that", name);
    if (saved["identity"] != identity_)
      throw input_error(
          "{} is from another case or seed; resume with those, or start again with --overwrite and without --resume",
          name);
  });
  bytes = job_.ranks.all_gather(bytes).front();
  return bytes.empty() ? Json() : Json::from_cbor(bytes)["state"];
}

void Checkpoint::offer(double interval, const std::function<Json()>& state) {
  if (job_.checkpoint.empty()) return;
  const bool stops = job_.ranks.max(stop_is_asked) > 0;
  if (!stops && seconds_of(since_save_, job_) < interval) return;
  job_.ranks.on_root([&] {
    std::string bytes;
    Json::to_cbor(
        {{"format", "lamina checkpoint"}, {"version", format_version}, {"identity", identity_}, {"state", state()}},
        bytes);
    write_file(job_.checkpoint, bytes);
  });
  since_save_ = {};
  if (stops) throw Error(Status::stopped, "stopped by a signal; run the same command with --resume to go on");
}

}  // namespace lamina
