#include "calibration/cards/card.h"
#include "calibration/cards/rate_law.h"
#include "core/table.h"
#include "fem/tensile/material.h"
#include "tests/calibration/steel_cards.h"
#include "tests/support.h"
#include "workflows/tensile/material_file.h"

namespace lamina::test {
namespace {

using namespace calibration;

const UnitSystem& system_of(std::string_view name) { return choose(unit_systems(), name); }
Card read(std::string_view text, const std::string& id = "") {
  return read_card(file_with("deck", text), system_of("mm-t-s"), id);
}

std::string error_of(std::string_view text) {
  return complaint([&] { (void)read(text); });
}
std::string written(const Card& card, std::string_view format) {
  return choose(card_formats(), format).write(card, system_of("mm-t-s"));
}

const std::string elastic_steel = "*Material, name=A\n*Elastic\n2e5, 0.3\n";
const std::string plastic_steel = elastic_steel + "*Plastic\n250, 0\n";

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
    for (const char* name : {"card.k", "card.inp", "card.rad"}) {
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

/// Reads the card back in each format and system of units, and compares the yield stress that a simulation would use.
void expect_read_back(const Card& card, const Values& rates, const std::function<double(double)>& factor) {
  for (const UnitSystem& units : unit_systems()) {
    for (const CardFormat& format : card_formats()) {
      const std::string file = file_with(std::string(format.name), format.write(card, units));
      const tensile::Material material(tensile::with_material_file(
          tensile_case("", {"material.file=" + file, "material.units=" + std::string(units.name)})));
      for (const double rate : rates) {
        EXPECT_NEAR(material.yield_stress(0.05, rate).stress / voce_steel(0.05) / factor(rate), 1,
                    format.name == "card.inp" ? 2.1e-3 : 2e-4)
            << format.name << " in " << units.name << " at " << rate;
      }
    }
  }
}

TEST(CalibrationCards, RateTablesReadBackStraightInTheLogarithmAndLevelBeyond) {
  for (const double slowest : {1e-3, 1.0}) {
    expect_read_back(steel_card({slowest, 10, 1000}, johnson_cook_factor),
                     {1e-5, 1e-3, 0.02, 0.5, 3, 10, 70, 1000, 1e6},
                     [&](double rate) { return johnson_cook_factor(std::clamp(rate, slowest, 1000.0)); });
  }
}

TEST(CalibrationCards, RateLawsReadBack) {
  const Values rates{1e-3, 0.02, 3, 1e4};
  const Card first = steel_card({1e-3, 1, 100}, cowper_symonds_factor);
  expect_read_back(with_rate_law(first, fit_cowper_symonds(first, 0.2)), rates, cowper_symonds_factor);
  const Card second = steel_card({1e-3, 1, 100}, johnson_cook_factor);
  expect_read_back(with_rate_law(second, fit_johnson_cook(second, 0.2)), rates, johnson_cook_factor);
}

TEST(CalibrationCards, OnlyTheCommentOfAWrittenCardExcusesTotalStrainRates) {
  for (const char* format : {"card.k", "card.rad"}) {
    std::string text = written(steel_card({1e-3, 1}, johnson_cook_factor), format);
    text.replace(text.find("lamina reads"), 6, "nobody");
    EXPECT_THAT(error_of(text), HasSubstr("VP asks for the total strain rate")) << format;
  }
}

TEST(CalibrationCards, BrittleCardsReadBackWithTheirFailure) {
  Card card = steel_card();
  card.failure_stress = voce_steel(0.002);
  card.failure_strain = 0.002;
  for (const char* format : {"card.k", "card.rad"})
    EXPECT_NEAR(read(written(card, format)).failure_stress / card.failure_stress, 0.999, 1e-6) << format;
  EXPECT_NEAR(read(written(card, "card.inp")).damage.strains.at(1), 0.002, 1e-12);
  EXPECT_THAT(written(card, "card.inp"), HasSubstr("CRITERION=DUCTILE\n10., 0., 0.\n0.002, 0.3, 0.\n"));
}

TEST(CalibrationCards, NamesStayTextInEveryFormat) {
  Card card = steel_card();
  for (const std::string& name : std::vector<std::string>{"*END", "/END", "$a", "#enddata", "a\n*END\n/END",
                                                          "Stahl, \"ü\"", "304", " ", std::string(200, 'x')}) {
    card.name = name;
    for (const CardFormat& format : card_formats())
      EXPECT_EQ(read(written(card, format.name)).modulus, 200e9) << name << format.name;
  }
  card.name = "304L, lot 2";
  EXPECT_THAT(written(card, "card.inp"), HasSubstr("*MATERIAL, NAME=LAMINA_304L__lot_2\n"));
  EXPECT_THAT(written(card, "card.k"), HasSubstr("_TITLE\n304L, lot 2\n"));
  EXPECT_THAT(written(card, "card.rad"), HasSubstr("/MAT/LAW36/1/1\n304L, lot 2\n"));
}

TEST(CalibrationCards, AbaqusKeywordsMayHaveBlanksAndBeAbbreviated) {
  for (const std::string keyword :
       {"*RateDependent", "*Rate  Dependent", "* rate dep, ty = power", "*RATE DEPENDENT,\n TYPE=POWER LAW"})
    EXPECT_EQ(read(plastic_steel + keyword + "\n40, 5\n").cowper_symonds_c, 40) << keyword;
  EXPECT_EQ(read(plastic_steel + "*Plas, ra = 2.\n300, 0\n").rates, (Values{0, 2}));
  EXPECT_THAT(error_of(elastic_steel + "*Plastic, hard=kinematic\n250, 0\n"), HasSubstr("line 4: hardening=kinematic"));
  EXPECT_THAT(error_of(plastic_steel + "*RateDependent, t=yield ratio\n1, 0\n"), HasSubstr("use power law"));
}

TEST(CalibrationCards, WhatIsUnknownWithinAnAbaqusMaterialIsRefused) {
  EXPECT_THAT(error_of(plastic_steel + "*Conductivity\n50\n*Anneal Temperature\n900\n"),
              HasSubstr("line 8: lamina does not know *anneal temperature"));
  EXPECT_THAT(error_of(plastic_steel + "*De\n1\n"), HasSubstr("does not know *de,"));
  EXPECT_THAT(error_of(plastic_steel + "*ShearFailure\n0.2\n"), HasSubstr("makes this material fail"));
  EXPECT_THAT(error_of(plastic_steel + "*Solid Section, elset=all, material=A\n*Creep\n1, 1, 0\n"),
              HasSubstr("*creep changes this material"));
  EXPECT_THAT(error_of(elastic_steel + "*Plastic, scalestress=2\n250, 0\n"), HasSubstr("\"scalestress\""));
  EXPECT_THAT(error_of(elastic_steel + "*Plastic, dependencies=1\n250, 0, 20, 1\n"), HasSubstr("dependencies=1"));
}

TEST(CalibrationCards, LaterStepsContactsAndMaterialsAreNotTheMaterials) {
  for (const char* rest :
       {"*Step\n*Visco\n1, 10\n*End Step\n",
        "*Surface Interaction, name=glue\n*Cohesive Behavior\n*Damage Initiation, criterion=maxs\n1, 1, 1\n",
        "*Expansion\n1e-5\n*Material, name=rubber\n*Hyperelastic\n1, 1\n*Mullins Effect\n"})
    EXPECT_EQ(read(plastic_steel + rest).stresses.at(0).at(0), 250e6) << rest;
}

TEST(CalibrationCards, QuotedNamesCanBeChosen) {
  const std::string deck = plastic_steel + "*Material, name=\"Steel 1\"\n*Elastic\n1e5, 0.3\n*Plastic\n100, 0\n" +
                           "*Material, name=\"Steel 1, aged\"\n*Elastic\n3e5, 0.3\n*Plastic\n100, 0\n";
  EXPECT_EQ(read(deck, "Steel 1").modulus, 100e9);
  EXPECT_EQ(read(deck, "steel 1, AGED").modulus, 300e9);
}

TEST(CalibrationCards, LogInterpolationIsAnOptionOfTheKeyword) {
  const std::string data =
      "1,7e-9,2e5,0.3\n0,0,9,0,1\n*DEFINE_TABLE\n9\n0.01\n100\n*DEFINE_CURVE\n10\n0,200\n*DEFINE_CURVE\n11\n0,300\n";
  EXPECT_FALSE(read("*MAT_024\n" + data).rates_are_logarithmic);
  for (const char* keyword :
       {"*MAT_024_LOG_INTERPOLATION\n", "*MAT_PIECEWISE_LINEAR_PLASTICITY_LOG_INTERPOLATION_TITLE\nsteel\n"}) {
    const Card card = read(keyword + data);
    EXPECT_TRUE(card.rates_are_logarithmic);
    EXPECT_EQ(card.rates, (Values{0.01, 100}));
  }
}

TEST(CalibrationCards, NothingAfterTheEndIsRead) {
  EXPECT_EQ(read("*MAT_024\n1,7e-9,2e5,0.3,250\n*END\n*MAT_024\n2,7e-9,1e5,0.3,250\n").modulus, 200e9);
  EXPECT_EQ(read(written(steel_card(), "card.rad") + "/END\n/FAIL/JOHNSON/1\n").modulus, 200e9);
  EXPECT_EQ(read("*Part, name=a\n*End Part\n" + plastic_steel).modulus, 200e9);
}

TEST(CalibrationCards, RadiossDecksNameWhatCannotBeRead) {
  std::string text = written(steel_card(), "card.rad");
  EXPECT_THAT(complaint([&] { (void)read_card(file_with("card.rad", text), system_of("m-kg-s"), ""); }),
              HasSubstr("in Mg, mm and s, but"));
  EXPECT_THAT(error_of(text.substr(0, text.find("/FUNCT"))), HasSubstr("no /FUNCT/1"));
  text.insert(text.find("0.3\n") + 3, std::string(17, ' ') + "0.2");
  EXPECT_THAT(error_of(text), HasSubstr("Eps_p_max"));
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
  EXPECT_THAT(error_of("*MAT_024\n1,7e-9,2e5,0.3,250,0,0.4\n"), HasSubstr("line 2: FAIL"));
  EXPECT_THAT(error_of("*MAT_024\n1,7e-9,2e5,0.3,250\n40,5\n"), HasSubstr("VP"));
  EXPECT_THAT(error_of("*MAT_024\n1,7e-9,&young,0.3,250\n"), HasSubstr("E is \"&young\""));
  EXPECT_THAT(error_of("*MAT_024\n1,7e-9,2e5,0.3\n0,0,9\n"), HasSubstr("no *DEFINE_CURVE 9"));
  EXPECT_THAT(error_of("*MAT_024\n1,7e-9,2e5,0.3,250\n*MAT_024\n2,7e-9,2e5,0.3,250\n"),
              HasSubstr("1, 2 with material.id"));
  EXPECT_THAT(error_of(elastic_steel + "*Plastic, hardening=kinematic\n250, 0\n"), HasSubstr("hardening=kinematic"));
  EXPECT_THAT(error_of(elastic_steel + "*Plastic\n250, 0, 20\n200, 0, 300\n"), HasSubstr("temperature"));
}

}  // namespace
}  // namespace lamina::test
