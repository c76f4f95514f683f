#include "calibration/cards/card.h"
#include "core/table.h"
#include "tests/support.h"

namespace lamina::test {
namespace {

using namespace calibration;

const UnitSystem& system_of(std::string_view name) { return choose(unit_systems(), name); }
Card read(std::string_view text, const std::string& id = "") {
  return read_card(file_with("deck", text), system_of("mm-t-s"), id);
}

double paper_law(double p) { return 1e6 * (52514 * p * p - 4056.63 * p + 11.231 + 539.29 * std::sqrt(p)); }

Card paper_card(double last_strain) {
  Card card;
  card.modulus = 2127.3e6;
  card.poisson_ratio = 0.35;
  card.comments = {"from a file named\n*END " + std::string(200, 'x')};
  tabulate({paper_law}, last_strain, card);
  return card;
}

TEST(CalibrationCards, TableFollowsTheLawAndEndsLevelWithoutItsRunAway) {
  for (const double last : {0.015, 0.04}) {
    const Card card = paper_card(last);
    const Values& stresses = card.stresses[0];
    EXPECT_LE(stresses.size(), 200);
    for (const double p : evenly_spaced(1e-3, last, 50))
      EXPECT_NEAR(interpolate(card.strains, stresses, p) / paper_law(p), 1, 1e-3);
    EXPECT_EQ(stresses.back(), stresses[stresses.size() - 2]);
    EXPECT_NEAR(stresses.back() / paper_law(last), 1.02, 0.0201);
  }
}

TEST(CalibrationCards, WrittenCardsReadBackInEverySystemOfUnits) {
  Card card = paper_card(0.02);
  card.density = 1040;
  for (const UnitSystem& units : unit_systems()) {
    for (const char* name : {"card.k", "card.inp"}) {
      const Card again = read_card(file_with(name, choose(card_formats(), name).write(card, units)), units, "");
      EXPECT_NEAR(again.modulus / card.modulus, 1, 1e-4);
      EXPECT_NEAR(again.density, 1040, 0.5);
      EXPECT_LT(largest_gap(card.strains, card.stresses[0], again.strains, again.stresses[0]), 1) << name << units.name;
    }
  }
}

TEST(CalibrationCards, SystemsOfUnitsAreConsistent) {
  // Stress over density is a speed squared.
  const std::map<std::string_view, double> lengths{{"mm-t-s", 1e-3}, {"mm-kg-ms", 1e-3}, {"mm-g-ms", 1e-3},
                                                   {"m-kg-s", 1},    {"cm-g-us", 1e-2},  {"in-lbf-s", 0.0254}};
  for (const UnitSystem& units : unit_systems())
    EXPECT_NEAR(std::sqrt(units.stress / units.density) * units.time / lengths.at(units.name), 1, 1e-8) << units.name;
}

TEST(CalibrationCards, LinesFitTheirColumnsAndNoDensityIsInvented) {
  for (const CardFormat& format : card_formats()) {
    std::istringstream lines(format.write(paper_card(0.02), system_of("m-kg-s")));
    for (std::string line; std::getline(lines, line);) {
      EXPECT_LE(line.size(), format.name == "card.rad" ? 100 : 80) << line;
      EXPECT_FALSE(line.starts_with("*END ") || line.starts_with("*DENSITY")) << line;
    }
  }
  EXPECT_EQ(read(choose(card_formats(), "card.k").write(paper_card(0.02), system_of("mm-t-s"))).density, 0);
}

TEST(CalibrationCards, RateTableReadsBack) {
  Card card = paper_card(0.02);
  tabulate({paper_law, [](double p) { return 1.5 * paper_law(p); }}, 0.02, card);
  card.rates = {1e-3, 10};
  const Card again =
      read_card(file_with("rates.k", card_formats()[0].write(card, system_of("mm-kg-ms"))), system_of("mm-kg-ms"), "");
  EXPECT_THAT(again.rates, testing::Pointwise(testing::DoubleNear(1e-9), card.rates));
  EXPECT_NEAR(again.stresses.at(1).front(), 1.5 * 11.231e6, 1);
}

TEST(CalibrationCards, BilinearDeckWithTouchingFieldsGivesThePlasticSlope) {
  const Card card = read(
      "*keyword\r\n*MAT_024_TITLE\r\nsteel, mild\r\n$ comment\r\n         77.85000E-9  200000.0       0.3     250.0   "
      "20000.0\r\n40,5,,,1\r\n*end\r\n");
  EXPECT_NEAR(card.density, 7850, 1e-9);
  EXPECT_NEAR(interpolate(card.strains, card.stresses[0], 0.09), 250e6 + 0.09 * 200e9 / 9, 1);
  EXPECT_EQ(card.cowper_symonds_c, 40);
}

TEST(CalibrationCards, UnsupportedFieldsAreNamed) {
  const auto error_of = [](const std::string& text) { return complaint([&] { (void)read(text); }); };
  const std::string abaqus = "*Material, name=A\n*Elastic\n2e5, 0.3\n";
  EXPECT_THAT(error_of("*MAT_024\n1,7e-9,2e5,0.3,250,0,0.4\n"), HasSubstr("line 2: FAIL"));
  EXPECT_THAT(error_of("*MAT_024\n1,7e-9,2e5,0.3,250\n40,5\n"), HasSubstr("VP"));
  EXPECT_THAT(error_of("*MAT_024\n1,7e-9,&young,0.3,250\n"), HasSubstr("E is \"&young\""));
  EXPECT_THAT(error_of("*MAT_024\n1,7e-9,2e5,0.3\n0,0,9\n"), HasSubstr("no *DEFINE_CURVE 9"));
  EXPECT_THAT(error_of("*MAT_024\n1,7e-9,2e5,0.3,250\n*MAT_024\n2,7e-9,2e5,0.3,250\n"),
              HasSubstr("1, 2 with material.id"));
  EXPECT_THAT(error_of(abaqus + "*Plastic, hardening=kinematic\n250, 0\n"), HasSubstr("hardening=kinematic"));
  EXPECT_THAT(error_of(abaqus + "*Plastic\n250, 0, 20\n200, 0, 300\n"), HasSubstr("temperature"));
}

}  // namespace
}  // namespace lamina::test
