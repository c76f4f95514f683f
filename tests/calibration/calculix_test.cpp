// What CalculiX makes of the parts of card.inp that only Abaqus knows.

#include <fmt/format.h>

#include <cstdlib>

#include "calibration/cards/rate_law.h"
#include "core/choice.h"
#include "core/files.h"
#include "tests/calibration/model_cards.h"
#include "tests/support.h"

namespace lamina::test {
namespace {

using namespace calibration;

std::string inp_of(const Card& card) { return choose(card_formats(), "card.inp").write(card, unit_systems().front()); }

struct Outcome {
  std::string log;
  double stress = 0;  ///< nominal; 0 if CalculiX stopped
};

/// Pulls a square of 1 mm by 0.01 mm.
Outcome pull_in_calculix(const std::string& material, std::string_view name = "LAMINA_1") {
  (void)file_with("pull.inp", fmt::format(R"(*NODE
1, 0, 0
2, 1, 0
3, 1, 1
4, 0, 1
*ELEMENT, TYPE=CPS4, ELSET=BODY
1, 1, 2, 3, 4
*NSET, NSET=GRIP
2, 3
{}*SOLID SECTION, ELSET=BODY, MATERIAL={}
1.
*BOUNDARY
1, 1, 2
4, 1, 1
*STEP, NLGEOM
*STATIC
0.1, 1., 1e-5, 0.1
*BOUNDARY
GRIP, 1, 1, 0.01
*NODE PRINT, NSET=GRIP, TOTALS=ONLY
RF
*END STEP
)",
                                          material, name));
  const int status = std::system(fmt::format("cd '{}' && ccx pull >pull.log 2>&1", scratch().string()).c_str());
  Outcome outcome{read_file(scratch() / "pull.log", 1'000'000)};
  if (status != 0) return outcome;
  const std::string forces = read_file(scratch() / "pull.dat", 1'000'000);
  outcome.stress = 1e6 * std::stod(forces.substr(forces.find('\n', forces.rfind("total force"))));
  return outcome;
}

/// At 1 % strain the steel is at 323.5 MPa, with a plastic strain of 0.83 %.
const double nominal_stress = voce_steel(0.0083) / 1.01;

TEST(CalibrationCalculix, StopsOnRatesRatherThanTakeOneCurveForAll) {
  const Card card = steel_card({1e-3, 1, 100}, johnson_cook_factor);
  for (const Card& each :
       {card, with_rate_law(card, fit_cowper_symonds(card, 0.2)), with_rate_law(card, fit_johnson_cook(card, 0.2))}) {
    const Outcome outcome = pull_in_calculix(inp_of(each));
    EXPECT_EQ(outcome.stress, 0);
    EXPECT_THAT(outcome.log, HasSubstr("*ERROR reading *PLASTIC"));
  }
}

TEST(CalibrationCalculix, RunsTheSlowestCurveOfARateCardThatIsCutAsItSays) {
  Card card = steel_card({1e-3, 1}, johnson_cook_factor);
  card.name = "Steel 1";
  const std::string text = inp_of(card);
  EXPECT_NEAR(pull_in_calculix(text.substr(0, text.find("*PLASTIC, RATE=")), "STEEL_1").stress / nominal_stress, 1,
              0.005);
}

TEST(CalibrationCalculix, StopsOnHillsRatiosAndRunsADuctileCardWithoutFailure) {
  Card card = steel_card();
  card.ratios = {1.1, 1, 1, 1, 1};
  EXPECT_EQ(pull_in_calculix(inp_of(card)).stress, 0);
  EXPECT_NEAR(pull_in_calculix(inp_of(with_damage(steel_card()))).stress / nominal_stress, 1, 0.005);
}

TEST(CalibrationCalculix, DoesNotFailABrittleCardWhichSaysSo) {
  Card card = steel_card();
  card.failure_strain = 0.002;
  card.failure_stress = voce_steel(0.002);
  EXPECT_NEAR(pull_in_calculix(inp_of(card)).stress / nominal_stress, 1, 0.005);
  EXPECT_THAT(inp_of(card), HasSubstr("CalculiX does NOT"));
}

}  // namespace
}  // namespace lamina::test
