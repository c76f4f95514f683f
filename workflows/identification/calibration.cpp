#include "workflows/identification/calibration.h"

#include "core/gather_records.h"
#include "workflows/command.h"
#include "workflows/identification/calibration_report.h"
#include "workflows/identification/tests_report.h"
#include "workflows/tensile/schema.h"

namespace lamina::tensile {
namespace {

/// A name for the test's folder that no other has.
std::string folder_of(const MeasuredTests& tests, std::size_t index) {
  const auto plain = [](const PreparedTest& test) {
    std::string name = test.record.name;
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c < 128; }, '_');
    return name;
  };
  const std::string name = plain(tests[index]);
  return std::ranges::count(tests, name, plain) == 1 ? name : fmt::format("{}.{}", name, index + 1);
}

}  // namespace

Result calibrate_together(const Case& input, const MeasuredTests& tests, const InverseModel* model, const Job& job) {
  const Stopwatch watch;
  Result result(input);
  result.report.title = input.has(keys::card_name) ? "Material card: " + input.text(keys::card_name) : "Material card";
  require_sound(tests);
  const std::vector<MeasuredTests> speeds = group_by_speed(tests);
  Case shared = input;
  if (speeds.size() > 1) {
    // A card has one modulus, and a neck strains faster than the test.
    shared = input.with({{calibration::keys::modulus.name, mean_of(tests, &PreparedTest::modulus)}})
                 .with(keys::until, {"peak"}, "the speeds");
    result.report.notes.push_back(fmt::format(
        "The tests ran at {} speeds, which give a table over strain rate. Each is fitted to its peak.", speeds.size()));
  }
  std::vector<Calibrated> groups;
  for (const MeasuredTests& group : speeds) groups.push_back({group, identify(shared, group, model, job)});
  if (groups.size() == 1) add_failure_strain(input, groups.front(), job);
  const Parameters& sizes = groups.front().found.sizes;
  describe_tests(sizes.empty() || input.flag(keys::each) ? tests : read_tests(input.with(sizes)), result);
  result.summary["seconds"]["simulate"] = seconds_of(watch, job);
  describe_calibration(groups, result);
  return result;
}

Result calibrate_each(const Case& input, const MeasuredTests& tests, const InverseModel* model, const Job& job) {
  NumberedRecords<Json> own;
  Progress progress = job.progress("fitting each curve");
  share_jobs(tests.size(), job.ranks, progress, [&](std::size_t index) {
    Json& entry = own[index] = Json::object();
    try {
      Result one = calibrate_together(input, {tests[index]}, model, {});
      add_common_files(one);
      one.files.erase("case.toml");
      entry.update({{"summary", one.summary}, {"files", one.files}});
    } catch (const Error& error) {
      entry["failure"] = error.what();
    }
  });
  NumberedRecords<Json> entries = gather_records(std::move(own), job.ranks);

  Result result(input);
  result.report.title = "Material cards";
  describe_tests(tests, result);
  post::TextTable table{"Cards", {"folder", "law", "method", "RMS error", "trust"}, {}};
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const std::string folder = "cards/" + folder_of(tests, i);
    if (entries[i].contains("failure")) {
      result.summary["cards"].push_back({{"name", tests[i].record.name}, {"failure", entries[i]["failure"]}});
      result.report.cautions.push_back(entries[i]["failure"]);
      result.failure = fmt::format("not every curve gave a card: {}", result.report.cautions.back());
      continue;
    }
    Json& summary = entries[i]["summary"];
    for (const auto& [name, text] : entries[i]["files"].items())
      result.files[fmt::format("{}/{}", folder, name)] = text;
    table.rows.push_back({folder, summary["law"], summary["method"],
                          fmt::format("{:.2g} %", summary["rms_error_percent_of_peak"].get<double>()),
                          summary["trust"]});
    if (summary["trust"] != "good")
      (summary["trust"] == "poor" ? result.report.faults : result.report.cautions)
          .push_back(fmt::format("The card in {} is {}.", folder, summary["trust"].get<std::string>()));
    summary.erase("specimens");
    summary.update({{"name", tests[i].record.name}, {"folder", folder}});
    result.summary["cards"].push_back(summary);
  }
  if (table.rows.empty()) throw input_error("{}", entries[0]["failure"].get<std::string>());
  result.report.answer.push_back(
      fmt::format("{} of {} curves gave a card. Each has its own report, in cards/.", table.rows.size(), tests.size()));
  result.report.parts.emplace_back(table);
  return result;
}

}  // namespace lamina::tensile
