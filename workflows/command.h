#pragma once

#include <string_view>
#include <vector>

#include "workflows/job.h"

namespace lamina {

/// One row of the table of commands.
struct Command {
  std::string_view problem;
  std::string_view name;
  std::string_view text;
  Result (*run)(const Case&, const Job&);
  std::vector<std::string> results;  ///< what it may write, besides the summary, the report and the case

  [[nodiscard]] bool can_resume() const {
    return name == "train" || name == "study" || (name == "simulate" && problem == "thermal");
  }
};

[[nodiscard]] const std::vector<Command>& commands();
/// Of a problem's cases, or of "study" files.
[[nodiscard]] const Schema& schema_of(std::string_view kind);

/// The files that every command writes, added to the result's own.
void add_common_files(Result& result);

/// Runs the command, and puts its results into `output` together. Returns the root's short text for standard output.
/// Partial results are written and then thrown as a failure.
[[nodiscard]] std::string execute(const Command& command, const Case& input, Job job,
                                  const std::filesystem::path& output, bool overwrite, const Stopwatch& since_start);

}  // namespace lamina
