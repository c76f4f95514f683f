#pragma once

#include <string>

#include "core/communicator.h"
#include "core/progress.h"

namespace lamina {

/// Does what the arguments ask, and returns the text for standard output. Bad usage is an input error.
[[nodiscard]] std::string run_command_line(int argc, char** argv, const Communicator& ranks,
                                           const Stopwatch& since_start);

}  // namespace lamina
