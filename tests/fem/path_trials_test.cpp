#include "tests/fem/path_jobs.h"

// Lengths, times and layers are summed from the files by a script that shares nothing with the readers.
namespace lamina::test {
namespace {

const std::string trials = LAMINA_SOURCE "/tests/trials/deposition/";

Case trial(const std::string& name, const std::vector<std::string>& settings = {}) {
  return changed(thermal_case("").with_file(trials + name), settings);
}

/// The length in mm, the time and the layers.
void expect_path(const Case& input, double length, double seconds, std::size_t layers) {
  const thermal::Process process(input);
  double sum = 0;
  for (const thermal::Pass& pass : process.path.passes()) sum += pass.length();
  EXPECT_NEAR(1e3 * sum, length, 2e-4 * length);
  EXPECT_NEAR(process.path.end_time(), seconds, 2e-4 * seconds);
  EXPECT_EQ(process.path.layers().size(), layers);
}

TEST(ThermalPath, TrialsAreReadAsTheirMachinesReadThem) {
  expect_path(trial("cone40.toml"), 8016.65, 679.107, 25);
  EXPECT_EQ(thermal::Process(trial("hoop.toml")).path.layers().size(), 1);
  expect_path(trial("overhang.toml", {"path.file=" + trials + "end_marker.inp"}), 10, 1, 1);
  expect_path(trial("overhang.toml", {"path.file=" + trials + "time_jitter.inp"}), 10, 2, 1);
  const Case dwell = job_with("a", "", {"path.file=" + trials + "named_dwell.gcode"});
  EXPECT_THAT(complaint([&] { passes_of(dwell); }), HasSubstr("named_dwell.gcode:7"));
  expect_path(changed(dwell, {"path.dwell_unit=s"}), 41, 2.05 + 3 + 0.05 + 2.05 + 1.5, 2);
}

TEST(MeasuredPaths, RunWithNoEdit) {
  const char* const folder = std::getenv("LAMINA_MEASURED");
  if (folder == nullptr || *folder == 0) GTEST_SKIP() << "LAMINA_MEASURED is not set";
  const auto file = [&](const char* name) { return fmt::format("path.file={}/paths/{}", folder, name); };
  expect_path(trial("overhang.toml", {file("ornl_first_layers.inp")}), 1639.08, 195.9, 2);
  expect_path(trial("overhang.toml",
                    {"path={}", file("hourglass.txt"), "beam.power=2kW", "deposit.layer_height=0.76mm",
                     "substrate.size=['140 mm', '140 mm', '12 mm']", "substrate.origin=['0 mm', '0 mm', '0.76 mm']"}),
              124200, 8281, 131);
  // Seven lines and six half circles of twelve chords in each layer, and a wait of a minute after it.
  const double layer = 2 * 247.3 + 5 * 245.6 + 72 * 0.44379;
  expect_path(
      trial(
          "overhang.toml",
          {("path={axes='XVW', on_codes=['G441'], off_codes=['G442'], power_code='G910 E', power_unit='W', "
            "ignore_codes=['G65', 'G460', 'G461', 'G68.2', 'G53.1'], height_marks='bead-bottom', travel_time='none'}"),
           file("nist_hot_wire.eia"), "beam.power=3025W", "deposit.layer_height=2mm",
           "substrate.size=['300 mm', '80 mm', '20 mm']", "substrate.origin=['-150 mm', '75 mm', '151 mm']"}),
      13 * layer, 13 * (layer / 490 * 60 + 60), 13);
}

}  // namespace
}  // namespace lamina::test
