#include "fem/process/path_layers.h"

#include <functional>
#include <numbers>

#include "tests/fem/path_jobs.h"

namespace lamina::test {
namespace {

using std::numbers::pi;
using thermal::Move;

/// Beads of 2 × 0.6, in any unit, on a substrate whose top is at 0.
struct Path {
  /// `at` gives its places from 0 to 1.
  void add_bead(int moves, const std::function<Point(double)>& at) {
    all.push_back({at(0), 1});
    for (int i = 1; i <= moves; ++i) all.push_back({at(1.0 * i / moves), 1, 1, 0, true});
  }
  void begin_layer() { starts.push_back(all.size() + 1); }
  [[nodiscard]] std::vector<std::size_t> found() const { return thermal::layer_starts(all, {2, 0.6}, 0); }

  std::vector<Move> all;
  std::vector<std::size_t> starts;
};

Point on_shaft(double x, double angle, int layer) {
  return {x, (15 + 0.6 * layer) * std::sin(angle), (15 + 0.6 * layer) * std::cos(angle) - 15};
}

TEST(ThermalPath, LayersOnAShaftAreCountedByWhatTheyLieOn) {
  for (const double shift : {0.0, 0.5}) {
    Path hoops, lengthwise;
    for (int layer = 1; layer <= 5; ++layer) {
      hoops.begin_layer();
      lengthwise.begin_layer();
      const double first = layer % 2 == 0 ? shift : 0;
      for (double bead = first; bead <= 14; ++bead) {
        hoops.add_bead(20, [&](double s) { return on_shaft(1.4 * bead, 1.2 * s - 0.6, layer); });
        lengthwise.add_bead(1, [&](double s) { return on_shaft(30 * s, (bead - 7) * 1.4 / 15, layer); });
      }
    }
    if (shift > 0) {  // the first bead of a wider layer hangs over the edge, and may count to either
      EXPECT_EQ(hoops.found().size(), 5);
      EXPECT_EQ(lengthwise.found().size(), 5);
      continue;
    }
    EXPECT_EQ(hoops.found(), hoops.starts);
    EXPECT_EQ(lengthwise.found(), lengthwise.starts);
  }
}

TEST(ThermalPath, EachTurnOfAHelixIsALayer) {
  for (const double flare : {0.0, 0.6}) {
    Path vase;
    vase.add_bead(720, [&](double s) {
      return Point{(20 + 10 * flare * s) * std::cos(20 * pi * s), (20 + 10 * flare * s) * std::sin(20 * pi * s),
                   0.6 + 6 * s};
    });
    EXPECT_EQ(vase.found().size(), 10) << flare;
  }
}

TEST(ThermalPath, FlatLayersInAPocketAreCounted) {
  Path repair;
  for (int layer = 0; layer < 6; ++layer) {
    repair.begin_layer();
    for (int bead = 0; bead < 3; ++bead)
      repair.add_bead(1, [&](double s) { return Point{10 * s, 1.4 * bead - 0.7 * layer, 0.6 * layer - 2.4}; });
  }
  EXPECT_EQ(repair.found(), repair.starts);
}

TEST(ThermalPath, LayersThinnerThanABeadAreCounted) {
  Path adaptive;
  for (const double height : {0.6, 0.8, 1.0, 1.5, 1.65}) {
    adaptive.begin_layer();
    adaptive.add_bead(1, [&](double s) { return Point{10 * s, height, height}; });
  }
  EXPECT_EQ(adaptive.found(), adaptive.starts);
}

TEST(ThermalPath, AStubOfABeadOnlyHeats) {
  const thermal::Process process(job_with("a.gcode", "G21\nG0 X5 Y4 Z0.5\nM3\nG1 X9 F600\nG0 Y12 Z1\nG1 X9.01 F1"));
  EXPECT_EQ(process.path.passes().back().length(), 0);
  EXPECT_NEAR(process.path.passes().back().end_time - process.path.passes().back().start_time, 0.6, 1e-9);
  EXPECT_LT(process.deposit_bounds.high[1], 5.1e-3);
}

TEST(ThermalPath, OnlyABeadThatTouchesNothingIsRefusedAndWithItsCause) {
  const auto error_of = [](const std::vector<std::array<double, 4>>& beads) {
    std::string code = "G21\n";
    for (const auto& [from, to, y, z] : beads)
      code += fmt::format("G0 X{} Y{} Z{}\nM3\nG1 X{} F600\nM5\n", from, y, z, to);
    return complaint([&] { thermal::Process(job_with("a.gcode", code)); });
  };
  // Past the plate's edge; an overhang whose outer beads come first.
  EXPECT_EQ(error_of({{5, 35, 8, 0.5}}), "");
  EXPECT_EQ(error_of({{5, 9, 4, 0.5}, {5, 9, 8, 1}, {5, 9, 10, 1}, {5, 9, 6, 1}, {5, 9, 4, 1}}), "");
  EXPECT_THAT(error_of({{5, 9, 4, 0.5}, {5, 9, 4, 1.3}}),
              testing::AllOf(HasSubstr("a.gcode:8: "),
                             HasSubstr("lies 0.3 mm above the one before; check deposit.layer_height")));
  EXPECT_THAT(error_of({{5, 9, 4, 0.7}}), HasSubstr("lies 0.2 mm above the substrate"));
  EXPECT_THAT(error_of({{5, 9, 4, 0.5}, {5, 9, 4, 1}, {5, 9, 9, 1}}),
              testing::AllOf(HasSubstr("a.gcode:12: "), HasSubstr("touches neither the substrate nor a bead")));
  EXPECT_THAT(error_of({{-15, 5, 4, 0.5}}), HasSubstr("check substrate.origin"));
}

}  // namespace
}  // namespace lamina::test
