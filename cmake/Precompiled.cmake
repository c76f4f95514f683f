# precompile(TARGET [HEADER...]) parses the common headers, and those, once for all of the target's files. That halves
# the time to build.
function(precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory>
    <numeric> <optional> <ranges> <span> <sstream> <string> <unordered_map> <variant> <vector> <fmt/format.h> ${ARGN})
  # ccache needs the first. A file with options of its own may be unable to use them, which is no fault.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess -Wno-error=invalid-pch>)
endfunction()
