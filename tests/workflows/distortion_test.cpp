#include <sstream>

#include "core/files.h"
#include "tests/fem/deposition.h"

namespace lamina::test {
namespace {

Result run(const Case& input, const Communicator& ranks = Communicator::self()) {
  return thermal::simulate(input, {.ranks = ranks});
}

double figure(const Result& result, const std::string& stage, const std::string& probe, const std::string& name) {
  return result.summary.at("stress").at(stage).at("probes").at(probe).at(name);
}

/// Two layers of `wall_stress.toml`, on coarse cells.
Case small_wall(const std::vector<std::string>& more = {}) {
  return changed(thermal_case("wall_stress", {"path.layers=2", "path.idle_time=3 s",
                                              "output.probes.high_wall=['22 mm', '8 mm', '2 mm']",
                                              "mesh.cell_size=['1 mm', '1 mm', '1 mm']", "mechanics.travel=14 mm",
                                              "mechanics.cell_size=['7 mm', '2 mm', '1 mm']"}),
                 more);
}

TEST(DistortionJob, WallFollowsTheReference) {
  const Result result = run(thermal_case("wall_stress"));
  std::istringstream rows(read_file(LAMINA_SOURCE "/tests/reference/wall_stress.csv", 1000));
  std::string row;
  int count = 0;
  for (std::getline(rows, row); std::getline(rows, row); ++count) {
    const std::string probe = row.substr(0, row.find(','));
    const std::vector<Values> expected = columns_of("\n" + row.substr(probe.size() + 1));
    if (std::isnan(expected[0][0])) {
      EXPECT_NEAR(figure(result, "cooled", probe, "sxx_MPa"), expected[1][0], 35) << probe;
    } else {
      EXPECT_NEAR(figure(result, "cooled", probe, "uz_mm"), expected[0][0], 0.05 * 0.4906) << probe;
    }
  }
  EXPECT_EQ(count, 7);
  EXPECT_THAT(result.report.answer.front(), testing::StartsWith("Largest distortion after release"));
  EXPECT_THAT(result.files.at("stress.csv"),
              testing::StartsWith("stage,probe,ux_mm,uy_mm,uz_mm,sxx_MPa,syy_MPa,szz_MPa,sxy_MPa,syz_MPa,sxz_MPa,"
                                  "von_mises_MPa\ncooled,tip,"));
}

// Code_Aster's validation case HSNV140. Each cycle is assumed to heat for 100 s and cool for 400 s.
TEST(DistortionJob, SatohTestHoldsItsStressesAfterEachCycle) {
  const Case bar = thermal_case("").with_toml(R"toml(
    dimension = 2
    thickness = "10 mm"
    substrate = { material = "316L", size = ["40 mm", "10 mm"], initial_temperature = "21 °C" }
    path = { start = ["19 mm"], end = ["21 mm"], speed = "10 mm/s" }
    beam = { power = "1e-6 W", absorptivity = 1, radius = "20 mm", depth = "10 mm" }
    surroundings = { temperature = "21 °C", convection = "0 W/(m^2 K)" }
    mesh.cell_size = ["20 mm", "5 mm"]
    output.probes.middle = ["20 mm", "-5 mm"]
    [mechanics.clamps]
    left = { low = ["0 mm", "-10 mm"], high = ["0 mm", "0 mm"], holds = "x" }
    right = { low = ["40 mm", "-10 mm"], high = ["40 mm", "0 mm"], holds = "x" })toml",
                                              "satoh.toml");
  const std::string cycles =
      "={times=['0 s', '100 s', '500 s', '600 s', '1000 s', '1100 s', '1500 s', '1600 s', '2000 s'], "
      "temperature=['21 °C', '1125 °C', '21 °C', '932 °C', '21 °C', '685 °C', '21 °C', '473 °C', '21 °C']}";
  const Case heated = changed(
      bar, {"faces.bottom" + cycles, "faces.rest" + cycles, "faces.left.kind=insulated", "faces.right.kind=insulated"});
  for (const auto& [end, stress] : {std::pair(500, 303), {1000, 316}, {1500, 325}, {2000, 327}}) {
    const Result result = run(changed(heated, {fmt::format("end_time={} s", end)}));
    EXPECT_NEAR(figure(result, "cooled", "middle", "sxx_MPa"), stress, 0.1 * stress) << end;
  }
}

TEST(DistortionJob, CellsThatHoldSeveralBeadsAndLayersDistortAsSmallerOnesDo) {
  const auto distortion = [](const std::string& cells) {
    const Case ring = thermal_case("ring", {"mesh.cell_size=['1 mm', '1 mm', '0.6 mm']", "mechanics.travel=17 mm",
                                            "end_time=27 s", "mechanics.cell_size=" + cells});
    return run(ring).summary.at("distortion_mm").get<double>();
  };
  const double fine = distortion("['2.5 mm', '2.5 mm', '0.6 mm']");
  EXPECT_NEAR(distortion("['4 mm', '4 mm', '1.8 mm']"), fine, 0.25 * fine);
}

TEST(DistortionJobOnRanks, ResultsAreThoseOfOneRank) {
  const Case input = small_wall({"mechanics.table=true", "mechanics.cut_height=-1 mm"});
  const Result shared = run(input, Communicator::world());
  EXPECT_THAT(shared.files.at("stress.csv"), HasSubstr("\ncut,tip,,,,,,,,,,\n"));
  if (!Communicator::world().is_root() || Communicator::world().size() == 1) return;
  const Result alone = run(input);
  for (const std::string stage : {"cooled", "released", "cut"}) {
    for (const std::string probe : {"low_wall", "high_wall"}) {
      EXPECT_NEAR(figure(shared, stage, probe, "uz_mm"), figure(alone, stage, probe, "uz_mm"), 1e-5) << stage;
      EXPECT_NEAR(figure(shared, stage, probe, "sxx_MPa"), figure(alone, stage, probe, "sxx_MPa"), 0.05) << stage;
    }
  }
}

/// Two layers along a sheet, which bend it by more than its thickness.
Case thin_sheet(const std::vector<std::string>& more = {}) {
  const Case wall = thermal_case("wall_2d", {"mechanics.enabled=true", "path.layers=2", "path.end=['150 mm']",
                                             "beam.power=250 W", "substrate.material=316L", "deposit.material=316L"})
                        .without("output.probes")
                        .without("end_time");
  return changed(changed(wall, {"substrate.size=['160 mm', '2 mm']", "mechanics.cell_size=['4 mm', '0.35 mm']"}), more);
}

TEST(DistortionJob, LargeDeflectionIsRefusedAndTheHeatIsKept) {
  const Result result = run(thin_sheet());
  EXPECT_THAT(result.failure, testing::ContainsRegex("the plate is bent by .* mm .*near \\(.*thickness of 2 mm"));
  EXPECT_FALSE(result.files.contains("stress.csv"));
  EXPECT_GT(result.summary.at("deposited_mass_kg").get<double>(), 0);
}

TEST(DistortionJob, RefusalAtReleaseDoesNotGiveTheClampedShapeAsTheAnswer) {
  const Result result =
      run(thin_sheet({"mechanics.clamps.flat={low=['0 mm', '-2 mm'], high=['160 mm', '-2 mm'], holds='y'}"}));
  EXPECT_THAT(result.failure, HasSubstr("when the clamps open"));
  EXPECT_TRUE(result.summary.at("stress").contains("cooled"));
  EXPECT_FALSE(result.summary.contains("distortion_mm"));
  EXPECT_THAT(result.report.answer, testing::Each(testing::Not(HasSubstr("distortion"))));
}

TEST(DistortionJobOnRanks, WaitsForAnInterpassTemperatureGiveTheStressOfTheSameWaitsWritten) {
  const Case wall = small_wall({"mesh.levels=4", "end_time=20 s", "mechanics.travel=7 mm"});
  const Result cooled =
      run(changed(wall, {"path.idle_time=0 s", "path.interpass_temperature=500 K"}), Communicator::world());
  if (!Communicator::world().is_root()) return;
  const double wait = columns_of(cooled.files.at("layers.csv")).back().back();
  ASSERT_GT(wait, 1);
  const Result written = run(changed(wall, {fmt::format("path.idle_time={} s", wait)}));
  const double tip = figure(written, "cooled", "tip", "uz_mm");
  EXPECT_NEAR(figure(cooled, "cooled", "tip", "uz_mm"), tip, 0.03 * tip);
  for (const std::string probe : {"low_plate", "beside", "low_wall"})
    EXPECT_NEAR(figure(cooled, "cooled", probe, "sxx_MPa"), figure(written, "cooled", probe, "sxx_MPa"), 10) << probe;
}

TEST(DistortionJobOnRanks, BadInputNamesItsCause) {
  const auto error_of = [](const std::vector<std::string>& settings) {
    return complaint([&] { (void)thermal::simulate(small_wall(settings), {Communicator::world(), true, true}); });
  };
  EXPECT_EQ(error_of({}), "");
  for (const auto& [setting, cause] : std::vector<std::pair<std::string, std::string>>{
           {"mechanics.clamps.b={low=['50 mm', '0 mm', '0 mm'], high=['60 mm', '9 mm', '0 mm']}",
            "clamps.b: this clamp holds none"},
           {"mechanics.clamps.b={low=['8 mm', '7 mm', '-2 mm'], high=['9 mm', '9 mm', '-2 mm']}",
            "clamps.b: this clamp holds none"},
           {"mechanics.clamps.b.holds=z", "clamps.b.low: this key is missing"},
           {"mechanics.clamps.left.holds=up", "letters xyz"},
           {"mechanics.clamps.left.high=['0 mm', '-1 mm', '0 mm']", "less than that of `low`"},
           {"mechanics.cut_height=5 mm", "from -4 mm to 2 mm"},
           {"mechanics.cell_size=['1 um', '1 um', '1 um']", "more than 200000 cells"},
           {"deposit.material=" LAMINA_SOURCE "/inputs/cases/materials/check_steel.toml",
            "the deposit's mechanical data"},
           {"deposit.material.mechanics.yield_stress=['1 MPa', '2 MPa']", "give 4 value(s)"},
           {"deposit.material.mechanics.card=absent.toml", "absent.toml"}})
    EXPECT_THAT(error_of({setting}), HasSubstr(cause)) << setting;
}

TEST(DistortionJob, EveryBuiltInAlloyHasMechanicalData) {
  const Case input = small_wall();
  for (const Resource& alloy : input.schema().at("deposit.material").resources) {
    const Result result =
        thermal::simulate(changed(input, {fmt::format("deposit.material={}", alloy.name)}), {.only_checks = true});
    EXPECT_THAT(result.report.cautions, testing::IsEmpty()) << alloy.name;
  }
}

}  // namespace
}  // namespace lamina::test
