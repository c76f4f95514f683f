// Campaigns of synthetic tests, which are simulated from a known material.

#include "core/table.h"
#include "tests/support.h"
#include "tests/workflows/cards.h"
#include "workflows/tensile/commands.h"

namespace lamina::test {
namespace {

using Settings = std::vector<std::string>;

const std::string steel =
    "material={elastic_modulus='200 GPa', hardening={law='swift', strength='900 MPa', prestrain=0.004, exponent=0.18}}";
const std::string strip = "{width='10 mm', thickness='2 mm', gauge_length='50 mm'}";
const std::string round = "{diameter='6 mm', gauge_length='24 mm'}";

/// Simulates a test, and returns the settings that make its curve a test of a campaign. `loading` has keys of both.
Settings synthetic(const std::string& name, Settings material, const std::string& specimen, const Settings& loading,
                   const std::string& extension, const Settings& more = {}) {
  material.push_back("specimen=" + specimen);
  for (const std::string& setting : loading) material.push_back("loading." + setting);
  Values travels = evenly_spaced(0, 1, 301);
  for (double& travel : travels) travel = parse_quantity(extension, units::length) * travel * travel;
  Case input = tensile_case("", material).with("loading.displacements", travels);
  if (more.empty()) input = changed(input, {"mesh.cells=[1, 1]"});
  const std::string csv = tensile::simulate(changed(input, more), {}).files.at("curve.csv");
  const std::string table = "tests." + name + ".";
  Settings settings{table + "files=" + file_with(name + ".csv", csv), table + "specimen=" + specimen,
                    table + "sensor=extensometer", table + "force=2",
                    table + (csv.find("extensometer") < 50 ? "extension=3" : "extension=1")};
  for (const std::string& setting : loading) settings.push_back(table + setting);
  return settings;
}

Case campaign_of(const std::vector<Settings>& tests) {
  Case input = tensile_case("");
  for (const Settings& test : tests) input = changed(input, test);
  return input;
}

double value_of(const Result& result, const std::string& name) { return result.summary["parameters"][name]["value"]; }

TEST(WorkflowCampaignOnRanks, FindsHillsRatiosAndOrthotropyAndSaysWhichRatiosNeedWhichTest) {
  const Settings material{
      steel, "material.surface={kind='hill', ratio_y=0.85, ratio_z=1, ratio_xy=0.9, ratio_yz=1, ratio_xz=1}",
      "material.orthotropy={modulus_y='150 GPa', modulus_z='170 GPa', shear_modulus_xy='60 GPa', shear_modulus_yz='60 "
      "GPa', shear_modulus_xz='60 GPa'}"};
  std::vector<Settings> tests{{"tests.at30.role=check"}};
  for (const int angle : {0, 30, 45, 90})
    tests.push_back(
        synthetic(fmt::format("at{}", angle), material, strip, {fmt::format("angle={}deg", angle)}, "3 mm"));
  const Result result = tensile::calibrate(campaign_of(tests), {Communicator::world()});
  EXPECT_EQ(result.summary["yield"], "hill");
  EXPECT_NEAR(value_of(result, "R22"), 0.85, 0.005);
  EXPECT_NEAR(value_of(result, "R12"), 0.9, 0.005);
  EXPECT_NEAR(result.summary["moduli_MPa"]["E2"], 150e3, 3e3);
  EXPECT_NEAR(result.summary["moduli_MPa"]["G12"], 60e3, 2e3);
  EXPECT_EQ(result.summary["parameters"]["R33"]["fixed_by_data"], false);
  EXPECT_THAT(result.files.at("card.inp"), HasSubstr("cannot fix R33"));
  EXPECT_EQ(result.summary["tests"]["at30"]["role"], "check");
  EXPECT_LT(result.summary["tests"]["at30"]["rms_error_percent_of_peak"], 0.5);
  EXPECT_NEAR(card_in(result, "card.rad").ratios.value()[0], 0.85, 0.005);
}

TEST(WorkflowCampaign, TakesTheSimplestSurfaceAndNeverLooksAtACheck) {
  const Settings cone{steel, "material.surface={kind='drucker-prager', friction=0.08, dilatancy=0}"};
  const Settings tension = synthetic("pull", {steel}, strip, {}, "4 mm");
  const Settings stronger = synthetic("push", cone, round, {"kind=compression"}, "1.5 mm");
  const Result plain =
      tensile::calibrate(campaign_of({tension, synthetic("shear", {steel}, strip, {"kind=shear"}, "5 mm")}), {});
  EXPECT_EQ(plain.summary["yield"], "mises");
  EXPECT_EQ(plain.report.trust(), "good");
  const Result pressed = tensile::calibrate(campaign_of({tension, stronger}), {});
  EXPECT_EQ(pressed.summary["yield"], "drucker-prager");
  EXPECT_NEAR(value_of(pressed, "friction"), 0.08, 0.003);
  const Result blind = tensile::calibrate(campaign_of({tension, stronger, {"tests.push.role=check"}}), {});
  EXPECT_EQ(blind.summary["yield"], "mises");
  EXPECT_EQ(blind.report.trust(), "poor");
}

TEST(WorkflowCampaign, HotTestsGiveACurveEachAndACardIsLeftOutWithItsReason) {
  const Settings material{steel, "material.temperatures=['20 °C', '300 °C']", "material.yield_factors=[1, 0.6]",
                          "material.modulus_factors=[1, 0.85]"};
  const Case input = campaign_of({synthetic("cold", material, strip, {}, "4 mm"),
                                  synthetic("hot", material, strip, {"temperature=300°C"}, "4 mm"),
                                  synthetic("warm", material, strip, {"temperature=160°C"}, "4 mm"),
                                  {"tests.warm.role=check"}});
  const Result result = tensile::calibrate(input, {});
  const calibration::Card card = card_in(result, "card.inp");
  EXPECT_NEAR(card.stress_at(1, 0.02) / card.stress_at(0, 0.02), 0.6, 0.003);
  EXPECT_NEAR(card.modulus_factors.at(1), 0.85, 0.01);
  EXPECT_LT(result.summary["tests"]["warm"]["rms_error_percent_of_peak"], 0.5);
  const Result directed = tensile::calibrate(changed(input, {"calibration.yield=hill"}), {});
  EXPECT_FALSE(directed.files.contains("card.rad"));
  EXPECT_THAT(directed.summary["cards_left_out"]["card.rad"].get<std::string>(), HasSubstr("LAW74"));
}

TEST(WorkflowCampaignOnRanks, RoundBarsThatBreakPredictAnotherNotchAndItsCaseRunsAgain) {
  const Settings material{
      steel, "material.failure={triaxialities=[0.3, 0.5, 0.7, 0.9, 1.1], strains=[0.641, 0.43, 0.288, 0.193, 0.129]}"};
  const Settings mesh{"mesh={cell_size='0.25 mm', growth='20 %'}"};
  const auto notched = [&](const std::string& name, int radius) {
    return synthetic(
        name, material,
        fmt::format(
            "{{shape='notched', diameter='6 mm', end_width='10 mm', notch_radius='{} mm', gauge_length='20 mm'}}",
            radius),
        {}, "2.5 mm", mesh);
  };
  const Result result = tensile::calibrate(
      campaign_of({synthetic("smooth", material, round, {}, "9 mm", {mesh[0], "specimen.imperfection=0.2%"}),
                   notched("sharp", 3),
                   notched("mild", 8),
                   {"tests.mild.role=check", "calibration.failure=ductile"}}),
      {Communicator::world()});
  const Json& mild = result.summary["tests"]["mild"];
  EXPECT_NEAR(mild["peak_force_N"].get<double>() / mild["measured_peak_force_N"].get<double>(), 1, 0.01);
  EXPECT_NEAR(mild["break_mm"].get<double>() / mild["measured_break_mm"].get<double>(), 1, 0.05);
  EXPECT_NEAR(value_of(result, "failure_strain"), 0.6, 0.06);
  EXPECT_GT(card_in(result).damage.cell_sizes.size(), 3);
  const Case again = tensile_case("").with_toml(result.files.at("tests/mild.toml"), "mild.toml");
  EXPECT_NEAR(tensile::simulate(again, {}).summary["break_mm"].get<double>() / mild["break_mm"].get<double>(), 1,
              0.005);
  EXPECT_NEAR(tensile::simulate(changed(again, {"mesh.cell_size=0.125mm"}), {}).summary["break_mm"].get<double>() /
                  mild["break_mm"].get<double>(),
              1, 0.02);
}

TEST(WorkflowCampaign, OneCurveToItsBreakGivesAFailureStrain) {
  const Settings test = synthetic("one", {steel, "material.failure.strains=[0.5]"}, round, {}, "9 mm",
                                  {"mesh={cell_size='0.3 mm', growth='10 %'}", "specimen.imperfection=0.2%"});
  const Case input = tensile_case("", {"measurement={diameter='6 mm', gauge_length='24 mm', sensor='extensometer'}",
                                       "measurement.files=" + test[0].substr(test[0].find('=') + 1)});
  const Result result = tensile::calibrate(input, {});
  // The neck's triaxiality is a little over 1/3, where the assumed curve has fallen.
  EXPECT_NEAR(result.summary["failure_strain"], 0.54, 0.06);
  EXPECT_FALSE(card_in(result).damage.size_factors.empty());
  EXPECT_TRUE(card_in(tensile::calibrate(changed(input, {"calibration={failure='none', until='peak'}"}), {}))
                  .damage.strains.empty());
}

TEST(WorkflowCampaign, BrittlePrintBreaksAtTheStrengthOfEachDirection) {
  // Straight lines to the break, at 50, 38 and 25 MPa.
  std::vector<Settings> tests{{"calibration.failure=ductile"}};
  const std::map<int, double> strengths{{0, 50}, {45, 38}, {90, 25}};
  for (const auto& [angle, strength] : strengths) {
    const std::string name = fmt::format("at{}", angle);
    tests.push_back(synthetic(name,
                              {"material={elastic_modulus='3 GPa', poisson_ratio=0.38, hardening={law='linear', "
                               "yield='1 GPa', slope='0 MPa'}}",
                               fmt::format("material.failure.strength={}MPa", strength)},
                              strip, {fmt::format("angle={}deg", angle)}, "1 mm"));
  }
  const Result result = tensile::calibrate(campaign_of(tests), {});
  EXPECT_EQ(result.summary["yield"], "hill");
  for (const auto& [angle, strength] : strengths) {
    const Case again = tensile_case("").with_toml(result.files.at(fmt::format("tests/at{}.toml", angle)), "again.toml");
    const Json summary = tensile::simulate(again, {}).summary;
    EXPECT_NEAR(summary["peak_force_N"].get<double>() / (20 * strength), 1, 0.02) << angle;
    EXPECT_NEAR(summary["break_mm"].get<double>() / (50 * strength / 3000), 1, 0.05) << angle;
  }
}

TEST(WorkflowCampaign, NeckOfUnknownShapeCountsToItsPeakAndTheCardSaysWhatNoTestShowed) {
  Settings test = synthetic("one", {steel}, round, {}, "7 mm", {"mesh.cell_size=0.6mm", "specimen.imperfection=0.2%"});
  test[1] = "tests.one.area=28.274mm^2";
  const Case input = campaign_of({test, {"tests.one.gauge_length=24mm"}});
  const Result result = tensile::calibrate(input, {});
  EXPECT_NEAR(card_in(result).stress_at(0, 0.1) / (900e6 * std::pow(0.104, 0.18)), 1, 0.005);
  EXPECT_THAT(result.report.reminders, testing::Contains(HasSubstr("one counts only up to its peak force")));
  EXPECT_THAT(result.report.answer, testing::IsSupersetOf({HasSubstr("ASSUMED to be isotropic"),
                                                           HasSubstr("A compression test would tell")}));
  EXPECT_THAT(complaint([&] { (void)tensile::calibrate(changed(input, {"calibration.failure=ductile"}), {}); }),
              HasSubstr("these tests give no failure"));
}

TEST(WorkflowCampaign, BeamThatContradictsTheModulusIsLeftOutAndNamed) {
  const std::string plastic =
      "material={elastic_modulus='2 GPa', poisson_ratio=0.38, hardening={law='voce', yield='30 MPa', saturation='20 "
      "MPa', rate=100}}";
  const Settings mesh{"mesh={model='plane-stress', cell_size='0.75 mm'}"};
  const auto with_beam = [&](const std::string& modulus) {
    return tensile::calibrate(
        campaign_of({synthetic("pull", {plastic}, strip, {}, "2.5 mm"),
                     synthetic("beam", {plastic, "material.elastic_modulus=" + modulus},
                               "{width='10 mm', thickness='3 mm', span='48 mm'}", {"kind=bending"}, "6 mm", mesh),
                     {"tests.beam." + mesh[0]}}),
        {});
  };
  EXPECT_LT(with_beam("2GPa").summary["tests"]["beam"]["rms_error_percent_of_peak"], 1);
  const Result soft = with_beam("1GPa");
  EXPECT_LT(soft.summary["tests"]["pull"]["rms_error_percent_of_peak"], 0.5);
  EXPECT_THAT(soft.report.faults, testing::Contains(HasSubstr("beam contradicts the tension tests")));
  // 48 mm × ∛2
  EXPECT_THAT(soft.report.faults, testing::Contains(HasSubstr("A span of about 60 mm")));
}

TEST(WorkflowCampaign, BadCampaignsAreRefusedByName) {
  const Settings pull = synthetic("pull", {steel}, strip, {}, "4 mm");
  const Settings push = synthetic("push", {steel}, round, {"kind=compression"}, "1 mm");
  for (const auto& [more, expected] : std::vector<std::pair<Settings, std::string>>{
           {{"tests.pull.role=check"}, "needs a tension test"},
           {{"tests.push.temperature=400K"}, "tests.push: no tension test"},
           {{"tests.push.specimens=[2]"}, "only 1 curves"},
           {{"tests.third.angle=5deg"}, "tests.third"},
           {{"tests.push.specimen={mesh='no.msh', mesh_unit='mm'}"}, "tests.push: cannot read"},
           {{"tests.a/b.role=check"}, "becomes that of a file"},
           {{"material.elastic_modulus=1GPa"}, "finds this itself"}}) {
    EXPECT_THAT(complaint([&] { (void)tensile::calibrate(campaign_of({pull, push, more}), {.only_checks = true}); }),
                HasSubstr(expected));
  }
}

}  // namespace
}  // namespace lamina::test
