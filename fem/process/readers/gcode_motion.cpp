#include "fem/process/readers/gcode_motion.h"

#include <algorithm>
#include <numbers>
#include <set>

namespace lamina::thermal {
namespace {

const Key rapid_speed =
    Key::quantity("path.rapid_speed", units::speed, "Of G0 moves. The default is the last feed.").positive(100);
const Key first_feed = Key::quantity("path.feed", units::speed, "The speed of G-code until its first F.").positive(100);
const Key axes_key = Key::of_kind(
    Key::Kind::text, "path.axes",
    "The letters of x, y and z in G-code, such as \"XVW\"; a fourth is the extruder's. The default is XYZE.");

std::string letters_of(const Case& input) {
  std::string letters = input.has(axes_key) ? capitals(input.text(axes_key)) : "XYZ";
  if (letters.size() == 3) letters += 'E';
  if (letters.size() != 4 || std::set(letters.begin(), letters.end()).size() != 4 ||
      letters.find_first_not_of("XYZUVWABCDE") != std::string::npos)
    throw input.error(axes_key, "give three different letters out of XYZUVWABCD, such as \"XVW\"");
  return letters;
}

Error unknown_start(std::string_view axes) {
  return input_error("the beam is on before {}, {} and {} have all been given; move to the start first", axes[0],
                     axes[1], axes[2]);
}

}  // namespace

std::vector<Key> GcodeMotion::keys() { return {rapid_speed, first_feed, axes_key}; }

GcodeMotion::GcodeMotion(const Case& input, GcodeUnits& units)
    : units_(units),
      letters_(letters_of(input)),
      rapid_speed_(input.number_or(rapid_speed, NAN)),
      feed_(input.number_or(first_feed, NAN)) {}

bool GcodeMotion::set_mode(double code) {
  if (code == 0 || code == 1 || code == 2 || code == 3) {
    motion_ = static_cast<int>(code);
  } else if (code == 17 || code == 18 || code == 19) {
    const int normal = 19 - static_cast<int>(code);
    plane_ = {(normal + 1) % 3, (normal + 2) % 3, normal};
  } else if (code == 90 || code == 91) {
    is_relative_ = code == 91;
  } else if (code == 90.1 || code == 91.1) {
    has_absolute_centres_ = code == 90.1;
  } else {
    return false;
  }
  return true;
}

/// A move from an unknown place only tells where the nozzle is.
void GcodeMotion::add(Move move, bool extrudes) {
  if (moves_.size() >= most_moves) throw input_error("the path has more than {} moves", most_moves);
  const auto record = [&](const Move& made, bool is_fed) {
    moves_.push_back(made);
    extrudes_.push_back(is_fed);
  };
  // After homing or G92, the last move did not end where this one starts.
  if (is_known() && (moves_.empty() || moves_.back().to != place_)) record({place_, 0, 0, move.line}, false);
  if (!is_known()) move.seconds = move.power = 0;
  place_ = move.to;
  if (is_known()) record(move, extrudes);
}

void GcodeMotion::go_home(GcodeLine& words) {
  // A bare W is a flag on printers.
  const bool names_axes = words.has_any(axes()) || std::ranges::any_of(words.words, [](const GcodeWord& word) {
                            return word.name.find_first_of("XYZUVWABC") == 0 && !std::isnan(word.value);
                          });
  for (int a = 0; a < 3; ++a) {
    if (!names_axes || words.has_any(letter(a))) place_[a] = NAN;
  }
  words.clear();
}

void GcodeMotion::dwell(GcodeLine& words, const Context& context) {
  const double in_own_unit = words.take("P").value_or(0);
  double seconds = in_own_unit == 0 ? 0 : in_own_unit * units_.dwell();
  for (const std::string_view word : {"S", "X", "U", "F"}) {
    if (seconds == 0) seconds = words.take(word).value_or(0);
  }
  if (is_known()) {
    add({place_, seconds, context.power, context.line}, false);
  } else if (!moves_.empty()) {
    moves_.push_back({moves_.back().to, seconds, 0, context.line});
    extrudes_.push_back(false);
  }
}

void GcodeMotion::rename_place(GcodeLine& words) {
  for (int a = 0; a < 3; ++a) {
    const auto word = words.take(letter(a));
    if (!word) continue;
    is_named_[a] = true;
    if (std::isnan(place_[a])) place_[a] = *word * units_.length() + shift_[a];
    renaming_[a] = place_[a] - *word * units_.length() - shift_[a];
  }
  extruded_ = words.take(letter(3)).value_or(extruded_);
  for (const std::string_view rotary : {"A", "B", "C"}) words.take(rotary, 0);
}

void GcodeMotion::shift(GcodeLine& words) {
  for (int a = 0; a < 3; ++a) {
    if (const auto word = words.take(letter(a))) shift_[a] = *word * units_.length();
  }
}

double GcodeMotion::take_extrusion(GcodeLine& words) {
  const auto word = words.take(letter(3));
  if (!word) return 0;
  const bool is_relative = extrudes_relatively_.value_or(false) || is_relative_;
  const double fed = is_relative ? *word : *word - extruded_;
  extruded_ = is_relative ? extruded_ + fed : *word;
  if (*word > 0 && words.has_any(axes())) falling_lead_ += fed <= 0 ? 4 : -1;
  return fed;
}

Point GcodeMotion::take_target(GcodeLine& words) {
  Point to = place_;
  for (int a = 0; a < 3; ++a) {
    const GcodeWord* const word = words.find(letter(a));
    const bool is_relative = word != nullptr ? word->is_relative.value_or(is_relative_) : is_relative_;
    // A program that starts with relative moves starts at the origin.
    if (is_relative && moves_.empty() && std::isnan(place_[a])) to[a] = place_[a] = 0;
    if (word == nullptr) continue;
    if (assumed_in_[a] > 0 && !is_relative)
      throw input_error("this is the first {}, and the beam has been on since line {}; move to the start first",
                        letter(a), assumed_in_[a]);
    is_named_[a] = true;
    to[a] = words.take(letter(a)).value_or(0) * units_.length() + (is_relative ? place_[a] : renaming_[a] + shift_[a]);
  }
  return to;
}

/// A machine without one of the axes never names it.
void GcodeMotion::assume_unnamed_axes(Point& to, std::size_t line) {
  for (int a = 0; a < 3; ++a) {
    if (is_named_[a] || !std::isnan(place_[a])) continue;
    to[a] = place_[a] = 0;
    assumed_in_[a] = line;
  }
  if (!is_known()) throw unknown_start(axes());
}

void GcodeMotion::move(GcodeLine& words, const Context& context) {
  if (const auto feed = words.take("F")) feed_ = *feed * units_.feed();
  const double fed = take_extrusion(words);
  const bool extrudes = fed > 0 && context.may_extrude;
  const bool is_arc = motion_ >= 2 && (words.has_any(axes()) || words.has_any("IJK"));
  if (!is_arc && !words.has_any(axes()) && fed == 0) return;
  const bool is_level = words.has_any(axes().substr(0, 2));
  Move move{is_arc || words.has_any(axes()) ? take_target(words) : place_, 0, motion_ == 0 ? 0 : context.power,
            context.line};
  move.is_travel = true;
  if (!is_known() && is_level && (move.power > 0 || extrudes)) assume_unnamed_axes(move.to, context.line);
  if (is_arc) {
    arc(words, move, extrudes);
    return;
  }
  // Wire that is only drawn back or forward takes its time at the feed.
  const double length = move.to == place_ ? std::abs(fed) * units_.length() : distance(move.to, place_);
  if (length != 0)
    move.seconds = length / (motion_ == 0 && !std::isnan(rapid_speed_) ? rapid_speed_ : feed_ * feed_factor_);
  add(move, extrudes && move.to != place_);
}

std::array<double, 2> GcodeMotion::take_centre(GcodeLine& words, const Point& to) {
  const auto [u, v, normal] = plane_;
  std::array centre{place_[u], place_[v]};
  const auto written_radius = words.take("R");
  for (int a = 0; a < 3; ++a) {
    const std::string_view name = std::string_view("IJK").substr(a, 1);
    const GcodeWord* const word = words.find(name);
    const bool is_absolute = word != nullptr && !word->is_relative.value_or(!has_absolute_centres_);
    const double value = words.take(name).value_or(0) * units_.length();
    if (a != normal) centre[a == u ? 0 : 1] = value + (is_absolute ? renaming_[a] + shift_[a] : place_[a]);
  }
  if (written_radius) {
    const double radius = *written_radius * units_.length();
    const double chord = std::hypot(to[u] - place_[u], to[v] - place_[v]);
    const double left = (motion_ == 3 ? 1 : -1) *
                        std::copysign(std::sqrt(std::max(radius * radius / (chord * chord) - 0.25, 0.0)), radius);
    centre = {(place_[u] + to[u]) / 2 - left * (to[v] - place_[v]),
              (place_[v] + to[v]) / 2 + left * (to[u] - place_[u])};
  }
  const double radius = std::hypot(place_[u] - centre[0], place_[v] - centre[1]);
  const double at_end =
      written_radius ? std::abs(*written_radius) * units_.length() : std::hypot(to[u] - centre[0], to[v] - centre[1]);
  if (!(radius > 0 && std::abs(at_end - radius) <= std::max(0.01 * radius, 2e-5)))
    throw input_error(
        "this arc's ends do not lie on its circle; I and J count from its start, unless G90.1 says otherwise");
  return centre;
}

/// As chords of at most 5°.
void GcodeMotion::arc(GcodeLine& words, Move move, bool extrudes) {
  constexpr double turn = 2 * std::numbers::pi;
  const auto [u, v, normal] = plane_;
  const Point from = place_, to = move.to;
  const double turns = words.take("P").value_or(1);
  if (turns < 1 || turns > 1e4 || turns != std::floor(turns))
    throw input_error("P on an arc must be its whole number of turns");
  if (!is_known()) {
    for (const std::string_view word : {"I", "J", "K", "R"}) words.take(word);
    add(move, false);
    return;
  }
  const std::array centre = take_centre(words, to);
  const double sense = motion_ == 3 ? 1 : -1;
  const double radius = std::hypot(from[u] - centre[0], from[v] - centre[1]);
  const double start = std::atan2(from[v] - centre[1], from[u] - centre[0]);
  const double sweep =
      (turns - 1) * turn +
      (std::hypot(to[u] - from[u], to[v] - from[v]) < 1e-9
           ? turn
           : std::fmod(sense * (std::atan2(to[v] - centre[1], to[u] - centre[0]) - start) + turn, turn));
  const int count = std::max(1, static_cast<int>(std::ceil(72 * sweep / turn - 1e-6)));
  move.seconds = std::hypot(radius * sweep, to[normal] - from[normal]) / count / (feed_ * feed_factor_);
  for (int i = 1; i <= count; ++i) {
    const double angle = start + sense * sweep * i / count;
    move.to[u] = centre[0] + radius * std::cos(angle);
    move.to[v] = centre[1] + radius * std::sin(angle);
    move.to[normal] = std::lerp(from[normal], to[normal], 1.0 * i / count);
    if (i == count) move.to = to;
    add(move, extrudes);
  }
}

bool GcodeMotion::has_burnt() const {
  return std::ranges::any_of(moves_, [](const Move& move) { return move.power * move.seconds > 0; });
}

std::vector<Move> GcodeMotion::take_moves(bool has_switch) {
  bool has_begun = false;
  for (std::size_t i = 0; i < moves_.size(); ++i) {
    Move& move = moves_[i];
    if (!has_switch) move.power = extrudes_[i] ? 1 : 0;
    has_begun = has_begun || move.power > 0;
    // Nothing is warm yet, so the speed of the approach does not matter.
    if (!has_begun && std::isnan(move.seconds)) move.seconds = 0;
  }
  return std::move(moves_);
}

}  // namespace lamina::thermal
