#include <numbers>

#include "tests/fem/deposition.h"
#include "tests/fem/path_jobs.h"

namespace lamina::test {
namespace {

using std::numbers::pi;

TEST(ThermalPath, EveryFormatGivesTheSamePasses) {
  const Values expected{0, 2, 700, 5, 8, 0.5, 25, 8, 0.5, 5, 6, 350, 25, 8, 1, 5, 8, 1};
  const std::vector<std::pair<Case, std::string>> jobs{
      {job_with("a.gcode",
                "%\nG21 G90\nG0 X5 Y8 Z0.5\nM3 S700\nG1 X25 F600 (first bead)\nM5\nG4 S3\nG0 Z1\nM3 S350\nn9 "
                "g1x5f1200*71\nM5\nM30\nG7",
                {"path.travel_time=none"}),
       "G-code"},
      {job_with("b.nc",
                "G20\nG0 X0.19685 Y0.31496 Z0\nG91\nM101 S1\nG1 X0.787402 F23.62206\nM103\nG4 P3000\nG1 "
                "Z0.019685\nM101 S0.5\nG1 X-0.787402 F47.24412",
                {"path.travel_time=none", "path.dwell_unit=ms", "path.height_marks=bead-bottom"}),
       "inches"},
      {job_with("c.csv", "Zeit;x;y;z;P\r\n0;5;8;0,5;0,7\r\n2;25;8;0,5;0\r\n\r\n5;25;8;1;0,35\r\n6;5;8;1;0\r\n",
                {"path.length_unit=mm", "path.power_unit=kW"}),
       "events"},
      {job_with("d.txt",
                "Number of path segments\n4\nMode x y z pmod param\n1 0.005 0.008 0.0005 0 0\n0 0.025 0.008 0.0005 1 "
                "0.01\n1 0.025 0.008 0.001 0 3\n0 0.005 0.008 0.001 0.5 0.02\n"),
       "adamantine"},
      {job_with("e.txt",
                "Mode\tX(mm)\tY(mm)\tZ(mm)\tPmod\tVel(m/s)/"
                "Time(s)\n1\t5\t8\t0.5\t0\t0\n0\t25\t8\t0.5\t1\t0.01\n1\t25\t8\t1\t0\t3\n0\t5\t8\t1\t0.5\t0.02"),
       "3DThesis"},
      {job_with("scanPath",
                "Mode X(m) Y(m) Z(m) Power(W) tParam\n1 0.005 0.008 5e-4 0 0\n0 0.025 0.008 5e-4 700 0.01\n1 0.025 "
                "0.008 1e-3 0 3\n0 0.005 0.008 1e-3 350 0.02\n")
           .without("beam.power"),
       "AdditiveFOAM"}};
  for (const auto& [job, name] : jobs) EXPECT_THAT(passes_of(job), is_near(expected)) << name;
  EXPECT_THAT(passes_of(job_with("f.gcode", "G21\nG28 X Y\nG1 X5 Y8 Z0.5 F600\nG92 E0\nG1 X25 E3\nG1 E2\nG1 X5\n")),
              is_near({expected.begin(), expected.begin() + 9}));
}

TEST(ThermalPath, ControllersHabitsAreFollowed) {
  const auto passes = [](const std::string& code) {
    return passes_of(job_with("a.gcode", "G21\n" + code, {"path.travel_time=none"}));
  };
  const Values expected{0, 2, 700, 5, 8, 0.5, 25, 8, 0.5, 62, 64, 700, 25, 8, 1, 5, 8, 1};
  EXPECT_THAT(passes("M115 U3.11.0\nN1 M117 Go, 2 layers\nG1 X5 Y8 Z0.5\nS700 F600 M3\nX25\nM5\nG28 X Y\nG4 "
                     "S60\nG4\nG1 X25 Y8\nZ1 M8\nM3 I S700\nX5\nM5\nM84 X Y E"),
              is_near(expected));
  EXPECT_THAT(passes("G92 X5 Y8 Z0.5\nM3\nG1 X25 F600\nM5 F0\nG28\nG92 X25 Y8 Z1\nG4 S60\nX5 M3"), is_near(expected));
  EXPECT_THAT(passes("G92 X5 Y8 Z0.5\nM3\nG4 S1"), is_near({0, 1, 700, 5, 8, 0.5, 5, 8, 0.5}));
  EXPECT_EQ(passes("G0 X15 Y8 Z0.5\nM3\nG2 I5 P3 F600").size(), 9 * 3 * 72);
  std::string events;
  for (int row = 0; row <= 20; ++row)
    events += fmt::format("{:.3f}, {:.3f}, 8.000, 0.500, 700\n", 1.0 * row, 5.0 + row);
  EXPECT_NEAR(passes_of(job_with("a.csv", events, {"path.length_unit=mm"})).end()[-3], 25, 1e-9);
}

TEST(ThermalPath, DoubtfulFilesAreRefusedByLine) {
  const auto error_of = [](const std::string& name, const std::string& text,
                           const std::vector<std::string>& settings = {}) {
    return complaint([&] { thermal::Process(job_with(name, text, settings)); });
  };
  const std::string start = "G21\nG0 X5 Y8 Z0.5\nM3\n";
  EXPECT_THAT(error_of("a.gcode", "G0 X5 Y8 Z0.5\nM3\nG1 X9 F600"), HasSubstr("path.length_unit"));
  EXPECT_THAT(error_of("a.gcode", start + "G4 P3"),
              testing::AllOf(HasSubstr("a.gcode:4"), HasSubstr("path.dwell_unit")));
  EXPECT_THAT(error_of("a.gcode", start + "G1 X9"), HasSubstr("a.gcode:4: this move has no speed"));
  EXPECT_THAT(error_of("a.gcode", start + "G1 X9,5 F600"), HasSubstr("decimal point"));
  EXPECT_THAT(error_of("a.gcode", start + "ROT Z10"), HasSubstr("a.gcode:4: ROT is unknown"));
  EXPECT_THAT(error_of("a.gcode", start + "G1 X9 Y1e-05"), HasSubstr("no exponents"));
  EXPECT_THAT(error_of("a.gcode", start + "G1 X9 S1e-06"), HasSubstr("no exponents"));
  EXPECT_THAT(error_of("a.gcode", start + "G1 X9 F600\nX12 S700"), HasSubstr("first S word"));
  EXPECT_THAT(error_of("a.csv", "t,x,y,z,P\nn/a,5,8,0.5,1\n2,9,8,0.5,0"),
              HasSubstr("a.csv:2: \"n/a\" is not a number"));
  EXPECT_THAT(error_of("a.gcode", start + "M68 E0 Q50"), HasSubstr("path.power_code"));
  EXPECT_THAT(error_of("a.gcode", start + "M3 S0,5"), HasSubstr("decimal point"));
  EXPECT_THAT(error_of("a.gcode", start + "G28 Z\nG1 X9 F600"), HasSubstr("a.gcode:5: the beam is on before"));
  EXPECT_THAT(error_of("a.gcode", start + "G1 X9 F600\nZ9"), HasSubstr("a.gcode:5: the beam meets no material"));
  EXPECT_THAT(error_of("a.gcode", start + "G41\n"), HasSubstr("G41 is not supported"));
  EXPECT_THAT(error_of("a.gcode", start + "G1 X9 F600 S255"), HasSubstr("path.power_unit"));
  EXPECT_THAT(error_of("a.gcode", start + "G2 X9 I1 F600"), HasSubstr("do not lie on its circle"));
  EXPECT_THAT(error_of("a.gcode", start + "G1 X9 F600\nX90"), HasSubstr("a.gcode:5: the bead rests on nothing"));
  EXPECT_THAT(error_of("a.gcode", start + "G1 X9 F600\nM5\nG0 Z1.5\nM3\nG1 X5"),
              HasSubstr("a.gcode:8: the bead rests on nothing"));
  EXPECT_THAT(error_of("a.gcode", "G21\nG0 X5 Y8 Z0\nM3\nG1 X9 F600"),
              HasSubstr("a.gcode:4: the bead lies inside the substrate"));
  EXPECT_THAT(error_of("a.gcode", start + "G1 X9 F600", {"deposit={}"}),
              HasSubstr("a.gcode:4: the beam meets no material"));
  EXPECT_THAT(error_of("a.gcode", start + "G1 X9 F600", {"path.speed=1mm/s"}), HasSubstr("comes from path.file"));
  EXPECT_THAT(error_of("a.txt", "Number\n1\nMode\n1 0 0 0 0 0\n0 0.01 0 0 1 0.01\n0 0.02 0 0 1 0.01\n"),
              HasSubstr("promises 1 segments, and there are 3"));
  EXPECT_THAT(error_of("a.txt", "1 0 0 0 0 0\n0 0.01 0 0 1 0.01\n"), HasSubstr("path.format"));
  EXPECT_THAT(error_of("a.event", "0,5,8,0.5,1\n2,9,8,0.5,1\n1,5,8,0.5,0", {"path.length_unit=mm"}),
              HasSubstr("a.event:3"));
}

TEST(ThermalPath, CountOfSegmentsMayLeaveOutTheStart) {
  EXPECT_THAT(passes_of(job_with("a.txt", "Number\n1\nMode\n1 0.005 0.008 0.0005 0 0\n0 0.025 0.008 0.0005 1 0.01\n")),
              is_near({0, 2, 700, 5, 8, 0.5, 25, 8, 0.5}));
}

TEST(ThermalOnRanks, OverhangsAreBuiltIfTheyTouchSomething) {
  // The second layer starts in the air and crosses the first. Its next bead hangs on its side alone.
  const auto job = [](double x) {
    return job_with(
        "a.gcode",
        fmt::format("G21\nG0 X10 Y12 Z0.5\nM3\nG1 X14 F1200\nM5\nG0 X12 Y2 Z1\nM3\nG1 Y13\nM5\nG0 X{} Y2\nM3\nG1 Y6",
                    x));
  };
  const Deposition run(job(14), Communicator::world());
  EXPECT_NEAR(run.figure("deposited_mass_kg") / (9220 * (4 + 11 + 4) * 1e-9), 1, 0.005);
  EXPECT_LT(run.figure("energy_error"), 1e-10);
  EXPECT_THAT(complaint([&] { thermal::Process(job(14.5)); }), HasSubstr("a.gcode:12: the bead rests on nothing"));
}

TEST(ThermalSolver, WorkDoesNotGrowWithTheMovesThatAPathIsCutInto) {
  // A slanted line and then a quarter of a circle, with places rounded as programs round them.
  const auto cut_into = [](int moves) {
    std::string code = "G21\nG0 X5 Y3 Z0.5\nM3\n";
    for (int i = 1; i <= moves; ++i)
      code += fmt::format("G1 X{:.4f} Y{:.4f} F600\n", 5 + 10.0 * i / moves, 3 + 1.0 * i / moves);
    for (int i = 1; i <= moves; ++i)
      code += fmt::format("X{:.4f} Y{:.4f}\n", 15 + 8 * std::sin(pi / 2 * i / moves),
                          12 - 8 * std::cos(pi / 2 * i / moves));
    return Deposition(job_with("a.gcode", code,
                               {"mesh.cell_size=['0.9 mm', '0.9 mm', '0.5 mm']",
                                "output={interval='0.1 s', probes.a=['15 mm', '4 mm', '-1 mm']}"}));
  };
  const Deposition few = cut_into(30);
  const Deposition many = cut_into(3000);
  EXPECT_LT(many.figure("steps"), 1.1 * few.figure("steps"));
  EXPECT_NEAR(many.figure("path_length_mm"), std::hypot(10, 1) + 4 * pi, 0.005);
  EXPECT_LT(rms_gap(few.probes[1], many.probes[1]), 2);
  // A change of speed or power is kept.
  EXPECT_THAT(passes_of(job_with("a.gcode", "G21\nG0 X5 Y8 Z0.5\nM3 S700\nG1 X7 F600\nX9\nX11 F1200\nX13 S350")),
              is_near({0,   0.4, 700, 5,   8,   0.5, 9,   8,  0.5, 0.4, 0.5, 700, 9,  8,
                       0.5, 11,  8,   0.5, 0.5, 0.6, 350, 11, 8,   0.5, 13,  8,   0.5}));
}

TEST(ThermalOnRanks, RingsAndHatchedBlocksHoldTheirMass) {
  const Deposition ring(job_with("a.gcode", "G21\nG0 X15 Y8 Z0.5\nM3\nG2 I5 F1200\nG1 Z1\nG3 X20 Y3 R5\nG3 X15 Y8 R-5"),
                        Communicator::world());
  EXPECT_NEAR(ring.figure("deposited_mass_kg") / (9220 * 2 * 2 * pi * 5e-9), 1, 0.005);
  // Four beads, 1.5 mm apart, overlap into a slab 6.5 mm wide. It lies at an angle to the cells.
  const Deposition block(
      thermal_case("wall_3d", {"path={start=['8 mm', '2 mm'], end=['20 mm', '7 mm'], speed='20 mm/s', layers=2, "
                               "beads=4, hatch_spacing='1.5 mm'}",
                               "end_time=6s", "mesh.cell_size=['0.8 mm', '0.8 mm', '0.5 mm']", "output={}"}),
      Communicator::world());
  EXPECT_NEAR(block.figure("deposited_mass_kg") / (9220 * 13 * 6.5e-9), 1, 0.005);
}

TEST(ThermalSolver, SlantedWallCoolsLikeAStraightOne) {
  const auto top_of = [](const std::string& end, const std::string& middle) {
    return Deposition(thermal_case("wall_3d",
                                   {"path={start=['5 mm', '2 mm'], end=" + end + ", speed='100 mm/s', layers=12}",
                                    "beam.power=0W", "deposit.feed_temperature=1000K", "end_time=6s",
                                    "surroundings.convection=600W/m2K", "mesh.cell_size=['0.5 mm', '0.5 mm', '0.5 mm']",
                                    "output={interval='6 s', probes.a=[" + middle + ", '5 mm']}"}))
               .probes[1]
               .back() -
           300;
  };
  EXPECT_NEAR(top_of("['17 mm', '14 mm']", "'11 mm', '8 mm'") / top_of("['22 mm', '2 mm']", "'13.5 mm', '2 mm'"), 1,
              0.1);
}

TEST(ThermalOnRanks, RandomPathsKeepEnergyMassAndTheColdestTemperature) {
  for (int seed = 0; seed < 4; ++seed) {
    Random random(seed);
    const double width = random.uniform(1, 2.5);
    const double height = random.uniform(0.3, 0.8);
    const int layers = 6 + static_cast<int>(random.below(4));
    // A line that always goes on in x and turns gently cannot cross itself, so its volume is its length times its
    // section.
    std::vector<std::array<double, 2>> corners{{random.uniform(3, 5), random.uniform(6, 10)}};
    double length = 0;
    while (corners.size() < 4) {
      const double step = random.uniform(3, 5);
      const double angle = random.uniform(-0.7, 0.7) + (corners.back()[1] > 8 ? -0.2 : 0.2);
      corners.push_back({corners.back()[0] + step * std::cos(angle),
                         std::clamp(corners.back()[1] + step * std::sin(angle), 2.0, 14.0)});
      length += std::hypot(corners.back()[0] - corners.rbegin()[1][0], corners.back()[1] - corners.rbegin()[1][1]);
    }
    std::string code = "G21\n";
    for (int layer = 1; layer <= layers; ++layer, std::ranges::reverse(corners)) {
      code += fmt::format("G0 X{:f} Y{:f} Z{:f} F3000\nM3\n", corners[0][0], corners[0][1], layer * height);
      for (const auto& [x, y] : corners)
        code += fmt::format("G1 X{:f} Y{:f} F{:f} S{:f}\n", x, y, random.uniform(600, 3000), random.uniform(100, 900));
      code += fmt::format("M5\nG4 S{:f}\n", random.uniform(0, 3));
    }
    const double cell = random.uniform(0.6, 1);
    const Deposition run(job_with("a.gcode", code,
                                  {"path.power_unit=W", fmt::format("deposit.bead_width={}mm", width),
                                   fmt::format("deposit.layer_height={:f}mm", height), "beam.depth=0.4mm",
                                   fmt::format("mesh.cell_size=['{0} mm', '{0} mm', '{1} mm']", cell, cell / 3),
                                   seed % 2 == 0 ? "beam.shape=top-hat" : "beam.shape=gaussian",
                                   "substrate.material=mild-steel", "substrate.size=['25 mm', '16 mm', '3 mm']"})
                             .without("beam.power"),
                         Communicator::world());
    EXPECT_LT(run.figure("energy_error"), 1e-8) << seed;
    EXPECT_NEAR(run.figure("deposited_mass_kg") / (9220 * length * width * height * layers * 1e-9), 1, 0.01) << seed;
    EXPECT_GE(run.figure("min_temperature_K"), 300) << seed;
  }
}

TEST(ThermalSolver, GmshSubstrateStoresHeatByItsVolume) {
  // Half of a cube of 10 mm, cut along a diagonal of its top, takes 200 J and is insulated.
  const std::string mesh = file_with("wedge.msh",
                                     "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n6\n1 0 0 0\n2 10 0 0\n3 0 10 0\n4 "
                                     "0 0 -10\n5 10 0 -10\n6 0 10 -10\n$EndNodes\n"
                                     "$Elements\n3\n1 4 0 1 2 3 4\n2 4 0 2 3 4 5\n3 4 0 3 4 5 6\n$EndElements\n");
  const Case input = thermal_case("track_3d", {"substrate.mesh=" + mesh, "substrate.mesh_unit=mm",
                                               "path={start=['2 mm', '2 mm'], end=['4 mm', '2 mm'], speed='2 mm/s'}",
                                               "end_time=100s", "mesh.cell_size=['0.6 mm', '0.6 mm', '0.6 mm']",
                                               "output={interval='100 s', probes.a=['1 mm', '1 mm', '-9 mm']}"})
                         .without("substrate.size");
  EXPECT_NEAR(Deposition(input).probes[1].back() - 300, 200 / (7900 * 600 * 500e-9), 0.3);
  EXPECT_THAT(complaint([&] { Deposition(changed(input, {"path.end=['8 mm', '8 mm']"})); }),
              HasSubstr("meets no material"));
}

}  // namespace
}  // namespace lamina::test
