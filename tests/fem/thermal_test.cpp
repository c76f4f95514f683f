#include "tests/support.h"
#include "workflows/thermal/commands.h"

namespace lamina::test {
namespace {

struct Deposition {
  explicit Deposition(const Case& input, const Communicator& ranks = Communicator::self())
      : result(thermal::simulate(input, {.ranks = ranks})), probes(columns_of(result.files["probes.csv"])) {}

  [[nodiscard]] double figure(const char* name) const { return result.summary[name]; }

  Result result;
  std::vector<Values> probes;
};

double rms_gap(const Values& a, const Values& b) {
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (std::isnan(a[i] - b[i])) continue;
    sum += (a[i] - b[i]) * (a[i] - b[i]);
    ++count;
  }
  return std::sqrt(sum / count);
}

void expect_wall_reference(const Deposition& run, double at_thermocouples, double in_wall) {
  const auto exact = reference("wall_2d_probes");
  for (std::size_t probe = 1; probe <= 7; ++probe)
    EXPECT_LT(rms_gap(run.probes[probe], exact[probe]), probe <= 3 ? at_thermocouples : in_wall) << probe;
  EXPECT_LT(run.figure("energy_error"), 1e-8);
  EXPECT_GE(run.figure("min_temperature_K"), 300);
}

TEST(ThermalOnRanks, WallFollowsTheFiniteVolumeReference) {
  expect_wall_reference(Deposition(thermal_case("wall_2d"), Communicator::world()), 2.5, 25);
}

TEST(ThermalSolver, WallConvergesToTheReference) {
  expect_wall_reference(Deposition(thermal_case("wall_2d", {"mesh.cell_size=['0.25 mm', '0.175 mm']"})), 1, 5);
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
