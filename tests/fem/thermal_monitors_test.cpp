#include <numbers>

#include "fem/thermal/monitors/bonding.h"
#include "fem/thermal/monitors/melt_pool.h"
#include "fem/thermal/monitors/probes.h"
#include "tests/support.h"

namespace lamina::test {
namespace {

using namespace thermal;
using Formula = std::function<double(const Point&)>;

constexpr double mm = 1e-3;

/// A finished job on all ranks, with a temperature that is given by a formula.
struct GivenField final : LatticeField {
  GivenField(const Case& input, Formula given) : process(input), formula(std::move(given)) {}

  [[nodiscard]] const Tiles<Cell>& cells() const override { return mesh.filling.finished; }
  [[nodiscard]] double at(const Index& index) const {
    const std::int32_t node = mesh.node_at(index);
    return node < 0 || mesh.is_ghost[node] != 0 ? TimeSeries::unseen : formula(mesh.points[node]);
  }
  void read(std::span<const Index> nodes, std::span<double> temperatures) override {
    std::ranges::transform(nodes, temperatures.begin(), [&](const Index& node) { return at(node); });
  }
  void read_near_pool(const IndexBox& nodes, std::span<double> temperatures) override {
    nodes.for_each([&](const Index& node) { temperatures[nodes.offset(node)] = at(node); });
  }

  void show(Monitor& monitor, double time, bool is_output = true) {
    monitor.observe({*this, process, time, 1, is_output, time, INFINITY});
  }
  [[nodiscard]] Values pool_at(double time) {
    MeltPool pool(mesh, process);
    show(pool, time);
    const PoolHistory sizes = pool.history();
    return {sizes.length[0] / mm, sizes.width[0] / mm, sizes.depth[0] / mm, sizes.penetration[0] / mm};
  }

  Process process;
  Formula formula;
  Mesh mesh{Lattice(process), process, Communicator::world()};
};

Case one_layer() { return thermal_case("wall_2d", {"path.layers=1"}); }

/// Of the cladding, with a liquidus of 1720 K.
Case small_plate(const std::vector<std::string>& settings) {
  return changed(thermal_case("clad_patch", {"substrate.size=['12 mm', '12 mm', '1 mm']",
                                             "substrate.origin=['-6 mm', '-6 mm', '0 mm']",
                                             "substrate.material.liquidus=1720K", "deposit.material.liquidus=1720K",
                                             "mesh={cell_size=['0.2 mm', '0.2 mm', '0.2 mm'], levels=0}", "path={}"})
                     .without("end_time"),
                 settings);
}

double bilinear(const Point& place) { return 300 + 1e4 * place[0] + 2e6 * place[0] * place[1]; }

/// Above the liquidus of 1720 K within 2.5 mm of x, and down to 2.5 mm below the layer's top.
double pyramid(const Point& place, double x) {
  return 1720 + 1e5 * (2.5 * mm - std::abs(place[0] - x) - (0.7 * mm - place[1]));
}

TEST(ThermalMonitorsOnRanks, ProbesGiveABilinearFieldExactlyAndKeepPeaksBetweenRows) {
  GivenField given(one_layer(), bilinear);
  const std::vector<Point> places{{3.3 * mm, -mm, 0}, {5 * mm, 0.5 * mm, 0}, {40.9 * mm, 0.2 * mm, 0}};
  Probes probes(given.mesh, places);
  given.show(probes, 1);
  given.formula = [](const Point& place) { return bilinear(place) + 100; };
  given.show(probes, 2, false);
  const auto near = [&](double more) {
    return testing::Pointwise(testing::DoubleNear(1e-9),
                              Values{bilinear(places[0]) + more, TimeSeries::unseen, bilinear(places[2]) + more});
  };
  EXPECT_THAT(probes.series.values, near(0));
  EXPECT_THAT(probes.peaks.values, near(100));
}

TEST(ThermalMonitorsOnRanks, MeltPoolFindsTheLiquidusBetweenNodesAndLeavesOutAnotherPool) {
  GivenField given(one_layer(),
                   [](const Point& place) { return std::max(pyramid(place, 20 * mm), pyramid(place, 40 * mm) + 99); });
  EXPECT_THAT(given.pool_at(2), testing::Pointwise(testing::DoubleNear(1e-9), Values{5, 2, 2.5, 1.8}));
  EXPECT_THAT(given.pool_at(4), testing::Each(0));
}

TEST(ThermalMonitorsOnRanks, MoltenBeadIsAsWideAsTheBeadAtAnyAngle) {
  for (const double degrees : {0, 2, 30, 45}) {
    const double x = 4 * std::cos(degrees * std::numbers::pi / 180);
    const double y = 4 * std::sin(degrees * std::numbers::pi / 180);
    GivenField given(small_plate({fmt::format(
                         "path={{start=['{} mm', '{} mm'], end=['{} mm', '{} mm'], speed='1 mm/s'}}", -x, -y, x, y)}),
                     [](const Point& place) { return 1719 + 1e6 * place[2]; });
    EXPECT_NEAR(given.pool_at(4)[1], 1, 0.03) << degrees;
  }
}

TEST(ThermalMonitorsOnRanks, PoolOnASmallRingIsMeasuredAlongIt) {
  // The bead is molten over 200° of a circle of 2 mm radius.
  GivenField given(
      small_plate({"path.file=" + file_with("a.gcode", "G21\nG0 X2 Y0 Z0.4 F600\nM3\nG3 X2 Y0 I-2 J0 F60\nM5\n"),
                   "path.travel_time=none"}),
      [](const Point& place) {
        const double degrees = std::atan2(place[1], -place[0]) * 180 / std::numbers::pi;
        return 1720 + std::min(1e6 * place[2] - 1, 100 - std::abs(degrees));
      });
  const Values sizes = given.pool_at(2 * 275 * std::numbers::pi / 180);
  EXPECT_NEAR(sizes[0], 2 * 200 * std::numbers::pi / 180, 0.15);
  EXPECT_NEAR(sizes[1], 1, 0.05);
}

TEST(ThermalMonitorsOnRanks, BondAndDilutionUnderAParabola) {
  // The melt is 0.6 mm wide at the plate's top and 0.3 mm deep, along all of the plate.
  GivenField given(
      small_plate({"path={start=['-4 mm', '0.1 mm'], end=['4 mm', '0.1 mm'], speed='1 mm/s'}",
                   "deposit.bead_width=1.2mm", "mesh.cell_size=['0.2 mm', '0.2 mm', '0.1 mm']", "mesh.coarsen=false"}),
      [](const Point& place) {
        return 1689 + 1e6 * (0.3 * mm + place[2] - std::pow(place[1] - 0.1 * mm, 2) / (0.3 * mm));
      });
  Bonding bonding(given.mesh, given.process);
  MeltPool pool(given.mesh, given.process);
  pool.on_pool = std::bind_front(&Bonding::observe, &bonding);
  given.show(pool, 8);
  const Bonding::BeadResult bead = bonding.results(given.process).at(0);
  EXPECT_NEAR(bead.below.all / (mm * mm), 8 * 1.2, 0.01);
  EXPECT_NEAR(bead.below.share(), 0.5, 0.002);
  EXPECT_NEAR(bead.fused_substrate / (mm * mm * mm), 12 * 0.12, 0.02);
  EXPECT_NEAR(bead.volume / (mm * mm * mm), 8 * 1.2 * 0.4, 1e-6);
}

TEST(ThermalMonitors, ContactsOfOverlappingTouchingAndPartedBeads) {
  const auto areas = [](double spacing) {
    const BeadContacts found(
        Process(small_plate({fmt::format("path={{start=['-4 mm', '-4 mm'], end=['4 mm', '-4 mm'], speed='1 mm/s', "
                                         "beads=3, layers=2, hatch_spacing='{} mm'}}",
                                         spacing)})));
    Values sums(3);
    for (const BeadContact& contact : found.contacts)
      sums[static_cast<int>(contact.kind)] +=
          (contact.kind == BeadContact::Kind::below ? found.area_below : found.area_beside) / (mm * mm);
    return sums;
  };
  const auto near = [](const Values& expected) { return testing::Pointwise(testing::DoubleNear(0.1), expected); };
  EXPECT_THAT(areas(0.6), near({2 * 8 * 2.2, 4 * 8 * 0.4, 0}));
  EXPECT_THAT(areas(1), near({2 * 8 * 3, 4 * 8 * 0.4, 0}));
  EXPECT_THAT(areas(1.2), near({2 * 8 * 3, 0, 4 * 8 * 0.4}));
  EXPECT_THAT(areas(3), near({2 * 8 * 3, 0, 0}));
}

}  // namespace
}  // namespace lamina::test
