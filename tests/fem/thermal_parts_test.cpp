#include <numbers>
#include <numeric>

#include "fem/process/beads.h"
#include "fem/thermal/stepping/heat_field.h"
#include "tests/fem/deposition.h"

namespace lamina::test {
namespace {

using namespace thermal;
using std::numbers::pi;

constexpr double mm = 1e-3;
constexpr double capacity = 8000 * 500;  // ρ c of the substrate; the deposit has half of it

/// Two layers of 10 × 2 × 0.5 mm on an insulated block of 20 × 10 × 8 mm, with constant properties.
Case block_case(const std::vector<std::string>& settings) {
  const std::string rest = "conductivity='20 W/mK', specific_heat='500 J/kgK', emissivity=0}";
  return changed(
      thermal_case(
          "", {"dimension=3", "substrate={size=['20 mm', '10 mm', '8 mm'], initial_temperature='600 K'}",
               "substrate.material={density='8000 kg/m^3', " + rest,
               "deposit={layer_height='0.5 mm', bead_width='2 mm'}", "deposit.material={density='4000 kg/m^3', " + rest,
               "path={start=['5 mm', '5 mm'], end=['15 mm', '5 mm'], speed='10 mm/s', layers=2, idle_time='3 s'}",
               "beam={power='100 W', absorptivity=0.5, radius='1 mm', depth='0.5 mm'}",
               "surroundings={temperature='300 K', convection='0 W/m2K', bottom_convection='0 W/m2K'}",
               "mesh={cell_size=['1 mm', '1 mm', '0.5 mm'], coarsen=false}"}),
      settings);
}

/// That job on all ranks, with the material that is there at a time.
struct MeshedBlock {
  explicit MeshedBlock(double time, const std::vector<std::string>& settings = {}) : process(block_case(settings)) {
    field.grow_until(time, 0);
  }

  /// Calls `visit` with each owned DoF that has material, its place and its volume.
  void for_each_dof(const std::function<void(std::int32_t, const Point&, double)>& visit) const {
    for (std::int32_t dof = 0; dof < std::ssize(field.fine.enthalpy); ++dof) {
      if (field.fine.inverse_volume[dof] > 0)
        visit(dof, mesh.lattice.point(field.fine.dofs.node(dof)), 1 / field.fine.inverse_volume[dof]);
    }
  }

  [[nodiscard]] double integral(const std::function<double(std::int32_t, const Point&)>& density) const {
    double sum = 0;
    for_each_dof([&](std::int32_t dof, const Point& place, double volume) { sum += volume * density(dof, place); });
    return mesh.communicator.sum(sum);
  }

  [[nodiscard]] double volume() const {
    return integral([](std::int32_t, const Point&) { return 1; });
  }

  Process process;
  Mesh mesh{Lattice(process), process, Communicator::world()};
  HeatField field{mesh, process, false};
};

constexpr double before_the_start = -1;
constexpr double after_the_end = 100;

TEST(ThermalParts, GapBetweenHistoriesFailsALateBirth) {
  EXPECT_DOUBLE_EQ(rms_gap({NAN, 1, 1}, {NAN, 2, 8}), 5);
  EXPECT_EQ(rms_gap({NAN, NAN, 1}, {NAN, 1, 1}), INFINITY);
  EXPECT_EQ(rms_gap({1, 1, 1}, {NAN, 1, 1}), INFINITY);
  EXPECT_EQ(rms_gap({1, 1}, {1, 1, 1}), INFINITY);
}

TEST(ThermalParts, EnthalpyTableHoldsLatentHeatAndTheKirchhoffPotential) {
  // c = 500 and k = 10 + 0.02 (T - 300) up to 1300 K, with 200 kJ/kg between 1000 and 1100 K.
  const EnthalpyTable table({8000, {300, 1300}, {10, 30}, {500, 500}, 1000, 1100, 2e5}, 300);
  for (const double temperature : {300.0, 640.0, 1000.0, 1025.0, 1100.0, 1250.0, 4000.0}) {
    const double enthalpy = capacity * (temperature - 300) + 8000 * 2e5 * std::clamp(temperature / 100 - 10, 0.0, 1.0);
    const double rise = std::min(temperature, 1300.0) - 300;
    EXPECT_NEAR(table.temperature(enthalpy), temperature, 1e-5);
    EXPECT_NEAR(table.enthalpy(temperature), enthalpy, 1e-4 * capacity);
    EXPECT_NEAR(table.potential(enthalpy), 10 * rise + 0.01 * rise * rise + 30 * (temperature - 300 - rise), 0.03);
  }
  EXPECT_NEAR(table.max_diffusivity() * capacity, 30, 1e-4);
}

TEST(ThermalParts, SweepGivesTheLaplacianOfAParabolaAndTouchesOnlyItsRow) {
  // Three rows of 40 values at unit spacing, with θ = x² + 3 y², so that Δθ = 8.
  const EnthalpyTable table({1, {300}, {2}, {1}, INFINITY, INFINITY}, 300);
  const Values ones(120 + sweep_padding, 1);
  Values potential(ones.size());
  for (int i = 0; i < 120; ++i) potential[i] = std::pow(i % 40, 2) + 3 * std::pow(std::floor(i / 40.0), 2);
  for (const int count : {1, 7, 8, 19}) {
    Values enthalpy = ones;
    Values next(ones.size(), -1);
    double updates = 0;
    const Extremes extremes =
        sweep(std::array{Row{41, count, {1, 0}, {81, 0}}},
              {2, {ones.data(), ones.data()}, ones.data(), potential.data(), enthalpy.data(), next.data()}, table, 0.5,
              nullptr, updates);
    for (int i = 0; i < std::ssize(ones); ++i) {
      const bool is_in_row = i >= 41 && i < 41 + count;
      EXPECT_EQ(enthalpy[i], is_in_row ? 5 : 1);
      EXPECT_NEAR(next[i], is_in_row ? 10 : -1, 1e-3);
    }
    EXPECT_EQ(extremes.least, 5);
    EXPECT_EQ(extremes.most, 5);
    EXPECT_EQ(updates, count);
  }
}

TEST(ThermalParts, TetrahedronHoldsWhatLiesBehindAllItsFaces) {
  const ConvexPolytope polytope =
      ConvexPolytope::simplex(std::array<Point, 4>{{{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}}});
  EXPECT_TRUE(polytope.holds({0.33, 0.33, 0.33}));
  EXPECT_FALSE(polytope.holds({0.34, 0.34, 0.34}));
  EXPECT_FALSE(polytope.holds({0.2, -0.01, 0.2}));
  EXPECT_TRUE(
      ConvexPolytope::simplex(std::array<Point, 4>{{{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}}}).faces.empty());
}

TEST(ThermalParts, MaterialIsBornOneRadiusAheadOfTheBeam) {
  const Process process(block_case({}));
  EXPECT_NEAR(birth_time(process, 0, {5.5 * mm, 5 * mm, 0}), 0, 1e-12);
  EXPECT_NEAR(birth_time(process, 0, {9 * mm, 5.7 * mm, 0}), 0.3, 1e-12);
  EXPECT_NEAR(birth_time(process, 1, {9 * mm, 5 * mm, mm}), 4.5, 1e-12);  // on the way back
}

TEST(ThermalParts, LatticeIsFineAlongThePathAndGrowsAwayFromIt) {
  const Lattice lattice(Process(block_case({"mesh.coarsen=true"})));
  const Values& heights = lattice.lines(2);
  for (const double face : {-8.0, -1.0, -0.5, 0.0, 0.5, 1.0})
    EXPECT_THAT(heights, testing::Contains(testing::DoubleNear(face * mm, 1e-12)));
  EXPECT_NEAR(lattice.width(2, 0) / lattice.width(2, 1), 1.2, 1e-9);
  const IndexBox bead = lattice.cells_in({{5 * mm, 4 * mm, 0}, {15 * mm, 6 * mm, mm}});
  EXPECT_EQ(bead.size(), 10 * 2 * 2);
}

TEST(ThermalPartsOnRanks, EachNodeHasOneOwnerAndInterfaceNodesHaveTwoUnknowns) {
  const MeshedBlock job(after_the_end);
  const Communicator& ranks = job.mesh.communicator;
  EXPECT_EQ(job.mesh.all_nodes, 21 * 11 * 17 + 11 * 3 * 2);
  EXPECT_EQ(ranks.sum(static_cast<double>(job.mesh.owned_cells)), 20 * 10 * 16 + 10 * 2 * 2);
  EXPECT_EQ(ranks.sum(static_cast<double>(job.field.fine.dofs.interface_nodes().size())), 11 * 3);
  double unknowns = 0;
  job.for_each_dof([&](std::int32_t, const Point&, double) { ++unknowns; });
  EXPECT_EQ(ranks.sum(unknowns), 21 * 11 * 17 + 11 * 3 * 3);
}

TEST(ThermalPartsOnRanks, SlantedBeadFillsItsOwnVolume) {
  const MeshedBlock job(after_the_end, {"path.start=['6 mm', '2 mm']", "path.end=['14 mm', '8 mm']"});
  EXPECT_NEAR(job.volume() / (mm * mm * mm), 1600 + 20, 0.1);
}

TEST(ThermalPartsOnRanks, OpenFacesFollowTheDeposit) {
  const auto area_at = [](double time) {
    const MeshedBlock job(time);
    double area = 0;
    for (const BoundaryFaces& faces : job.field.fine.boundaries) {
      for (const BoundaryFaces::Entry& entry : faces.entries()) area += entry.face.free_area;
    }
    return job.mesh.communicator.sum(area) / (mm * mm);
  };
  const double bare = 200 + 60 * 8;  // the bottom does not radiate
  EXPECT_NEAR(area_at(before_the_start), bare, 1e-9);
  EXPECT_NEAR(area_at(0.3), bare + 2 * (4 + 2) * 0.5, 1e-9);
  EXPECT_NEAR(area_at(after_the_end), bare + 2 * (10 + 2) * 1, 1e-9);
}

TEST(ThermalPartsOnRanks, MergingPlanesKeepsVolumeHeatAndALinearField) {
  MeshedBlock job(after_the_end);
  const auto linear = [](const Point& place) { return capacity * (100 + 5 * place[2] / mm); };
  job.for_each_dof([&](std::int32_t dof, const Point& place, double) { job.field.fine.enthalpy[dof] = linear(place); });
  const auto heat = [&] {
    return job.integral([&](std::int32_t dof, const Point&) { return job.field.fine.enthalpy[dof]; });
  };
  const double before = heat();
  MergedPlanes planes(job.mesh, job.process, job.field.fine);
  EXPECT_TRUE(planes.merge(mm));
  EXPECT_NEAR(job.volume() / (mm * mm * mm), 1620, 1e-8);
  EXPECT_NEAR(heat() / before, 1, 1e-12);
  for (const std::int32_t dof : planes.dofs()) {
    const Index node = job.field.fine.dofs.node(dof);
    EXPECT_NEAR(planes.enthalpy(node, 0) / linear(job.mesh.lattice.point(node)), 1, 1e-12);
  }
}

TEST(ThermalPartsOnRanks, BeamLoadHasTheAbsorbedPowerAndTheBeamsCentre) {
  for (const std::string shape : {"gaussian", "top-hat"}) {
    const MeshedBlock job(after_the_end, {"beam.shape=" + shape, "beam.spill=absorbed"});
    BeamLoad beam(job.mesh, job.process, job.field.part, job.field.fine);
    Values rates(job.field.fine.enthalpy.size());
    beam.aim(job.process.path.passes()[1], 4.25);
    beam.apply(1, rates);
    EXPECT_NEAR(job.integral([&](std::int32_t dof, const Point&) { return rates[dof]; }), 50, 1e-9);
    for (const auto& [axis, centre] : {std::pair(0, 12.5), std::pair(1, 5.0)}) {
      EXPECT_NEAR(job.integral([&, a = axis](std::int32_t dof, const Point& at) { return rates[dof] * at[a] / mm; }),
                  50 * centre, 50 * 0.01);  // a hundredth of a cell
    }
  }
}

TEST(ThermalPartsOnRanks, InterfaceNodeTakesTheMeanTemperatureByCapacity) {
  // Under the middle of the bead, equal volumes at 600 K and, with half the capacity, at 300 K.
  MeshedBlock job(after_the_end);
  EXPECT_NEAR(job.mesh.communicator.max(job.field.temperature({10, 5, 16})), 500, 1e-4);
}

TEST(ThermalPartsOnRanks, ShortAndLongStepsDampACosineAtItsEigenvalue) {
  // The three-point stencil damps cos(k x) at the rate 2 α (1 - cos k Δx) / Δx².
  const double rate = 2 * 20 / capacity * (1 - std::cos(pi / 20)) / (mm * mm);
  const auto amplitude_after = [](const std::function<void(HeatField&)>& step) {
    MeshedBlock job(before_the_start);
    const auto wave = [](const Point& place) { return std::cos(pi * place[0] / (20 * mm)); };
    job.for_each_dof([&](std::int32_t dof, const Point& place, double) {
      job.field.fine.enthalpy[dof] = capacity * (200 + 100 * wave(place));
    });
    job.field.refresh(0);
    step(job.field);
    return job.integral([&](std::int32_t dof, const Point& at) { return job.field.fine.enthalpy[dof] * wave(at); }) /
           (capacity * 100 * job.volume() / 2);
  };
  EXPECT_NEAR(amplitude_after([](HeatField& field) { field.take_short_steps(0, 0.01, 10, nullptr); }),
              std::pow(1 - 0.01 * rate, 10), 1e-7);
  EXPECT_NEAR(amplitude_after([](HeatField& field) { EXPECT_LT(field.try_long_step(0, 0.5, 0.016), 1); }),
              std::exp(-0.5 * rate), 3e-5);
  // A step that is too long for the tolerance is undone.
  EXPECT_NEAR(amplitude_after([](HeatField& field) { EXPECT_GT(field.try_long_step(0, 8, 0.016), 1); }), 1, 1e-12);
}

TEST(ThermalPartsOnRanks, StableStepIsJustUnderTheLimitOfForwardEuler) {
  const double limit = capacity / 2 / 20 / (2 * (1 + 1 + 4)) * mm * mm;
  EXPECT_THAT(MeshedBlock(before_the_start).field.stable_step(600) / limit,
              testing::AllOf(testing::Gt(0.95), testing::Lt(1)));
}

}  // namespace
}  // namespace lamina::test
