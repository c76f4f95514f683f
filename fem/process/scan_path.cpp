#include "fem/process/scan_path.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "fem/process/path_layers.h"

namespace lamina::thermal {
namespace {

const Key layer_count =
    Key::integer("path.layers", "How often the path is run, one layer on another.").within(1, 1e5).otherwise("1");
const Key direction =
    Key::choice("path.direction", {{"alternating", "back and forth"}, {"one-way", "always from the start"}},
                "Which way each bead runs.")
        .otherwise("alternating");
const Key beads = Key::integer("path.beads", "Beads in each layer, each to the left of the one before. In 3D.")
                      .within(1, 1e4)
                      .otherwise("1");
const Key hatch =
    Key::quantity("path.hatch_spacing", units::length, "Between their middles. The default is the width of a bead.")
        .positive(100);
const Key bead_idle_time = Key::quantity("path.bead_idle_time", units::time, "The wait between the beads of a layer.")
                               .within(0, 1e6)
                               .otherwise("0 s");
const Key height_marks =
    Key::choice("path.height_marks", {{"bead-top", "the top of the bead"}, {"bead-bottom", "its bottom"}},
                "What the heights in the file are.")
        .otherwise("bead-top");

/// A case that was written out holds every default, so those are no conflict.
void refuse(const Case& input, const std::vector<Key>& unused, std::string_view reason) {
  for (const Key& key : unused) {
    if (input.given(key) && !input.differences(input.without(key.name)).empty())
      throw input.error(key, "{}; remove this key", reason);
  }
}

std::vector<Move> hatched(const Case& input, int dimension, double base, double layer_height, double bead_width) {
  static const std::vector<Key> of_files = Schema({path_file_keys(), {height_marks}}).keys();
  refuse(input, of_files, "there is no path.file");
  std::array<Point, 2> ends{};
  std::ranges::copy(input.numbers(keys::path_start, dimension - 1), ends[0].begin());
  std::ranges::copy(input.numbers(keys::path_end, dimension - 1), ends[1].begin());
  const double length = distance(ends[0], ends[1]);
  if (length < length_tolerance) throw input.error(keys::path_end, "the path ends where it starts; move one end");
  const long count = input.integer(beads);
  const long layers = input.integer(layer_count);
  if (count > 1 && dimension == 2) throw input.error(beads, "beads lie side by side only in 3D");
  if (count * layers > static_cast<long>(most_moves / 2))
    throw input.error(beads, "the path has more than {} moves", most_moves);
  const double spacing = count == 1 ? 0 : (layer_height > 0 ? input.number_or(hatch, bead_width) : input.number(hatch));
  const std::array left{(ends[0][1] - ends[1][1]) / length * spacing, (ends[1][0] - ends[0][0]) / length * spacing};
  const bool alternates = input.text(direction) == "alternating";
  const double duration = length / input.number(keys::speed);

  std::vector<Move> moves;
  for (long layer = 0; layer < layers; ++layer) {
    const double power = input.number(keys::power) *
                         (input.has(keys::power_factors) ? input.numbers(keys::power_factors, layers)[layer] : 1);
    for (long bead = 0; bead < count; ++bead) {
      const auto place = [&](long side) {
        const Point& first = ends[bead_sense(static_cast<double>(layer + bead), alternates) > 0 ? side : 1 - side];
        return Point{first[0] + static_cast<double>(bead) * left[0], first[1] + static_cast<double>(bead) * left[1],
                     layer_top(base, static_cast<double>(layer), layer_height)};
      };
      moves.push_back({place(0), bead == 0 ? 0 : input.number(bead_idle_time), 0, 0});
      moves.push_back({place(1), duration, power, 0, true});
    }
    moves.push_back({moves.back().to, input.number(keys::idle_time), 0, 0});
  }
  return moves;
}

std::vector<Move> from_file(const Case& input, int dimension, double layer_height) {
  refuse(input,
         {keys::path_start, keys::path_end, layer_count, keys::speed, direction, beads, hatch, bead_idle_time,
          keys::power_factors},
         "the path comes from path.file");
  std::vector<Move> moves = read_path_file(input);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (input.text(height_marks) == "bead-bottom") moves[i].to[2] += layer_height;
    if (dimension == 2 && moves[i].is_lit && std::abs(moves[i].to[1] - moves[i - 1].to[1]) > length_tolerance)
      throw input_error("{}:{}: this moves in y, and the case has 2 dimensions", input.text(keys::path_file),
                        moves[i].line);
  }
  return moves;
}

/// Cases that version 0.1.0 wrote give every default, `path.layers` and a wait of 0 among them.
bool replaces_waits(const Case& input) {
  return input.given(keys::idle_time) && (input.number(keys::idle_time) > 0 || !input.given(layer_count));
}

/// Takes the waits out of the dark stretch before this move. Travel keeps its time.
void remove_waits_before(std::size_t start, std::vector<Move>& moves) {
  for (std::size_t i = start - 1; i > 0 && !moves[i].is_pass(); --i) {
    if (!moves[i].is_travel) moves[i].seconds = 0;
  }
}

/// A bead far shorter than it is high would be a sliver that no mesh can hold. It only heats, as a spot does.
void turn_stubs_into_spots(std::vector<Pass>& passes, double layer_height) {
  for (auto first = passes.begin(); first != passes.end();) {
    const auto end = std::find_if(first + 1, passes.end(), [](const Pass& pass) { return !pass.continues; });
    const double length =
        std::accumulate(first, end, 0.0, [](double sum, const Pass& pass) { return sum + pass.length(); });
    if (length < 0.1 * layer_height) std::for_each(first, end, [](Pass& pass) { pass.speed = 0; });
    first = end;
  }
}

/// The pass from the start of the first of these to the end of the last.
Pass chord_of(std::span<const Pass> passes) {
  Pass chord = passes.front();
  chord.to = passes.back().to;
  chord.end_time = passes.back().end_time;
  // In 2D the second coordinate is the height, and no direction has a part along it.
  const bool moves_in_y = std::ranges::any_of(passes, [](const Pass& pass) { return pass.direction[1] != 0; });
  const std::array step{chord.to[0] - chord.from[0], moves_in_y ? chord.to[1] - chord.from[1] : 0};
  const double length = std::hypot(step[0], step[1]);
  if (length > length_tolerance) chord.direction = {step[0] / length, step[1] / length, 0};
  const bool is_spot = length <= length_tolerance || passes.front().speed == 0;
  chord.speed = is_spot ? 0 : length / (chord.end_time - chord.start_time);
  return chord;
}

bool are_one(std::span<const Pass> passes, double tolerance) {
  const Pass chord = chord_of(passes);
  return std::ranges::all_of(passes.subspan(1), [&](const Pass& pass) {
    return pass.continues && pass.power == chord.power && pass.layer == chord.layer &&
           (pass.speed > 0) == (chord.speed > 0) && (passes.front().speed > 0) == (chord.speed > 0) &&
           distance(pass.from, chord.position(pass.start_time)) <= tolerance;
  });
}

}  // namespace

namespace keys {
const Key path_start =
    Key::quantity("path.start", units::length, "Where the first bead starts: x, and y in 3D.").within(-100, 100).list();
const Key path_end = Key::quantity("path.end", units::length, "Where it ends.").within(-100, 100).list();
const Key speed = Key::quantity("path.speed", units::speed, "Speed of the beam.").positive(100);
const Key idle_time =
    Key::quantity("path.idle_time", units::time,
                  "The wait after each layer, with the beam off. It replaces a file's waits between layers.")
        .within(0, 1e6)
        .otherwise("0 s");
const Key power_factors =
    Key::quantity("path.power_factors", units::number, "The beam's power in each layer, over beam.power.")
        .within(0, 100)
        .list();
}  // namespace keys

std::vector<Key> scan_path_keys() {
  return Schema({{keys::path_start, keys::path_end, layer_count, keys::speed, keys::idle_time, direction, beads, hatch,
                  bead_idle_time, keys::power_factors},
                 path_file_keys(),
                 {height_marks}})
      .keys();
}

Point Pass::position(double time) const {
  const double share = pass_progress(time, start_time, end_time - start_time);
  return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share), std::lerp(from[2], to[2], share)};
}

double Pass::along(const Point& place) const {
  return (place[0] - from[0]) * direction[0] + (place[1] - from[1]) * direction[1];
}

double Pass::across(const Point& place) const {
  return (place[1] - from[1]) * direction[0] - (place[0] - from[0]) * direction[1];
}

ScanPath::ScanPath(const Case& input, int dimension, double base, double layer_height, double bead_width) {
  const bool has_file = input.has(keys::path_file);
  origin_ = has_file ? input.text(keys::path_file) : input.origin(keys::path_start);
  beads_ = has_file ? 0 : input.integer(beads);
  std::vector<Move> moves =
      has_file ? from_file(input, dimension, layer_height) : hatched(input, dimension, base, layer_height, bead_width);
  const std::vector starts =
      has_file ? layer_starts(moves, {bead_width, layer_height}, base) : std::vector<std::size_t>();
  const bool has_own_waits = has_file && replaces_waits(input);
  for (std::size_t layer = 1; has_own_waits && layer < starts.size(); ++layer)
    remove_waits_before(starts[layer], moves);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (moves[i].is_pass()) {
      if (has_file ? std::ranges::binary_search(starts, i) : passes_.size() % beads_ == 0) {
        if (has_own_waits && !layers_.empty()) end_time_ += input.number(keys::idle_time);
        layers_.push_back(passes_.size());
      }
      add(moves[i - 1], moves[i], dimension);
    }
    end_time_ += moves[i].seconds;
  }
  if (has_file) turn_stubs_into_spots(passes_, layer_height);
  if (passes_.empty() || end_time_ > 1e8)
    throw input_error("{}: the path takes {:g} s; check its speeds", origin_, end_time_);
}

void ScanPath::add(const Move& from, const Move& move, int dimension) {
  const auto place = [&](const Point& xyz) { return dimension == 3 ? xyz : Point{xyz[0], xyz[2], 0}; };
  const std::array step{move.to[0] - from.to[0], move.to[1] - from.to[1]};
  const double length = std::hypot(step[0], step[1]);
  Pass pass{end_time_, end_time_ + move.seconds, place(from.to), place(move.to)};
  pass.power = move.power;
  pass.line = move.line;
  if (!passes_.empty()) {
    pass.direction = passes_.back().direction;
    pass.continues = pass.start_time - passes_.back().end_time < time_tolerance &&
                     distance(pass.from, passes_.back().to) < length_tolerance;
  }
  if (length > length_tolerance) {
    pass.direction = {step[0] / length, step[1] / length, 0};
    pass.speed = length / move.seconds;
  }
  pass.layer = layers_.size() - 1;
  bounds_.widen(pass.from);
  bounds_.widen(pass.to);
  passes_.push_back(pass);
}

std::size_t ScanPath::pass_at(double time) const {
  const auto later =
      std::ranges::lower_bound(passes_.begin() + 1, passes_.end(), time - time_tolerance, {}, &Pass::start_time);
  return static_cast<std::size_t>(later - passes_.begin() - 1);
}

void ScanPath::join_passes(double tolerance) {
  std::vector<Pass> kept;
  layers_.clear();
  for (std::span<const Pass> rest = passes_; !rest.empty();) {
    // Doubling and then halving the stride takes n log n checks for n passes.
    std::size_t count = 1;
    const auto takes = [&](std::size_t more) {
      return count + more <= rest.size() && are_one(rest.first(count + more), tolerance);
    };
    while (takes(count)) count *= 2;
    for (std::size_t more = count / 2; more > 0; more /= 2) count += takes(more) ? more : 0;
    if (rest.front().layer == layers_.size()) layers_.push_back(kept.size());
    kept.push_back(count == 1 ? rest.front() : chord_of(rest.first(count)));
    rest = rest.subspan(count);
  }
  passes_ = std::move(kept);
}

std::array<double, 2> ScanPath::wait_at(double time) const {
  const std::size_t current = pass_at(time + 2 * time_tolerance);
  const Pass& pass = passes_[current];
  if (time < pass.start_time - time_tolerance) return {0, pass.start_time};
  if (time < pass.end_time - time_tolerance) return {time, time};
  return {pass.end_time, current + 1 < passes_.size() ? passes_[current + 1].start_time : INFINITY};
}

void ScanPath::delay(std::size_t layer, double seconds) {
  // Sums on a binary grid are exact, so a resumed run, which adds a layer's delays at once, gets the same times.
  constexpr double ticks_per_second = 0x1p36;
  const auto later = [&](double time) { return std::round(time * ticks_per_second) / ticks_per_second + seconds; };
  passes_[layers_[layer]].continues = false;
  for (Pass& pass : std::span(passes_).subspan(layers_[layer])) {
    pass.start_time = later(pass.start_time);
    pass.end_time = later(pass.end_time);
  }
  end_time_ = later(end_time_);
}

Error ScanPath::error(const Pass& pass, std::string_view message) const {
  return pass.line > 0 ? input_error("{}:{}: {}", origin_, pass.line, message)
                       : input_error("{}: path: {}", origin_, message);
}

}  // namespace lamina::thermal
