#include <cmath>
#include <numbers>

#include "fem/distortion/grid_lines.h"
#include "fem/distortion/stress_solver.h"
#include "tests/support.h"
#include "workflows/distortion/keys.h"

namespace lamina::test {
namespace {

using namespace distortion;
using Settings = std::vector<std::string>;

/// An alloy with E = 200 GPa, ν = 0.3 and α = 1e-5 /K that never melts, but for `mechanics`.
std::string alloy(std::string_view mechanics = "") {
  static int count = 0;
  std::string text = "density = '8000 kg/m^3'\nconductivity = '25 W/(m K)'\nspecific_heat = '600 J/(kg K)'\n";
  text += fmt::format("emissivity = 0\n[mechanics]\n{}\n", mechanics);
  for (const std::string_view line :
       {"elastic_modulus = '200 GPa'", "expansion = '1e-5 /K'", "yield_stress = '90 GPa'"}) {
    if (mechanics.find(line.substr(0, line.find(' '))) == std::string_view::npos) text += fmt::format("{}\n", line);
  }
  return file_with(fmt::format("alloy{}.toml", count++), text);
}

/// In 2D the second number is left out.
std::string millimetres(int dimension, double x, double y, double z) {
  return dimension == 3 ? fmt::format("['{} mm', '{} mm', '{} mm']", x, y, z) : fmt::format("['{} mm', '{} mm']", x, z);
}

/// A bare block at 300 K, with a short pass along its middle.
Case block(int dimension, const Point& size, const Settings& more) {
  const auto on_top = [&](double share) {
    return dimension == 3 ? fmt::format("['{} mm', '{} mm']", share * size[0], size[1] / 2)
                          : fmt::format("['{} mm']", share * size[0]);
  };
  const Case input = thermal_case(
      "", {fmt::format("dimension={}", dimension), "substrate.material=" + alloy(),
           "substrate.size=" + millimetres(dimension, size[0], size[1], size[2]), "substrate.initial_temperature=300 K",
           "path.start=" + on_top(0.45), "path.end=" + on_top(0.55), "path.speed=10 mm/s", "beam.power=1 W",
           "beam.absorptivity=1", "beam.radius=1 mm", "beam.depth=1 mm", "surroundings.temperature=300 K",
           "surroundings.convection=0 W/(m^2 K)", "surroundings.bottom_convection=0 W/(m^2 K)"});
  return changed(dimension == 2 ? changed(input, {fmt::format("thickness={} mm", size[1])}) : input, more);
}

std::string clamp_of(std::string_view name, const std::string& low, const std::string& high, std::string_view holds) {
  return fmt::format("mechanics.clamps.{}={{low={}, high={}, holds='{}'}}", name, low, high, holds);
}

/// A body whose temperatures the test prescribes.
struct Specimen {
  explicit Specimen(const Case& input, const Communicator& ranks = Communicator::self())
      : process(input),
        setup(read_setup(input, process, report)),
        mesh(choose_layout(process, setup)),
        body(process, setup, mesh.layout, ranks),
        equilibrium(body) {}

  Snapshot heat(const std::function<double(const Point&)>& temperature) {
    Values temperatures;
    for (const Filling& filling : body.fillings)
      temperatures.push_back(filling.share > 0 ? temperature(filling.place) : 0);
    EXPECT_TRUE(equilibrium.advance(temperatures, 1, 1e-8));
    return {body, false};
  }
  Snapshot heat(double temperature) {
    return heat([=](const Point&) { return temperature; });
  }
  [[nodiscard]] PlaceResult at(const Snapshot& snapshot, double x, double y, double z) const {
    return snapshot.at(process.dimension == 3 ? Point{x / 1e3, y / 1e3, z / 1e3} : Point{x / 1e3, z / 1e3, 0}).value();
  }
  [[nodiscard]] double rise(const Snapshot& snapshot, double x, double y, double z) const {
    return at(snapshot, x, y, z).displacement[process.up()];
  }

  post::Report report;
  Process process;
  distortion::Setup setup;
  SizedLayout mesh;
  Body body;
  Equilibrium equilibrium;
};

TEST(DistortionOnRanks, FreeBlockWithHangingNodesExpandsWithoutStress) {
  for (const int dimension : {2, 3}) {
    Specimen part(block(dimension, {12, 10, 20}, {"mechanics.cell_size=" + millimetres(dimension, 1, 1, 1)}),
                  Communicator::world());
    const auto hanging =
        std::ranges::count_if(part.body.forest.interpolations, [](auto& m) { return !m.isIdentity(); });
    EXPECT_GT(Communicator::world().sum(static_cast<double>(hanging)), 0);
    const Snapshot hot = part.heat(800);
    EXPECT_LT(hot.largest_von_mises().value, 1);
    EXPECT_LT(part.at(hot, 6, 5, -1).stress.norm(), 1);
    EXPECT_LT(hot.bow(), 1e-10);
    for (const auto& [x, z] : {std::pair(0.0, -20.0), {5.5, -2.5}, {12.0, 0.0}}) {
      EXPECT_NEAR(part.at(hot, x, 0, z).displacement[0], 5e-3 * (x - 6) / 1e3, 1e-11);
      EXPECT_NEAR(part.rise(hot, x, 0, z), 5e-3 * (z + 10) / 1e3, 1e-11);
    }
  }
}

Case bar_between_walls(int dimension, const std::string& material) {
  const auto end = [&](double x) {
    return clamp_of(fmt::format("at{}", x), millimetres(dimension, x, 0, -4), millimetres(dimension, x, 4, 0), "x");
  };
  return block(
      dimension, {20, 4, 4},
      {"substrate.material=" + material, "mechanics.cell_size=" + millimetres(dimension, 5, 2, 2), end(0), end(20)});
}

// The bar's strain is 0 = σ / E + εp + α ΔT, and it flows at |σ| = σ₀ + H p.
TEST(Distortion, ClampedBarHeatedPastYieldFlowsAndIsLeftInTension) {
  for (const int dimension : {2, 3}) {
    Specimen bar(bar_between_walls(dimension, alloy("yield_stress = '200 MPa'\nhardening_modulus = '10 GPa'")));
    EXPECT_NEAR(bar.at(bar.heat(350), 7, 1, -1).stress[0], -100e6, 100);
    const double first = (4e-3 * 200e9 - 200e6) / 210e9;
    EXPECT_NEAR(bar.at(bar.heat(700), 7, 1, -1).stress[0], -(200e6 + 10e9 * first), 100);
    const double second = (200e9 * first - 200e6 - 10e9 * first) / 210e9;
    const PlaceResult cold = bar.at(bar.heat(300), 7, 1, -1);
    EXPECT_NEAR(cold.stress[0], 200e6 + 10e9 * (first + second), 100);
    EXPECT_NEAR(cold.plastic_strain, first + second, 1e-9);
  }
}

TEST(Distortion, MeltingAndAnnealingEraseHardening) {
  const std::string hardening = "yield_stress = '200 MPa'\nhardening_modulus = '10 GPa'\n";
  // Cooling by 700 K gives σ = σ₀ + H (α ΔT - (σ - σ_hot) / E), from a stress σ_hot with no hardening.
  const auto cold_stress = [](double hot) { return (200e6 + 10e9 * (7e-3 + hot / 200e9)) / 1.05; };
  Specimen annealed(bar_between_walls(2, alloy(hardening + "annealing_temperature = '1000 K'")));
  annealed.heat(900);
  annealed.heat(1000);
  EXPECT_NEAR(annealed.at(annealed.heat(300), 7, 1, -1).stress[0], cold_stress(-200e6), 100);

  Specimen molten(changed(bar_between_walls(2, alloy(hardening)),
                          {"substrate.material.solidus=1000 K", "substrate.material.liquidus=1050 K",
                           "substrate.material.latent_heat=0 J/kg"}));
  molten.heat(900);
  EXPECT_EQ(molten.at(molten.heat(1500), 7, 1, -1).stress.norm(), 0);
  EXPECT_NEAR(molten.at(molten.heat(300), 7, 1, -1).stress[0], cold_stress(0), 100);
}

TEST(Distortion, CardGivesModulusAndFlowCurveWhichFallAsTheTablesDo) {
  const std::string card = file_with("fitted.toml", R"(
    material = { elastic_modulus = "160 GPa", hardening = { law = "table", plastic_strains = [0, 0.1], stresses = ["400 MPa", "1400 MPa"] } })");
  Specimen bar(bar_between_walls(
      2, alloy(fmt::format("temperatures = ['300 K', '900 K']\nyield_stress = ['200 MPa', '100 MPa']\n"
                           "elastic_modulus = ['200 GPa', '100 GPa']\ncard = '{}'",
                           card))));
  EXPECT_NEAR(bar.at(bar.heat(360), 7, 1, -1).stress[0], -0.95 * 160e9 * 6e-4, 100);
  const double flow = (6e-3 * 80e9 - 200e6) / (80e9 + 5e9);
  EXPECT_NEAR(bar.at(bar.heat(900), 7, 1, -1).stress[0], -(200e6 + 5e9 * flow), 100);
}

TEST(Distortion, CardFromHotTestsCountsUpToItsHottestAndTheTablesBeyond) {
  const std::string card = file_with("hot.toml", R"(
    [material]
    elastic_modulus = "160 GPa"
    temperatures = ["300 K", "600 K"]
    modulus_factors = [1, 0.9]
    yield_factors = [1, 0.25]
    hardening = { law = "table", plastic_strains = [0, 0.1], stresses = ["400 MPa", "1400 MPa"] })");
  const Case input = bar_between_walls(
      2, alloy(fmt::format("temperatures = ['300 K', '900 K']\nyield_stress = ['200 MPa', '100 MPa']\n"
                           "elastic_modulus = ['200 GPa', '100 GPa']\ncard = '{}'",
                           card)));
  // From 600 to 900 K both tables fall by a third.
  for (const auto& [temperature, modulus, factor] : {std::tuple(600.0, 144e9, 0.25), {900.0, 96e9, 0.25 * 2 / 3}}) {
    Specimen bar(input);
    const double flow = (1e-5 * (temperature - 300) * modulus - factor * 400e6) / (modulus + factor * 10e9);
    EXPECT_NEAR(bar.at(bar.heat(temperature), 7, 1, -1).stress[0], -factor * (400e6 + 10e9 * flow), 100);
  }
}

/// 1 mm of a softer alloy that expands twice as much, on a strip of 2 mm. Its cells are 20 times as long as thick.
Case bimetal(int dimension, Settings more = {}) {
  more.insert(more.begin(), {"deposit.material=" + alloy("elastic_modulus = '100 GPa'\nexpansion = '2e-5 /K'"),
                             "deposit.layer_height=1 mm", dimension == 3 ? "deposit.bead_width=4 mm" : "seed=1",
                             dimension == 3 ? "path.start=['0 mm', '2 mm']" : "path.start=['0 mm']",
                             dimension == 3 ? "path.end=['100 mm', '2 mm']" : "path.end=['100 mm']",
                             "mechanics.cell_size=" + millimetres(dimension, 10, 2, 0.5)});
  return block(dimension, {100, 4, 2}, more);
}

/// Timoshenko (1925), for 100 K: 6 Δε (1 + m)² / (h (3 (1 + m)² + (1 + m n) (m² + 1 / (m n)))).
constexpr double bimetal_curvature = 6 * 1e-3 * 2.25 / (3e-3 * (3 * 2.25 + 1.25 * (0.25 + 4)));

TEST(DistortionOnRanks, BimetalStripBendsAsTimoshenkoFound) {
  for (const int dimension : {2, 3}) {
    Specimen strip(bimetal(dimension), Communicator::world());
    const Snapshot born = strip.heat(400);
    EXPECT_LT(born.largest_von_mises().value, 1e4) << "the layer arrives on a strip that has expanded";
    const Snapshot cold = strip.heat(300);
    const double bow = (strip.rise(cold, 30, 2, -2) + strip.rise(cold, 70, 2, -2)) / 2 - strip.rise(cold, 50, 2, -2);
    const double exact = bimetal_curvature * 0.02 * 0.02 / 2;
    EXPECT_NEAR(bow, exact, 0.002 * exact);
  }
}

TEST(Distortion, TablePushesButDoesNotPull) {
  const std::string end = clamp_of("end", millimetres(2, 0, 0, -2), millimetres(2, 0, 0, 0), "xy");
  const auto tip = [&](double temperature, bool has_table) {
    Specimen strip(bimetal(2, {end, fmt::format("mechanics.table={}", has_table)}));
    strip.heat(300);
    return strip.rise(strip.heat(temperature), 100, 0, -2);
  };
  const double free = bimetal_curvature * 0.1 * 0.1 / 2;
  EXPECT_NEAR(tip(200, true), free, 0.05 * free);
  EXPECT_NEAR(tip(400, false), -free, 0.05 * free);
  EXPECT_NEAR(tip(400, true), 0, 1e-3 * free);
}

TEST(Distortion, ElasticLayerCutFromItsPlateIsFreeOfStress) {
  Specimen strip(bimetal(3));
  strip.heat(400);
  StressSolver solver(strip.body, {});
  solver.cool();
  EXPECT_GT(strip.at(solver.snapshot(), 50, 2, 0.5).stress[0], 20e6);
  solver.cut(0);
  EXPECT_LT(solver.snapshot().largest_von_mises().value, 1e4);
  EXPECT_FALSE(solver.snapshot().at({0.05, 0.002, -0.001}));
  EXPECT_NEAR(strip.at(solver.snapshot(), 100, 2, 0.5).displacement[0], -2e-3 * 0.05, 1e-7);
}

// A rise of 500 K across 0.5 mm bends 40 mm by α ΔT L² / (8 t) = 2 mm.
TEST(Distortion, BladeThatBendsSidewaysByMoreThanItsThicknessIsRefused) {
  Specimen blade(block(3, {40, 0.5, 4}, {"mechanics.cell_size=" + millimetres(3, 5, 0.25, 1)}));
  blade.heat([](const Point& p) { return 300 + 1e6 * p[1]; });
  StressSolver solver(blade.body, {});
  solver.release();
  EXPECT_THAT(solver.state().failure, testing::ContainsRegex("bent by (2|2\\.0.|1\\.9.) mm .*thickness of 0.5 mm"));
}

TEST(DistortionOnRanks, ReleasedPartHasNoForceOrMomentAcrossAnySection) {
  Specimen plate(block(3, {24, 8, 4},
                       {"substrate.material=" + alloy("yield_stress = '200 MPa'"),
                        "mechanics.cell_size=" + millimetres(3, 2, 1, 1),
                        clamp_of("a", millimetres(3, 0, 0, -4), millimetres(3, 0, 8, 0), "xyz"),
                        clamp_of("b", millimetres(3, 24, 0, -4), millimetres(3, 24, 8, 0), "xyz")}),
                 Communicator::world());
  plate.heat([](const Point& p) {
    return 300 + 900 * std::exp(-(std::pow((p[0] - 0.012) / 3, 2) + std::pow(p[1] - 0.003, 2) + p[2] * p[2]) / 6e-6);
  });
  // Over the slab of cells at x, in N and in N times the plate's thickness.
  const auto resultants = [&](double x) {
    Values sums(3);
    for (std::size_t point = 0; point < plate.body.points.size(); ++point) {
      const Box& box = plate.mesh.layout.cells()[plate.body.forest.layout_cells[point / 8]].box;
      if (box.low[0] > x || box.high[0] <= x) continue;
      const Mandel<> force = plate.body.solid(point).stress(plate.body.points[point]) * plate.body.volume(point) /
                             (box.high[0] - box.low[0]);
      sums = {sums[0] + force[0], sums[1] + force[0] * plate.body.fillings[point].place[2] / 0.004, sums[2] + force[5]};
    }
    Communicator::world().sum(sums);
    return Eigen::Vector3d(sums.data()).norm();
  };
  StressSolver solver(plate.body, {});
  solver.cool();
  EXPECT_GT(resultants(0.0121), 1000);
  solver.release();
  EXPECT_EQ(solver.state().failure, "");
  EXPECT_GT(solver.snapshot().largest_von_mises().value, 100e6);
  for (const double x : {0.0031, 0.0101, 0.0121, 0.0181}) EXPECT_LT(resultants(x), 0.01) << x;
}

/// A quarter of the solid of NAFEMS LE11, in metres, as a Gmsh file.
std::string le11_mesh() {
  constexpr int around = 24;
  constexpr int arc = 12;
  const double knee = std::sqrt(0.5);
  std::vector<std::array<double, 4>> rows;  // r and z of the inner wall, and of the outer
  for (int i = 0; i <= arc; ++i) {
    const double inner = std::numbers::pi / 4 * i / arc;
    const double outer = std::asin(knee / 1.4) * i / arc;
    rows.push_back({std::cos(inner), std::sin(inner), 1.4 * std::cos(outer), 1.4 * std::sin(outer)});
  }
  for (const double z : {knee + 0.69, knee + 1.09}) rows.push_back({knee, z, 1, z});
  std::string nodes;
  std::string cells;
  int node = 0;
  int cell = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (int k = 0; k <= around; ++k) {
      const double angle = std::numbers::pi / 2 * k / around;
      for (const int wall : {0, 2})
        nodes += fmt::format("{} {} {} {}\n", ++node, rows[row][wall] * std::cos(angle),
                             rows[row][wall] * std::sin(angle), rows[row][wall + 1]);
      const std::array top{node - 3, node - 2, node, node - 1};
      std::array bottom = top;
      for (int& corner : bottom) corner -= 2 * (around + 1);
      if (row > 0 && k > 0)
        cells += fmt::format("{} 5 2 1 1 {} {}\n", ++cell, fmt::join(bottom, " "), fmt::join(top, " "));
    }
  }
  return file_with("le11.msh", fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}\n{}$EndNodes\n"
                                           "$Elements\n{}\n{}$EndElements\n",
                                           node, nodes, cell, cells));
}

TEST(Distortion, NafemsLe11HasItsStressOnCellsThatDoNotFollowItsShape) {
  const double top = 1000 * (std::sqrt(0.5) + 1.09);
  const auto plane = [](std::string_view name, const Point& low, const Point& high, std::string_view holds) {
    return clamp_of(name, millimetres(3, low[0], low[1], low[2]), millimetres(3, high[0], high[1], high[2]), holds);
  };
  Specimen solid(
      changed(block(3, {1, 1, 1}, {}).without("substrate.size"),
              {"substrate.mesh=" + le11_mesh(), "substrate.mesh_unit=m",
               "substrate.material=" + alloy("elastic_modulus = '210 GPa'\nexpansion = '2.3e-4 /K'"),
               "path.start=['0.6 m', '0.6 m']", "path.end=['0.61 m', '0.6 m']", "beam.radius=2 m", "beam.depth=2 m",
               "mechanics.cell_size=" + millimetres(3, 50, 50, 50), plane("x", {0, 0, 0}, {0, 1400, top}, "x"),
               plane("y", {0, 0, 0}, {1400, 0, top}, "y"), plane("bottom", {0, 0, 0}, {1400, 1400, 0}, "z"),
               plane("top", {0, 0, top}, {1400, 1400, top}, "z")}));
  const Snapshot hot = solid.heat([](const Point& p) { return 300 + std::hypot(p[0], p[1]) + p[2]; });
  EXPECT_NEAR(solid.at(hot, 1000.001, 0, 0).stress[2], -105e6, 0.02 * 105e6);
}

}  // namespace
}  // namespace lamina::test
