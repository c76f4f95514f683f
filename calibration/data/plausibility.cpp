#include "calibration/data/plausibility.h"

#include <cmath>

namespace lamina::calibration {
namespace {

std::string found_in(const PreparedTest& test) {
  return fmt::format("a modulus of {} at a strength of {}", units::stress.format(test.modulus),
                     units::stress.format(test.strength));
}

std::string defect_of(const PreparedTest& test) {
  const Record& r = test.record;
  if (r.lacks_area) return "found no cross-section in the file; add --width and --thickness, --diameter, or --area";
  if (r.lacks_length) return "found no length in the file that the extension belongs to; add --gauge-length";
  const bool is_rubbery = test.modulus < 30e6 ||
                          (test.modulus < 200e6 && test.strength > (test.peak_strain > 3 ? 0.12 : 0.25) * test.modulus);
  if (is_rubbery && test.strength < 100e6 && test.peak_strain > 0.2) {
    return fmt::format(
        "it stretches by {:.0f} % with {}, as an elastomer does. Elastomers are not modelled: they need a hyperelastic "
        "card, not a plastic one. If it is none, check the gauge length and the units",
        100 * test.peak_strain, found_in(test));
  }
  const double elastic_strain = test.proof_stress.value_or(test.strength) / test.modulus;
  if (test.modulus > 1.3e12 || test.modulus < 1e6 || test.strength > (test.proof_stress ? 5e9 : 1e10) ||
      elastic_strain > 0.25 || test.strength < 1e-4 * test.modulus) {
    return fmt::format("no solid that yields has {}; check the units of the columns and the specimen's size",
                       found_in(test));
  }
  const bool is_too_soft =
      (test.strength > 250e6 && test.modulus < 35e9) || (test.strength > 150e6 && elastic_strain > 0.025);
  if (test.modulus_is_apparent && is_too_soft) {
    return fmt::format(
        "crosshead travel gives {}, so the frame took most of it; give the material's --modulus, or the frame's "
        "--compliance",
        found_in(test));
  }
  if (test.proof_stress && test.modulus_margin > 0 && test.modulus > (test.modulus_is_apparent ? 250e9 : 450e9))
    return fmt::format("the strain gives {}, which is too stiff to be true; check the gauge length, or give --modulus",
                       found_in(test));
  if (test.is_metal && test.modulus_margin > (test.modulus > 250e9 ? 0.15 : 0.25) * test.modulus && !r.modulus_window) {
    return fmt::format(
        "the strain is too coarse or too unsteady to show the modulus, which may be {} off {}; give --modulus",
        units::share.format(test.modulus_margin / test.modulus, 2), units::stress.format(test.modulus));
  }
  if (test.curve.strain.size() < 8) return "too few rows lie between the toe and the break";
  if (test.yields() || test.is_brittle()) return "";
  return fmt::format(
      "the record shows neither yield nor a break, only a modulus of {}; if the specimen broke at its end, add --class "
      "brittle",
      units::stress.format(test.modulus));
}

/// Magnesium has 44 GPa, and aluminium 70 GPa at up to 650 MPa; only refractory metals have over 250 GPa.
void check_modulus(PreparedTest& test) {
  std::vector<std::string>& cautions = test.record.cautions;
  const std::string remedy = test.modulus_is_apparent ? "the frame's travel is in it, so give --modulus or --compliance"
                                                      : "check the gauge length and the sensor, or give --modulus";
  const double least = test.strength > 650e6 ? 85e9 : (test.strength > 380e6 ? 55e9 : 30e9);
  if (test.is_metal && !test.is_brittle() && test.modulus < least && test.strength > 60e6) {
    test.faults.push_back(fmt::format("no ductile metal has {}; {}", found_in(test), remedy));
  } else if (test.modulus > 250e9 && !test.is_brittle()) {
    cautions.push_back(fmt::format(
        "only refractory metals have {}; check the gauge length and the sensor, or give --modulus", found_in(test)));
  } else if (test.modulus_is_apparent) {
    cautions.emplace_back(
        "the modulus is apparent, as crosshead travel includes the frame's and the grips'; give --modulus if you know "
        "the "
        "material's, or --extensometer if this is an extensometer's record");
  }
}

void check_margin(PreparedTest& test, std::string_view name, double value, double margin, double widest,
                  std::string_view remedy) {
  if (!(margin > widest * value)) return;
  (margin > 0.3 * value ? test.faults : test.record.cautions)
      .push_back(fmt::format("{} {} only to within {}{}", wide_margin_words, name,
                             units::share.format(margin / value, 2), remedy));
}

void check_stated(PreparedTest& test, std::string_view name, double found, double stated, double allowed) {
  if (stated > 0 && std::abs(found - stated) > allowed)
    test.record.cautions.push_back(fmt::format("the file states a {} of {}, and its curve gives {}", name,
                                               units::stress.format(stated), units::stress.format(found)));
}

}  // namespace

void check_plausibility(PreparedTest& test) {
  test.defect = defect_of(test);
  if (!test.defect.empty()) return;
  Record& record = test.record;
  check_modulus(test);
  check_margin(test, "modulus", test.modulus, test.modulus_margin, 0.05, "; give --modulus, or place --modulus-window");
  if (test.proof_stress && test.is_metal)
    check_margin(test, "proof stress", *test.proof_stress, test.proof_margin, 0.01, "");
  if (test.end != Pull::End::reversal) check_margin(test, "strength", test.strength, test.strength_margin, 0.01, "");
  if (!record.end_is_trimmed)
    check_stated(test, "strength", test.strength, record.stated_strength, 0.01 * test.strength + test.strength_margin);
  if (test.modulus_margin > 0)
    check_stated(test, "modulus", test.modulus, record.stated_modulus, 0.05 * test.modulus + test.modulus_margin);
  if (record.points > 0)
    record.cautions.push_back(fmt::format(
        "it has only {} points; the straight lines between them, and from the origin, are assumed", record.points));
}

}  // namespace lamina::calibration
