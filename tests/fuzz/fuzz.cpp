// The entry for libFuzzer. LAMINA_READER names the reader; see tools/fuzz.

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>

#include "core/files.h"
#include "tests/fuzz/readers.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto file = std::filesystem::temp_directory_path() / ("lamina-fuzz-" + std::to_string(getpid()));
  lamina::write_file(file, {reinterpret_cast<const char*>(data), size});
  lamina::test::read_as(std::getenv("LAMINA_READER"), file);
  std::filesystem::remove(file);
  return 0;
}
