#include "core/files.h"
#include "core/forward_model.h"
#include "core/random.h"
#include "core/result_folder.h"
#include "core/table.h"
#include "tests/support.h"

namespace lamina::test {
namespace {

TEST(CoreUnits, EngineersSpellingsGiveTheirDefinedValues) {
  EXPECT_NEAR(parse_quantity("300 mm/min", units::speed), 0.005, 1e-15);
  EXPECT_NEAR(parse_quantity("217 °C", units::temperature), 490.15, 1e-9);
  EXPECT_NEAR(parse_quantity("30 ksi", units::stress), 30e3 * 0.45359237 * 9.80665 / (0.0254 * 0.0254), 1);
  EXPECT_NEAR(parse_quantity("5 N/mm²", units::stress), 5e6, 1e-6);
  EXPECT_NEAR(parse_quantity("2KN", units::force), 2e3, 1e-9);
  EXPECT_NEAR(parse_quantity("20 W/mK", units::conductivity), 20, 1e-12);
}

TEST(CoreUnits, NoUnitIsGuessed) {
  for (const char* text : {"5", "5 s/m", "5 N", "5,2 mm/s", "nan mm/s", "5 2 mm/s"}) {
    EXPECT_NE(complaint([&] { (void)parse_quantity(text, units::speed); }), "") << text;
  }
}

TEST(CoreCase, ErrorsNameTheLineTheKeyAndTheRemedy) {
  const auto error_of = [](std::string_view toml) {
    return complaint([&] { (void)tensile_case("").with_toml(toml, "a.toml"); });
  };
  EXPECT_EQ(error_of("[specimen]\nwidht = '1 mm'"),
            "a.toml:2: specimen.widht: unknown key; did you mean specimen.width?");
  EXPECT_THAT(error_of("specimen.width = 10"), HasSubstr("has no unit"));
  EXPECT_THAT(error_of("specimen.width = '10 MPa'"), HasSubstr("not a unit of length"));
  EXPECT_THAT(error_of("specimen.width = '-1 mm'"), HasSubstr("must be above 0"));
  EXPECT_THAT(error_of("seed = 1\nseed = 2"), HasSubstr("a.toml:2"));
}

TEST(CoreCase, WrittenCaseGivesTheSameCaseAgain) {
  Random random(3);
  for (int trial = 0; trial < 20; ++trial) {
    const Case input =
        thermal_case("wall_2d_window", {"deposit.material=in718", "output.probes.a \"b\"=['1 mm', '0 mm']"})
            .with({{"beam.power", random.uniform(1, 1e3)}, {"beam.radius", random.uniform(1e-4, 1e-2)}});
    const Case again = thermal_case("").with_toml(input.to_toml(), "case.toml");
    EXPECT_THAT(again.differences(input), testing::IsEmpty());
    EXPECT_EQ(again.value("beam.radius"), input.value("beam.radius"));
  }
}

TEST(CoreCase, NamedAndEmptyTablesAreReadAndWritten) {
  const Key low = Key::quantity("stress.clamps.*.low", units::length, "");
  const Key enabled = Key::of_kind(Key::Kind::flag, "stress.enabled", "");
  const Schema schema({{enabled, low}});
  const auto read = [&](std::string_view toml) { return Case(schema).with_toml(toml, "a.toml"); };
  const Case input = read(read("[stress.clamps.'left end']\nlow = '2 mm'").to_toml());
  ASSERT_EQ(input.members(low).size(), 1U);
  EXPECT_EQ(low.member(input.members(low)[0].name), "left end");
  EXPECT_EQ(input.number(input.members(low)[0]), 0.002);
  EXPECT_THAT(complaint([&] { (void)read("stress.clamps.a.lov = 1"); }),
              HasSubstr("did you mean stress.clamps.a.low?"));
  EXPECT_THAT(complaint([&] { (void)read("stress.clamps.low = 1"); }), HasSubstr("unknown key"));
  EXPECT_TRUE(read(read("[stress]").to_toml()).flag(enabled));
}

TEST(CoreRandom, FollowsThePublishedSplitMix64Sequence) {
  Random random(1234567);
  EXPECT_EQ(random.bits(), 6457827717110365317U);
  EXPECT_EQ(random.bits(), 3203168211198807973U);
}

TEST(CoreTable, NamesStayTextAndGapsStayEmpty) {
  EXPECT_EQ(to_csv({{"=1+1", units::length, {0.002, NAN}}, {"a,b", units::number, {1, 2}}}),
            "'=1+1_mm,\"a,b\"\n2,1\n,2\n");
}

TEST(CoreResults, EarlierResultsSurviveARunThatFails) {
  const auto folder = scratch() / "results";
  const auto run = [&](std::string_view text, bool overwrite, bool ends) {
    ResultFolder results(folder, {{"a.csv"}, overwrite});
    write_file(results.draft() / "a.csv", text);
    if (ends) results.commit();
  };
  run("old", false, true);
  write_file(folder / "notes.txt", "mine");
  EXPECT_THAT(complaint([&] { run("refused", false, true); }), HasSubstr("--overwrite"));
  run("never committed", true, false);
  EXPECT_EQ(read_file(folder / "a.csv", 100), "old");

  run("new", true, true);
  EXPECT_EQ(read_file(folder / "a.csv", 100), "new");
  EXPECT_EQ(read_file(folder / "notes.txt", 100), "mine");
}

TEST(CoreOnRanks, EveryRankGetsEveryResponseInOrder) {
  struct Square final : ForwardModel {
    Response run(const Parameters& p, const Communicator& /*communicator*/) override {
      return p[0].value < 0 ? Response{{}, "negative"} : Response{{p[0].value * p[0].value}, ""};
    }
  } model;
  const auto responses = run_all(model, {{{"x", 3}}, {{"x", -1}}}, Communicator::world());
  EXPECT_EQ(responses[0].values, Values{9});
  EXPECT_EQ(responses[1].failure, "negative");
}

TEST(CoreOnRanks, AnErrorOnOneRankReachesAll) {
  const Communicator world = Communicator::world();
  const auto fail_on_last = [&] {
    if (world.rank() == world.size() - 1) throw input_error("only here");
  };
  EXPECT_EQ(complaint([&] { world.together(fail_on_last); }), "only here");
}

}  // namespace
}  // namespace lamina::test
