#include "core/result_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "core/error.h"

namespace lamina {

namespace fs = std::filesystem;

ResultFolder::ResultFolder(fs::path folder, std::vector<std::string> results, bool overwrite)
    : folder_(std::move(folder)), draft_(folder_ / ".draft"), results_(std::move(results)) {
  std::error_code status;
  for (const std::string& name : results_) {
    if (!overwrite && fs::exists(folder_ / name, status)) {
      throw input_error("{} exists; choose another folder with -o, or replace it with --overwrite",
                        (folder_ / name).string());
    }
  }
  is_new_ = fs::create_directories(folder_, status);
  if (!status) {
    // Some cluster file systems have no locks, so only a lock that another run holds is a reason to stop.
    lock_ = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(lock_);
      throw input_error("another run is writing to {}; choose another folder with -o", folder_.string());
    }
    fs::remove_all(draft_, status);
  }
  if (!status) fs::create_directory(draft_, status);
  if (status) {
    close(lock_);
    throw input_error("cannot write to {}: {}; choose another folder with -o", folder_.string(), status.message());
  }
}

ResultFolder::~ResultFolder() {
  std::error_code ignored;
  fs::remove_all(draft_, ignored);
  if (is_new_) fs::remove(folder_, ignored);  // only if it is still empty
  close(lock_);
}

void ResultFolder::commit() {
  for (const std::string& name : results_) {
    // An exchange replaces even a folder in one step. Not every file system has it.
    if (renameat2(AT_FDCWD, (draft_ / name).c_str(), AT_FDCWD, (folder_ / name).c_str(), RENAME_EXCHANGE) == 0)
      continue;
    const bool is_replaced_by_rename = fs::is_regular_file(draft_ / name) && !fs::is_directory(folder_ / name);
    if (!is_replaced_by_rename && fs::exists(folder_ / name)) fs::rename(folder_ / name, draft_ / (name + ".old"));
    if (fs::exists(draft_ / name)) fs::rename(draft_ / name, folder_ / name);
  }
}

}  // namespace lamina
