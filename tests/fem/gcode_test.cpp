#include <numbers>

#include "tests/fem/path_jobs.h"

namespace lamina::test {
namespace {

using Settings = std::vector<std::string>;
using std::numbers::pi;

Values passes(const std::string& code, Settings settings = {}) {
  settings.emplace_back("path.travel_time=none");
  return passes_of(job_with("a.gcode", code, settings));
}

std::string error_of(const std::string& code, const Settings& settings = {}) {
  return complaint([&] { passes(code, settings); });
}

/// Layers of 20 mm in 2 s, all the same way, with waits of 3 s.
Values wall(int layers) {
  Values all;
  for (int i = 0; i < layers; ++i)
    all.insert(all.end(), {5.0 * i, 5.0 * i + 2, 700, 5, 8, 0.5 * (i + 1), 25, 8, 0.5 * (i + 1)});
  return all;
}

/// Two such layers, with this in the place of the wait.
std::string with_wait(const std::string& wait) {
  return "G21 G90\nG0 X5 Y8 Z0.5\nM3\nG1 X25 F600\nM5\n" + wait + "\nG90 G0 X5 Z1\nM3\nG1 X25\nM5\n";
}

TEST(ThermalGcode, EachDialectsLoopsBuildTheSameWall) {
  const auto layer = [](const std::string& z) { return "G0 X5 Y8 Z" + z + "\nM3\nG1 X25 F600\nM5\nG4 X3\n"; };
  const std::string step = "G91 G0 Z0.5\nG90 X5\nM3\nG1 X25 F600\nM5\nG4 X3\n";
  const std::string start = "G21\nG0 X5 Y8 Z0\n";
  for (const std::string& code : {
           // Fanuc, Mazak and Haas
           "%\nO1 (WALL)\nG21\n#1=1. (layer)\nN10\n" + layer("[#1*.5]") + "#1=#1+1\nIF[#1LE3.AND#1NE0.]GOTO10\nM30\n%",
           "G21\n#100=0.5\nWHILE [#100 LE 1.5] DO1\n" + layer("#100") + "#100=#100+0.5\nEND1",
           "G21\n#1=0\nDO2\n#1=#1+1\nIF [#1 GT 3] THEN #2=7\nIF [#1 GT 3] GOTO #2\n" + layer("[#1/2]") + "END2\nN7 M30",
           start + "M98 P20 L3\nM30\nO0020\n" + step + "M99",
           start + "M98 P30020\nM30\n:0020\n" + step + "M99",
           start + "M97 P100 L3\nM30\nN100 " + step + "M99",
           "G21\n#26=1\nG65 P9 Z0.5\nG65 P9 Z#26\nG65 P9 Z[#26+0.5]\nM2\nO9\n" + layer("#26") + "M99",
           // LinuxCNC
           "G21\no<layer> sub\n" + layer("[#1 * #<_h>]") +
               "o<layer> endsub\n#<_h> = 0.5\n#1 = 1\no1 while [1]\no<layer> call [#1]\n#1 = [#1 + 1]\no2 if [#1 eq "
               "2]\n"
               "o1 continue\no2 elseif [#1 gt 3]\no1 break\no2 else\no2 endif\no1 endwhile\nM2",
           start + "o1 repeat [3]\n" + step + "o1 endrepeat",
           start + "#1=0\no1 do\n" + step + "#1=[#1+1]\no1 while [#1 lt 3]",
           // Siemens
           "G710\nR1=0.5\nAGAIN: " + layer("=R1") + "R1=R1+0.5\nIF R1<=1.5 GOTOB AGAIN\nM30",
           "DEF REAL HEIGHT=0.5, K\nG71\nFOR K=1 TO 3\nMSG(\"layer \" << K)\n" + layer("=(K-1)*HEIGHT+HEIGHT") +
               "ENDFOR",
           start + "FIRST:\nG0 X5 Z=IC(0.5)\nM3\nG1 X25 F600\nM5\nLAST: G4 F3\nREPEAT FIRST LAST P=2",
           "G71 SOFT\nR2=0\nREPEAT\nTRANS Z=R2\n" + layer("0.5") + "R2=R2+SIN(30)\nUNTIL R2>1",
           // Beckhoff
           "G71\n$FOR P1=0.5,1.5,0.5\n$IF P1>0\n" + layer("P1") + "$ELSE\nM30\n$ENDIF\n$ENDFOR",
       })
    EXPECT_THAT(passes(code), is_near(wall(3))) << code;
  const std::string aerotech =
      "DVAR $z\nMETRIC\nABSOLUTE\nRAPID X5 Y8 Z0\nREPEAT 3\n$z = $z + 0.5\nG0 X5 Z$z\n$DO[0].X = 1 // on\nINCREMENTAL\n"
      "LINEAR X20 F10\nABSOLUTE\n$DO[0].X = 0\nDWELL 3\nENDREPEAT";
  Settings keys{"path.on_codes=['$DO[0].X=1']", "path.off_codes=['$DO[0].X=0']", "path.dwell_unit=s"};
  EXPECT_THAT(error_of(aerotech, keys), HasSubstr("path.feed_unit"));
  keys.emplace_back("path.feed_unit=mm/s");
  EXPECT_THAT(passes(aerotech, keys), is_near(wall(3)));
}

TEST(ThermalGcode, ExpressionsHaveTheirUsualValues) {
  for (const auto& [text, value] : std::vector<std::pair<std::string, double>>{{"2+3*4-6/2", 11},
                                                                               {"-[2-5]**2+3", 12},
                                                                               {"20-4-3", 13},
                                                                               {"29MOD15", 14},
                                                                               {"30*COS[60]", 15},
                                                                               {"ATAN[1]/[1]-29", 16},
                                                                               {"SQRT[ABS[-289]]", 17},
                                                                               {"FIX[17.9]+FUP[0.1]", 18},
                                                                               {"18+[0.1*3EQ0.3]", 19},
                                                                               {"#[#1+1]", 20}})
    EXPECT_NEAR(passes("G21\n#1=1 #2=20\nG0 X5 Y8 Z0.5\nM3\nG1 X[" + text + "] F600").at(6), value, 1e-9) << text;
}

TEST(ThermalGcode, ProgramsThatCannotRunAreRefusedByLine) {
  for (const auto& [code, cause] : std::vector<std::pair<std::string, std::string>>{
           {"G0 X#5", ":6: #5 has no value"},
           {"#1=1/0", "no finite value"},
           {"GOTO 77", ":6: no line has the label N77"},
           {"WHILE [1] DO1", "has no end"},
           {"ENDWHILE", "belongs to no loop"},
           {"N1 G0 X5\nGOTO 1", ":7: this loop never ends"},
           {"#1=0\nN1 #1=#1+1\nGOTO 1 (" + std::string(100'000, 'x') + ")",
            ":8: the program's loops have run for 5000000 lines"},
           {"N5 M97 P5", "more than 100 deep"},
           {"G0 X" + std::string(500, '['), "nested more than 50 deep"},
           {"M98 P9000", "M98 P9000 calls a program that is not in this file"},
           {"G1 A10", "rotary axes"}})
    EXPECT_THAT(error_of(with_wait(code)), HasSubstr(cause));
}

TEST(ThermalGcode, NothingThatMayMoveWaitOrSwitchIsSkipped) {
  for (const char* wait : {"G4 U3", "G04 3", "N5 G4 X3.", "/G4 S3", "M8 G4 F3", "M1\nG4 S3\nM106 S255"})
    EXPECT_THAT(passes(with_wait(wait)), is_near(wall(2))) << wait;
  EXPECT_THAT(passes(with_wait("DWELL 3"), {"path.dwell_unit=s"}), is_near(wall(2)));
  EXPECT_NEAR(passes(with_wait("INCREMENTAL\nG0 Y1\nABSOLUTE")).at(13), 9, 1e-9);
  EXPECT_NEAR(passes(with_wait("M8 Y9")).at(13), 9, 1e-9);
  for (const auto& [code, cause] :
       std::vector<std::pair<std::string, std::string>>{{"DWELL 3", "path.dwell_unit"},
                                                        {"WAIT SEC 3", "WAIT is unknown"},
                                                        {"LASER_OFF", "LASER_OFF is unknown"},
                                                        {"G0 W-0.6", "W is an axis"},
                                                        {"L10 P5", "L10 has no meaning"},
                                                        {"G4 H3 K1", "K has no meaning"},
                                                        {"M0", "stops the machine"},
                                                        {"M400 S5", "stops the machine"},
                                                        {"M61", "M61 is unknown"},
                                                        {"#1100=1", "#1100 is unknown"},
                                                        {"G55", "shifts the coordinates"},
                                                        {"G4 P1 Y3 S1", "path.dwell_unit"},
                                                        {"G0 Y1 Y2", "Y has no meaning"}})
    EXPECT_THAT(error_of(with_wait(code)), testing::AllOf(HasSubstr("a.gcode:6: "), HasSubstr(cause)));
  EXPECT_EQ(passes("S700\n" + with_wait("M8 S350")).at(11), 350);
  // Before the first bead and after the last, outputs and stops change nothing.
  EXPECT_THAT(passes("M61\nM0\nG55\n" + with_wait("G4 S3") + "M62\nM0"), is_near(wall(2)));
  EXPECT_THAT(error_of(with_wait("G461\nG442 K1\nLASER_OFF")), HasSubstr("G442 (line 7), LASER_OFF (line 8)"));
}

TEST(ThermalGcode, TheCaseDeclaresAMachinesOwnCodes) {
  const std::string code =
      "G21\nG461\nG65<PROBE>\nG68.2 X1 Y1\nG0 G43.4 H2 X5 V8 W0.5 C0\nG910 E700 F9\n/9 G441 K1.\nG1 X25 F600\nG442\nG4 "
      "X3\nSHIELD GAS(2) ON\nG0 X5 W1\nG441\nG1 X25";
  const Settings keys{"path.axes=xvw", "path.on_codes=['G441']", "path.off_codes=['g442']", "path.power_code=G910 E",
                      "path.ignore_codes=['G461', 'G65', 'G68.2', 'G43.4', 'shield gas']"};
  EXPECT_THAT(passes(code, keys), is_near(wall(2)));
  EXPECT_THAT(error_of(with_wait("G461 X9"), {"path.ignore_codes=['G461']"}), HasSubstr("may move or not"));
  EXPECT_THAT(passes(with_wait("G461 X9\nG4 S3"), {"path.ignore_codes=['G461 X']"}), is_near(wall(2)));
  EXPECT_THAT(passes(with_wait("NEXT LAYER\nG4 S3"), {"path.ignore_codes=['next layer']"}), is_near(wall(2)));
  EXPECT_THAT(error_of(code, {"path.axes=XXZ"}), HasSubstr("three different letters"));

  EXPECT_THAT(passes("G21\nG0 X5 Y8 Z0.5\nG1 X25\nG0\nG4 S3\nX5 Z1\nG1 X25",
                     {"path.on_codes=['G1']", "path.off_codes=['G0']", "path.feed=10mm/s"}),
              is_near(wall(2)));
  // Some machines hand comments to a script.
  EXPECT_THAT(passes("G21\nG0 X5 Y8 Z0.5\nM201 (SDC 0)\nM201 (EMON)\nM201 (SDC 35.5)\nG1 X25 F600\nM201 (SDC 0)\nG4 "
                     "S3\nG1 X5 Z1\nM201 (SDC 35.5)\nG1 X25",
                     {"path.on_codes=['M201 (EMON)']", "path.power_code=M201 (SDC", "path.power_unit=relative"}),
              is_near(wall(2)));

  const std::string pins =
      "G21\nG0 X1 Y8 Z0.5\nM64 P2\nG1 X5 F600\nM64 P1\nG1 X15\nM65 P2\nX25\nM65 P1\nG4 S3\nG1 X5 Z1\nM64 P01\nG1 X25";
  EXPECT_THAT(passes(pins, {"path.on_codes=['M64 P1']", "path.off_codes=['M65 P1']"}), is_near(wall(2)));
  EXPECT_THAT(error_of(pins, {"path.on_codes=[64]", "path.off_codes=[65]"}), HasSubstr("switches the pins P2 and P1"));
}

TEST(ThermalGcode, OnlyG700AndG710ChangeTheFeedsUnitForCertain) {
  const auto seconds = [](const std::string& units, const Settings& settings = {}) {
    return passes(units + "\nG0 X0.2 Y0.3 Z0.019685\nM3\nG1 X0.7 F600", settings).at(1);
  };
  EXPECT_NEAR(seconds("G700"), 0.05, 1e-9);
  EXPECT_NEAR(seconds("G710\nG70"), 1.27, 1e-9);
  EXPECT_NEAR(seconds("G70", {"path.feed_unit=mm/min"}), 1.27, 1e-9);
  EXPECT_THAT(complaint([&] { seconds("G70"); }), HasSubstr("path.feed_unit"));
  EXPECT_THAT(complaint([&] { seconds("G0 Z5\nG20"); }), HasSubstr("path.length_unit"));
}

TEST(ThermalGcode, SlicersFilesNeedNoKeys) {
  // A feed before G21; a line that primes the nozzle; wire drawn back for 0.1 s; the feed at 50 %.
  const std::string body =
      "M104 S200\nG28 W\nG1 Z5 F5000\nG1 Y-3 F1000\nG1 X60 E9\n{}\nM83\nG1 X5 Y8 Z.5\nG1 F600\nX25 E1\nG1 E-1\nG4 "
      "P2900\nG10\nEXCLUDE_OBJECT_END NAME=a.stl\nG0 X5 Z1\nG11\nM220 S50\nG1 X25 E1 F1200\nM84 X Y E\nso the head is "
      "out of the way\nG1 Y{{depth}}\nG5";
  for (const auto& [head, mark] :
       {std::pair("; generated by PrusaSlicer 2.5.0\n", "G21\n;LAYER_CHANGE"), {";FLAVOR:Marlin\n", ";LAYER:0"}}) {
    Values found =
        passes_of(job_with("a.gcode", head + fmt::format(fmt::runtime(body), mark), {"path.rapid_speed=100m/s"}));
    const double start = found.at(0);
    for (const std::size_t time : {0, 1, 9, 10}) found.at(time) -= start;
    EXPECT_THAT(found, is_near(wall(2))) << head;
  }
}

TEST(ThermalGcode, ExtrusionThatAMacroMadeRelativeIsRecognised) {
  std::string code = "G21\nPRINT_START BED=70\nG0 X5 Y8 Z0.5\n";
  for (int x = 6; x <= 25; ++x) code += fmt::format("G1 X{} E0.03 F600\n", x);
  EXPECT_THAT(passes(code), is_near(wall(1)));
}

TEST(ThermalGcode, ArcsLieInAnyPlaneAndTakeEitherKindOfCentre) {
  const std::string start = "G21\nG0 X15 Y8 Z0.5\nM3\n";
  const Values ring = passes(start + "G2 X20 Y13 I5 F600");
  EXPECT_NEAR(ring.end()[-8], pi / 4, 1e-9);
  for (const char* arc : {"G90.1 G2 X20 Y13 I20 J8", "G2 X20 Y13 CR=5", "G2 X=IC(5) Y13 I=AC(20) J0"})
    EXPECT_THAT(passes(start + arc + " F600"), is_near(ring)) << arc;
  // Seen from +y, G2 turns from z to -x.
  const Values hop = passes_of(job_with("a.gcode", start + "G1 X10 F600\nM5\nG18 G2 X15 Z5.5 I5 K0\nG1 Z1\nM3\nX10"));
  EXPECT_NEAR(hop.at(9), 0.5 + 3 * pi / 4 + 0.45, 1e-9);
}

TEST(ThermalGcode, MovesKeepTheirLines) {
  const thermal::Process process(
      job_with("a.gcode",
               "G21\r\n#1=1\r\nWHILE[#1LT3]DO1\r\nG0 X5 Y8 Z[#1/2]\r\nM3\r\n\r\nG1 X9 F600\r\nM5\r\n#1=#1+1\r\nEND1"));
  EXPECT_THAT(process.path.passes(), testing::Each(testing::Field(&thermal::Pass::line, 7)));
}

TEST(ThermalGcode, IdleTimeReplacesTheWaitsBetweenLayers) {
  const std::string code = with_wait("G4 S60") + "G4 S1\nG0 X5 Y10\nM3\nG1 X25\nM5\nG4 S7";
  const auto starts = [&](const Settings& settings) {
    const thermal::Process process(job_with("a.gcode", code, settings));
    Values times;
    for (const thermal::Pass& pass : process.path.passes()) times.push_back(pass.start_time);
    times.push_back(process.end_time);
    return times;
  };
  const double up = std::hypot(20, 0.5) / 10, aside = std::hypot(20, 2) / 10;
  EXPECT_THAT(starts({"path.idle_time=10s"}), is_near({0, 12 + up, 15 + up + aside, 24 + up + aside}));
  EXPECT_THAT(starts({"path.idle_time=0s", "path.travel_time=none"}), is_near({0, 2, 5, 14}));
  EXPECT_THAT(starts({"path.idle_time=0s", "path.layers=1", "path.travel_time=none"}), is_near({0, 62, 65, 74}));
}

}  // namespace
}  // namespace lamina::test
