#include "fem/process/readers/gcode_codes.h"

#include <algorithm>

#include "core/text.h"

namespace lamina::thermal {
namespace {

Key codes(std::string name, std::string help) {
  return Key::of_kind(Key::Kind::text, std::move(name), std::move(help)).list();
}

const Key on_codes = codes("path.on_codes",
                           "What lights the beam: numbers of M codes, or texts such as \"M64 P8\". A file with none is "
                           "lit where it extrudes (E).")
                         .otherwise("[3, 4, 101]");
const Key off_codes = codes("path.off_codes", "What puts it out.").otherwise("[5, 103]");
const Key ignore_codes = codes("path.ignore_codes", "Codes, commands and letters to pass over, such as \"G461\".");
const Key power_code = Key::of_kind(Key::Kind::text, "path.power_code",
                                    "What sets the power in place of S, without the number: \"M68 E0 Q\", say.");

bool fits(const GcodeWord& wanted, const GcodeWord& word) {
  return word.name == wanted.name && (std::isnan(wanted.value) || word.value == wanted.value);
}

/// Gives the value of the pattern's last word.
std::optional<double> take(const std::vector<GcodeWord>& pattern, GcodeLine& line) {
  const auto find = [&](const GcodeWord& wanted) {
    return std::ranges::find_if(line.words, [&](const GcodeWord& word) { return fits(wanted, word); });
  };
  if (std::ranges::any_of(pattern, [&](const GcodeWord& wanted) { return find(wanted) == line.words.end(); }))
    return {};
  const double value = find(pattern.back())->value;
  for (const GcodeWord& wanted : pattern)
    std::erase_if(line.words, [&](const GcodeWord& word) { return fits(wanted, word); });
  return value;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view known) {
    return known.ends_with('*') ? name.starts_with(known.substr(0, known.size() - 1)) : name == known;
  });
}

/// Settings of Siemens's contouring, and messages.
bool is_harmless_setting(std::string_view name) {
  return is_among(name, {"MSG",     "STOPRE",   "SOFT",   "BRISK",    "FFWON",   "FFWOF",    "COMPON",
                         "COMPCAD", "COMPCURV", "COMPOF", "CYCLE832", "TRAORI",  "TRAFOOF",  "DIAMOF",
                         "CUT2D",   "CFTCP",    "NORM",   "ORIWKS",   "ORIAXES", "WORKPIECE"});
}

/// Klipper's, and ORNL Slicer's mark of a layer. The rest of the line is theirs.
bool is_harmless_command(std::string_view name) {
  return is_among(name, {"BEGINNING", "EXCLUDE_OBJECT_*", "DEFINE_OBJECT", "START_CURRENT_OBJECT", "END_CURRENT_OBJECT",
                         "SET_VELOCITY_LIMIT", "SET_PRESSURE_ADVANCE", "SET_PRINT_STATS_INFO", "SET_FAN_SPEED",
                         "BED_MESH_*", "PROC"});
}

}  // namespace

std::vector<Key> DeclaredCodes::keys() { return {on_codes, off_codes, ignore_codes, power_code}; }

DeclaredCodes::DeclaredCodes(const Case& input)
    : on_(patterns_of(input, on_codes)),
      off_(patterns_of(input, off_codes)),
      ignored_(patterns_of(input, ignore_codes)),
      power_(patterns_of(input, power_code)) {
  std::ranges::sort(phrases_, std::greater{}, &std::string::size);
}

std::vector<DeclaredCodes::Pattern> DeclaredCodes::patterns_of(const Case& input, const Key& key) {
  std::vector<Pattern> patterns;
  if (!input.has(key)) return patterns;
  for (const std::string& written : input.words(key)) {
    std::string text = capitals(trim(written));
    if (text.empty()) throw input.error(key, "a code is empty");
    if (is_digit(text.front())) text.insert(0, "M");
    GcodeVariables none;
    const GcodeLine line = read_words(GcodeScanner(text), none, {});
    const bool is_plain = text.find('(') == std::string::npos && line.fault.empty() && line.assigned.empty() &&
                          !line.words.empty() &&
                          std::ranges::all_of(line.words, [](const GcodeWord& word) { return word.name.size() == 1; });
    patterns.push_back(line.words);
    if (!is_plain) patterns.back() = {{phrases_.emplace_back(text)}};
  }
  return patterns;
}

/// M62 to M65 and M42 switch the pin that P names. A file that uses one pin needs no more said.
bool DeclaredCodes::take_switch(const std::vector<Pattern>& patterns, GcodeLine& line) {
  const auto found =
      std::ranges::find_if(patterns, [&](const Pattern& pattern) { return take(pattern, line).has_value(); });
  if (found == patterns.end()) return false;
  if (found->front().name == "G" && found->front().value <= 3) line.words.push_back(found->front());  // it still moves
  const std::string code = found->front().text();
  if (found->size() > 1 || line.find("P") == nullptr || !is_among(code, {"M42", "M62", "M63", "M64", "M65"}))
    return true;
  const double pin = line.take("P").value_or(0);
  if (const double first = pin_.emplace(pin_.value_or(pin)); first != pin)
    throw input_error(
        "{0} switches the pins P{1:g} and P{2:g}; name the beam's in path.on_codes and path.off_codes, as \"{0} "
        "P{1:g}\"",
        code, first, pin);
  return true;
}

/// Takes a declared code that this line uses for a pin (P) or a channel (E) that is not declared.
std::optional<std::string> DeclaredCodes::take_other_pin(GcodeLine& line) const {
  std::optional<GcodeWord> code;
  for (const auto* patterns : {&on_, &off_, &power_}) {
    for (const Pattern& pattern : *patterns) {
      if (pattern.size() < 2 || !line.has(pattern[0].name, pattern[0].value) ||
          !is_among(pattern[1].name, {"P", "E"}) || line.find(pattern[1].name) == nullptr)
        continue;
      if (line.has(pattern[1].name, pattern[1].value)) return {};
      code = pattern[0];
    }
  }
  if (!code) return {};
  line.take(code->name, code->value);
  return code->text();
}

DeclaredCodes::Meaning DeclaredCodes::take_from(GcodeLine& line) {
  Meaning meaning;
  for (const Pattern& pattern : power_) {
    GcodeLine rest = line;
    meaning.power = take(pattern, rest);
    if (!meaning.power) continue;
    if (std::isnan(*meaning.power)) throw input_error("path.power_code has no number here");
  }
  if (take_switch(on_, line)) meaning.is_on = true;
  if (take_switch(off_, line)) meaning.is_on = false;
  if (meaning.power) {
    // The same code may have switched.
    for (const GcodeWord& word : power_.front()) take({word}, line);
    if (!meaning.is_on && (power_.front().size() > 1 || power_.front().front().name.size() > 1))
      meaning.ignored = power_.front().front().text();
  }
  for (const Pattern& pattern : ignored_) {
    const bool is_letter_alone = pattern.front().name.size() == 1 && std::isnan(pattern.front().value);
    if (take(pattern, line) && !is_letter_alone) meaning.ignored = pattern.front().text();
  }
  if (const auto code = take_other_pin(line)) meaning.ignored = *code;
  return meaning;
}

bool translate_names(GcodeLine& line) {
  struct Synonym {
    std::string_view name;
    double code;
    bool is_aerotechs = true;
  };
  constexpr auto synonyms = std::to_array<Synonym>({{"RAPID", 0},
                                                    {"LINEAR", 1},
                                                    {"CW", 2},
                                                    {"CCW", 3},
                                                    {"DWELL", 4},
                                                    {"ENGLISH", 70},
                                                    {"METRIC", 71},
                                                    {"ABSOLUTE", 90},
                                                    {"INCREMENTAL", 91},
                                                    {"SUPA", 53, false},
                                                    {"TRANS", 52, false}});
  bool is_aerotechs = false;
  for (std::size_t i = 0; i < line.words.size(); ++i) {
    const GcodeWord word = line.words[i];
    if (word.name.size() == 1) continue;
    // The macros of a printer's start and end home its axes.
    const bool homes = is_among(word.name, {"PRINT_START", "START_PRINT", "PRINT_END", "END_PRINT"});
    if (i == 0 && (homes || is_harmless_command(word.name))) {
      line.clear();
      if (homes) line.words = {{"G", 28}};
    } else if (const auto* const synonym = std::ranges::find(synonyms, word.name, &Synonym::name);
               synonym != synonyms.end()) {
      is_aerotechs = is_aerotechs || synonym->is_aerotechs;
      line.words[i] = {"G", synonym->code};
      if (word.name == "DWELL") line.words.push_back({"P", word.value});
      // TRANS forgets the shifts that it does not name.
      for (const char* axis : {"X", "Y", "Z"}) {
        if (word.name == "TRANS" && line.find(axis) == nullptr) line.words.push_back({axis, 0});
      }
    } else if (word.name == "CR" || word.name == "TURN") {
      line.words[i] = word.name == "CR" ? GcodeWord{"R", word.value} : GcodeWord{"P", word.value + 1};
    }
  }
  std::erase_if(line.words,
                [](const GcodeWord& word) { return word.name.size() > 1 && is_harmless_setting(word.name); });
  return is_aerotechs;
}

bool is_harmless(const GcodeWord& code) {
  // Exact stops and blending, tool lengths, and the cancelling of modes that are refused.
  constexpr std::array g_codes{9.0,  15.0, 40.0, 43.0, 43.4, 49.0, 50.0,  60.0,  61.0,  61.1,  64.0,  67.0,
                               69.0, 80.0, 94.0, 97.0, 98.0, 99.0, 601.0, 602.0, 603.0, 641.0, 642.0, 645.0};
  // Optional stops, tools and coolant; a printer's motors, heaters, fans, limits and messages.
  constexpr std::array m_codes{1,   6,   7,   8,   9,   17,  18,  73,  84,  104, 105, 106, 107, 109, 114, 115,
                               116, 117, 118, 140, 141, 190, 191, 201, 203, 204, 205, 221, 300, 400, 900};
  return code.name == "G" ? std::ranges::count(g_codes, code.value) > 0 : std::ranges::count(m_codes, code.value) > 0;
}

}  // namespace lamina::thermal
