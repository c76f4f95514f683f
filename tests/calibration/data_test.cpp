#include "calibration/data/preparation.h"
#include "core/random.h"
#include "tests/support.h"

namespace lamina::test {
namespace {

using namespace calibration;

std::vector<Record> read(std::string_view text, std::vector<std::string> settings = {}) {
  settings.push_back("measurement.files=" + file_with("test.csv", text));
  return read_records(tensile_case("", settings), {});
}

/// Twelve rows of 0.25 mm and 250.5 N more each, as `row` spells them from millimetres and newtons.
std::string rows(const std::function<std::string(double, double)>& row) {
  std::string text;
  for (int i = 1; i <= 12; ++i) text += row(0.25 * i, 250.5 * i);
  return text;
}

std::string commas(std::string text) {
  std::ranges::replace(text, '.', ',');
  return text;
}

TEST(CalibrationData, EverySpellingOfOneTestGivesTheSameCurve) {
  const std::string plain = rows([](double u, double f) { return fmt::format("{},{}\n", u, f); });
  const auto grouped = [](double f) {
    return f < 1000 ? fmt::format("{}", f) : fmt::format("{},{:05.1f}", std::floor(f / 1000), std::fmod(f, 1000));
  };
  const std::string sizes = "Width,10,mm\nThickness,2,mm\nGauge length,50,mm\n";
  for (const std::string& text : {
           sizes + "Extension (mm),Force (N)\n" + plain,
           "\uFEFFMy test\n\n" + sizes + "\nEXTENSION,LOAD\n(mm),(N)\n\n" + plain + "\nMaximum,3,3006\n",
           "Breite;10,0;mm\rDicke [mm];2\rMesslänge;5 cm\rKraft;Weg\rkN;mm\r" +
               rows([](double u, double f) { return commas(fmt::format("{};{}\r", f / 1000, u)); }),
           "# width = 10 mm\n# thickness: 2 mm\n# gage length: 0.05 m\n# travel_m  force_N\n" +
               rows([](double u, double f) { return fmt::format("  {:e}   {:e}\n", u / 1000, f); }),
           sizes + "Date,Position / mm,\"Force, N\",Note\r\n" + rows([&](double u, double f) {
             return fmt::format("2027-01-02 10:00,\"{}\",\"{}\",ok\r\n", u, grouped(f));
           }),
           "Strain (%)\tStress (N/mm\xB2)\n" +
               rows([](double u, double f) { return fmt::format("{}\t{}\nnan\t\n", 2 * u, f / 20); }),
           "Width after fracture|7|mm\nÁrea|20|mm2\nLength|50|mm\nFuerza [N]|Desplaz. [mm]\nn/a|0\n" +
               rows([](double u, double f) { return fmt::format("{}|{}\n", f, u); }),
       }) {
    const Record record = read(text).at(0);
    ASSERT_EQ(record.stress.size(), 12) << text;
    EXPECT_NEAR(record.stress.back(), 3006 / 20e-6, 1) << text;
    EXPECT_NEAR(record.strain.back(), 0.06, 1e-12) << text;
  }
}

TEST(CalibrationData, DoubtsNameTheOptionThatSettlesThem) {
  const std::string plain = rows([](double u, double f) { return fmt::format("{},{},{}\n", u, f, f * f); });
  const auto error_of = [](const std::string& text) { return complaint([&] { (void)read(text); }); };
  EXPECT_THAT(error_of(plain), HasSubstr("--force 1:N"));
  EXPECT_THAT(error_of("extension,force,other\n" + plain), HasSubstr("has no unit"));
  EXPECT_THAT(error_of("extension (mm),force A (N),force B (N)\n" + plain), HasSubstr("may both be the force"));
  EXPECT_THAT(error_of("strain,force (N),other\n" + plain), HasSubstr("ratio or a percentage"));
  EXPECT_THAT(error_of(rows([](double u, double) { return fmt::format("{:.0f};1,{:.0f}\n", 4 * u, 100 + 4 * u); })),
              HasSubstr("decimals or thousands"));
  EXPECT_THAT(error_of(std::string("a\0b\0", 4)), HasSubstr("not plain text"));
  EXPECT_EQ(
      read(plain, {"measurement={force='2:kN', extension='1:in', area='1 mm^2', gauge_length='1 in'}"})[0].stress[0],
      250.5e9);
}

TEST(CalibrationData, ExtensometerWinsOverCrosshead) {
  const std::string text = "Crosshead (mm),Force (N),Strain (%)\n" +
                           rows([](double u, double f) { return fmt::format("{},{},{}\n", u, f, u * u); });
  EXPECT_TRUE(read(text)[0].is_extensometer);
  EXPECT_NEAR(read(text)[0].strain.back(), 0.09, 1e-12);
  EXPECT_NEAR(read(text, {"measurement={sensor='crosshead', gauge_length='100 mm'}"})[0].strain.back(), 0.03, 1e-12);
  // A strain that the machine made from its crosshead is no better than that.
  EXPECT_FALSE(read("Crosshead (mm),Force (N),Strain (%)\n" +
                    rows([](double u, double f) { return fmt::format("{},{},{}\n", u, f, 2 * u); }))[0]
                   .is_extensometer);
}

TEST(CalibrationData, SpecimensAreFoundBelowAndBesideEachOther) {
  const std::string one = rows([](double u, double f) { return fmt::format("{},{}\n", u, f); });
  const std::string header = "Extension (mm),Force (N)\n";
  const auto stacked = read("Width,10,mm\nThickness,2,mm\n" + header + one + "Width,5,mm\n" + header + one);
  ASSERT_EQ(stacked.size(), 2);
  EXPECT_NEAR(stacked[1].stress.back() / stacked[0].stress.back(), 2, 1e-12);
  EXPECT_EQ(read(header + one + one).size(), 2);
  EXPECT_EQ(read("Extension 1 (mm),Force 1 (N),Extension 2 (mm),Force 2 (N)\n" +
                 rows([](double u, double f) { return fmt::format("{0},{1},{0},{2}\n", u, f, 2 * f); }))
                .at(1)
                .stress[0],
            501);
}

/// A bilinear metal of 200 GPa that yields at 400 MPa and hardens at 2 GPa, to 10 % strain.
Record bilinear(double toe) {
  Record record;
  record.is_extensometer = true;
  Random random(4);
  for (int i = 0; i <= 5000; ++i) {
    const double strain = i * 2e-5;
    const double stress = record.stress.emplace_back(std::min(200e9 * strain, 400e6 + 2e9 * (strain - 0.002)));
    record.strain.push_back(strain + toe * (1 - std::exp(-stress / 4e6)));
    record.stress.back() += 0.1e6 * random.normal();
  }
  return record;
}

TEST(CalibrationPreparation, PropertiesAreExactDespiteToeUnloadingAndBreak) {
  Record record = bilinear(0.003);
  for (int i = 0; i < 40; ++i) {
    const double drop = 20e6 * std::min(i, 40 - i);
    record.strain.insert(record.strain.begin() + 2501 + i, record.strain[2500] - drop / 200e9);
    record.stress.insert(record.stress.begin() + 2501 + i, record.stress[2500] - drop);
  }
  record.strain.insert(record.strain.end(), {0.1031, 0.11, 0.12});
  record.stress.insert(record.stress.end(), {250e6, 0, 0});
  const PreparedTest test = prepare(record, 0);
  EXPECT_EQ(test.defect, "");
  EXPECT_NEAR(test.modulus, 200e9, 1e9);
  EXPECT_NEAR(test.shift, 0.003, 1e-5);
  EXPECT_NEAR(test.proof_stress.value_or(0), 400e6 + 0.002 / (1 / 2e9 - 1 / 200e9), 0.5e6);
  EXPECT_NEAR(test.strength, 596e6, 0.5e6);
  EXPECT_NEAR(test.elongation.value_or(0), 0.1, 2e-4);
  EXPECT_FALSE(test.yield_point);
  EXPECT_LT(largest_gap(test.curve.strain, test.curve.stress, {0, 0.002, 0.1}, {0, 400e6, 596e6}), 4e6);
}

TEST(CalibrationPreparation, SoftFrameNeedsTheModulus) {
  Record record = bilinear(0);
  record.is_extensometer = false;
  for (std::size_t i = 0; i < record.strain.size(); ++i) record.strain[i] += record.stress[i] / 15e9;
  EXPECT_THAT(prepare(record, 0).defect, HasSubstr("--modulus"));
  const PreparedTest test = prepare(record, 200e9);
  EXPECT_EQ(test.defect, "");
  EXPECT_NEAR(test.proof_stress.value_or(0), 404e6, 1e6);
}

TEST(CalibrationPreparation, ImpossibleModulusAndCompressionAreRefused) {
  for (const double factor : {1000, -1}) {
    Record record = bilinear(0);
    for (double& stress : record.stress) stress *= factor;
    EXPECT_THAT(prepare(record, 0).defect, HasSubstr(factor > 0 ? "no solid" : "tensile test"));
  }
}

}  // namespace
}  // namespace lamina::test
