#include <algorithm>

#include "fem/process/readers/gcode_codes.h"
#include "fem/process/readers/gcode_doubts.h"
#include "fem/process/readers/gcode_motion.h"
#include "fem/process/readers/gcode_program.h"
#include "fem/process/readers/slicer_marks.h"

namespace lamina::thermal {
namespace {

using Doubt = GcodeDoubts::Kind;

bool is_among(double code, std::initializer_list<double> codes) { return std::ranges::count(codes, code) > 0; }

/// Follows a program as a machine would. A word that nothing has followed is refused.
class GcodeInterpreter {
public:
  GcodeInterpreter(std::string_view text, const Case& input)
      : file_(input.text(keys::path_file)),
        codes_(input),
        program_(text, codes_.phrases()),
        slicer_(text),
        units_(input, slicer_.is_sliced),
        motion_(input, units_),
        doubts_(file_) {}

  std::vector<Move> run() {
    try {
      while (std::optional<GcodeLine> line = program_.next()) follow(*line);
    } catch (const Error& error) {
      doubts_.refuse_unknown();  // they may be its cause
      throw input_error("{}:{}: {}", file_, program_.line(), error.what());
    }
    std::vector<Move> moves = motion_.take_moves(has_switch_);
    doubts_.refuse_all(moves, has_switch_, program_.variables());
    units_.confirm();
    return moves;
  }

  [[nodiscard]] GcodeMotion& motion() { return motion_; }

private:
  void doubt(Doubt kind, const std::string& code, std::string_view effect = "") {
    // A printer passes over what it does not know in the scripts around the part.
    doubts_.add(kind == Doubt::unknown && slicer_.is_sliced ? Doubt::event : kind, code, program_.line(),
                motion_.count(), effect);
  }

  void follow(GcodeLine& line) {
    for (const std::string& variable : line.assigned) doubt(Doubt::assignment, variable);
    const bool starts_with_m = !line.words.empty() && line.words.front().name == "M";
    const GcodeWord* const m_code = line.find("M");
    const bool owns_feed = m_code == nullptr || m_code->value > 9 || line.has("F", 0);
    const DeclaredCodes::Meaning meaning = codes_.take_from(line);
    if (meaning.is_on) is_on_ = *meaning.is_on;
    has_switch_ = has_switch_ || is_on_;
    if (meaning.power) set_power(*meaning.power);
    if (translate_names(line)) units_.note_aerotech();
    if (meaning.ignored.empty() || line.has_any("GM")) program_.follow_calls(line);
    const bool has_g_code = line.has_any("G");
    if (!meaning.ignored.empty() && !meaning.is_on && !commands_motion(line)) leave_words_to(meaning.ignored, line);
    if (refuses_names(line)) return;
    const bool m_owns_s = follow_m_codes(line, starts_with_m && !has_g_code && !meaning.is_on);
    const double action = follow_g_codes(line);
    if (!line.fault.empty()) {
      if (!slicer_.is_sliced) throw input_error("{}", line.fault);
      doubt(Doubt::event, fmt::format("line {}:", program_.line()), line.fault);
      return;
    }
    if (line.has_any("S") && (action != 4 || (meaning.is_on && line.has_any("PXUF")))) {
      const double power = line.take("S").value_or(0);
      if (!codes_.has_power_code() && (meaning.is_on ? *meaning.is_on : !m_owns_s || has_g_code)) set_power(power);
    }
    // Without a place to go, the words of a switch or an M code are its own.
    if ((meaning.is_on || starts_with_m) && !has_g_code && !line.has_any(motion_.axes())) {
      if (line.has_any("O") && meaning.is_on.value_or(false) && !codes_.has_power_code())
        throw input_error("O sets the power here; say so in path.power_code");
      if (!line.has_any("XYZUVW"))
        std::erase_if(line.words, [&](const GcodeWord& word) { return owns_feed || word.name != "F"; });
    }
    act(action, line);
    refuse_rest(line, meaning.is_on.has_value());
  }

  static bool commands_motion(const GcodeLine& line) {
    return std::ranges::any_of(line.words, [](const GcodeWord& word) {
      return word.name == "G" && is_among(word.value, {0, 1, 2, 3, 4, 28, 52, 53, 92});
    });
  }

  /// An ignored code takes the words of its line, but for other codes.
  void leave_words_to(const std::string& code, GcodeLine& line) {
    if (std::ranges::any_of(line.words, [&](const GcodeWord& word) {
          return word.name.size() == 1 && motion_.axes().find(word.name) != std::string_view::npos &&
                 !std::isnan(word.value);
        }))
      doubt(
          Doubt::event, code + " with coordinates",
          "may move or not; if they are its own, name their letters with it in path.ignore_codes, as \"G68.2 X Y Z\"");
    std::erase_if(line.words, [](const GcodeWord& word) {
      return (word.name != "G" && word.name != "M") || std::isnan(word.value);
    });
    line.fault.clear();
  }

  bool refuses_names(const GcodeLine& line) {
    const auto name = std::ranges::find_if(line.words, [](const GcodeWord& word) { return word.name.size() > 1; });
    if (name != line.words.end()) doubt(Doubt::unknown, name->text());
    return name != line.words.end();
  }

  /// Returns whether one of them may own an S word. One that `leads` its line owns the other words, unless it takes
  /// none.
  bool follow_m_codes(GcodeLine& line, bool leads) {
    bool has_any = false;
    while (const GcodeWord* const word = line.find("M")) {
      const GcodeWord code = *word;
      line.take("M");
      has_any = has_any || !is_among(code.value, {7, 8, 9});
      follow_m_code(code, line);
      if (leads && code.value > 9 && !line.has_any("M")) line.clear();
    }
    return has_any;
  }

  void follow_m_code(const GcodeWord& code, GcodeLine& line) {
    const double number = code.value;
    if (number == 104 || number == 109) units_.note_printer();
    if (number == 82 || number == 83) {
      motion_.set_relative_extrusion(number == 83);
    } else if (number == 220) {
      if (const auto percent = line.take("S")) motion_.set_feed_factor(*percent / 100);
    } else if (number == 97 || number == 98) {
      refuse_call(code, line);
    } else if (number == 67 || number == 68) {
      doubt(Doubt::unknown, code.text(),
            "sets an output; if that is the power, say so in path.power_code, and else list it in path.ignore_codes");
    } else if (is_among(number, {0, 25, 226, 600, 601}) || (is_among(number, {1, 400}) && line.has_any("SP"))) {
      doubt(Doubt::event, code.text(),
            "stops the machine; list it in path.ignore_codes, and give the wait in path.idle_time");
    } else if (!is_harmless(code)) {
      doubt(number == 206 ? Doubt::event : Doubt::output, code.text());
    }
  }

  void refuse_call(const GcodeWord& code, GcodeLine& line) {
    const GcodeWord* const program = line.find("P");
    doubt(Doubt::unknown,
          code.text() + (program != nullptr && !std::isnan(program->value) ? " " + program->text() : ""),
          "calls a program that is not in this file; paste it in, or list the call in path.on_codes, path.off_codes or "
          "path.ignore_codes");
    line.clear();
  }

  /// Sets the modes, and returns the code that the line's words belong to: 1 for a move.
  double follow_g_codes(GcodeLine& line) {
    double action = 1;
    while (const auto number = line.take("G")) {
      const GcodeWord code{"G", *number};
      if (motion_.set_mode(*number) || units_.follow(*number)) continue;
      if (is_among(*number, {4, 52, 92})) {
        action = *number;
      } else if (is_among(*number, {28, 30, 53, 153}) || (*number == 29 && !has_switch_)) {
        action = 28;
      } else if (*number == 92.1) {
        motion_.forget_renaming();
      } else if ((*number >= 54 && *number <= 59) || *number == 500) {
        if (std::exchange(work_offset_, *number) != *number)
          doubt(Doubt::event, code.text(), "shifts the coordinates by what only the machine knows; use G52 or G92");
      } else {
        follow_other_g_code(code, line);
      }
    }
    return action;
  }

  void follow_other_g_code(const GcodeWord& code, GcodeLine& line) {
    if (is_among(code.value, {5, 16, 41, 42, 51, 68, 81, 83, 93, 95}) &&
        !(code.value == 5 && !line.has_any(motion_.axes())))
      throw input_error("{} is not supported; export the path as lines and arcs, with a feed by the minute",
                        code.text());
    // Printers draw the wire back with G10 and G11, and RepRapFirmware sets its heaters.
    const bool retracts = is_among(code.value, {10, 11}) && !line.has_any("L") && !line.has_any(motion_.axes());
    if (code.value == 65) {
      refuse_call(code, line);
    } else if (is_harmless(code)) {
      std::erase_if(line.words, [](const GcodeWord& word) { return word.name == "P" || word.name == "Q"; });
    } else {
      if (!retracts) doubt(Doubt::unknown, code.text());
      std::erase_if(line.words, [](const GcodeWord& word) { return word.name != "G" || std::isnan(word.value); });
      line.fault.clear();
    }
  }

  void act(double action, GcodeLine& line) {
    // What a printer's start script extrudes primes its nozzle, and is no part of the job.
    const GcodeMotion::Context context{program_.line(), is_on_ ? power_ : 0,
                                       program_.line() >= slicer_.first_layer_line};
    if (action == 4) motion_.dwell(line, context);
    if (action == 28) motion_.go_home(line);
    if (action == 52) motion_.shift(line);
    if (action == 92) motion_.rename_place(line);
    if (action == 1) motion_.move(line, context);
  }

  void refuse_rest(const GcodeLine& line, bool switches) {
    for (const GcodeWord& word : line.words) {
      const auto is_in = [&](std::string_view letters) { return letters.find(word.name) != std::string_view::npos; };
      // Tools and their offsets; Marlin's flag for inline power.
      if (is_in("TDH") || (is_in("ABC") && word.value == 0) || (switches && is_in("I") && std::isnan(word.value)))
        continue;
      if (is_in("ABC")) throw input_error("rotary axes are not supported; export a path in x, y and z");
      if (is_in("XYZUVW") && motion_.axes().find(word.name) == std::string_view::npos) {
        doubt(Doubt::unknown, word.name,
              "is an axis that path.axes does not name; name it there, or list it in path.ignore_codes");
      } else {
        doubt(Doubt::unknown, word.name == "L" ? word.text() : word.name,
              "has no meaning in this line that is known, and may move or wait; if it does neither, list it in "
              "path.ignore_codes");
      }
    }
  }

  void set_power(double power) {
    if (!std::exchange(has_power_, true) && motion_.has_burnt())
      throw input_error("this is the first S word, and the beam has been on before; give that a power too");
    power_ = power;
  }

  std::string file_;
  DeclaredCodes codes_;
  GcodeProgram program_;
  SlicerMarks slicer_;
  GcodeUnits units_;
  GcodeMotion motion_;
  GcodeDoubts doubts_;
  double work_offset_ = 54;
  double power_ = 1;
  bool is_on_ = false;
  bool has_switch_ = false;
  bool has_power_ = false;
};

}  // namespace

std::vector<Key> gcode_keys() {
  return Schema({GcodeUnits::keys(), GcodeMotion::keys(), DeclaredCodes::keys()}).keys();
}

WrittenPath read_gcode(std::string_view text, const Case& input) {
  GcodeInterpreter interpreter(text, input);
  std::vector<Move> moves = interpreter.run();
  if (!interpreter.motion().needs_relative_extrusion()) return {std::move(moves)};
  GcodeInterpreter relative(text, input);
  relative.motion().set_relative_extrusion(true);
  return {relative.run()};
}

}  // namespace lamina::thermal
