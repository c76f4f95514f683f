#include "calibration/data/preparation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "calibration/data/elastic_line.h"
#include "calibration/data/extensometer.h"
#include "calibration/data/plausibility.h"
#include "calibration/data/properties.h"
#include "calibration/data/series.h"

namespace lamina::calibration {
namespace {

using Values = std::vector<double>;

/// On first loading, strain + stress / modulus never falls. It does in unloading, in a pause and at the break.
std::vector<std::size_t> loading_rows(const Record& r, const Line& line, double strength) {
  const double tolerance = 5 * noise_of(r.strain) + (0.005 * strength + 5 * noise_of(r.stress)) / line.slope;
  std::vector<std::size_t> rows;
  double farthest = -std::numeric_limits<double>::infinity();
  for (std::size_t i = std::min(line.first, first_above(r.stress, 0.1 * strength)); i < r.stress.size(); ++i) {
    const double progress = r.strain[i] + r.stress[i] / line.slope;
    if (progress >= farthest - tolerance) rows.push_back(i);
    farthest = std::max(farthest, progress);
  }
  return rows;
}

/// Means over stretches of strain, which are short in the elastic range and in the knee.
Curve condense(const Record& r, double elastic_strain) {
  const double last = std::ranges::max(r.strain);
  const double knee = std::min(2 * elastic_strain, last);
  const double peak = std::max(r.strain[highest(r.stress)], knee);
  const auto bin_of = [&](double e) {
    return static_cast<std::size_t>(
        std::max(0.0, 100 * std::min(e / knee, 1.0) + 200 * std::min(e / peak, 1.0) + 200 * e / last));
  };
  Curve sums{Values(501), Values(501), Values(501)};
  for (std::size_t i = 0; i < r.strain.size(); ++i) {
    if (r.strain[i] <= 0) continue;
    const std::size_t bin = bin_of(r.strain[i]);
    sums.strain[bin] += r.strain[i];
    sums.stress[bin] += r.stress[i];
    ++sums.rows[bin];
  }
  Curve curve;
  for (std::size_t bin = 0; bin < sums.rows.size(); ++bin) {
    if (sums.rows[bin] == 0) continue;
    curve.strain.push_back(sums.strain[bin] / sums.rows[bin]);
    curve.stress.push_back(sums.stress[bin] / sums.rows[bin]);
    curve.rows.push_back(sums.rows[bin]);
  }
  return curve;
}

/// Cuts the record to where a sensor follows the specimen.
void follow_strain(Record& pull, PreparedTest& test) {
  const double modulus = rough_modulus(pull);
  if (modulus == 0) return;
  const std::size_t rows = pull.stress.size();
  const std::size_t lost = follow_sensor(pull, modulus);
  // The last rows before a break often have a sensor that jumps.
  if (lost + 3 + rows / 200 < rows && lost > 3) {
    const std::string where = pull.lacks_length ? units::length.format(pull.strain[lost - 1] - pull.strain.front(), 3)
                                                : units::share.format(pull.strain[lost - 1] - pull.strain.front(), 3);
    if (hand_over(pull, lost, modulus)) {
      pull.notes.push_back(fmt::format(
          "the extensometer came off, slipped or missed the neck at {}; from there the crosshead gives the strain",
          where));
      return;
    }
    const bool misses_peak = std::ranges::max(rows_of(pull.stress, 0, lost)) < 0.995 * std::ranges::max(pull.stress);
    (misses_peak ? pull.cautions : pull.notes)
        .push_back(fmt::format("the strain sensor came off or stopped at {}, {} the peak force, and no other can take "
                               "over; the curve ends there, {} early",
                               where, misses_peak ? "before" : "after", rows_text(rows - lost)));
    test.end = Pull::End::sensor_lost;
  }
  pull.keep_rows(0, std::max<std::size_t>(lost, 1));
}

/// Noise of the strain flattens every line that is fitted to it. Where it is large beside the elastic strain, this
/// averages runs of rows, and returns how long those are.
std::size_t average_noisy_rows(Record& pull) {
  const double peak = std::ranges::max(pull.stress);
  const std::size_t rising = first_above(pull.stress, 0.5 * peak);
  const double noise = noise_of(rows_of(pull.strain, 0, rising)) * rough_modulus(pull) / peak;
  const std::size_t run = std::min(static_cast<std::size_t>(std::min(std::pow(noise / 0.004, 2), 1e6)), rising / 25);
  if (run < 3) return 1;
  for (Values* values : {&pull.strain, &pull.stress, &pull.time, &pull.crosshead, &pull.transverse}) {
    Values means;
    for (std::size_t i = 0; i < values->size(); i += run) {
      const Series rows = rows_of(*values, i, i + run);
      means.push_back(std::accumulate(rows.begin(), rows.end(), 0.0) / static_cast<double>(rows.size()));
    }
    *values = means;
  }
  pull.notes.push_back(fmt::format("the strain is noisy, so runs of {} were averaged", rows_text(run)));
  return run;
}

/// Shifts the elastic line to the origin, gives it the test's modulus, and straightens it if the sensor bent it.
void align(const ElasticRange& range, Record& clean, PreparedTest& test) {
  const Line& line = range.line;
  for (std::size_t i = 0; i < clean.strain.size(); ++i)
    clean.strain[i] -= test.shift + clean.stress[i] * (1 / line.slope - 1 / test.modulus);
  const std::size_t knee = first_above(clean.stress, range.limit);
  if (!range.is_curved || knee < 5 || knee >= clean.stress.size()) return;
  Values gaps;
  for (std::size_t i = knee - std::max<std::size_t>(knee / 20, 2); i < knee; ++i)
    gaps.push_back(clean.strain[i] - clean.stress[i] / test.modulus);
  const double gap = median(gaps);
  for (std::size_t i = 0; i < clean.strain.size(); ++i)
    clean.strain[i] = i < knee ? clean.stress[i] / test.modulus : clean.strain[i] - gap;
  clean.notes.push_back(fmt::format(
      "the elastic line wavers by {} in slope up to the knee, which is put down to the sensor; it was straightened",
      units::share.format(range.spread, 2)));
}

double toe_end_of(const Record& clean, std::size_t straight, double line_slope, const PreparedTest& test) {
  const double scatter = 0.01 * test.strength + 4 * (test.noise + line_slope * noise_of(clean.strain));
  double end = 0;
  for (std::size_t i = 0; i < straight && i + 1 < clean.stress.size(); ++i) {
    if (std::abs(clean.stress[i] - test.modulus * clean.strain[i]) > scatter * test.modulus / line_slope)
      end = clean.stress[i + 1] / test.modulus;
  }
  return end;
}

/// Finds all that follows from the elastic line. `clean` holds the pull.
void measure(Record& clean, const ElasticRange& range, double modulus, PreparedTest& test) {
  const Line& line = range.line;
  // So small a shift is the curvature of finite elastic strain, not a toe.
  test.shift = std::abs(line.origin) * line.slope < 5e-4 * test.strength ? 0 : line.origin;
  test.modulus = modulus > 0 ? modulus : line.slope;
  test.modulus_error = line.error;
  test.modulus_spread = range.spread;
  test.modulus_is_apparent = modulus == 0 && !clean.is_extensometer && !clean.frame_is_removed && clean.points == 0;
  test.elastic_limit = range.limit;
  const double turn = std::hypot(2.3 * line.error, 2.2 * range.spread, sensor_class);
  test.modulus_margin = modulus > 0 ? 0 : turn * test.modulus;
  clean.notes.push_back(range.note);
  if (modulus > 0)
    clean.notes.push_back(fmt::format("the curve's own slope, {}, was corrected to {}",
                                      units::stress.format(line.slope), units::stress.format(modulus)));
  if (clean.is_extensometer) compare_with_crosshead(clean, line.slope);

  const double foot = clean.stress[line.first];
  const double middle = (foot + clean.stress[line.last - 1]) / 2;
  clean.keep_rows(loading_rows(clean, line, test.strength));
  align(range, clean, test);
  const std::size_t straight = first_above(clean.stress, foot);
  test.toe_end = toe_end_of(clean, straight, line.slope, test);
  find_proof_stress(clean, straight, middle, turn * test.modulus / line.slope, test);
  test.curve = condense(clean, test.proof_stress.value_or(test.strength) / test.modulus);
  if (test.curve.strain.empty()) return;
  find_landmarks(clean, test);
}

}  // namespace

PreparedTest prepare(Record record, double modulus) {
  PreparedTest test;
  const bool is_pull = record.is_pull;
  drop_bad_rows(record);
  test.noise = record.points > 0 ? 0 : noise_of(record.stress);
  const bool rises = is_pull && std::ranges::max(record.stress) > 10 * test.noise;
  if (rises) test.zero_margin = remove_offset(record);
  test.strength = test.highest_stress = std::ranges::max(record.stress);

  Record clean = record;
  ElasticRange range;
  std::size_t rows_per_point = 1;
  if (rises) {
    const Pull pull = find_pull(record);
    test.end = record.ends_at_break ? Pull::End::fracture : pull.end;
    if (pull.end == Pull::End::reversal)
      clean.cautions.emplace_back(
          "the load reverses into compression, so only the first loading is fitted, and the strength is that loading's "
          "highest stress");
    clean.keep_rows(pull.first, pull.last);
    const Values stress = clean.stress;
    follow_strain(clean, test);
    rows_per_point = average_noisy_rows(clean);
    range = find_elastic_range(clean);
    test.is_metal = modulus > 0 ? clean.is_metal.value_or(modulus > 20e9) : range.is_metal;
    find_strength(stress, test);
    if (pull.end == Pull::End::reversal) test.strength_margin += std::ranges::max(record.stress) - test.highest_stress;
    test.noise /= std::sqrt(rows_per_point);
  }
  if (range.line.slope > 0) {
    measure(clean, range, modulus, test);
    clean.notes.push_back(
        fmt::format("strain shifted by {} for toe or preload; of {}, {} lie in the toe, in unloading or after the end",
                    units::share.format(0.0 - test.shift, 2), rows_text(record.stress.size()),
                    record.stress.size() - std::min(record.stress.size(), rows_per_point * clean.stress.size())));
  }
  record.notes = clean.notes;
  record.cautions = clean.cautions;
  test.record = std::move(record);
  if (!test.curve.strain.empty()) {
    if (!test.record.is_nominal) check_plausibility(test);
  } else if (!is_pull) {
    test.defect =
        "the force is negative, as in compression and not in a tensile test; if the machine counts a pull as negative, "
        "add --negative";
  } else if (test.record.modulus_window) {
    test.defect = "the curve does not rise over at least three rows of --modulus-window";
  } else {
    test.defect =
        "the force does not rise with the extension over at least three rows, as in a tensile test; check the columns "
        "and their signs";
  }
  return test;
}

}  // namespace lamina::calibration
