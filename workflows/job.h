#pragma once

#include <any>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "core/case.h"
#include "core/communicator.h"
#include "core/progress.h"
#include "core/random.h"
#include "postprocess/report.h"

namespace lamina {

using Json = nlohmann::ordered_json;

/// What the trials of a study may share, under a text that says all that it depends on.
using Memo = std::map<std::string, std::any>;

/// Where and how a command runs.
struct Job {
  Communicator ranks = Communicator::self();
  bool is_quiet = true;
  bool only_checks = false;
  std::filesystem::path folder = {};      ///< for what is written on the way; empty if nothing may be
  std::filesystem::path checkpoint = {};  ///< empty if none is kept
  bool resumes = false;
  std::vector<std::string> catalyst_scripts = {};
  Memo* memo = nullptr;
  bool only_fills_memo = false;  ///< with what several ranks can make together, for all of them

  [[nodiscard]] Progress progress(std::string stage) const { return {std::move(stage), !is_quiet && ranks.is_root()}; }
};

/// What a command gives. Only the root's counts.
struct Result {
  explicit Result(Case used) : input(std::move(used)) {}

  Case input;  ///< every value used
  Json summary = Json::object();
  post::Report report;
  std::map<std::string, std::string> files;
  std::string failure;  ///< why the results are partial; empty if they are whole
};

namespace keys {
extern const Key seed, field_frames;
}

/// The case's random numbers for one purpose.
[[nodiscard]] Random random_for(const Case& input, std::string_view purpose);

/// The most that any rank's stopwatch shows.
[[nodiscard]] inline double seconds_of(const Stopwatch& watch, const Job& job) {
  return job.ranks.max(watch.seconds());
}

}  // namespace lamina
