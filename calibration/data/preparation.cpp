#include "calibration/data/preparation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/table.h"

namespace lamina::calibration {
namespace {

using Values = std::vector<double>;

/// Metals follow ISO 6892-1, and plastics ISO 527-1.
constexpr double least_metal_modulus = 20e9;

/// The scatter of single values, from the median of their third differences.
double noise_of(const Values& values) {
  Values sizes;
  for (std::size_t i = 3; i < values.size(); ++i)
    sizes.push_back(std::abs(values[i] - 3 * values[i - 1] + 3 * values[i - 2] - values[i - 3]));
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return *middle / (0.6745 * std::sqrt(20.0));
}

std::size_t first_above(const Values& values, double level) {
  return static_cast<std::size_t>(std::ranges::find_if(values, [=](double v) { return v >= level; }) - values.begin());
}

std::size_t highest(const Values& values) {
  return static_cast<std::size_t>(std::ranges::max_element(values) - values.begin());
}

/// A straight line through the rows from `first` to before `last`.
struct Line {
  std::size_t first = 0, last = 0;
  double slope = 0;
  double origin = 0;  ///< the strain at which it has no stress
  double error = 1;   ///< the standard error of the slope, relative to it

  [[nodiscard]] double sure_slope() const { return slope * (1 - 3 * error); }
};

/// Either axis may carry the noise, so the slope is the geometric mean of the two regressions.
Line fit_line(const Record& r, std::size_t first, std::size_t last) {
  last = std::min(last, r.strain.size());
  if (last < first + 3) return {};
  const auto n = static_cast<double>(last - first);
  const double strain = std::accumulate(&r.strain[first], &r.strain[last - 1] + 1, 0.0) / n;
  const double stress = std::accumulate(&r.stress[first], &r.stress[last - 1] + 1, 0.0) / n;
  double xx = 0, xy = 0, yy = 0;
  for (std::size_t i = first; i < last; ++i) {
    xx += (r.strain[i] - strain) * (r.strain[i] - strain);
    xy += (r.strain[i] - strain) * (r.stress[i] - stress);
    yy += (r.stress[i] - stress) * (r.stress[i] - stress);
  }
  if (!(xy > 0)) return {};
  const double slope = std::sqrt(yy / xx);
  return {first, last, slope, strain - stress / slope, std::sqrt(std::max(0.0, xx * yy / (xy * xy) - 1) / (n - 2))};
}

/// The stretch of a fifth of the strength that is surely the steepest, where neither toe nor yielding bends the curve.
Line straightest(const Record& r, double strength) {
  Line best;
  for (int percent = 2; percent <= 70; percent += 2) {
    const std::size_t first = first_above(r.stress, strength * percent / 100);
    const Line line = fit_line(r, first, std::max(first + 3, first_above(r.stress, strength * (percent + 20) / 100)));
    if (line.sure_slope() > best.sure_slope()) best = line;
  }
  return best;
}

std::optional<double> proof_stress(const Record& r, const Line& line) {
  const auto excess = [&](std::size_t i) {
    return r.strain[i] - line.origin - r.stress[i] / line.slope - 0.002 * r.flowing_share;
  };
  std::size_t i = line.first + 1;
  while (i < r.strain.size() && excess(i) < 0) ++i;
  if (i >= r.strain.size() || r.stress[i] < 0.8 * r.stress[i - 1]) return {};  // it broke first
  return std::lerp(r.stress[i - 1], r.stress[i], std::clamp(excess(i - 1) / (excess(i - 1) - excess(i)), 0.0, 1.0));
}

Line elastic_line(Record& r, double strength) {
  const Line steepest = straightest(r, strength);
  if (steepest.slope == 0) return steepest;
  const bool is_metal = steepest.slope > least_metal_modulus;
  const double yield = proof_stress(r, steepest).value_or(strength);
  const Line standard = is_metal ? fit_line(r, first_above(r.stress, 0.1 * yield), first_above(r.stress, 0.4 * yield))
                                 : fit_line(r, first_above(r.strain, r.strain.front() + 0.000499),
                                            first_above(r.strain, r.strain.front() + 0.002501));
  if (standard.error < 0.01 && standard.slope > 0.98 * steepest.sure_slope()) {
    r.notes.emplace_back(is_metal ? "modulus by ISO 6892-1, from 10 to 40 % of the proof stress"
                                  : "modulus by ISO 527-1, from 0.05 to 0.25 % strain");
    return standard;
  }
  r.notes.push_back(fmt::format(
      "modulus from the straightest stretch, {:.0f} to {:.0f} % of the peak, as toe or noise spoils the ISO window",
      100 * r.stress[steepest.first] / strength,
      100 * *std::max_element(&r.stress[steepest.first], &r.stress[steepest.last - 1] + 1) / strength));
  return steepest;
}

void keep_rows(Record& r, const std::vector<std::size_t>& rows) {
  for (Values* values : {&r.strain, &r.stress, &r.time}) {
    if (values->empty()) continue;
    for (std::size_t i = 0; i < rows.size(); ++i) (*values)[i] = (*values)[rows[i]];
    values->resize(rows.size());
  }
}

/// Drops single rows that stand far above both neighbours.
void drop_spikes(Record& r) {
  const double margin = 0.05 * std::ranges::max(r.stress) + 10 * noise_of(r.stress);
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < r.stress.size(); ++i) {
    const bool is_inner = i > 1 && i + 1 < r.stress.size();
    const double rise = is_inner ? r.stress[i] - std::max(r.stress[i - 1], r.stress[i + 1]) : 0;
    if (rise <= margin || rise < 3 * std::abs(r.stress[i - 1] - r.stress[i - 2])) rows.push_back(i);
  }
  if (rows.size() < r.stress.size())
    r.notes.push_back(fmt::format("{} spike(s) of force were left out", r.stress.size() - rows.size()));
  keep_rows(r, rows);
}

/// The row after the last that the strain sensor followed the specimen in, up to `end`.
std::size_t sensor_end(const Record& r, const Line& line, std::size_t end, double strength) {
  const double jump = 0.5 * strength / line.slope + 10 * noise_of(r.strain);
  const auto plastic = [&](std::size_t i) { return r.strain[i] - r.stress[i] / line.slope; };
  for (std::size_t i = line.last; i + 1 < end; ++i) {
    if (plastic(i) < plastic(i - 1) - jump && plastic(i + 1) < plastic(i - 1) - jump) return i;
  }
  std::size_t still = end - 1;
  while (still > line.last && r.strain[still - 1] == r.strain[end - 1]) --still;
  return end - still > 10 && r.stress[still + 10] > 0.9 * r.stress[still] && end - still > end / 20 ? still + 1 : end;
}

/// On first loading, strain + stress / modulus never falls. It does in unloading, in a pause and at the break.
std::vector<std::size_t> loading_rows(const Record& r, const Line& line, std::size_t end, double strength) {
  const double tolerance = 5 * noise_of(r.strain) + (0.005 * strength + 5 * noise_of(r.stress)) / line.slope;
  std::vector<std::size_t> rows;
  double farthest = -std::numeric_limits<double>::infinity();
  for (std::size_t i = std::min(line.first, first_above(r.stress, 0.1 * strength)); i < end; ++i) {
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

std::optional<double> first_maximum(const Values& stress, double drop) {
  double most = 0;
  for (const double value : stress) {
    if (value < most - drop && most > 0.3 * std::ranges::max(stress)) return most;
    most = std::max(most, value);
  }
  return {};
}

std::string defect_of(const PreparedTest& test) {
  const Record& r = test.record;
  if (r.lacks_area)
    return "the file does not give the cross-section; add --width and --thickness, --diameter, or --area";
  if (r.lacks_length) return "the file does not give the length that was stretched; add --gauge-length";
  const std::string found = fmt::format("a modulus of {} at a strength of {}", units::stress.format(test.modulus),
                                        units::stress.format(test.strength));
  const double elastic_strain = test.proof_stress.value_or(test.strength) / test.modulus;
  if (test.modulus > 1.3e12 || test.modulus < 1e6 || test.strength > 1e10 || elastic_strain > 0.25 ||
      test.strength < 1e-4 * test.modulus) {
    return fmt::format("no solid that yields has {}; check the units of the columns and the specimen's size", found);
  }
  const bool is_too_soft =
      (test.strength > 250e6 && test.modulus < 35e9) || (test.strength > 150e6 && elastic_strain > 0.025);
  if (test.modulus_is_apparent && is_too_soft) {
    return fmt::format(
        "crosshead travel gives {}, so the frame took most of it; give the material's --modulus, or the frame's "
        "--compliance",
        found);
  }
  return test.curve.strain.size() < 8 ? "too few rows lie between the toe and the break" : "";
}

}  // namespace

PreparedTest prepare(Record record, double modulus) {
  drop_spikes(record);
  PreparedTest test;
  test.strength = std::ranges::max(record.stress);
  test.noise = noise_of(record.stress);
  const std::size_t peak = highest(record.stress);
  if (record.strain[peak] < record.strain.front()) {
    for (double& strain : record.strain) strain = -strain;
    record.notes.emplace_back("the travel counts down, and was turned round");
  }
  const bool pulls = test.strength > -std::ranges::min(record.stress) && test.strength > 10 * test.noise;
  Line line = pulls ? elastic_line(record, test.strength) : Line{};
  // So small a shift is the curvature of finite elastic strain, not a toe.
  if (std::abs(line.origin) * line.slope < 5e-4 * test.strength) line.origin = 0;
  if (line.slope == 0) {
    test.defect =
        "the force does not rise with the extension over at least three rows, as in a tensile test; check the columns "
        "and their signs";
    test.record = std::move(record);
    return test;
  }

  std::size_t end = peak;
  while (end < record.stress.size() && (record.stress[end] > 0.2 * test.strength)) ++end;
  // A specimen that was unloaded may be loaded again.
  for (std::size_t i = end; i < record.stress.size(); ++i) {
    if (record.stress[i] > 0.5 * test.strength && record.strain[i] > record.strain[peak]) end = i + 1;
  }
  const std::size_t followed = sensor_end(record, line, end, test.strength);
  if (followed < end)
    record.notes.push_back(fmt::format("the strain sensor came off or stopped at {}; the curve ends there",
                                       units::share.format(record.strain[followed - 1] - line.origin, 3)));
  Record clean = record;
  keep_rows(clean, loading_rows(record, line, followed, test.strength));
  record.notes.push_back(fmt::format(
      "strain shifted by {} for toe or preload; of {} rows, {} lie in the toe, in unloading or after the end",
      units::share.format(0.0 - line.origin, 2), record.stress.size(), record.stress.size() - clean.stress.size()));

  test.shift = line.origin;
  test.modulus = modulus > 0 ? modulus : line.slope;
  test.modulus_error = line.error;
  test.modulus_is_apparent = modulus == 0 && !record.is_extensometer && !record.frame_is_removed;
  if (modulus > 0)
    record.notes.push_back(
        fmt::format("the curve's own slope, {}, was corrected to the given modulus", units::stress.format(line.slope)));
  for (std::size_t i = 0; i < clean.strain.size(); ++i)
    clean.strain[i] -= line.origin + clean.stress[i] * (1 / line.slope - 1 / test.modulus);
  const std::size_t straight = first_above(clean.stress, record.stress[line.first]);
  const double scatter = 0.01 * test.strength + 4 * (test.noise + line.slope * noise_of(record.strain));
  for (std::size_t i = 0; i < straight && i + 1 < clean.stress.size(); ++i) {
    if (clean.stress[i] - test.modulus * clean.strain[i] > scatter * test.modulus / line.slope)
      test.toe_end = clean.stress[i + 1] / test.modulus;
  }
  test.proof_stress = proof_stress(clean, {straight, 0, test.modulus, 0, 0});
  test.curve = condense(clean, test.proof_stress.value_or(test.strength) / test.modulus);
  test.peak_strain = test.curve.strain[highest(test.curve.stress)];
  test.yield_point = first_maximum(clean.stress, 0.004 * test.strength + 8 * test.noise);
  const bool is_necking = test.modulus > least_metal_modulus && test.peak_strain > 0.01 + test.strength / test.modulus;
  if (is_necking && test.yield_point > 0 && *test.yield_point > 1.1 * test.proof_stress.value_or(0))
    test.yield_point.reset();
  const bool breaks_at_peak = test.curve.strain.back() < 1.02 * test.peak_strain;
  if (breaks_at_peak && test.yield_point > 0.999 * test.strength) test.yield_point.reset();
  if (followed == end) test.elongation = std::ranges::max(clean.strain);
  const std::size_t top = highest(clean.stress);
  if (!clean.time.empty() && clean.time[top] > clean.time[top / 2]) {
    test.strain_rate = (clean.strain[top] - clean.strain[top / 2]) / (clean.time[top] - clean.time[top / 2]);
  }
  test.record = std::move(record);
  test.defect = defect_of(test);
  return test;
}

}  // namespace lamina::calibration
