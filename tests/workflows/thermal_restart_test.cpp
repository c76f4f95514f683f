#include "core/files.h"
#include "tests/fem/deposition.h"
#include "workflows/checkpoint_file.h"

namespace lamina::test {
namespace {

// Version 3 has the same records as version 1, also for a run with levels, whose state then has leaves.
TEST(ThermalRestart, RecordsOfAllNodesGoOnWithLevels) {
  const std::string stored = LAMINA_SOURCE "/tests/stored/v1/";
  const Case input = changed(thermal_case("").with_file(stored + "block.toml"), {"mesh.levels=3"});
  const CheckpointFile old(stored + "block/checkpoint", Communicator::self());
  Json state = old.state();
  state["leaves"] = Json::array();
  std::vector<CheckpointBlock> blocks;
  const Json box{{"first", {0, 0, 0}}, {"end", {99, 99, 99}}};
  old.read_blocks([](const Json&) { return true; },
                  [&](std::string_view bytes) { blocks.push_back({box, std::string(bytes)}); });
  const Job job{.checkpoint = scratch() / "earlier", .resumes = true};
  CheckpointFile::write(job.checkpoint, input.without("output.checkpoint_interval").to_toml(), state, blocks,
                        job.ranks);

  const Result result = thermal::simulate(input, job);
  EXPECT_LT(rms_gap(columns_of(result.files.at("probes.csv"))[1],
                    columns_of(read_file(stored + "block_probes.csv", 1U << 20U))[1]),
            4);
  EXPECT_LT(result.summary["energy_error"], 1e-10);
  EXPECT_THAT(result.report.notes, testing::Contains(HasSubstr("no record of bonding")));
}

}  // namespace
}  // namespace lamina::test
