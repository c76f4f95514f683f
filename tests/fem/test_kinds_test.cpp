// Materials with directions, temperature and failure in every kind of test, against closed forms.

#include <numbers>

#include "core/table.h"
#include "fem/mechanics/sensitivity.h"
#include "fem/tensile/flow_history.h"
#include "fem/tensile/material.h"
#include "fem/tensile/solver.h"
#include "tests/support.h"

namespace lamina::test {
namespace {

using std::numbers::pi;
using Settings = std::vector<std::string>;

constexpr double modulus = 200e9;
constexpr double yield = 200e6;
constexpr double area = 20e-6;
const std::string hill = "ratio_y=1.2, ratio_z=0.9, ratio_xy=0.8, ratio_yz=1.1, ratio_xz=1.3";
const std::string orthotropy =
    "material.orthotropy={modulus_y='100 GPa', modulus_z='150 GPa', shear_modulus_xy='30 GPa', "
    "shear_modulus_yz='50 GPa', shear_modulus_xz='60 GPa'}";
const std::string elastic = "material.hardening.yield=100GPa";

/// A perfectly plastic bar of 50 × 10 × 2 mm.
Case bar(const Settings& settings) {
  return changed(
      tensile_case("",
                   {"material={elastic_modulus='200 GPa', hardening={law='linear', yield='200 MPa', slope='0 MPa'}}",
                    "specimen={width='10 mm', thickness='2 mm', gauge_length='50 mm'}"}),
      settings);
}

tensile::SimulatedCurve run(const Case& input, const Communicator& ranks = Communicator::self()) {
  Progress silent;
  tensile::SimulatedCurve curve = tensile::Solver(input, ranks).run(input, {}, silent);
  EXPECT_EQ(curve.failure, "");
  return curve;
}

/// The modulus and the flow stress of a uniform bar, which may be `shortened`.
std::pair<double, double> modulus_and_flow(const Settings& settings, bool is_shortened = false) {
  const auto curve = run(changed(bar({"mesh.cells=[1, 1]", "loading.displacements=['0.5 um', '0.25 mm']"}), settings));
  return {curve.force[1] / area / 1e-5, curve.force[2] / area * (is_shortened ? 0.995 : 1.005)};
}

TEST(TensileKinds, ObliqueBarHasTheModulusAndTheYieldStressOfItsDirection) {
  const double f = (1 / 1.44 + 1 / 0.81 - 1) / 2;
  const double g = (1 / 0.81 + 1 - 1 / 1.44) / 2;
  for (const double degrees : {0, 30, 90}) {
    const double c = std::pow(std::cos(degrees * pi / 180), 2);
    const double s = 1 - c;
    const double compliance = c * c / modulus + s * s / 100e9 + c * s * (1 / 30e9 - 2 * 0.3 / modulus);
    const double stress = yield / std::sqrt(f * s * s + g * c * c + (1 - g) * (c - s) * (c - s) + 3 / 0.64 * c * s);
    for (const char* mesh : {"mesh.model=plane-stress", "mesh={model='3d', cells=[1, 1, 1]}", "mesh.symmetry=forced"}) {
      const auto [own_modulus, flow] = modulus_and_flow({orthotropy, "material.surface={kind='hill', " + hill + "}",
                                                         fmt::format("loading.angle={}°", degrees), mesh});
      EXPECT_NEAR(own_modulus * compliance, 1, 1e-4) << degrees << mesh;
      EXPECT_NEAR(flow / stress, 1, 2e-3) << degrees << mesh;
    }
  }
  const auto [through, flow] =
      modulus_and_flow({orthotropy, "material.surface={kind='hill', " + hill + "}", "loading.axes=3-1"});
  EXPECT_NEAR(through / 150e9, 1, 1e-4);
  EXPECT_NEAR(flow / yield, 0.9, 1e-3);
}

TEST(TensileKinds, IsotropicConstantsGiveVonMisesNeckInEveryElement) {
  const std::string isotropic = fmt::format(
      "material.orthotropy={{modulus_y='200 GPa', modulus_z='200 GPa', shear_modulus_xy='{0} GPa', "
      "shear_modulus_yz='{0} GPa', shear_modulus_xz='{0} GPa'}}",
      200 / 2.6);
  const std::string cone =
      "material.surface={kind='hill-drucker-prager', ratio_y=1, ratio_z=1, ratio_xy=1, ratio_yz=1, ratio_xz=1, "
      "friction=0, dilatancy=0}";
  for (const Settings& mesh : {Settings{"mesh.cells=[12, 4]"}, Settings{"mesh={model='3d', cells=[12, 2, 2]}"},
                               Settings{"specimen={diameter='8 mm', gauge_length='50 mm'}", "mesh.cells=[12, 2]"}}) {
    const Case plain = changed(bar(mesh), {"specimen.imperfection=5%", "material.hardening.slope=200MPa",
                                           "loading={extension='1 mm', points=20}"});
    const Values expected = run(plain).force;
    EXPECT_NEAR(run(changed(plain, {isotropic, cone, "loading.axes=2-3"})).force.back() / expected.back(), 1, 1e-5)
        << mesh[0];
  }
}

TEST(TensileKinds, ConeOnHillsSurfaceYieldsLaterInCompressionAndSoonerInShear) {
  const std::string cone = "material.surface={kind='hill-drucker-prager', friction=0.1, dilatancy=0, " + hill + "}";
  EXPECT_NEAR(modulus_and_flow({cone}).second / yield, 1, 1e-3);
  EXPECT_NEAR(modulus_and_flow({cone, "loading.kind=compression"}, true).second / yield, 1.1 / 0.9, 1e-3);
  const auto [shear_modulus, flow] = modulus_and_flow(
      {cone, orthotropy, "loading.kind=shear", "loading.axes=2-3", "loading.displacements=['0.5 um', '0.5 mm']"});
  EXPECT_NEAR(shear_modulus / 50e9, 1, 1e-4);
  EXPECT_NEAR(flow / 1.005 / yield, 1.1 * 1.1 / std::sqrt(3), 2e-3);
}

TEST(TensileKinds, TemperatureScalesModulusAndYieldStressOrPicksATablesCurve) {
  const Settings hot{"material.temperatures=['20 °C', '220 °C', '420 °C']", "material.modulus_factors=[1, 0.9, 0.5]",
                     "loading.temperature=270°C"};
  for (const char* law : {"material.yield_factors=[1, 0.8, 0.4]",
                          "material.hardening={law='table', plastic_strains=[0, 1], stresses=[['200 MPa', '200 MPa'], "
                          "['160 MPa', '160 MPa'], ['80 MPa', '80 MPa']]}"}) {
    const auto [own_modulus, flow] = modulus_and_flow({hot[0], hot[1], hot[2], law});
    EXPECT_NEAR(own_modulus / modulus, 0.8, 1e-4);
    EXPECT_NEAR(flow / yield, 0.7, 1e-3);
  }
}

const std::string beam = "specimen={width='4 mm', thickness='2 mm', span='60 mm', support_radius='1 um'}";
constexpr double rigidity = modulus * 4e-3 * 8e-9 / 12;

TEST(TensileKinds, BeamHasTheStiffnessAndTheCollapseLoadOfBeamTheory) {
  for (const char* model : {"mesh.model=3d", "mesh.model=plane-stress"}) {
    const auto curve = run(bar({beam, model, "loading={kind='bending', displacements=['10 um', '1.5 mm']}"}));
    EXPECT_NEAR(curve.force[1] / 1e-5 / (48 * rigidity / std::pow(0.06, 3)), 1, 0.04) << model;
    // The material beside the hinge holds it back, so it carries between b h² σy / 4 and the 2 / √3 of plane strain.
    EXPECT_THAT(curve.force[2] / (4e-3 * 4e-6 * yield / 0.06),
                testing::AllOf(testing::Gt(1), testing::Lt(2 / std::sqrt(3))))
        << model;
  }
}

TEST(TensileKinds, ElasticBeamSlipsThroughItsSupportsAtTheLoadOfTheElastica) {
  // Frisch-Fay, Flexible Bars (1962): the force peaks at 6.67 E I / L², at a deflection of 0.238 L.
  const auto curve = run(bar({"specimen={width='4 mm', thickness='0.5 mm', span='60 mm', support_radius='1 um'}",
                              elastic, "mesh.model=plane-stress",
                              "loading={kind='bending', displacements=['0.1 mm', '2 mm', '4 mm', '6 mm', '8 mm', '10 "
                              "mm', '12 mm', '14.3 mm', '16.5 mm']}"}));
  const double own_rigidity = curve.force[1] / 1e-4 * std::pow(0.06, 3) / 48;
  EXPECT_EQ(std::ranges::max(curve.force), curve.force[8]);
  EXPECT_NEAR(curve.force[8] * 0.06 * 0.06 / own_rigidity / 6.67, 1, 0.02);
}

TEST(TensileKindsOnRanks, BrittleBarsBreakAtTheStressConcentrationOfTheirHoleOrNotches) {
  // Pilkey, Peterson's Stress Concentration Factors: over the net section, for a hole or two half circles that take
  // half of the width.
  for (const auto& [specimen, factor] :
       {std::pair(
            "specimen={shape='holed', width='10 mm', hole_diameter='5 mm', thickness='2 mm', gauge_length='20 mm'}",
            2.16),
        {"specimen={shape='notched', width='5 mm', end_width='10 mm', notch_radius='2.5 mm', thickness='2 mm', "
         "gauge_length='20 mm'}",
         1.63}}) {
    const auto curve = run(bar({specimen, elastic, "material.failure.strength=100MPa",
                                "mesh={cell_size='0.03 mm', growth='2 %'}", "loading={extension='0.02 mm', points=1}"}),
                           Communicator::world());
    EXPECT_TRUE(curve.has_broken);
    EXPECT_NEAR(100e6 * 10e-6 / curve.force.back() / factor, 1, 0.025) << specimen;
  }
}

TEST(TensileKinds, TopHatFlowsJustAboveTheShearLoadOfItsLigaments) {
  // Two ligaments of 0.1335 × 0.375 in. They lean, so they also carry some pressure.
  const double load = 2 * 0.1335 * 0.375 * 0.0254 * 0.0254 * yield / std::sqrt(3);
  const auto curve = run(bar({"specimen={shape='top-hat'}", "loading={extension='0.1 mm', points=4}"}));
  EXPECT_NEAR(curve.force.back() / load, 1.1, 0.1);
}

TEST(TensileKinds, UniformBarsBreakAtTheFailureStrainOfTheirTriaxialitySizeAndTemperature) {
  const Settings ductile{
      ("material.failure={triaxialities=[0, 0.6666667], strains=[0.4, 0.2], cell_sizes=['1 mm', '9 mm'], "
       "size_factors=[1, 0.5], temperature_factors=[1, 2]}"),
      "material.temperatures=['20 °C', '220 °C']", "specimen={width='10 mm', thickness='10 mm', gauge_length='10 mm'}",
      "mesh.cells=[2, 2]", "loading={extension='20 mm', points=7}"};
  const auto strain_at_break = [&](const Settings& more) {
    const auto curve = run(changed(bar(ductile), more));
    EXPECT_TRUE(curve.has_broken);
    return curve.readings().back() / 0.01;
  };
  // The cells have sides of 5 mm, so the factor is 0.75.
  EXPECT_NEAR(std::log1p(strain_at_break({})), 0.75 * 0.3 + 0.001, 5e-4);
  EXPECT_NEAR(std::log1p(strain_at_break({"mesh={model='3d', cells=[2, 2, 2]}", "loading.temperature=120°C"})),
              1.5 * 0.75 * 0.3 + 0.001, 8e-4);
  EXPECT_NEAR(strain_at_break({"loading.kind=shear"}) / std::sqrt(3), 0.75 * 0.4 + 0.001, 2e-3);
}

TEST(TensileKinds, DamageFadesTheStressAsGissmoSays) {
  const auto curve = run(bar({"material.failure={strains=[0.2], exponent=2, fading_from=0.25, fading_exponent=3}",
                              "mesh.cells=[1, 1]", "loading={extension='15 mm', points=30}"}));
  ASSERT_TRUE(curve.has_broken);
  for (std::size_t i = 1; i < curve.force.size(); ++i) {
    const double stretch = 1 + curve.displacement[i] / 0.05;
    const double damage = std::pow((std::log(stretch) - 0.001) / 0.2, 2);
    EXPECT_NEAR(curve.force[i] / area * stretch / yield, 1 - std::pow(std::max(damage - 0.25, 0.0) / 0.75, 3), 0.021)
        << i;
  }
}

const Settings notched{
    "specimen={shape='notched', width='6 mm', end_width='10 mm', notch_radius='3 mm', thickness='2 mm', "
    "gauge_length='10 mm'}",
    "material.hardening={law='voce', yield='200 MPa', saturation='100 MPa', rate=20}",
    "mesh={cell_size='0.6 mm', growth='20 %'}", "loading={extension='0.8 mm', points=16}"};

TEST(TensileKinds, HistoryOfTheFlowGivesTheBreakThatTheSolverFinds) {
  const Case input = changed(bar(notched), {"material.failure={triaxialities=[0.3, 0.7], strains=[0.3, 0.1]}"});
  tensile::FlowHistory history;
  (void)tensile::Solver(input, Communicator::self()).trace(input, tensile::Material(bar(notched)), history);
  const auto curve = run(input);
  ASSERT_TRUE(curve.has_broken);
  EXPECT_NEAR(history.find_break(*tensile::Material(input).failure).reading / curve.readings().back(), 1, 0.003);
}

/// Through the neck, force and extensometer must change as central differences of whole tests say.
void expect_exact_derivatives(const Case& given, const std::vector<std::string>& names) {
  const Case input = changed(given, {"solver.tolerance=1e-11"});
  const auto moved = [&](const std::string& name, double share) {
    return input.with({{name, input.value(name) * (1 + share)}});
  };
  std::vector<mechanics::MaterialChange> changes;
  for (const std::string& name : names) changes.push_back({tensile::Material(moved(name, 1e-7)), 1e-7});
  const auto curve =
      tensile::Solver(input, Communicator::self()).differentiate(input, tensile::Material(input), changes);
  ASSERT_EQ(curve.failure, "");
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto ahead = run(moved(names[i], 1e-5));
    const auto behind = run(moved(names[i], -1e-5));
    const double force = (ahead.force.back() - behind.force.back()) / 2e-5;
    const double reading = (ahead.readings().back() - behind.readings().back()) / 2e-5;
    EXPECT_NEAR(curve.force_derivatives[i].back(), force, 1e-3 * std::abs(force) + 1e-5 * curve.force.back())
        << names[i];
    EXPECT_NEAR(curve.reading_derivatives[i].back(), reading, 1e-3 * std::abs(reading) + 1e-6 * curve.readings().back())
        << names[i];
  }
}

TEST(TensileKinds, DerivativesByTheMaterialAgreeWithDifferences) {
  const std::string cone = "material.surface={kind='hill-drucker-prager', friction=0.1, dilatancy=0.03, " + hill + "}";
  const Settings laws{"material.hardening.rate", "material.elastic_modulus"};
  const Case round = changed(
      bar(notched),
      {"specimen={shape='notched', diameter='6 mm', end_width='10 mm', notch_radius='3 mm', gauge_length='10 mm'}"});
  expect_exact_derivatives(bar(notched), laws);
  expect_exact_derivatives(round, laws);
  expect_exact_derivatives(changed(round, {"material.surface={kind='drucker-prager', friction=0.1, dilatancy=0.03}"}),
                           {"material.surface.friction", "material.surface.dilatancy"});
  expect_exact_derivatives(changed(bar(notched), {cone, orthotropy, "mesh.model=3d"}),
                           {"material.surface.ratio_z", "material.orthotropy.modulus_y"});
  expect_exact_derivatives(changed(bar(notched), {cone, "mesh.cell_size=1.5mm", "loading.angle=30deg"}),
                           {"material.surface.ratio_xy"});
  expect_exact_derivatives(bar({beam, notched[1], "mesh={model='plane-stress', cell_size='1 mm'}",
                                "loading={kind='bending', extension='8 mm', points=16}"}),
                           {"material.hardening.yield"});
}

TEST(TensileKinds, ContradictionsAreRefusedByName) {
  for (const auto& [settings, expected] : std::vector<std::pair<Settings, std::string>>{
           {{"specimen.notch_radius=2mm"}, "only the shape \"notched\""},
           {{"loading.kind=bending"}, "specimen.gauge_length"},
           {{"specimen={diameter='5 mm', gauge_length='20 mm'}", "loading.kind=shear"}, "shear takes a flat specimen"},
           {{"specimen.shape=holed", "specimen.hole_diameter=10mm"}, "at most 90 %"},
           {{"material.failure.size_factors=[1, 2]"}, "needs material.failure.strains"},
           {{"material.failure={strains=[1, 2]}"}, "material.failure.triaxialities"},
           {{"material.yield_factors=[1, 2]", "material.temperatures=['300 K', '200 K']"}, "must rise"},
           {{orthotropy, "material.orthotropy.modulus_z=2000GPa", "material.orthotropy.poisson_ratio_xz=0.9"},
            "no stable material"},
           {{orthotropy, beam, "loading={kind='bending', angle='20 deg'}"}, "mesh.symmetry"}}) {
    EXPECT_THAT(complaint([&] { (void)run(changed(bar(settings), {"loading.extension=1um"})); }), HasSubstr(expected));
  }
}

}  // namespace
}  // namespace lamina::test
