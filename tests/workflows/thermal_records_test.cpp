#include "core/files.h"
#include "tests/support.h"
#include "workflows/thermal/commands.h"
#include "workflows/thermal_calibration/records.h"

namespace lamina::test {
namespace {

using testing::Contains;

const std::string trials = LAMINA_SOURCE "/tests/trials/deposition/";

/// Its records are synthetic, from an absorptivity of 0.4.
Case wall_with(const std::string& record) {
  return changed(thermal_case("").with_file(trials + "cal.toml"), {"measurement.files=" + record});
}

std::vector<thermal::Record> records_in(const std::string& text, post::Report& report) {
  return thermal::read_records(wall_with(file_with("log.csv", text)), report);
}

/// A peak that cools, in °C, at five rows a second.
double reading(int row) { return std::round(100 * (20 + 90.0 * row * std::exp(-0.1 * row))) / 100; }

TEST(WorkflowThermalRecords, TimesOfDayCountFromTheFirstRow) {
  // Each passes the end of a day, or of half a day or an hour.
  for (const auto& [head, before, after] : std::vector<std::array<std::string, 3>>{
           {"Time,TC1 (°C)", "23:59:{:02}.{},{}", "00:00:{:02}.{},{}"},
           {"Datum;Zeit;TC1 (°C)", "31.12.2024;23:59:{:02},{};{},0", "01.01.2025;00:00:{:02},{};{},0"},
           {"Scan,Timestamp,TC1_C", "1,2024-12-31T23:59:{:02}.{}00Z,{}", "2,2025-01-01T00:00:{:02}.{}00Z,{}"},
           {"Time (hh:mm:ss)\tTC1 (°C)", "3/1/2024 11:59:{:02}.{} AM\t{}", "3/1/2024 12:00:{:02}.{} PM\t{}"},
           {"Date Time TC1_C", "2024/03/01 9:59:{:02}:{}00 {}", "2024/03/01 10:00:{:02}:{}00 {}"},
           {"Time,TC1_C", "59:{:02}.{},{}", "00:{:02}.{},{}"}}) {
    std::string text = "Started: 23:59:58\n" + head + "\n";
    for (int row = 0; row < 20; ++row)
      text +=
          fmt::format(fmt::runtime((row < 10 ? before : after) + "\n"), (58 + row / 5) % 60, 2 * (row % 5), 20 + row);
    post::Report report;
    const thermal::Record record = records_in(text, report).at(0);
    EXPECT_THAT(record.times, testing::Pointwise(testing::DoubleNear(1e-9), evenly_spaced(0, 3.8, 20))) << text;
    EXPECT_NEAR(record.values.back(), 39 + 273.15, 1e-9);
  }
}

TEST(WorkflowThermalRecords, FilesShareOneClock) {
  post::Report report;
  const auto records = thermal::read_records(
      wall_with(fmt::format("['{}', '{}']", file_with("b.csv", "Time,TC2_C\n00:00:01,20\n00:00:02,21\n"),
                            file_with("a.csv", "Time,TC1_C\n23:59:58,20\n23:59:59,21\n"))),
      report);
  EXPECT_THAT(records.at(0).times, testing::ElementsAre(3, 4));
  EXPECT_THAT(records.at(1).times, testing::ElementsAre(0, 1));
}

TEST(WorkflowThermalRecords, RowsWithinOneSecondOfTheClockAreSpreadOverIt) {
  std::string text = "Time,TC1_C\n";
  for (int row = 3; row < 22; ++row) text += fmt::format("14:02:{:02},{}\n", row / 5, reading(row));
  post::Report report;
  EXPECT_THAT(records_in(text, report).at(0).times,
              testing::Pointwise(testing::DoubleNear(1e-9), evenly_spaced(0, 3.6, 19)));
}

TEST(WorkflowThermalRecords, OnlyTheFalseRowsAreLeftOut) {
  const auto rows_left = [](const std::function<std::string(int)>& cell, const std::string& cause) {
    std::string text = "time_s,TC1_C,TC2_C\n";
    for (int row = 0; row < 200; ++row) text += fmt::format("{0},{1},{1}\n", row, cell(row));
    post::Report report;
    const std::size_t rows = records_in(text, report).at(1).values.size();
    if (cause.empty()) {
      EXPECT_THAT(report.cautions, testing::IsEmpty());
    } else {
      EXPECT_THAT(report.cautions, Contains(HasSubstr(cause)));
    }
    return rows;
  };
  const auto marked = [](int first, int end, const std::string& mark) {
    return [=](int row) { return row >= first && row < end ? mark : fmt::to_string(reading(row)); };
  };
  for (const char* mark : {"OVER", "OPEN", "+++++", "9.9E+37", "-9999"}) {
    EXPECT_EQ(rows_left(marked(10, 11, mark), ""), 199) << mark;
    EXPECT_EQ(rows_left(marked(10, 90, mark), ""), 120) << mark;
  }
  EXPECT_EQ(rows_left(marked(40, 50, "1372"), "saturated at 1372 °C"), 190);
  EXPECT_EQ(rows_left(marked(150, 200, "-200"), "saturated at -200 °C"), 150);
  EXPECT_EQ(rows_left(marked(40, 41, "1372"), "lone spikes"), 199);
  // 20 + 90 n exp(-n/10) is above 300 for n from 6 to 16.
  EXPECT_EQ(rows_left([](int row) { return fmt::to_string(std::min(reading(row), 300.0)); }, "saturated at 300 °C"),
            189);
  EXPECT_EQ(rows_left([](int row) { return fmt::to_string(std::round(reading(row) / 10) * 10); }, ""), 200);
}

TEST(WorkflowThermalRecords, TrialsGiveTheCleanRecordsRows) {
  post::Report report;
  const auto read = [&](const char* name) { return thermal::read_records(wall_with(trials + name), report); };
  const thermal::Record clean = read("tc.csv").at(0);
  EXPECT_THAT(read("tc_clock.csv").at(0).times, testing::Pointwise(testing::DoubleNear(1e-9), clean.times));
  EXPECT_EQ(read("tc_over.csv").at(0).times.size(), clean.times.size() - 1);
  EXPECT_THAT(report.cautions, testing::IsEmpty());
}

TEST(WorkflowThermalRecords, TheVerdictNamesTheClockOrTheReadings) {
  const Result saturated = thermal::calibrate(wall_with(trials + "tc_saturated.csv"), {});
  EXPECT_NEAR(saturated.summary["parameters"]["beam.absorptivity"]["value"], 0.4, 0.02);
  EXPECT_THAT(saturated.report.doubts(), testing::ElementsAre(HasSubstr("TC1 are saturated at 1372 °C")));

  const Result shifted = thermal::calibrate(wall_with(trials + "tc_shift.csv"), {});
  EXPECT_EQ(shifted.report.trust(), "poor");
  EXPECT_THAT(shifted.report.faults.front(), testing::ContainsRegex("clock seems to show (3|3.0.*|2.9.*) s"));

  // The two thermocouples were plugged into each other's sockets.
  std::string text = read_file(trials + "tc.csv", 10'000);
  text.replace(text.find("TC1"), 3, "tc2").replace(text.find("TC2"), 3, "tc1");
  EXPECT_THAT(thermal::calibrate(wall_with(file_with("swapped.csv", text)), {}).report.faults,
              testing::ElementsAre(HasSubstr("does not follow the records")));
}

}  // namespace
}  // namespace lamina::test
