#include "tests/fem/deposition.h"

namespace lamina::test {
namespace {

Case short_wall() {
  return thermal_case(
      "wall_2d",
      {"end_time=52s", "output={interval='0.5 s', probes={TC1=['28 mm', '-2.1 mm'], P1=['28 mm', '0.7 mm']}}"});
}

/// The wall's probes with 3 K of noise, in Celsius, by a clock that is 17 s ahead.
std::string noisy_record(Random noise) {
  static const auto probes = Deposition(short_wall()).probes;
  std::string text = "t_s;tc1_C;V;P1 (K)\n";
  for (std::size_t row = 0; row < probes[0].size(); ++row)
    text += fmt::format("{};{};12;{}\n", probes[0][row] + 17, probes[1][row] - 273.15 + 3 * noise.normal(),
                        probes[2][row] + 3 * noise.normal());
  return file_with("record.csv", text);
}

bool holds(const Result& result, const std::string& key, double truth) {
  const Json& found = result.summary["parameters"][key];
  return found["low"] <= truth && found["high"] >= truth;
}

const std::vector<std::string> unknown{"beam.absorptivity=0.5", "surroundings.convection=40W/m2K",
                                       "calibration.time_offset=17s", "calibration.vary.beam.absorptivity=[0.1, 0.9]",
                                       "calibration.vary.surroundings.convection=['0 W/m2K', '400 W/m2K']"};

TEST(WorkflowThermalCalibration, IntervalsHoldTheTrueAbsorptivityAndConvection) {
  int held = 0;
  for (int seed = 0; seed < 10; ++seed) {
    const Result result = thermal::calibrate(
        changed(changed(short_wall(), unknown), {"measurement.files=" + noisy_record(Random(seed))}), {});
    held += static_cast<int>(holds(result, "beam.absorptivity", 0.35)) +
            static_cast<int>(holds(result, "surroundings.convection", 100));
    EXPECT_FALSE(holds(result, "beam.absorptivity", 0.36));
    EXPECT_NEAR(result.summary["rms_error_K"], 3, 0.6);
    EXPECT_THAT(result.report.notes.front(), HasSubstr("\"V\""));
  }
  EXPECT_GE(held, 17);
}

TEST(WorkflowOnRanks, ThermalFitFindsTheClocksOffsetFromBothKindsOfRecord) {
  const auto pool = columns_of(Deposition(short_wall()).result.files.at("melt_pool.csv"));
  const std::string sizes = file_with("pool.csv", fmt::format("time_s,depth_um\n{},{}\n{},{}\n", pool[0][8] + 17,
                                                              1e3 * pool[3][8], pool[0][60] + 17, 1e3 * pool[3][60]));
  const Result result = thermal::calibrate(
      changed(changed(short_wall(), unknown),
              {fmt::format("measurement.files=['{}', '{}']", noisy_record(Random(1)), sizes),
               "calibration.time_offset=0s", "calibration.vary.calibration.time_offset=['0 s', '20 s']"}),
      {.ranks = Communicator::world()});
  EXPECT_NEAR(result.summary["parameters"]["calibration.time_offset"]["value"], 17, 0.05);
  EXPECT_NEAR(result.summary["parameters"]["beam.absorptivity"]["value"], 0.35, 0.005);
}

TEST(WorkflowThermalCalibration, DoubtfulRecordsAreRefused) {
  const auto error_of = [](const std::string& text) {
    return complaint([&] {
      (void)thermal::calibrate(
          changed(changed(short_wall(), unknown), {"measurement.files=" + file_with("bad.csv", text)}), {});
    });
  };
  EXPECT_THAT(error_of("time_s,TC1\n20,300.5\n21,310.5\n"), HasSubstr("needs a unit of temperature"));
  EXPECT_THAT(error_of("time,TC1_K\n20,300.5\n21,310.5\n"), HasSubstr("needs a unit of time"));
  EXPECT_THAT(error_of("time_s,TC9_K\n20,300.5\n21,310.5\n"), HasSubstr("no column is named after a probe"));
  EXPECT_THAT(error_of("time_s,TC1_K\n200,300.5\n201,310.5\n"), HasSubstr("calibration.time_offset"));
}

}  // namespace
}  // namespace lamina::test
