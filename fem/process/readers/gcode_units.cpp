#include "fem/process/readers/gcode_units.h"

#include "fem/process/readers/path_file.h"

namespace lamina::thermal {
namespace {

constexpr double millimetre = 1e-3;
constexpr double inch = 0.0254;

const Key dwell_unit = Key::of_kind(Key::Kind::text, "path.dwell_unit",
                                    "Of P in a dwell (G4), which is \"s\" on some machines and \"ms\" on others.");

}  // namespace

std::vector<Key> GcodeUnits::keys() { return {dwell_unit}; }

GcodeUnits::GcodeUnits(const Case& input, bool is_sliced)
    : input_(input),
      is_sliced_(is_sliced),
      given_length_(given_unit(input, keys::length_unit, units::length).value_or(0)),
      given_feed_(given_unit(input, keys::feed_unit, units::speed).value_or(0)) {}

bool GcodeUnits::follow(double code) {
  const bool is_inch = code == 20 || code == 70 || code == 700;
  if (!is_inch && code != 21 && code != 71 && code != 710) return false;
  if (first_code_ == 0) first_code_ = code;
  length_ = is_inch ? inch : millimetre;
  // On Siemens's and Beckhoff's controllers G70 and G71 leave the feed as the machine has it.
  if (code != 70 && code != 71) feed_ = length_ / 60;
  if ((code == 70 || code == 71) && !feed_is_firm_) feed_ = code == 71 ? millimetre / 60 : 0;
  feed_is_firm_ = feed_is_firm_ || code >= 700;
  return true;
}

double GcodeUnits::length() {
  if (length_ > 0 || given_length_ > 0) return length_ > 0 ? length_ : given_length_;
  assumes_length_ = true;
  return millimetre;
}

double GcodeUnits::feed() {
  if (given_feed_ > 0 || feed_ > 0) return given_feed_ > 0 ? given_feed_ : feed_;
  if (length_ > 0)
    throw input_error(
        "after G70, F is in inches on some controllers and in millimetres on others; give path.feed_unit, such as "
        "\"in/min\"");
  assumes_feed_ = true;
  return millimetre / 60;
}

double GcodeUnits::dwell() const {
  return is_sliced_ && is_printers_ && !input_.has(dwell_unit) ? 1e-3 : input_.unit(dwell_unit, units::time);
}

void GcodeUnits::confirm() const {
  const bool is_metric =
      first_code_ == 21 || first_code_ == 71 || first_code_ == 710 || (first_code_ == 0 && is_sliced_);
  if (assumes_length_ && !is_metric) (void)input_.unit(keys::length_unit, units::length);
  if ((assumes_feed_ && !is_metric) || (is_aerotechs_ && first_code_ == 71))
    (void)input_.unit(keys::feed_unit, units::speed);
}

}  // namespace lamina::thermal
