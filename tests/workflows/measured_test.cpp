// Real machines' files, which are not part of the project. The expected values are their laboratories' and authors'.

#include "core/files.h"
#include "core/table.h"
#include "tests/support.h"
#include "tests/workflows/cards.h"
#include "workflows/tensile/commands.h"
#include "workflows/tensile/material_file.h"

namespace lamina::test {
namespace {

const std::map<std::string, std::string> options{
    {"abs_p1.txt", "width='12.6 mm', thickness='3.25 mm', gauge_length='122.4 mm'"},
    {"abs_p2.txt", "width='12.56 mm', thickness='3.22 mm', gauge_length='122.4 mm'"},
    {"abs_pasco.csv", "width='2.49 mm', thickness='1.66 mm', gauge_length='23.86 mm'"},
    {"petg_printed_noheader.csv",
     "force='1:N', extension='2:mm', width='13 mm', thickness='3 mm', gauge_length='100 mm'"},
    {"steel_304l_astme8.dat",
     "force='load:lbf', extension='displacement:in', diameter='0.25 in', gauge_length='0.75 in', "
     "sensor='extensometer'"},
    {"steel_1045_si_crosshead.csv",
     "force='force:N', extension='displacement:m', diameter='10 mm', gauge_length='75 mm'"},
    {"steel_1055_decimal_comma.tsv", "stress='2:MPa'"},
    {"s355_extensometer_removed.csv", "width='20.1 mm', thickness='5.99 mm', gauge_length='50 mm'"},
    {"steel_300C_two_sensors.ASC", "width='9.9 mm', thickness='2 mm', gauge_length='20 mm'"},
    {"steel_1045_si.csv",
     "force='force:N', extension='displacement:m', diameter='10 mm', gauge_length='75 mm', sensor='extensometer'"},
    {"al_load_reversal.csv", "stress='Estress:MPa'"},
    {"al_mts793.dat", "width='8 mm', thickness='0.8 mm', gauge_length='50 mm'"},
    {"304l_rates", "stress='engineering_stress:ksi', strain='engineering_strain', sensor='extensometer'"},
    {"workbooks/x70_side_by_side.xlsx", "force='Force:kN', area='10.0596 mm^2'"},
    {"../campaigns/printed_0_45_90/1-1.txt", "area='20.7 mm^2', gauge_length='33 mm'"},
};

class Measured : public testing::Test {
protected:
  void SetUp() override {
    const char* const given = std::getenv("LAMINA_MEASURED");
    if (given == nullptr || *given == 0) GTEST_SKIP() << "LAMINA_MEASURED is not set";
    folder = given;
  }

  [[nodiscard]] Case case_of(const std::string& file) const {
    return tensile_case("", {"measurement={" + (options.contains(file) ? options.at(file) : "") + "}",
                             "measurement.files=" + (folder / "tensile" / file).string()});
  }
  [[nodiscard]] static Json specimens(const Case& input) {
    return tensile::calibrate(input, {.only_checks = true}).summary["specimens"];
  }
  [[nodiscard]] double error(const std::string& file) const {
    return tensile::calibrate(changed(case_of(file), {"calibration.until=peak"}), {})
        .summary["rms_error_percent_of_peak"];
  }

  [[nodiscard]] Result card_of(const std::string& file, const std::vector<std::string>& settings = {}) const {
    return tensile::calibrate(changed(case_of(file), settings), {});
  }

  std::filesystem::path folder;
};

TEST_F(Measured, PeaksAreThoseThatTheFilesState) {
  for (const auto& [file, strength] : {std::pair("abs_pasco.csv", 31.2),
                                       {"petg_printed_noheader.csv", 46.2},
                                       {"instron_bluehill_thousands.csv", 188.4},
                                       {"film_zwick_latin1.csv", 37.95},
                                       {"steel_1055_decimal_comma.tsv", 939.9},
                                       {"al_6061_instron.csv", 11800 / 39.7035}}) {
    EXPECT_NEAR(specimens(case_of(file))[0]["tensile_strength_MPa"], strength, 0.06) << file;
  }
  for (const auto& [file, force] : {std::pair("abs_p1.txt", 2029),
                                    {"abs_p2.txt", 2002},
                                    {"steel_c35_shimadzu.csv", 8341},
                                    {"flax_mts_testsuite.txt", 2749}}) {
    EXPECT_NEAR(specimens(case_of(file))[0]["peak_force_N"], force, 0.5) << file;
  }
  const Json four = specimens(case_of("instron_universal_4specimens.csv"));
  ASSERT_EQ(four.size(), 4);
  EXPECT_NEAR(four[3]["peak_force_N"], 2991.39, 0.01);
  EXPECT_NEAR(four[3]["area_mm2"], 29, 0.01);
  EXPECT_NEAR(specimens(case_of("film_zwick_latin1.csv"))[0]["elastic_modulus_MPa"], 1127.12, 5);
}

TEST_F(Measured, SteelGivesItsLaboratorysPropertiesWithoutSeeingThem) {
  std::string text = read_file(folder / "tensile" / "steel_42crmos4_46NT71.csv", 1U << 20U);
  text.erase(text.find("Yield stress"), text.find("Crosshead sep") - text.find("Yield stress"));
  const Json found = specimens(tensile_case("", {"measurement.files=" + file_with("steel.csv", text)}))[0];
  EXPECT_NEAR(found["elastic_modulus_MPa"].get<double>() / 201875.6, 1, 0.03);
  EXPECT_NEAR(found["yield_strength_MPa"].get<double>() / 1132.33, 1, 0.005);
  EXPECT_NEAR(found["tensile_strength_MPa"].get<double>() / 1198.73, 1, 0.001);
}

TEST_F(Measured, FitsFollowTheCurvesToTheirPeaks) {
  for (const char* file : {"abs_p1.txt", "abs_p2.txt", "petg_printed_noheader.csv"})
    EXPECT_LT(error(file), 0.45) << file;
  for (const char* file : {"steel_42crmos4_46NT71.csv", "al_6061_instron.csv"}) EXPECT_LT(error(file), 0.2) << file;
}

TEST_F(Measured, CrossheadTakesOverFromARemovedExtensometer) {
  const Json steel = specimens(case_of("s355_extensometer_removed.csv"))[0];
  EXPECT_NEAR(steel["tensile_strength_MPa"], 504, 0.5);
  EXPECT_NEAR(steel["elongation_at_break_percent"], 35, 3);
}

TEST_F(Measured, YieldCurvesOfMetalsNeitherFallNorRunAway) {
  for (const auto& [file, settings] : std::map<std::string, std::vector<std::string>>{
           {"steel_1045cr_row_after_break.csv", {}},
           {"steel_c35_shimadzu.csv", {"measurement.diameter=4mm", "measurement.gauge_length=100mm"}},
           {"workbooks/s355_french.xlsx", {}}}) {
    const Result result = card_of(file, settings);
    const calibration::Card card = card_in(result);
    EXPECT_TRUE(std::ranges::is_sorted(card.stresses[0])) << file;
    EXPECT_LT(card.stress_at(0, 1) / 1e6, 2 * result.summary["specimens"][0]["tensile_strength_MPa"].get<double>())
        << file;
  }
}

TEST_F(Measured, SensorsCurvatureIsNoPlasticity) {
  const Result result = card_of("steel_42crmos4_46NTAF.csv", {"calibration.until=peak"});
  EXPECT_NEAR(result.summary["properties"]["proof_stress"]["value"], 1089, 5);
  EXPECT_GT(card_in(result).stresses[0][0], 0.8 * 1089e6);
  EXPECT_LT(result.summary["properties"]["elastic_modulus"]["low"], 178'753);
  EXPECT_GT(result.summary["properties"]["elastic_modulus"]["high"], 178'753);
  EXPECT_TRUE(result.summary["specimens"][0]["yield_point_MPa"].is_null());
}

TEST_F(Measured, ModulusIsTheSameWithANetwork) {
  (void)tensile::train(
      changed(case_of("steel_42crmos4_46NTAF.csv"), {"training.simulations=600", "training.steps=1500"}),
      {.folder = scratch() / "steel"});
  const auto modulus = [&](const std::vector<std::string>& settings) {
    return card_of("steel_42crmos4_46NTAJ.csv", settings).summary["properties"]["elastic_modulus"];
  };
  const Json plain = modulus({"calibration.until=peak"});
  const Json learned = modulus({"calibration.until=peak", "calibration.method=network-refined",
                                "calibration.model=" + (scratch() / "steel").string()});
  EXPECT_NEAR(learned["value"].get<double>() / plain["value"].get<double>(), 1, 0.01);
  for (const Json& found : {plain, learned}) EXPECT_LT(found["low"], 212'447);
}

TEST_F(Measured, PrintedPolymerGetsTheCurveAndTheStrengthOfEachDirection) {
  Case input = tensile_case("", {"measurement={area='20.7 mm^2', gauge_length='33 mm'}"});
  for (const int k : {0, 1, 2}) {
    std::vector<std::string> files;
    for (int n = 1; n <= 5; ++n)
      files.push_back((folder / "campaigns/printed_0_45_90" / fmt::format("{}-{}.txt", k + 1, n)).string());
    input = changed(
        input, {fmt::format("tests.at{}={{files=['{}'], angle='{} deg'}}", 45 * k, fmt::join(files, "', '"), 45 * k)});
  }
  const Json tests = tensile::calibrate(input, {}).summary["tests"];
  // The means of the files' highest forces.
  for (const auto& [name, force] : {std::pair("at0", 1059), {"at45", 996}, {"at90", 838}}) {
    EXPECT_LT(tests[name]["rms_error_percent_of_peak"], tests[name]["scatter_percent_of_peak"]) << name;
    EXPECT_NEAR(tests[name]["peak_force_N"].get<double>() / force, 1, 0.04) << name;
  }
}

TEST_F(Measured, FourSpeedsNeedTheUnitOfTimeAndNeverCross) {
  EXPECT_THAT(complaint([&] { (void)card_of("304l_rates"); }), HasSubstr("--time"));
  const calibration::Card card = card_in(card_of("304l_rates", {"measurement.time=time:s"}), "card.inp");
  EXPECT_THAT(card.modulus, testing::AllOf(testing::Gt(180e9), testing::Lt(205e9)));
  ASSERT_GE(card.stresses.size(), 4);
  for (std::size_t k = 1; k < card.stresses.size(); ++k)
    EXPECT_THAT(card.stresses[k], testing::Pointwise(testing::Ge(), card.stresses[k - 1]));
}

TEST_F(Measured, SensorsThatDisagreeAreAskedAbout) {
  const Case input = case_of("steel_300C_two_sensors.ASC");
  EXPECT_THAT(complaint([&] { (void)specimens(input); }), HasSubstr("--extension 2"));
  EXPECT_NEAR(specimens(changed(input, {"measurement.extension=2"}))[0]["elastic_modulus_MPa"], 153e3, 6e3);
  EXPECT_EQ(specimens(case_of("../campaigns/printed_0_45_90/1-1.txt"))[0]["sensor"], "crosshead");
  EXPECT_NE(card_of("steel_1045_si.csv", {"calibration.until=peak"}).report.trust(), "good");
}

TEST_F(Measured, FramesPlayIsNotTakenForStiffness) {
  const Result result =
      card_of("pla_cf_printed", {"specimen.shape=iso-527-1ba", "measurement.width=5.2mm", "measurement.thickness=2mm",
                                 "calibration.until=peak",
                                 "measurement.compliance=" + (folder / "tensile/diy_compliance_lookup.csv").string()});
  EXPECT_NEAR(result.summary["elastic_modulus_MPa"], 1850, 100);
  EXPECT_GT(card_in(result).stresses[0][0], 4e6);
}

TEST_F(Measured, ReversalsShelvesAndElastomersAreNamed) {
  EXPECT_NEAR(specimens(case_of("al_load_reversal.csv"))[0]["tensile_strength_MPa"], 250, 1);
  EXPECT_NEAR(specimens(case_of("polymer_force_shelf.csv"))[0]["tensile_strength_MPa"], 8.35 - 3, 0.15);
  EXPECT_THAT(
      complaint([&] { (void)card_of("tpu_printed.csv", {"specimen.shape=astm-d638-i", "measurement.thickness=3mm"}); }),
      HasSubstr("Elastomers are not modelled"));
}

TEST_F(Measured, WorkbooksAndRepeatedHeadersAreRead) {
  EXPECT_EQ(specimens(case_of("workbooks/x70_side_by_side.xlsx")).size(), 3);
  EXPECT_NEAR(specimens(case_of("workbooks/s355_french.xlsx"))[0]["area_mm2"], 28.18, 0.01);
  EXPECT_EQ(specimens(case_of("al_mts793.dat")).size(), 1);
  EXPECT_EQ(specimens(case_of("steel_flat_bluehill.csv"))[0]["length_mm"], 50);
}

TEST_F(Measured, SoftFrameGivesNoCardWithoutTheModulus) {
  const Case input = case_of("steel_1045_si_crosshead.csv");
  EXPECT_THAT(complaint([&] { (void)tensile::calibrate(input, {}); }), HasSubstr("the frame took most"));
  EXPECT_EQ(tensile::calibrate(changed(input, {"measurement.modulus=210GPa"}), {}).summary["elastic_modulus_MPa"],
            210e3);
}

TEST_F(Measured, DecksGiveTheYieldCurvesThatTheyState) {
  const auto stress_at = [&](const char* file, const std::string& units, double strain) {
    const Case input = tensile::with_material_file(
        tensile_case("", {"material.units=" + units, "material.file=" + (folder / "decks" / file).string()}));
    EXPECT_NEAR(input.value("material.elastic_modulus"), 210e9, 1);
    EXPECT_NEAR(input.value("material.density"), 7800, 1e-6);
    return interpolate(input.numbers(input.schema().at("material.hardening.plastic_strains")),
                       input.numbers(input.schema().at("material.hardening.stresses")), strain);
  };
  EXPECT_NEAR(stress_at("zug_test3_RS.k", "mm-kg-ms", 0), 306e6, 1);
  EXPECT_NEAR(stress_at("zug_test3_RS.k", "mm-kg-ms", 0.003), 461e6, 1);
  EXPECT_NEAR(stress_at("test_elementary_transform.k", "mm-t-s", 0.5), 100.5e6, 10);
}

}  // namespace
}  // namespace lamina::test
