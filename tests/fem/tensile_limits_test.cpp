// Meshes and materials at the edge of what the tensile solver takes.

#include "fem/mechanics/equilibrium.h"
#include "fem/process/substrate.h"
#include "fem/tensile/material.h"
#include "fem/tensile/solver.h"
#include "tests/support.h"

namespace lamina::test {
namespace {

const std::string two_groups = LAMINA_SOURCE "/tests/reference/two_groups.msh";

tensile::SimulatedCurve pull(const Case& input) {
  Progress silent;
  return tensile::Solver(input, Communicator::world()).run(input, {}, silent);
}

TEST(TensileMeshOnRanks, CellInTwoGroupsCountsOnce) {
  // With ν = 0 the clamps do not stiffen the strip of 20 × 5 × 1 mm: F = E A u / L.
  const tensile::SimulatedCurve test =
      pull(tensile_case("iso_1a_steel", {"specimen={mesh='" + two_groups + "', mesh_unit='mm', thickness='1 mm'}",
                                         "material.poisson_ratio=0", "loading={extension='1 um', points=1}"}));
  EXPECT_NEAR(test.force.back(), 206.9e9 * 5e-6 * 1e-6 / 0.02, 0.01);
}

TEST(ThermalSubstrate, CellInTwoGroupsCountsOnce) {
  // 8 × 2 quadrilaterals, each of two triangles.
  const Case input = thermal_case("", {"substrate={mesh='" + two_groups + "', mesh_unit='mm'}"});
  EXPECT_EQ(thermal::Substrate(input, 2).polytopes.size(), 32);
}

TEST(TensileMeshOnRanks, MeshThatMissesTheOutlineIsRefused) {
  for (const char* shape : {"iso-527-1a", "iso-527-1b", "astm-d638-iv", "astm-e8-round"}) {
    for (const char* mesh : {"mesh.cells=[2, 2]", "mesh.cell_size=60mm"}) {
      const Case input = tensile_case("iso_1a_steel", {std::string("specimen.shape=") + shape, mesh});
      EXPECT_THAT(complaint([&] { (void)pull(input); }), HasSubstr("too coarse to follow")) << shape << mesh;
    }
  }
}

TEST(TensileMeshOnRanks, CoarseMeshThatIsTakenPeaksAtConsideresForce) {
  // The largest of A σ(p) exp(-p) for the case's law is 40 mm² × 617.1 MPa, before the elastic contraction.
  int taken = 0;
  for (int along = 1; along <= 14; ++along) {
    const Case input = tensile_case(
        "iso_1a_steel", {fmt::format("mesh.cells=[{}, 2]", along), "loading={extension='15 mm', points=15}"});
    (void)complaint([&] {
      EXPECT_NEAR(std::ranges::max(pull(input).force) / (40 * 617.1), 1, 0.01) << along;
      ++taken;
    });
  }
  EXPECT_GT(taken, 0);
}

TEST(TensileMeshOnRanks, CellsOfHalfTheWidthFollowEveryNamedShape) {
  for (const Choice& shape : tensile::keys::shape.choices) {
    if (shape.name == "bar") continue;
    Case input = tensile_case("iso_1a_steel", {fmt::format("specimen.shape={}", shape.name)});
    if (shape.name == "astm-e8-flat") input = changed(input, {"specimen.thickness=1mm"});
    if (shape.name == "notched" || shape.name == "holed")
      input = changed(input, {"specimen.width=6mm", "specimen.thickness=1mm", "specimen.gauge_length=30mm"});
    if (shape.name == "notched") input = changed(input, {"specimen.end_width=10mm", "specimen.notch_radius=6mm"});
    if (shape.name == "holed") input = changed(input, {"specimen.hole_diameter=3mm"});
    input = input.with({{"mesh.cell_size", tensile::read_specimen(input).width / 2}});
    EXPECT_EQ(complaint([&] { const tensile::Solver solver(input, Communicator::world()); }), "") << shape.name;
  }
}

TEST(TensileMeshOnRanks, ExtensometerWithoutNodesIsRefused) {
  for (const std::string& specimen :
       {"specimen={mesh='" + two_groups + "', mesh_unit='mm', thickness='1 mm', gauge_length='2 mm'}",
        std::string("specimen={width='5 mm', thickness='1 mm', gauge_length='20 mm', grip_distance='50 mm'}")}) {
    Case input = tensile_case("iso_1a_steel", {specimen});
    if (!input.has(tensile::keys::mesh_file)) input = changed(input, {"mesh.cells=[2, 2]"});
    EXPECT_THAT(complaint([&] { (void)pull(input); }), HasSubstr("too coarse for the extensometer")) << specimen;
  }
}

TEST(TensileSnapBack, PseudoStepsShareTheTimeOfTheirStep) {
  const Case input = tensile_case("abs_bar", {"material.elastic_modulus=200GPa", "material.poisson_ratio=0.3",
                                              "material.hardening={law='linear', yield='100 MPa', slope='0 MPa'}",
                                              "material.cowper_symonds={c='1 /s', p=1}"});
  const tensile::Material material(input);
  const tensile::Mesh mesh = make_mesh(tensile::read_specimen(input), Communicator::self());
  mechanics::Equilibrium equilibrium(mesh, mesh.constraints, solvers::Method::automatic);
  constexpr double strain = 0.01;
  constexpr double duration = 0.01;
  mechanics::State before = equilibrium.unloaded();
  mechanics::State after = before;
  for (std::size_t i = 0; i < after.displacement.size(); ++i)
    after.displacement[i] = mesh.points[i / 2][i % 2] * (i % 2 == 0 ? strain : -0.4 * strain);
  mechanics::LoadStep step{{1 / duration}};
  for (const double stabilisation : {200e9, 50e9, 0.0}) {
    step.stabilisation = stabilisation;
    ASSERT_TRUE(equilibrium.solve(material, step, before, after, {1e-9, 1}));
    before = after;
    step.is_continued = true;
  }
  // σ = 100 MPa (1 + p / Δt) with p = ln(1 + strain) - σ / E.
  const double stress = 100e6 * (1 + std::log1p(strain) / duration) / (1 + 100e6 / 200e9 / duration);
  EXPECT_NEAR(after.points[0].stress(0, 0) / stress, 1, 1e-3);
}

TEST(TensileSnapBackOnRanks, LongStripDropsFromItsUpperToItsLowerYieldStress) {
  // The strip yields at L σ / E = 0.2 mm. Halving the stress frees 0.1 mm of elastic stretch, far more than a neck
  // takes up while it softens, so no equilibrium lies near the peak.
  const Case input = tensile_case(
      "",
      {"specimen={gauge_length='200 mm', width='2 mm', thickness='1 mm', imperfection='0.2 %'}",
       "mesh.cells=[100, 160]", "loading.displacements=['0.195 mm', '0.201 mm']", "material.elastic_modulus=200GPa",
       "material.hardening={law='table', plastic_strains=[0, 0.005, 1], stresses=['200 MPa', '100 MPa', '100 MPa']}"});
  const tensile::SimulatedCurve test = pull(input);
  ASSERT_EQ(test.failure, "");
  EXPECT_NEAR(test.force[1], 200e9 * 2e-6 * 0.195 / 200, 1.5);
  ASSERT_EQ(test.jumps.size(), 1);
  EXPECT_NEAR(test.jumps[0], 0.2e-3, 1.001e-6);
  // The neck bears the lower stress on its thinned section; its elastic neighbours add at most plane strain's 2 / √3.
  EXPECT_GT(test.force[2], 100e6 * 2e-6 * std::exp(-test.max_plastic_strain[2]));
  EXPECT_LT(test.force[2], 100e6 * 2e-6 * 2 / std::sqrt(3));
}

TEST(TensileSnapBack, SoftPolymerRunsToTheEnd) {
  const tensile::SimulatedCurve test = pull(tensile_case(
      "iso_1a_steel",
      {"material={elastic_modulus='25 MPa', poisson_ratio=0.49}", "loading.extension=500mm",
       "material.hardening={law='gsell-jonas', yield='3 MPa', strength='10 MPa', rate=3, stiffening=0.8}"}));
  EXPECT_EQ(test.failure, "");
  // The largest of A τ exp(-p - τ / E) for a uniform bar.
  EXPECT_NEAR(std::ranges::max(test.force), 192, 1);
  // The neck ends far down the falling branch of that curve.
  const double p = test.max_plastic_strain.back();
  const double yield = 3 + 10 * (1 - std::exp(-3 * p)) * std::exp(0.8 * p * p);
  double kirchhoff = yield;
  for (int i = 0; i < 20; ++i) kirchhoff = yield * std::exp((1 - 2 * 0.49) * kirchhoff / 25);
  EXPECT_NEAR(test.force.back() / (40 * kirchhoff * std::exp(-p - kirchhoff / 25)), 1, 0.1);
}

}  // namespace
}  // namespace lamina::test
