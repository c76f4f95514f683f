#include <set>

#include "core/files.h"
#include "core/random.h"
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

TEST(CoreFuzzing, SplicedPathsAreReadOrRefused) {
  std::set<std::string> seeds;
  for (const auto& file : std::filesystem::directory_iterator(LAMINA_SOURCE "/tests/fuzz/inputs/paths"))
    seeds.insert(read_file(file, 1U << 20U));
  Random random(1);
  const auto any_seed = [&] { return *std::next(seeds.begin(), static_cast<long>(random.below(seeds.size()))); };
  for (int trial = 0; trial < 400; ++trial) {
    std::string text = any_seed();
    for (int splice = 0; splice < 3; ++splice) {
      const std::string other = any_seed();
      text.replace(random.below(text.size() + 1), random.below(4),
                   other.substr(random.below(other.size()), random.below(12)));
    }
    EXPECT_NO_THROW(read_as("paths", file_with("spliced", text))) << text;
  }
}

}  // namespace
}  // namespace lamina::test
