#include "core/table.h"
#include "tests/support.h"
#include "workflows/tensile/commands.h"

namespace lamina::test {
namespace {

/// A synthetic export of a bar of 50 × 10 × 4 mm whose yield curve is Voce's, solved in closed form.
struct Export {
  double modulus = 70e3, yield = 200, saturation = 120, rate = 25;  // in MPa
  double noise = 0;                                                 // in N
  double toe = 0;                                                   // in mm
  double seconds = 60;
  std::uint64_t seed = 0;
  double last_plastic_strain = 0.06;

  [[nodiscard]] double stress(double p) const { return yield + saturation * (1 - std::exp(-rate * p)); }

  [[nodiscard]] std::string write(const std::string& name = "synthetic.csv") const {
    Values travel{0};
    Values force{0};
    for (const double share : evenly_spaced(-0.05, 1, 2100)) {
      const double p = last_plastic_strain * std::max(share, 0.0);
      const double cauchy = stress(p) * std::min(1.0, 1 + 19.9 * share);
      const double elastic = cauchy / modulus * std::exp(0.4 * cauchy / modulus);
      travel.push_back(50 * std::expm1(elastic + p));
      force.push_back(40 * modulus * elastic * std::exp(-elastic - p));
    }
    Random random(seed);
    std::string text = "Width,10,mm\nThickness,4,mm\nGauge length,50,mm\nTime (s),Extensometer (mm),Force (N)\n";
    for (const double share : evenly_spaced(0, 1, 600)) {
      const double u = travel.back() * share * share;
      const double f = interpolate(travel, force, u);
      text += fmt::format("{},{},{}\n", seconds * share * share, u + toe * (1 - std::exp(-f / 100)),
                          f + noise * random.normal());
    }
    return file_with(name, text);
  }
};

Result calibrate(const std::vector<std::string>& files, std::vector<std::string> settings = {},
                 const Communicator& ranks = Communicator::self()) {
  settings.push_back(fmt::format("measurement.files=['{}']", fmt::join(files, "', '")));
  return tensile::calibrate(tensile_case("", settings), {.ranks = ranks});
}

double value_of(const Result& result, const char* name) { return result.summary.at("parameters").at(name).at("value"); }

/// A model around the default export, trained once.
const std::string& model() {
  static const std::string folder = [] {
    const Case input = tensile_case(
        "", {"measurement.files=" + Export{.noise = 30}.write(), "calibration.law=voce", "training.simulations=3000"});
    (void)tensile::train(input, {.folder = scratch() / "inverse"});
    return "calibration.model=" + (scratch() / "inverse").string();
  }();
  return folder;
}

TEST(WorkflowOnRanks, CalibrationChoosesTheLawAndRecoversItThroughNoiseAndToe) {
  const Result result = calibrate({Export{.noise = 10, .toe = 0.05}.write()}, {}, Communicator::world());
  EXPECT_EQ(result.summary["law"], "voce");
  EXPECT_NEAR(value_of(result, "elastic_modulus"), 70e3, 200);
  EXPECT_NEAR(value_of(result, "yield"), 200, 0.3);
  EXPECT_NEAR(value_of(result, "saturation"), 120, 0.5);
  EXPECT_NEAR(value_of(result, "rate"), 25, 0.3);
}

TEST(WorkflowCalibration, IntervalsHoldTheTruthOn200NoisyCurves) {
  for (const std::string method : {"least-squares", "network"}) {
    std::map<std::string, Values> errors;
    std::map<std::string, Values> widths;
    for (std::uint64_t seed = 1; seed <= 200; ++seed) {
      Random random(seed);
      // Materials and lengths from all over the family that the network learned.
      const double scale = random.uniform(0.7, 1.3);
      const Export truth{70e3 * random.uniform(0.8, 1.2),
                         200 * scale * random.uniform(0.96, 1.04),
                         120 * scale * random.uniform(0.9, 1.1),
                         random.uniform(20, 30),
                         30,
                         0.02,
                         60,
                         seed,
                         random.uniform(0.04, 0.08)};
      const Result result =
          calibrate({truth.write()}, {"calibration={law='voce', until='peak', method='" + method + "'}", model()});
      for (const auto& [name, value] : {std::pair("elastic_modulus", truth.modulus),
                                        {"yield", truth.yield},
                                        {"saturation", truth.saturation},
                                        {"rate", truth.rate}}) {
        errors[name].push_back(std::abs(value_of(result, name) - value));
        widths[name].push_back(result.summary["parameters"][name]["high"].get<double>() - value_of(result, name));
      }
    }
    for (auto& [name, error] : errors) {
      const double held =
          std::inner_product(error.begin(), error.end(), widths[name].begin(), 0.0, std::plus{}, std::less{}) / 200;
      std::ranges::sort(error);
      std::ranges::sort(widths[name]);
      std::cout << fmt::format("{}, {}: held {:.1f} %, width {:.2f} of the spread\n", method, name, 100 * held,
                               widths[name][100] / error[189]);
      EXPECT_THAT(held, testing::AllOf(testing::Ge(0.9), testing::Le(0.99))) << method << " " << name;
      EXPECT_LE(widths[name][100], 1.5 * error[189]) << method << " " << name;
    }
  }
}

TEST(WorkflowCalibration, CurvesThatTheNetworkDoesNotKnowGoToLeastSquares) {
  EXPECT_EQ(calibrate({Export{.yield = 240, .saturation = 145, .noise = 30}.write()}, {model()}).summary["method"],
            "network-refined");
  const Result strong = calibrate({Export{.yield = 500, .noise = 30}.write()}, {model()});
  EXPECT_EQ(strong.summary["method"], "least-squares");
  EXPECT_THAT(strong.report.notes, testing::Contains(HasSubstr("The network was not used")));
  const std::vector<std::string> other_size{model(), "measurement.gauge_length=80mm"};
  EXPECT_THAT(calibrate({Export{}.write()}, other_size).report.notes, testing::Contains(HasSubstr("another geometry")));
  EXPECT_THAT(complaint([&] {
                (void)calibrate({Export{}.write()}, {other_size[0], other_size[1], "calibration.method=network"});
              }),
              HasSubstr("cannot be used"));
}

TEST(WorkflowCalibration, PapersProblemNeedsAtMost40Runs) {
  const auto exact = reference("abs_bar_curve");
  const std::string file = file_with(
      "abs.csv", to_csv({{"displacement_mm", units::number, exact[0]}, {"force_N", units::number, exact[1]}}));
  const Case input =
      tensile_case("abs_bar", {"measurement.files=" + file, "material.hardening={law='quadratic-root'}"});
  const Result result = tensile::calibrate(input, {});
  EXPECT_LE(result.summary["simulations"], 40);
  EXPECT_NEAR(value_of(result, "a"), 52514, 200);
  EXPECT_NEAR(value_of(result, "b"), -4056.63, 15);
  EXPECT_NEAR(value_of(result, "c"), 11.231, 0.05);
  EXPECT_NEAR(value_of(result, "d"), 539.29, 1.5);
}

TEST(WorkflowCalibration, CalculixsNeckingCurveGivesItsYieldCurveBack) {
  const Case input = tensile_case(
      "necking_bar", {"measurement={files='" LAMINA_SOURCE "/tests/reference/necking_bar_curve.csv', extension='1'}",
                      "material={poisson_ratio=0.29}"});
  const Result result = tensile::calibrate(input, {});
  EXPECT_LT(result.summary["rms_error_percent_of_peak"], 0.5);
  const Result again = tensile::simulate(
      changed(input, {"material={units='mm-t-s'}", "material.file=" + file_with("card.k", result.files.at("card.k"))}),
      {});
  const Values strains = again.input.numbers(again.input.schema().at("material.hardening.plastic_strains"));
  const Values stresses = again.input.numbers(again.input.schema().at("material.hardening.stresses"));
  for (const double p : {0.02, 0.1, 0.3, 0.6})
    EXPECT_NEAR(interpolate(strains, stresses, p) / 1e6 / (715 - 265 * std::exp(-16.93 * p) + 129.24 * p), 1, 0.02)
        << p;
}

TEST(WorkflowCalibration, CardsReadBackGiveTheFittedCurve) {
  for (const std::string& file :
       {Export{.noise = 10}.write(), std::string(LAMINA_SOURCE "/inputs/curves/synthetic_steel.csv")}) {
    const Result result = calibrate({file});
    const auto fit = columns_of(result.files.at("fit.csv"));
    const Case fitted = tensile_case("").with_toml(result.files.at("fitted.toml"), "fitted.toml");
    for (const char* name : {"card.k", "card.inp"}) {
      const Case input =
          changed(fitted, {"material={units='mm-t-s'}", "material.file=" + file_with(name, result.files.at(name))});
      const auto curve = columns_of(tensile::simulate(input, {}).files.at("curve.csv"));
      EXPECT_LT(largest_gap(fit[4], fit[6], curve[0], curve[1]), 1e-3 * std::ranges::max(fit[6])) << name << file;
    }
  }
}

TEST(WorkflowOnRanks, ReplicatesShareACardAndOtherMaterialsNeedEach) {
  const Communicator world = Communicator::world();
  const std::string weak = Export{.yield = 198}.write("weak.csv");
  EXPECT_NEAR(value_of(calibrate({weak, Export{.yield = 202}.write()}, {"calibration.law=voce"}, world), "yield"), 200,
              0.3);
  const std::vector<std::string> two{weak, Export{.yield = 400}.write("strong.csv")};
  EXPECT_THAT(complaint([&] { (void)calibrate(two, {}, world); }), HasSubstr("--each"));
  const Result each = calibrate(two, {"calibration.each=true"}, world);
  EXPECT_NEAR(each.summary["cards"][1]["parameters"]["yield"]["value"], 400, 0.5);
  EXPECT_TRUE(each.files.contains("cards/strong_csv/card.k"));
}

TEST(WorkflowCalibration, TestsAtTwoSpeedsGiveARateTable) {
  const Result result = calibrate({Export{.yield = 240, .seconds = 0.6}.write("fast.csv"), Export{}.write()});
  EXPECT_NEAR(
      result.summary["strain_rates_per_s"][1].get<double>() / result.summary["strain_rates_per_s"][0].get<double>(),
      100, 2);
  EXPECT_THAT(result.files.at("card.k"), HasSubstr("*DEFINE_TABLE"));
}

}  // namespace
}  // namespace lamina::test
