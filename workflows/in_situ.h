#pragma once

#include "postprocess/catalyst.h"
#include "workflows/job.h"

namespace lamina {

/// The job's Catalyst scripts on these ranks; null if it has none or only checks.
[[nodiscard]] inline std::unique_ptr<post::Catalyst> open_scripts(const Job& job, const Communicator& ranks) {
  return job.catalyst_scripts.empty() || job.only_checks ? nullptr : post::open_catalyst(job.catalyst_scripts, ranks);
}

/// Ends the scripts. An error in one is reported, and costs the results nothing.
inline void close_scripts(post::Catalyst* catalyst, Result& result) {
  if (catalyst == nullptr) return;
  result.summary["seconds"]["catalyst"] = catalyst->seconds();
  const std::string error = catalyst->finish();
  if (error.empty()) return;
  result.summary["catalyst_error"] = error;
  result.report.cautions.push_back(
      fmt::format("The Catalyst script was stopped by an error, and the simulation went on: {}", error));
}

}  // namespace lamina
