#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lamina {

/// The folder that a command writes to. Results gather in a hidden draft and move into place together, so that a
/// run that fails or is killed leaves earlier results as they were. Use it on one rank.
class ResultFolder {
public:
  /// `results` names every file and folder that the command may write; nothing else in `folder` is touched.
  ResultFolder(std::filesystem::path folder, std::vector<std::string> results, bool overwrite);
  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;
  ~ResultFolder();

  /// Where to write the results.
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }
  void commit();

private:
  std::filesystem::path folder_;
  std::filesystem::path draft_;
  std::vector<std::string> results_;
  bool is_new_ = false;
  int lock_ = -1;
};

}  // namespace lamina
