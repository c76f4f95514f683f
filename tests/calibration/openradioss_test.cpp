// The cards in OpenRadioss, which runs card.rad and, through its converter, card.k.

#include <fmt/format.h>

#include <algorithm>

#include "calibration/cards/rate_law.h"
#include "core/table.h"
#include "tests/calibration/openradioss.h"
#include "tests/calibration/steel_cards.h"

namespace lamina::test {
namespace {

using namespace calibration;

class OpenRadioss : public testing::Test {
protected:
  void SetUp() override {
    if (!has_openradioss()) GTEST_SKIP() << "LAMINA_OPENRADIOSS is not set";
  }
};

/// Each card in both formats, and as card.rad in units that are not the model's.
std::vector<CardFile> files_of(const std::vector<Card>& cards) {
  std::vector<CardFile> files;
  for (const Card& card : cards)
    files.insert(files.end(), {{card, "card.k"}, {card, "card.rad"}, {card, "card.rad", "mm-kg-ms"}});
  for (std::size_t i = 0; i < files.size(); ++i) files[i].card.id = static_cast<long>(i) + 1;
  return files;
}

/// A card of the steel, and the factor that it must put on the steel's curve at each rate.
struct RateCard {
  Card card;
  std::function<double(double)> factor;
};

RateCard table_card(const std::string& name, const Values& rates, const Values& factors) {
  Values logarithms;
  for (const double rate : rates) logarithms.push_back(std::log(rate));
  const auto factor = [=](double rate) { return interpolate(logarithms, factors, std::log(rate)); };
  RateCard result{steel_card(rates, factor), factor};
  result.card.name = name;
  return result;
}

RateCard law_card(RateLaw (*fit)(const Card&, double), const std::function<double(double)>& factor) {
  Card card = steel_card({1e-3, 0.1, 1}, factor);
  const RateLaw law = fit(card, 0.2);
  card.name = law.name;
  return {with_rate_law(card, law), factor};
}

/// Expects each card's stress within 0.5 % from a plastic strain of 0.2 % on; that of card.k only after `dyna_delay`.
void expect_stresses(const std::vector<RateCard>& cards, double rate, double dyna_delay = 0) {
  std::vector<Card> plain;
  std::ranges::transform(cards, std::back_inserter(plain), &RateCard::card);
  const auto files = files_of(plain);
  const auto elements = pull_in_openradioss(files, 0.1, rate);
  for (std::size_t k = 0; k < files.size(); ++k) {
    const auto& [times, strains, stresses, is_deleted, extensions] = elements[k];
    Values errors;
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (strains[i] > 0.002 && (files[k].format != "card.k" || times[i] > dyna_delay))
        errors.push_back(std::abs(stresses[i] / (cards[k / 3].factor(rate) * voce_steel(strains[i])) - 1));
    }
    const std::string what =
        fmt::format("{} as {} in {} at {:g}/s", files[k].card.name, files[k].format, files[k].units, rate);
    ASSERT_GT(errors.size(), times.size() / 2) << what;
    testing::Test::RecordProperty(what, fmt::format("{:.3f} %", 100 * std::ranges::max(errors)));
    EXPECT_LT(std::ranges::max(errors), 0.005) << what;
  }
}

TEST_F(OpenRadioss, TablesHoldFromATenthOfTheSlowestRateToAThousandTimesTheFastest) {
  const std::vector<RateCard> cards{{steel_card(), [](double) { return 1; }},
                                    table_card("*Three, $rates &more", {1e-3, 0.1, 10}, {1, 1.08, 1.3}),
                                    table_card("/No negative logarithm", {2, 10}, {1, 1.1})};
  for (const double rate : {1e-4, 4.0, 1e4}) expect_stresses(cards, rate);
}

// The converter of card.k filters the rate at 10 kHz, whose time constant is 16 µs.
TEST_F(OpenRadioss, RateLawsAndImpactTablesHoldOnceTheRateIsFiltered) {
  const std::vector<RateCard> cards{
      law_card(fit_cowper_symonds, cowper_symonds_factor),
      law_card(fit_johnson_cook, [](double rate) { return johnson_cook_factor(std::max(rate, 1e-3)); }),
      table_card("Impact", {1e-3, 400}, {1, 1.4})};
  for (const double rate : {1e-4, 0.3}) expect_stresses(cards, rate);
  expect_stresses(cards, 400, 64e-6);
}

TEST_F(OpenRadioss, BrittleElementsAreDeletedAtTheirStrength) {
  Card elastic = steel_card();
  tabulate({[](double) { return 280e6; }}, 0.001, elastic);
  elastic.failure_stress = 280e6;
  Card yielding = steel_card();
  yielding.failure_strain = 0.002;
  yielding.failure_stress = voce_steel(0.002);
  const auto files = files_of({elastic, yielding, steel_card()});
  const auto elements = pull_in_openradioss(files, 0.005, 0.01);
  for (std::size_t k = 0; k < files.size(); ++k) {
    const Card& card = files[k].card;
    SCOPED_TRACE(fmt::format("material {} as {}", card.id, files[k].format));
    EXPECT_EQ(elements[k].is_deleted, card.failure_stress > 0);
    if (card.failure_stress == 0) continue;
    const double reached = std::ranges::max(elements[k].stresses) / card.failure_stress;
    RecordProperty(fmt::format("material {}", card.id), fmt::format("{:.4f}", reached));
    EXPECT_NEAR(reached, 1, 0.01);
    EXPECT_EQ(elements[k].stresses.back(), 0);
    EXPECT_NEAR(std::ranges::max(elements[k].plastic_strains), card.failure_strain, 2e-4);
  }
}

}  // namespace
}  // namespace lamina::test
