#include "fem/thermal/heat_solver.h"
#include "tests/fem/deposition.h"
#include "tests/fem/end_fields.h"

namespace lamina::test {
namespace {

/// Two layers of three short beads of the cladding, in a second alloy.
Case small_patch(const std::vector<std::string>& settings = {}) {
  return changed(
      thermal_case(
          "clad_patch",
          {"substrate.size=['14 mm', '10 mm', '5 mm']", "substrate.origin=['-4 mm', '-4 mm', '0 mm']",
           "deposit.material=IN718", "path.end=['6 mm', '0 mm']", "path.beads=3", "path.layers=2",
           "path.idle_time=0.3s", "end_time=3.5s", "mesh.levels=3",
           "output={interval='0.02 s', probes={a=['3 mm', '0.6 mm', '-3 mm'], b=['3 mm', '0.6 mm', '-0.6 mm']}}"}),
      settings);
}

TEST(ThermalLevels, CladPatchFollowsTheMeshThatIsFineAllOver) {
  const Deposition run(thermal_case("clad_patch"));
  const auto fine = reference("clad_patch_probes");
  for (std::size_t probe = 1; probe <= 6; ++probe)
    EXPECT_LT(rms_gap(run.probes[probe], fine[probe]), probe <= 3 ? 4 : 15) << probe;
  EXPECT_NEAR(run.result.summary["melt_pool"]["max_depth_mm"].get<double>() / 0.63, 1, 0.03);
  EXPECT_LT(run.figure("energy_error"), 1e-10);
  EXPECT_GE(run.figure("min_temperature_K"), 300);
  EXPECT_LT(run.figure("node_updates"), 0.1 * run.figure("nodes") * run.figure("steps"));
}

TEST(ThermalLevelsOnRanks, ResultsAgreeWithOneRank) {
  const Deposition alone(small_patch());
  const Deposition shared(small_patch(), Communicator::world());
  for (const std::size_t probe : {1, 2}) EXPECT_LT(rms_gap(alone.probes[probe], shared.probes[probe]), 1e-6);
  EXPECT_EQ(alone.result.files.at("melt_pool.csv"), shared.result.files.at("melt_pool.csv"));
  EXPECT_LT(shared.figure("energy_error"), 1e-10);
}

TEST(ThermalLevels, RandomPathsFollowTheMeshThatIsFineAllOver) {
  for (int seed = 0; seed < 3; ++seed) {
    Random random(seed);
    std::string code = "G21\n";
    for (int bead = 0; bead < 3; ++bead) {
      code += fmt::format("G0 X{:f} Y{:f} Z0.4 F6000\nM3\n", random.uniform(-2, 8), random.uniform(-2, 4));
      for (int move = 0; move < 2; ++move)
        code += fmt::format("G1 X{:f} Y{:f} F{:f}\n", random.uniform(-2, 8), random.uniform(-2, 4),
                            random.uniform(900, 1800));
      code += fmt::format("M5\nG4 S{:f}\n", random.uniform(0, 0.3));
    }
    const Case input = small_patch({"path={}", "path.file=" + file_with("a.gcode", code), "surroundings.jet_radius=3mm",
                                    fmt::format("surroundings.jet_convection={}W/m2K", 500 * seed)})
                           .without("end_time");
    const Deposition run(input);
    const Deposition fine(changed(input, {"mesh.levels=0"}));
    EXPECT_LT(rms_gap(run.probes[1], fine.probes[1]), 4) << seed;
    EXPECT_LT(rms_gap(run.probes[2], fine.probes[2]), 15) << seed;
    EXPECT_LT(run.figure("energy_error"), 1e-10) << seed;
    EXPECT_GE(run.figure("min_temperature_K"), 300) << seed;
  }
}

TEST(ThermalLevels, FieldsAndHistoriesFollowTheMeshThatIsFineAllOver) {
  auto found = EndFields(small_patch()).values;
  auto fine = EndFields(small_patch({"mesh.levels=0"})).values;
  EXPECT_LT(rms_gap(found["temperature"], fine["temperature"]), 4);
  for (const std::string name : {"peak_temperature", "interlayer_temperature"})
    EXPECT_LT(rms_gap(found[name], fine[name]), 15) << name;
  for (const std::string name : {"time_above_threshold", "cooling_rate", "gradient"})
    EXPECT_LT(rms_gap(found[name], fine[name]), 0.1 * rms_gap(fine[name], Values(fine[name].size()))) << name;
}

TEST(ThermalLevels, BoxesOfAViewHoldTheMaterialAndAtTheEndAllThatMelted) {
  struct Counter final : FieldObserver {
    void observe(const FieldView& view) override {
      volume = 0;
      for (std::size_t cell = 0; cell < view.mesh.cells(); ++cell) {
        const Point& low = view.mesh.points[view.mesh.cell(cell).front()];
        const Point& high = view.mesh.points[view.mesh.cell(cell).back()];
        volume += view.cell_field("fill")[cell] * (high[0] - low[0]) * (high[1] - low[1]) * (high[2] - low[2]) * 1e9;
      }
      points.push_back(view.mesh.points.size());
      frozen = std::ranges::count_if(view.point_field("gradient"), [](double value) { return value > 0; });
    }
    double volume = 0;
    long frozen = 0;
    std::vector<std::size_t> points;
  };
  const auto counted = [](thermal::Listing listing) {
    const thermal::Process process(small_patch({"path.end=['4.8 mm', '3.6 mm']", "output.interval=1.7s"}));
    const thermal::Mesh mesh = make_mesh(process, Communicator::self(), listing);
    Counter counter;
    for (thermal::HeatSolver run(mesh, process, true); !run.is_done();) run.advance({&counter});
    return counter;
  };
  const Counter boxes = counted(thermal::Listing::if_needed);
  const Counter cells = counted(thermal::Listing::always);
  EXPECT_NEAR(boxes.volume, 14 * 10 * 5 + 2 * 6 * 2.2 * 0.4, 0.01);
  EXPECT_EQ(boxes.frozen, cells.frozen);
  EXPECT_LT(std::ranges::max(boxes.points), cells.points[0] / 3);
}

TEST(ThermalLevels, WallsThatDoNotTouchStayApart) {
  // A warm wall stands 0.4 mm from a cold one. They conduct too little for the base to carry heat to their tops.
  const std::string rest = "density='8000 kg/m^3', specific_heat='500 J/kgK', emissivity=0}";
  std::string code = "G21\n";
  for (const int wall : {0, 1}) {
    for (int layer = 1; layer <= 8; ++layer)
      code += fmt::format("G0 X0 Y{} Z{:f} F60000\nM3 S{:f}\nG1 X6 F6000\nM5\n", 0.8 * wall, 0.4 * layer,
                          wall == 0 ? 1e-6 : 3);
  }
  const Deposition run(
      small_patch(
          {"path={power_unit='W'}", "path.file=" + file_with("a.gcode", code), "deposit.bead_width=0.4mm",
           "deposit.material={conductivity='0.5 W/mK', " + rest, "substrate.material={conductivity='0.5 W/mK', " + rest,
           "beam.radius=0.1mm", "beam.depth=0.2mm", "mesh.cell_size=['0.2 mm', '0.2 mm', '0.2 mm']",
           "surroundings.convection=0W/m2K", "end_time=2s",
           "output={interval='2 s', probes={cold=['3 mm', '0 mm', '3 mm'], warm=['3 mm', '0.8 mm', '2.4 mm']}}"})
          .without("beam.power"));
  EXPECT_NEAR(run.probes[1].back(), 300, 0.01);
  EXPECT_NEAR(run.probes[2].back(), 300 + 0.4 * 3 * 8 * 0.06 / (8000 * 500 * 6 * 0.4 * 3.2e-9), 2);
}

TEST(ThermalLevels, WaitOfAnHourTakesFewUpdatesAndCoolsAsNewtonsLawSays) {
  const Deposition run(thermal_case(
      "track_3d", {"beam.power=0W", "substrate.initial_temperature=800K", "substrate.size=['32 mm', '20 mm', '4 mm']",
                   "mesh={cell_size=['0.4 mm', '0.4 mm', '0.4 mm'], levels=4}", "surroundings.bottom_convection=5W/m2K",
                   "end_time=3600s", "output={interval='600 s', probes.a=['5 mm', '5 mm', '-2 mm']}"}));
  EXPECT_NEAR(run.probes[1].back(), 300 + 500 * std::exp(-5 * 3600 / (7900 * 600 * 4e-3)), 0.2);
  const double fine_steps = 3600 * 6 * 25 / (7900 * 600 * 0.4e-3 * 0.4e-3);
  EXPECT_LT(run.figure("node_updates"), 1e-3 * run.figure("nodes") * fine_steps);
}

TEST(ThermalLevels, WallIn2dFollowsTheFiniteVolumeReference) {
  const Deposition run(thermal_case("wall_2d", {"mesh.cell_size=['0.25 mm', '0.175 mm']", "mesh.levels=3"}));
  const auto exact = reference("wall_2d_probes");
  for (std::size_t probe = 1; probe <= 7; ++probe)
    EXPECT_LT(rms_gap(run.probes[probe], exact[probe]), probe <= 3 ? 4 : 15) << probe;
  EXPECT_LT(run.figure("energy_error"), 1e-10);
}

TEST(ThermalLevelsOnRanks, FixedFacesAreRefused) {
  EXPECT_THAT(complaint([] { Deposition(small_patch({"faces.bottom.temperature=300K"}), Communicator::world()); }),
              HasSubstr("cannot hold a face at a fixed temperature"));
}

}  // namespace
}  // namespace lamina::test
