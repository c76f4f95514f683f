#include "tests/fuzz/readers.h"
#include "tests/support.h"

namespace lamina::test {
namespace {

TEST(CoreFuzzing, SeedsAndFindingsAreReadOrRefused) {
  int count = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(LAMINA_SOURCE "/tests/fuzz/inputs")) {
    if (!file.is_regular_file()) continue;
    EXPECT_NO_THROW(read_as(file.path().parent_path().filename().string(), file)) << file;
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace lamina::test
