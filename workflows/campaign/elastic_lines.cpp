#include "workflows/campaign/elastic_lines.h"

#include <ranges>

#include "core/table.h"
#include "fem/mechanics/sensitivity.h"
#include "fem/tensile/loading.h"
#include "workflows/campaign/elasticity.h"

namespace lamina::tensile {
namespace {

/// In N/m. Testing machines have 2 to 500 kN/mm.
constexpr double softest_frame = 5e5;

/// A simulated test's steepest line: reading = toe + compliance × force.
struct ElasticLine {
  double compliance = INFINITY;
  double toe = 0;
  double outer_compliance = 0;  ///< of the grips, beyond the extensometer
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ElasticLine, compliance, toe, outer_compliance)

/// A beam stiffens as it rolls inwards over its supports, which the preparation of its record takes for a toe. So it is
/// followed as far as that may look.
Case nudged(const Experiment& test) {
  const double reach = test.peak_force / test.stiffness;
  return test.specimen.with(keys::displacements.name, read_kind(test.input) == TestKind::bending
                                                          ? evenly_spaced(0.02 * reach, 0.7 * reach, 7)
                                                          : std::vector{0.02 * reach});
}

ElasticLine steepest_line(const SimulatedCurve& curve) {
  const std::vector<double>& readings = curve.readings();
  ElasticLine line{.outer_compliance = (curve.displacement[1] - readings[1]) / curve.force[1]};
  for (std::size_t k = 1; k < readings.size(); ++k) {
    const double compliance = (readings[k] - readings[k - 1]) / (curve.force[k] - curve.force[k - 1]);
    if (!(compliance > 0 && compliance < line.compliance)) continue;
    line.compliance = compliance;
    line.toe = readings[k] - compliance * curve.force[k];
  }
  return line;
}

/// A beam's stiffness goes with (thickness / span)³, so a small slip in either explains much.
std::string contradiction_of(const Experiment& test, double expected_stiffness) {
  std::string text = fmt::format(
      "{} contradicts the tension tests even before it yields: its elastic line has {} where their modulus gives {}, "
      "and no testing machine's frame explains that. No material fits both, so it was left out of the fit. Check its "
      "sizes, its sensor, and whether it is of the same batch.",
      test.name, units::stiffness.format(test.stiffness, 3), units::stiffness.format(expected_stiffness, 3));
  const Specimen beam = read_specimen(test.specimen);
  if (beam.kind != TestKind::bending) return text;
  const double ratio = std::cbrt(expected_stiffness / test.stiffness);
  return text + fmt::format(" A span of about {}, or a thickness of about {}, would give that line.",
                            units::length.format(beam.length * ratio, 2),
                            units::length.format(beam.thickness / ratio, 2));
}

}  // namespace

void align_elastic_lines(const CampaignModel& model, std::vector<Experiment>& tests, TestRig& rig,
                         post::Report& report) {
  const auto inputs = tests | std::views::transform(nudged) | std::ranges::to<std::vector>();
  const std::vector<Json> lines = rig.run_all(inputs, [&](std::size_t i, Solver& solver) {
    const SimulatedCurve curve = solver.differentiate(inputs[i], model.material(model.isotherm_of(tests[i])), {});
    if (curve.force.size() < 2) throw failure("tests.{}: {}", tests[i].name, curve.failure);
    return Json(nlohmann::json(steepest_line(curve)));
  });
  for (auto&& [test, outcome] : std::views::zip(tests, lines)) {
    const auto line = nlohmann::json(outcome).get<ElasticLine>();
    test.outer_compliance = line.outer_compliance;
    if (gives_modulus(test, tests)) continue;
    double frame = 1 / test.stiffness - line.compliance;
    if (test.replicates.front().record.is_extensometer || frame < 0.02 * line.compliance || frame > 1 / softest_frame)
      frame = 0;
    test.correct_travel(frame, line.toe);
    if (frame > 0) {
      report.notes.push_back(
          fmt::format("{}: the crosshead's travel beyond the card's elastic line is put down to a frame of {}.",
                      test.name, units::stiffness.format(1 / frame, 3)));
    } else if (std::abs(std::log(test.stiffness * line.compliance)) > std::log(1.3) && !test.is_check) {
      test.is_check = true;
      report.faults.push_back(contradiction_of(test, 1 / line.compliance));
    }
  }
}

}  // namespace lamina::tensile
