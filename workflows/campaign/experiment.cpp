#include "workflows/campaign/experiment.h"

#include "calibration/data/elastic_line.h"
#include "calibration/data/plausibility.h"
#include "calibration/data/series.h"
#include "core/table.h"
#include "fem/tensile/loading.h"
#include "fem/tensile/mesh.h"
#include "workflows/campaign/keys.h"
#include "workflows/campaign/specimens.h"
#include "workflows/identification/failure_strain.h"
#include "workflows/identification/virtual_specimen.h"

namespace lamina::tensile {
namespace {

namespace measurement = calibration::keys;

/// From the curves of stress and strain to those of force and travel.
struct Scales {
  double force, travel;
};

bool is_plain(const Case& input) {
  const std::string& shape = input.text(keys::shape);
  return read_kind(input) == TestKind::tension && !input.has(keys::mesh_file) && shape != "notched" && shape != "holed";
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double variance_of(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::pow(value - mean_of(values), 2);
  return values.size() < 2 ? 0 : sum / static_cast<double>(values.size() - 1);
}

/// The mean curve, in which each replicate counts as far as it goes, and the mean variance of the force about it.
std::pair<ForceCurve, double> mean_curve(const std::vector<ForceCurve>& curves) {
  std::vector<double> ends;
  for (const ForceCurve& curve : curves) ends.push_back(curve.travel.back());
  ForceCurve mean{evenly_spaced(0, calibration::median(ends), 1001), {}};
  std::vector<double> variances;
  for (const double place : mean.travel) {
    std::vector<double> forces;
    for (const ForceCurve& curve : curves) {
      if (place <= curve.travel.back()) forces.push_back(curve.at(place));
    }
    mean.force.push_back(mean_of(forces));
    variances.push_back(variance_of(forces));
  }
  return {mean, mean_of(variances)};
}

/// A polymer's sharp peak would be flattened by a mean at equal travel, so its curves are first stretched to peak
/// together.
std::vector<ForceCurve> peaking_together(const Experiment& test) {
  std::vector<ForceCurve> curves = test.curves;
  const auto has_peak = [](const PreparedTest& one) {
    return one.falls_after_peak() || one.end == calibration::Pull::End::fracture;
  };
  if (test.is_metal() || !test.is_plain || !std::ranges::all_of(test.replicates, has_peak)) return curves;
  std::vector<double> peaks;
  for (const ForceCurve& curve : curves) peaks.push_back(curve.travel[calibration::highest(curve.force)]);
  for (std::size_t k = 0; k < curves.size(); ++k) {
    for (double& travel : curves[k].travel) travel *= mean_of(peaks) / peaks[k];
  }
  return curves;
}

void average(Experiment& test) {
  test.mean = mean_curve(peaking_together(test)).first;
  const std::size_t peak = calibration::highest(test.mean.force);
  test.peak_force = test.mean.force[peak];
  test.peak_travel = test.mean.travel[peak];
  test.scatter = std::sqrt(mean_curve(test.curves).second) / test.peak_force;
}

void add_curves(const std::vector<Scales>& scales, Experiment& test) {
  std::vector<double> breaks, peaks;
  double compliance = 0;
  for (std::size_t k = 0; k < scales.size(); ++k) {
    const PreparedTest& replicate = test.replicates[k];
    ForceCurve& curve = test.curves.emplace_back(ForceCurve{{0}, {0}});
    const double end = test.is_cut_at_peak ? replicate.peak_strain : replicate.fracture_strain;
    for (std::size_t i = 0; i < replicate.curve.strain.size(); ++i) {
      const double strain = replicate.curve.strain[i];
      if (strain < replicate.toe_end || strain > end) continue;
      curve.travel.push_back(strain * scales[k].travel);
      curve.force.push_back(replicate.curve.stress[i] * scales[k].force);
    }
    if (curve.travel.size() < 8)
      throw input_error("{}: fewer than 8 points lie between the toe and the end", replicate.record.name);
    peaks.push_back(std::ranges::max(curve.force));
    compliance += scales[k].travel / (replicate.modulus * scales[k].force);
    if (!test.is_cut_at_peak && has_broken(replicate, test.input)) breaks.push_back(curve.travel.back());
  }
  test.strength = mean_of(peaks);
  test.strength_scatter = std::sqrt(variance_of(peaks)) / test.strength;
  test.stiffness = static_cast<double>(scales.size()) / compliance;
  average(test);
  if (2 * breaks.size() <= scales.size() || read_kind(test.input) == TestKind::compression) return;
  test.break_travel = mean_of(breaks);
  test.break_scatter = std::sqrt(variance_of(breaks)) / test.break_travel;
}

/// The slope of the plastic strain across over that along, from a tenth of the way to the peak force on (ISO 10113).
double contraction_of(const PreparedTest& test, double poisson_ratio) {
  const calibration::Record& record = test.record;
  std::vector<double> along, across;
  for (std::size_t row = 0; row < calibration::highest(record.stress); ++row) {
    const double strain = record.strain[row] - test.shift;
    const double elastic = record.stress[row] * (1 + strain) / test.modulus;
    if (!(strain - elastic > 0.1 * test.peak_strain) || std::isnan(record.transverse[row])) continue;
    along.push_back(std::log1p(strain) - elastic);
    across.push_back(-std::log1p(-std::abs(record.transverse[row])) - poisson_ratio * elastic);
  }
  const double slope = along.size() < 5 ? NAN : calibration::Regression(along, across).slope();
  if (slope > 0.02 && slope < 0.98) return slope;
  throw input_error(
      "{}: the transverse column shows no steady contraction between yield and the peak force; check its unit, or "
      "leave it out",
      record.name);
}

void read_plain(Experiment& test) {
  test.replicates = read_tests(test.input);
  // A replicate whose own strain does not show the modulus takes that of the others.
  MeasuredTests sound = test.replicates;
  std::erase_if(sound, [](const PreparedTest& one) { return !one.defect.empty(); });
  if (2 * sound.size() >= test.replicates.size() && sound.size() < test.replicates.size() &&
      !sound.front().modulus_is_apparent)
    test.replicates = read_tests(
        test.input = test.input.with({{measurement::modulus.name, tensile::mean_of(sound, &PreparedTest::modulus)}}));
  require_sound(test.replicates);
  // The scatter of three replicates or more says how well their mean is known.
  for (PreparedTest& one : test.replicates) {
    std::erase_if(one.record.cautions, [&](const std::string& doubt) {
      return test.replicates.size() > 2 && doubt.starts_with(calibration::wide_margin_words);
    });
  }
  if (group_by_speed(test.replicates).size() > 1)
    throw input_error(
        "its files ran at different speeds, and a campaign does not model the strain rate; keep one speed");
  const VirtualSpecimen bar = add_plain_specimens(test);
  add_curves(std::vector<Scales>(test.replicates.size(), {bar.area, bar.length}), test);
  if (!test.input.has(measurement::transverse)) return;
  const double poisson_ratio = with_usual_poisson_ratio(test.input, test.replicates).number(keys::poisson_ratio);
  test.contraction =
      tensile::mean_of(test.replicates, [&](const PreparedTest& one) { return contraction_of(one, poisson_ratio); });
}

/// The records of a test that is no plain one, over any area and length where the case gives none.
std::vector<calibration::Record> read_nominal(const Case& input, const Specimen& specimen) {
  if (input.has(measurement::transverse))
    throw input.error(measurement::transverse, "this goes with a plain tension test");
  Case own = input;
  if (!own.has(measurement::area) && !own.has(measurement::width) && !own.has(measurement::diameter))
    own = own.without(measurement::thickness.name)
              .with({{measurement::area.name, specimen.area() > 0 ? specimen.area() : 1e-5}});
  if (!own.has(measurement::gauge_length) && !own.has(measurement::grip_distance))
    own = own.with({{measurement::gauge_length.name, specimen.gauge_length > 0 ? specimen.gauge_length : 0.05}});
  const calibration::Sizes usual{.width = specimen.width, .thickness = specimen.thickness};
  std::vector<calibration::Record> records = calibration::read_records(own, usual);
  if (specimen.kind != TestKind::tension && std::ranges::none_of(records, &calibration::Record::is_pull))
    records = calibration::read_records(own.with({{measurement::negative.name, 1}}), usual);
  for (const calibration::Record& record : records) {
    if (record.was_true && specimen.kind != TestKind::tension)
      throw input_error("{}: true stress and strain are read only in tension; name the columns of force and travel",
                        record.name);
  }
  return records;
}

/// A record is prepared as a tension test of the material would be, so it gets that test's strength and modulus. A
/// beam's force grows with b h², and its deflection with 1 / h.
void read_other(const PreparedTest& like, Experiment& test) {
  add_other_specimens(like.is_metal, test);
  const Specimen specimen = read_specimen(test.specimen);
  std::vector<calibration::Record> records = read_nominal(test.input, specimen);
  double area = 0;
  for (const calibration::Record& record : records) area += record.sizes.area / static_cast<double>(records.size());
  std::vector<Scales> scales;
  for (calibration::Record& record : records) {
    const double stress =
        record.is_pull ? like.strength / std::max(calibration::quantile(record.stress, 0.99), 1.0) : 1;
    const double slope = calibration::rough_modulus(record);
    const double strain = record.is_pull && slope > 0 ? stress * slope / like.modulus : 1;
    record.rescale(stress, strain);
    record.is_metal = like.is_metal;
    const double thinness = specimen.kind == TestKind::bending && record.sizes.thickness > 0
                                ? specimen.thickness / record.sizes.thickness
                                : 1;
    scales.push_back({area * thinness / stress, record.length / thinness / strain});
    test.replicates.push_back(calibration::prepare(std::move(record), 0));
  }
  require_sound(test.replicates);
  add_curves(scales, test);
}

}  // namespace

double ForceCurve::at(double place) const { return interpolate(travel, force, place); }

double Experiment::temperature() const { return read_temperature(input); }

void Experiment::correct_travel(double compliance, double toe) {
  double shortening = 0;
  for (ForceCurve& curve : curves) {
    for (std::size_t i = 1; i < curve.travel.size(); ++i)
      curve.travel[i] = std::max(curve.travel[i] + toe - compliance * curve.force[i], curve.travel[i - 1] + 1e-12);
    shortening += compliance * curve.force.back() / static_cast<double>(curves.size());
  }
  stiffness = 1 / (1 / stiffness - compliance);
  if (break_travel > 0) break_travel += toe - shortening;
  average(*this);
}

Case Experiment::loaded_to(const Case& own_specimen, double last, std::size_t count) const {
  const double knee = std::min(1.6 * peak_force / stiffness, 0.5 * last);
  std::vector<double> places = evenly_spaced(0.3 * knee, knee, 2 + count / 5);
  const std::vector<double> rest = evenly_spaced(knee, last, count + 1);
  places.insert(places.end(), rest.begin() + 1, rest.end());
  for (double& place : places) place += outer_compliance * mean.at(std::min(place, peak_travel));
  std::ranges::sort(places);
  return own_specimen.with(keys::displacements.name, places);
}

double Experiment::rms_error(const SimulatedCurve& curve) const {
  const ForceCurve simulated{curve.readings(), curve.force};
  double sum = 0;
  for (std::size_t i = 0; i < mean.travel.size(); ++i) sum += std::pow(simulated.at(mean.travel[i]) - mean.force[i], 2);
  return std::sqrt(sum / static_cast<double>(mean.travel.size())) / peak_force;
}

std::vector<Experiment> read_experiments(const Case& input) {
  std::vector<Experiment> tests;
  for (const std::string& name : test_names(input)) {
    const Case own = case_of_test(input, name);
    tests.push_back({name, own, is_check(input, name), is_plain(own)});
  }
  const auto first =
      std::ranges::find_if(tests, [](const Experiment& test) { return test.is_plain && !test.is_check; });
  if (first == tests.end())
    throw input_error(
        "{}: a campaign needs a tension test of a bar or a named shape to fit, which gives the yield curve",
        input.origin(keys::yield));
  for (const bool plain : {true, false}) {
    for (Experiment& test : tests) {
      if (test.is_plain != plain) continue;
      at_place("tests." + test.name, [&] {
        plain ? read_plain(test) : read_other(first->replicates.front(), test);
        (void)make_mesh(read_specimen(test.specimen), Communicator::self());  // so that --check finds a bad one
      });
    }
  }
  return tests;
}

}  // namespace lamina::tensile
