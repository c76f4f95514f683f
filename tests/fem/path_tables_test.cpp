#include "tests/fem/path_jobs.h"

namespace lamina::test {
namespace {

const Values two_beads{0, 2, 700, 5, 8, 0.5, 25, 8, 0.5, 5, 7, 700, 25, 8, 1, 5, 8, 1};

TEST(ThermalPath, EventSeriesAreReadByTheirHeadings) {
  const auto series = [](const std::string& head, const std::string& row, const std::string& foot = "") {
    std::string text = head;
    for (const auto& [t, x, z, p] :
         std::vector<std::array<double, 4>>{{0, 5, 0.5, 700}, {2, 25, 0.5, 0}, {5, 25, 1, 700}, {7, 5, 1, 0}})
      text += fmt::format(fmt::runtime(row + "\n"), t, x, z, p, 1e3 * t, 1e-3 * p);
    return text + foot;
  };
  for (const std::string& text :
       {series("t,y,x,z,P\n", "{0},8,{1},{2},{3}"),
        series("X;Y;Z;Speed;Laser power;Time;Note\n", "{1};8;{2};10;{3};{0};wall"),
        series("t,x,y,z,P,note\n", "{0},{1},8,{2},{3},"), series(",time,x,y,z,power\n", "9,{0},{1},8,{2},{3}"),
        series("", "{0}, {1}, 8, {2}, {3}, 0.1, 0.2"), series("time,x,y,z,P\n", "{0},{1},8,{2},{3}", "SCAN_PATH_END\n"),
        series("", "{0},{1},8,{2},{3}", "7.0000000001,5,8,1,0\n7,5,8,1,0\n")})
    EXPECT_THAT(passes_of(job_with("a.inp", text, {"path.length_unit=mm"})), is_near(two_beads)) << text;
  for (const char* head : {"time (ms),x [mm],y_mm,z / mm,power (kW)\n", "time,x,y,z,power\nms,mm,mm,mm,kW\n"}) {
    const Case job = job_with("a.csv", series(head, "{4},{1},8,{2},{5}")).without("beam.power");
    EXPECT_THAT(passes_of(job), is_near(two_beads)) << head;
    EXPECT_THAT(complaint([&] { passes_of(changed(job, {"path.length_unit=m"})); }), HasSubstr("heading says mm"));
  }
  const auto error_of = [](const std::string& text) {
    return complaint([&] { passes_of(job_with("a.csv", text, {"path.length_unit=mm"})); });
  };
  EXPECT_THAT(error_of(series("t,x,y,z,a,b\n", "{0},{1},8,{2},1,{3}")),
              HasSubstr("none of the columns is headed as the power"));
  EXPECT_THAT(error_of(series("", "{0},{1},8,{2},{3}", "END\n9,5,8,1,0")),
              HasSubstr("a.csv:5: \"END\" is not a number"));
  EXPECT_THAT(error_of(series("", "{0},{1},8,{2},{3}", "9,5,8,1,5,0")), HasSubstr("a.csv:5: this row has 6 values"));
  // A missing value must not shift the others.
  EXPECT_THAT(error_of(series("", "{0},{1},8,{2},{3},1,1", ",9,8,1,0,1,1")),
              HasSubstr("a.csv:5: \"\" is not a number"));
  EXPECT_THAT(error_of(series("", "{0} {1} 8 {2} {3} 1 1", "9 8 1 0 1 1")),
              HasSubstr("a.csv:5: this row has 6 values"));
  EXPECT_NEAR(
      passes_of(job_with("a.csv", series("", "{0},{1},8,{2},{3}"), {"path.length_unit=mm", "path.idle_time=9s"})).at(9),
      11, 1e-9);
}

TEST(ThermalPath, SegmentsTakeTheCasesUnits) {
  const std::string text =
      "Number of path segments\n4\nMode x y z pmod param\n1 5 8 0.5 0 0\n0 25 8 0.5 1 600\n1 25 8 1 0 3\n0 5 8 1 1 "
      "600\nSCAN_PATH_END";
  EXPECT_THAT(passes_of(job_with("a.txt", text, {"path.length_unit=mm", "path.feed_unit=mm/min"})), is_near(two_beads));
}

}  // namespace
}  // namespace lamina::test
