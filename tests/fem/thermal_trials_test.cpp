#include <numbers>

#include "tests/fem/deposition.h"
#include "tests/fem/end_fields.h"

// Jobs on which the defaults once missed what happened.
namespace lamina::test {
namespace {

Case trial(const std::string& name, const std::vector<std::string>& settings = {}) {
  return changed(thermal_case("").with_file(LAMINA_SOURCE "/tests/trials/deposition/" + name + ".toml"), settings);
}

/// The peak of a probe, the highest temperature, the bonded and absorbed shares, and then the pool's three sizes.
Values figures_of(const Case& input, const std::string& probe) {
  const Json summary = Deposition(input).result.summary;
  const Json& pool = summary["melt_pool"];
  return {summary["probes"][probe]["peak_K"],
          summary["max_temperature_K"],
          summary["bonded_percent"],
          summary["absorbed_percent"],
          pool["max_length_mm"],
          pool["max_width_mm"],
          pool["max_depth_mm"]};
}

TEST(ThermalTrials, PeaksAndPoolsOfALongJobAreFoundWithTheDefaultRows) {
  const Deposition run(trial("dwell", {"beam.spill=absorbed"}));
  EXPECT_GE(run.result.summary["probes"]["L6"]["peak_K"], 2150);
  EXPECT_GE(std::ranges::max(run.probes[1], {}, [](double value) { return std::fmax(value, 0); }), 2100);
  EXPECT_GE(run.result.summary["melt_pool"]["max_penetration_mm"], 0.46);
}

TEST(ThermalTrials, FiguresDoNotDependOnTheRowsOrOnAWaitAfterTheJob) {
  const Values close = figures_of(trial("wall"), "b2");
  for (const auto& settings :
       {std::vector<std::string>{"output.interval=5s"}, {"output.interval=100s", "end_time=100s"}}) {
    const Values found = figures_of(trial("wall", settings), "b2");
    for (std::size_t i = 0; i < close.size(); ++i) EXPECT_NEAR(found[i] / close[i], 1, 0.02) << settings[0] << i;
  }
}

/// The wall of slanted.toml, with half of this length on each side of the origin.
Case turned(double degrees, double length, int layers) {
  const double x = length / 2 * std::cos(degrees * std::numbers::pi / 180);
  const double y = length / 2 * std::sin(degrees * std::numbers::pi / 180);
  return trial("slanted",
               {fmt::format("path={{start=['{} mm', '{} mm'], end=['{} mm', '{} mm'], speed='10 mm/s', layers={}}}", -x,
                            -y, x, y, layers)});
}

TEST(ThermalTrials, LengthWidthAndSharesDoNotDependOnTheJobsAngle) {
  const Values straight = figures_of(turned(0, 20, 4), "C");
  for (const double degrees : {2, 30, 45}) {
    const Values found = figures_of(turned(degrees, 20, 4), "C");
    for (const std::size_t i : {2, 3, 4, 5})
      EXPECT_NEAR(found[i] / straight[i], 1, i < 4 ? 0.02 : 0.05) << degrees << " " << i;
  }
}

TEST(ThermalTrials, OnHalvedCellsNeitherDoPeaksAndDepth) {
  const auto halved = [](double degrees) {
    return figures_of(
        changed(turned(degrees, 8, 2), {"mesh.cell_size=['0.25 mm', '0.25 mm', '0.25 mm']", "mesh.levels=3"}), "C");
  };
  const Values straight = halved(0);
  const Values found = halved(45);
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i] / straight[i], 1, i < 4 ? 0.02 : 0.05) << i;
}

TEST(ThermalTrialsOnRanks, ThinBladeTakesOnlyWhatLandsOnIt) {
  const Deposition run(trial("blade", {"mesh.levels=0"}), Communicator::world());
  EXPECT_NEAR(run.figure("absorbed_percent"), 100 * std::erf(std::sqrt(3) * 0.4 / 1.5), 0.1);
  EXPECT_EQ(run.result.summary["melt_pool"]["max_length_mm"], 0);
  EXPECT_LT(run.figure("energy_error"), 1e-10);
}

TEST(ThermalTrialsOnRanks, WhatPassesATallWallHeatsThePlate) {
  for (const int levels : {0, 3}) {
    const Deposition run(trial("wall", {"deposit.bead_width=1mm", "path.layers=7", "path.idle_time=0s",
                                        "path.speed=50mm/s", fmt::format("mesh.levels={}", levels)}),
                         Communicator::world());
    EXPECT_NEAR(run.figure("absorbed_percent"), 100, 1e-6) << levels;
    EXPECT_LT(run.figure("energy_error"), 1e-10) << levels;
  }
}

TEST(ThermalTrials, ShaftAndPipeCoolByTheirTrueAreas) {
  const std::string coarse = "mesh.cell_size=['1 mm', '1 mm', '1 mm']";
  const std::string pipe = "substrate.mesh=" LAMINA_SOURCE "/tests/trials/deposition/pipe.msh";
  EXPECT_NEAR(Deposition(trial("cool", {coarse})).probes[1].back(), 536.0, 1);
  EXPECT_NEAR(Deposition(trial("cool", {coarse, pipe})).probes[1].back(), 376.0, 1);
  EXPECT_NEAR(Deposition(trial("cool", {pipe})).probes[1].back(), 376.0, 1);
}

TEST(ThermalTrials, FreezingAndBondingConverge) {
  const auto means = [](const Case& input) {
    EndFields end(input);
    Values found{Deposition(input).figure("bonded_percent")};
    for (const std::string name : {"gradient", "front_speed", "cooling_rate"}) {
      std::erase(end.values[name], 0);
      found.push_back(std::reduce(end.values[name].begin(), end.values[name].end()) /
                      static_cast<double>(end.values[name].size()));
    }
    return found;
  };
  const Case wall = trial("wall", {"path.idle_time=0.5s", "output.interval=1s"});
  const Values usual = means(wall);
  const Values halved = means(changed(wall, {"mesh.cell_size=['0.25 mm', '0.25 mm', '0.2 mm']"}));
  EXPECT_NEAR(usual[0], halved[0], 2);
  for (const std::size_t i : {1, 2, 3}) EXPECT_NEAR(usual[i] / halved[i], 1, 0.1) << i;
  EXPECT_THAT(EndFields(wall).near({0.015, 0, 0.0012})["front_speed"],
              testing::AllOf(testing::Gt(0.005), testing::Le(0.01)));
}

TEST(ThermalTrials, OpenSlotsAndCoarseCellsAreSaidAndASoundJobIsGood) {
  const auto cautions = [](const std::vector<std::string>& settings) {
    const Case patch =
        thermal_case("clad_patch", {"path.beads=3", "path.end=['6 mm', '0 mm']", "end_time=1.3s", "output={}"});
    return Deposition(changed(patch, settings)).result.report.cautions;
  };
  EXPECT_THAT(cautions({}), testing::IsEmpty());
  EXPECT_THAT(cautions({"path.hatch_spacing=1.2mm"}), testing::Contains(HasSubstr("do not touch along 12 mm")));
  EXPECT_THAT(cautions({"mesh.cell_size=['0.6 mm', '0.6 mm', '0.4 mm']"}),
              testing::Contains(HasSubstr("too large for this pool")));
}

}  // namespace
}  // namespace lamina::test
