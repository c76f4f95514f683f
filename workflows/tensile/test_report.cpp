#include "workflows/tensile/test_report.h"

#include "core/table.h"

namespace lamina::tensile {
namespace {

post::Plot yield_plot(const materials::Material& material, double last_strain) {
  post::Series curve{"yield stress", evenly_spaced(0, 1, 200), {}};
  for (double& strain : curve.x)
    curve.y.push_back(material.yield_stress(strain = last_strain * strain * strain).stress);
  return {
      "Yield curve, as far as it was used", {"logarithmic plastic strain"}, {"Cauchy stress", units::stress}, {curve}};
}

}  // namespace

void describe_test(const SimulatedCurve& test, const materials::Material& material, Result& result) {
  Table curve{{"displacement", units::length, test.displacement}, {"force", units::force, test.force}};
  post::Plot plot{"Force",
                  {"displacement", units::length},
                  {"force", units::force},
                  {{"between the grips", test.displacement, test.force}}};
  if (!test.extensometer.empty()) {
    curve.push_back({"extensometer", units::length, test.extensometer});
    plot.series.push_back({"extensometer", test.extensometer, test.force});
  }
  result.files[test.failure.empty() ? "curve.csv" : "curve.partial.csv"] = to_csv(curve);
  result.report.parts = {plot, yield_plot(material, std::max(test.max_plastic_strain.back(), 1e-3))};

  const auto peak = static_cast<std::size_t>(std::ranges::max_element(test.force) - test.force.begin());
  result.summary.update({{"peak_force_N", test.force[peak]},
                         {"displacement_at_peak_mm", units::length.show(test.displacement[peak])},
                         {"max_plastic_strain", test.max_plastic_strain.back()},
                         {"steps", test.steps},
                         {"newton_iterations", test.iterations},
                         {"partial", !test.failure.empty()}});
  result.report.answer.push_back(
      fmt::format("Peak force {} at {}; plastic strain up to {:.3g}.", units::force.format(test.force[peak], 6),
                  units::length.format(test.displacement[peak]), test.max_plastic_strain.back()));
  if (test.has_broken) {
    result.summary["break_mm"] = units::length.show(test.readings().back());
    result.report.answer.push_back(fmt::format("The specimen breaks at an extension of {}, under {}.",
                                               units::length.format(test.readings().back()),
                                               units::force.format(test.force.back())));
  } else if (material.failure && test.failure.empty()) {
    result.summary["break_mm"] = nullptr;
    result.report.answer.emplace_back("The specimen has not broken by the end of its travel.");
  }
  if (const auto& neck = test.localisation) {
    result.summary["localisation"] = {{"displacement_mm", units::length.show(neck->displacement)},
                                      {"cell_size_mm", units::length.show(neck->cell_size)}};
    result.report.cautions.push_back(
        fmt::format("Strain localises from {} on, in cells {} long. From there the curve depends on the cell size.",
                    units::length.format(neck->displacement), units::length.format(neck->cell_size, 3)));
  }
  if (!test.jumps.empty()) {
    result.report.cautions.push_back(
        fmt::format("The specimen snapped to a new equilibrium {}, first at {}. A viscosity carried it across "
                    "and was gone at each point of the curve.",
                    test.jumps.size() == 1 ? "once" : fmt::format("{} times", test.jumps.size()),
                    units::length.format(test.jumps.front())));
  }
  if (test.failure.empty()) return;
  result.failure = test.failure + ". The curve so far is in curve.partial.csv";
}

}  // namespace lamina::tensile
