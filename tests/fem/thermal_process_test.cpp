#include "tests/fem/deposition.h"
#include "tests/fem/end_fields.h"

// A copper-like block of 20 × 10 × 4 mm is of one temperature throughout, so Newton's law of cooling holds for it.
namespace lamina::test {
namespace {

constexpr double capacity = 8000 * 500 * 20 * 10 * 4e-9;
constexpr double bottom = 200e-6;
const std::string alloy = "{density='8000 kg/m^3', conductivity='4000 W/mK', specific_heat='500 J/kgK', emissivity=0}";

Case block(const std::vector<std::string>& settings) {
  return changed(
      thermal_case(
          "", {"dimension=3", "substrate={size=['20 mm', '10 mm', '4 mm'], initial_temperature='1300 K'}",
               "substrate.material=" + alloy, "path={start=['0 mm', '5 mm'], end=['20 mm', '5 mm'], speed='20 m/s'}",
               "beam={power='0 W', absorptivity=1, radius='2 mm', depth='1 mm'}",
               "surroundings={temperature='300 K', convection='0 W/m2K', bottom_convection='1000 W/m2K'}",
               "mesh={cell_size=['2 mm', '2 mm', '1 mm'], coarsen=false}", "end_time=40s",
               "output.probes.a=['10 mm', '5 mm', '-2 mm']"}),
      settings);
}

std::string fixture(const std::string& name, double from, double to, const std::string& rest) {
  return fmt::format("fixtures.{}={{low=['{} mm', '-9 mm', '-4 mm'], high=['{} mm', '19 mm', '-4 mm'], {}}}", name,
                     from, to, rest);
}

TEST(ThermalProcessOnRanks, BlockAndTableTendToTheirMeanTemperature) {
  // The table has three times the block's capacity, and touches it better under the first 7 mm.
  const double conductance = bottom * (0.35 * 2000 + 0.65 * 500);
  const double left = std::exp(-conductance / capacity * (1 + 1.0 / 3) * 20);
  for (const int levels : {0, 2}) {
    const Deposition run(block({fixture("table", -5, 25, "conductance='500 W/m2K', heat_capacity='9.6 J/K'"),
                                fixture("end", -5, 7, "conductance='2000 W/m2K', part_of='table'"), "end_time=20s",
                                fmt::format("mesh.levels={}", levels)}),
                         Communicator::world());
    EXPECT_NEAR(run.probes[1].back(), 550 + 750 * left, 1.5) << levels;
    EXPECT_NEAR(run.result.summary["fixtures"]["table"]["end_temperature_K"].get<double>(), 550 - 250 * left, 0.5);
    EXPECT_LT(run.figure("energy_error"), 1e-10);
  }
}

TEST(ThermalProcess, CooledClampTakesThePlaceOfTheAirWhereItTouches) {
  const Deposition run(block({fixture("clamp", 0, 10, "conductance='3000 W/m2K', temperature='280 K'")}));
  const double steady = (3 * 280 + 300) / 4.0;
  EXPECT_NEAR(run.probes[1].back(), steady + (1300 - steady) * std::exp(-2000 * bottom / capacity * 40), 0.5);
}

TEST(ThermalProcessOnRanks, BadFixturesAreRefused) {
  const auto error_of = [](const std::string& setting) {
    return complaint([&] { Deposition(block({setting}), Communicator::world()); });
  };
  EXPECT_THAT(error_of(fixture("a", 30, 40, "conductance='1 W/m2K', temperature='300 K'")),
              HasSubstr("touches no face"));
  EXPECT_THAT(error_of(fixture("a", 0, 9, "conductance='1 W/m2K'")), HasSubstr("heat_capacity, or a temperature"));
  EXPECT_THAT(error_of(fixture("a", 0, 9, "conductance='1 W/m2K', part_of='b'")), HasSubstr("no earlier fixture"));
  EXPECT_THAT(error_of(fixture("a", 9, 0, "conductance='1 W/m2K', temperature='300 K'")), HasSubstr("below"));
}

TEST(ThermalProcess, CoolingTimeFrom800To500IsNewtons) {
  const double exact = capacity / (1000 * bottom) * std::log(773.15 / 473.15);
  for (const int levels : {0, 2}) {
    const Case input = block({fmt::format("mesh.levels={}", levels)});
    EXPECT_NEAR(Deposition(input).result.summary["probes"]["a"]["t85_s"].get<double>() / exact, 1, 0.01) << levels;
    auto found = EndFields(input).near({0.01, 0.005, -0.002});
    EXPECT_NEAR(found["t85"] / exact, 1, 0.01) << levels;
    EXPECT_NEAR(found["time_above_threshold"], 16 * std::log(1000 / 773.15), 0.05) << levels;
  }
}

TEST(ThermalProcessOnRanks, LayersWaitForTheInterpassTemperatureAndAtLeastTheirOwnTime) {
  // Each layer adds a quarter of the block's first capacity at 1300 K.
  for (const int levels : {0, 2}) {
    const Case input = block({"deposit={layer_height='1 mm', bead_width='10 mm', feed_temperature='1300 K'}",
                              "deposit.material=" + alloy, "path.layers=4", "path.idle_time=11s",
                              "path.interpass_temperature=600K", fmt::format("mesh.levels={}", levels)})
                           .without("end_time");
    const Deposition run(input, Communicator::world());
    const auto layers = columns_of(run.result.files.at("layers.csv"));
    EXPECT_NEAR(layers[4][1] / (20 * std::log(1000 / 300.0)), 1, 0.01) << levels;
    EXPECT_EQ(layers[4][2], 11) << "needs only " << 24 * std::log((5 * 300 + 1000) / 6.0 / 300);
    EXPECT_THAT(layers[3][1], testing::AllOf(testing::Le(600), testing::Gt(597)));
    EXPECT_NEAR(run.probes[0].back(), layers[1][3] + 11.001, 1e-6);
    EXPECT_THAT(complaint([&] { Deposition(changed(input, {"path.interpass_temperature=20°C"})); }),
                HasSubstr("never cools below"));
  }
}

TEST(ThermalProcess, LevelsGiveTheInterpassWaitOfAMeshThatIsFineAllOver) {
  const auto wait = [](int levels) {
    const Deposition run(
        thermal_case("wall_stress", {"path.layers=2", "path.idle_time=0 s", "path.interpass_temperature=380 K",
                                     "mesh.cell_size=['1 mm', '1 mm', '1 mm']", fmt::format("mesh.levels={}", levels),
                                     "output.probes.high_wall=['22 mm', '8 mm', '2 mm']", "end_time=30 s"})
            .without("mechanics"));
    return columns_of(run.result.files.at("layers.csv")).back().back();
  };
  EXPECT_NEAR(wait(4) / wait(0), 1, 0.03);
}

}  // namespace
}  // namespace lamina::test
