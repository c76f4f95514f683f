#include <numbers>

#include "fem/thermal/heat_solver.h"
#include "tests/fem/deposition.h"
#include "tests/fem/end_fields.h"

namespace lamina::test {
namespace {

void expect_wall_reference(const Deposition& run, double at_thermocouples, double in_wall) {
  const auto exact = reference("wall_2d_probes");
  for (std::size_t probe = 1; probe <= 7; ++probe)
    EXPECT_LT(rms_gap(run.probes[probe], exact[probe]), probe <= 3 ? at_thermocouples : in_wall) << probe;
  EXPECT_LT(run.figure("energy_error"), 1e-8);
  EXPECT_GE(run.figure("min_temperature_K"), 300);
}

TEST(ThermalOnRanks, WallFollowsTheFiniteVolumeReference) {
  expect_wall_reference(Deposition(thermal_case("wall_2d", {"mesh.levels=0"}), Communicator::world()), 2.5, 25);
}

TEST(ThermalSolver, WallConvergesToTheReference) {
  expect_wall_reference(Deposition(thermal_case("wall_2d", {"mesh.cell_size=['0.25 mm', '0.175 mm']"})), 1, 5);
}

TEST(ThermalSolver, SlabIn3dFollowsThe2dReference) {
  std::vector<std::string> settings{"dimension=3",
                                    "substrate.size=['58 mm', '2 mm', '10.5 mm']",
                                    "deposit.bead_width=2mm",
                                    "path.start=['11 mm', '1 mm']",
                                    "path.end=['46 mm', '1 mm']",
                                    "mesh.cell_size=['1 mm', '2 mm', '0.7 mm']",
                                    "beam.spill=absorbed",
                                    "faces={front.kind='insulated', back.kind='insulated'}"};
  const Case flat = thermal_case("wall_2d");
  for (const std::string name : {"TC1", "TC2", "TC3", "P0", "P1", "P2", "P3"})
    settings.push_back(fmt::format("output.probes.{}=['{} m', '1 mm', '{} m']", name,
                                   flat.value("output.probes." + name + ".1"),
                                   flat.value("output.probes." + name + ".2")));
  expect_wall_reference(Deposition(changed(flat.without("thickness"), settings)), 2.5, 25);
}

TEST(ThermalSolver, MergedCellsAndLongStepsFollowTheUniformRun) {
  const Case input = thermal_case("wall_2d", {"mesh.cell_size=['0.5 mm', '0.175 mm']", "end_time=160s"});
  const Deposition plain(changed(input, {"solver.tolerance=0%"}));
  const Deposition fast(changed(input, {"mesh.coarsen=true"}));
  for (std::size_t probe = 1; probe <= 6; ++probe)
    EXPECT_LT(rms_gap(plain.probes[probe], fast.probes[probe]), 2) << probe;
  EXPECT_LT(fast.figure("node_updates"), 0.5 * plain.figure("node_updates"));
  EXPECT_LT(fast.figure("energy_error"), 1e-10);
}

TEST(ThermalSolver, HistoryOfATrackIsRosenthals) {
  // Behind a point source the rise is Q / (2 π k ξ) at the distance ξ, and the front moves with the beam.
  const Case input = thermal_case(
      "track_3d", {"substrate.material.solidus=1000K", "substrate.material.liquidus=1000K",
                   "substrate.material.latent_heat=0J/kg", "beam.radius=0.4mm", "beam.depth=0.2mm",
                   "path.direction=one-way", "output={interval='1.3 s', threshold='1000 K'}", "end_time=1.3s"});
  auto found = EndFields(input).near({0.017, 0.01, 0});
  const double tail = 200 / (2 * std::numbers::pi * 25 * 700);
  EXPECT_NEAR(found["gradient"] / (700 / tail), 1, 0.05);
  EXPECT_NEAR(found["cooling_rate"] / (0.01 * 700 / tail), 1, 0.05);
  EXPECT_NEAR(found["front_speed"] / 0.01, 1, 0.05);
  EXPECT_NEAR(found["time_above_threshold"], (tail + 0.00058) / 0.01, 0.01);  // the same formula gives 0.58 mm ahead
  EXPECT_EQ(found["remelts"], 0);
  EXPECT_GT(found["peak_temperature"], 4000);
}

TEST(ThermalSolver, HistoryOfAWallAgreesWithItsProbes) {
  const Case input =
      thermal_case("wall_2d", {"end_time=130s", "output={interval='0.02 s', probes.a=['28 mm', '3.5 mm']}"});
  const Values probe = Deposition(input).probes[1];
  int melts = 0;
  double peak = 0;
  for (std::size_t i = 1; i < probe.size(); ++i) {
    melts += probe[i] > 1720 && !(probe[i - 1] > 1720) && peak == 0 ? 1 : 0;
    peak = probe[i] < 1658 ? 0 : (probe[i] > 1720 ? 1 : peak);
  }
  auto found = EndFields(changed(input, {"output.interval=130s"})).near({0.028, 0.0035, 0});
  EXPECT_EQ(found["remelts"], melts - 1);
  EXPECT_NEAR(found["interlayer_temperature"], probe[65 * 50], 1);
  EXPECT_NEAR(found["time_above_threshold"],
              0.02 * static_cast<double>(std::ranges::count_if(probe, [](double t) { return t > 1073.15; })), 0.2);
  EXPECT_EQ(found["unfused"], 0);
  EXPECT_EQ(Deposition(changed(input, {"beam.power=10W"})).figure("unfused_percent"), 100);
}

TEST(ThermalSolver, EveryBeamShapeHeatsByItsFormula) {
  // Too briefly to conduct, the rise is the power density times the time over ρ c.
  const std::vector<std::string> brief{
      "substrate.material.conductivity=1e-6W/mK",
      "path={start=['10 mm', '10 mm'], end=['10.001 mm', '10.001 mm'], speed='1 mm/s'}",
      "end_time=1ms",
      "mesh.cell_size=['0.05 mm', '0.05 mm', '0.05 mm']",
      "substrate.origin=['7 mm', '7 mm', '0 mm']",
      "substrate.size=['6 mm', '6 mm', '1 mm']",
      "output={interval='1 ms'}",
      "output.probes.ahead=['10.3 mm', '10.3 mm', '-0.2 mm']",
      "output.probes.behind=['9.7 mm', '9.7 mm', '-0.2 mm']"};
  const auto rises = [&](const std::vector<std::string>& beam) {
    const Deposition run(changed(thermal_case("track_3d", brief), beam));
    return std::array{(run.probes[1].back() - 300) * 7900 * 600 / 0.2, (run.probes[2].back() - 300) * 7900 * 600 / 0.2};
  };
  const auto goldak = [](double length, double sum) {
    return 12 * std::sqrt(3 / std::numbers::pi) / std::numbers::pi / (sum * 1e-3 * 0.5e-6) *
           std::exp(-3 * 0.18 / (length * length) - 3 * 0.16);
  };
  EXPECT_NEAR(rises({})[0] / goldak(1, 2), 1, 0.02);
  const auto halves = rises({"beam.shape=goldak", "beam.front_length=0.8mm", "beam.rear_length=1.6mm"});
  EXPECT_NEAR(halves[0] / goldak(0.8, 2.4), 1, 0.02);
  EXPECT_NEAR(halves[1] / goldak(1.6, 2.4), 1, 0.02);
  EXPECT_NEAR(rises({"beam.shape=top-hat"})[0] * std::numbers::pi * 1e-6 * 0.5e-3, 1, 0.01);
  EXPECT_NEAR(rises({"beam.shape=ring", "beam.inner_radius=0.3mm"})[0] * std::numbers::pi * 0.91e-6 * 0.5e-3, 1, 0.01);
  EXPECT_NEAR(rises({"beam.shape=ring", "beam.inner_radius=0.6mm"})[0], 0, 1);
}

TEST(ThermalSolver, JetCoolsUnderTheNozzleAsNewtonsLawSays) {
  const Deposition run(thermal_case(
      "track_3d",
      {"beam.power=1nW", "substrate.initial_temperature=800K", "substrate.size=['320 mm', '200 mm', '0.2 mm']",
       "substrate.material.conductivity=0.5W/mK", "mesh={cell_size=['20 mm', '20 mm', '0.2 mm'], coarsen=false}",
       "path={start=['100 mm', '100 mm'], end=['100.01 mm', '100 mm'], speed='1 um/s'}",
       "surroundings.jet_convection=50W/m2K", "surroundings.jet_radius=200mm", "end_time=10s",
       "output={probes={under=['100 mm', '100 mm', '-0.1 mm'], aside=['200 mm', '100 mm', '-0.1 mm']}}"}));
  const auto exact = [](double share) { return 300 + 500 * std::exp(-50 * share * 10 / (7900 * 600 * 0.2e-3)); };
  EXPECT_NEAR(run.probes[1].back(), exact(1), 1.5);
  EXPECT_NEAR(run.probes[2].back(), exact(std::exp(-0.75)), 1.5);
}

TEST(ThermalSolver, EveryBuiltInAlloyMeltsAndKeepsItsEnergy) {
  for (const auto& file : std::filesystem::directory_iterator(LAMINA_SOURCE "/inputs/materials")) {
    const Deposition run(thermal_case(
        "wall_2d", {"deposit.material=" + file.path().stem().string(), "beam.power=900W", "end_time=16s"}));
    EXPECT_LT(run.figure("energy_error"), 1e-10) << file;
    EXPECT_LT(run.figure("unfused_percent"), 50) << file;
  }
}

TEST(ThermalSolver, TrackFollowsTheGreensFunction) {
  const Deposition run(thermal_case("track_3d"));
  const auto exact = reference("track_3d_probes");
  for (std::size_t probe = 1; probe <= 4; ++probe) {
    EXPECT_LT(largest_gap(run.probes[0], run.probes[probe], exact[0], exact[probe]),
              0.01 * (std::ranges::max(exact[probe]) - 300))
        << probe;
  }
}

TEST(ThermalSolver, BirthAddsOnlyTheFeedEnthalpy) {
  // An insulated job with no beam ends at the mean of its parts' temperatures, by volume: 20 × 2 at 600 K, and 10 × 1
  // at 300 K.
  const std::string alloy =
      "{density='8000 kg/m^3', conductivity='400 W/(m K)', specific_heat='500 J/(kg K)', emissivity=0}";
  const Deposition run(
      thermal_case("wall_2d", {"substrate={size=['20 mm', '2 mm'], initial_temperature='600 K'}",
                               "substrate.material=" + alloy, "deposit.material=" + alloy, "deposit.layer_height=0.5mm",
                               "path={start=['2 mm'], end=['12 mm'], layers=2, speed='10 mm/s'}", "beam.power=0W",
                               "surroundings.convection=0W/m2K", "surroundings.bottom_convection=0W/m2K",
                               "end_time=12s", "output={probes.a=['19 mm', '-1 mm']}"}));
  EXPECT_NEAR(run.probes[1].back(), (40 * 600 + 10 * 300) / 50.0, 1e-3);
}

TEST(ThermalSolver, ThinPlateCoolsAsNewtonsLawSays) {
  const Deposition run(thermal_case(
      "track_3d", {"beam.power=0W", "substrate.initial_temperature=800K", "substrate.size=['32 mm', '20 mm', '0.2 mm']",
                   "mesh.cell_size=['4 mm', '4 mm', '0.1 mm']", "surroundings.bottom_convection=100W/m2K",
                   "end_time=10s", "output={probes.a=['5 mm', '5 mm', '0 mm']}"}));
  EXPECT_NEAR(run.probes[1].back(), 300 + 500 * std::exp(-100 * 10 / (7900 * 600 * 0.2e-3)), 0.1);
}

TEST(ThermalOnRanks, Wall3dAgreesWithOneRank) {
  const Case input = thermal_case(
      "wall_3d", {"mesh.cell_size=['0.5 mm', '0.5 mm', '0.5 mm']", "path.layers=2", "path.idle_time=0.5s",
                  "end_time=7s", "output.probes={a=['20 mm', '8 mm', '-2 mm'], b=['20 mm', '8 mm', '0.5 mm']}"});
  const Deposition alone(input);
  const Deposition shared(input, Communicator::world());
  for (const std::size_t probe : {1, 2}) EXPECT_LT(rms_gap(alone.probes[probe], shared.probes[probe]), 1e-6);
  EXPECT_LT(rms_gap(columns_of(alone.result.files.at("melt_pool.csv"))[3],
                    columns_of(shared.result.files.at("melt_pool.csv"))[3]),
            1e-8);
  EXPECT_LT(shared.figure("energy_error"), 1e-10);
}

TEST(ThermalSolver, MessagesCountInPlainWords) {
  const Deposition run(thermal_case("wall_2d", {"path.layers=1", "beam.power=10W", "end_time=5s", "output={}"}));
  EXPECT_THAT(run.result.report.notes, testing::Contains(HasSubstr("1 pass of 35 mm in all, in 1 layer;")));
  EXPECT_THAT(run.result.report.cautions, testing::Contains(HasSubstr("100 % of the beads' contact area never melts")));
}

TEST(ThermalOnRanks, CheckGivesTheCellsAndForeseesTheWork) {
  const Case input = thermal_case("wall_2d", {"mesh.cell_size=['0.5 mm', '0.35 mm']"});
  const Result check = thermal::simulate(input, {.ranks = Communicator::world(), .only_checks = true});
  EXPECT_THAT(check.report.answer, testing::Contains("Cells under the beam are 0.5 × 0.35 mm."));
  EXPECT_THAT(check.summary["estimate"]["node_updates"].get<double>() / Deposition(input).figure("node_updates"),
              testing::AllOf(testing::Gt(0.5), testing::Lt(2)));
}

TEST(ThermalOnRanks, MisplacedInputsAreRefused) {
  const auto error_of = [](const std::string& setting) {
    return complaint([&] { Deposition(thermal_case("wall_2d", {setting}), Communicator::world()); });
  };
  EXPECT_THAT(error_of("path.end=['70 mm']"), HasSubstr("rests on nothing"));
  EXPECT_THAT(error_of("output.probes.P0=['5 mm', '3 mm']"), HasSubstr("never material"));
  EXPECT_THAT(error_of("mesh.cell_size=['0.2 um', '0.2 um']"), HasSubstr("would need about"));
}

}  // namespace
}  // namespace lamina::test
