#include "fem/process/readers/gcode_program.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/text.h"
#include "fem/process/readers/path_file.h"

namespace lamina::thermal {
namespace {

using Kind = GcodeStatement::Kind;

/// A long line counts as several.
std::size_t work_of(std::string_view line) { return 1 + line.size() / 64; }

bool is_loop(Kind kind) {
  return kind == Kind::while_loop || kind == Kind::for_loop || kind == Kind::counted_loop || kind == Kind::open_loop;
}

/// #1 to #33, and LinuxCNC's names that do not start with an underscore.
bool is_local(const std::pair<const std::string, double>& variable) {
  const std::string& name = variable.first;
  if (name.starts_with("#<")) return !name.starts_with("#<_");
  return name.starts_with('#') && (name.size() == 2 || (name.size() == 3 && name <= "#33"));
}

void require_end(GcodeScanner& in) {
  if (!in.at_end()) throw input_error("cannot read \"{}\" in this statement", printable(in.rest().substr(0, 20)));
}

/// Pairs the lines that open and close blocks. One without a partner is an error only if it runs.
class BlockMatcher {
public:
  using Links = std::unordered_map<std::size_t, std::size_t>;

  BlockMatcher(Links& next_part, Links& loop_start) : next_part_(next_part), loop_start_(loop_start) {}

  void add(const GcodeStatement& statement, std::size_t line) {
    const Kind kind = statement.kind;
    const auto is_in = [&](Kind outer) { return !open_.empty() && open_.back().kind == outer; };
    const bool ends_do = kind == Kind::while_loop && is_in(Kind::open_loop) && statement.name.starts_with('O') &&
                         open_.back().name == statement.name;
    if ((kind == Kind::else_if || kind == Kind::otherwise || kind == Kind::end_if) && is_in(Kind::if_block)) {
      next_part_[std::exchange(open_.back().line, line)] = line;
      if (kind == Kind::end_if) open_.pop_back();
    } else if (ends_do || (kind == Kind::end_loop && !open_.empty() && is_loop(open_.back().kind)) ||
               (kind == Kind::until && is_in(Kind::open_loop)) ||
               (kind == Kind::end_subroutine && is_in(Kind::subroutine))) {
      next_part_[open_.back().line] = line;
      loop_start_[line] = open_.back().line;
      open_.pop_back();
    } else if (kind == Kind::leave_loop || kind == Kind::next_turn) {
      const auto loop = std::find_if(open_.rbegin(), open_.rend(), [&](const Block& block) {
        return is_loop(block.kind) && (statement.name.empty() || block.name == statement.name);
      });
      if (loop != open_.rend()) loop_start_[line] = loop->line;
    } else if ((is_loop(kind) || kind == Kind::if_block || kind == Kind::subroutine) && open_.size() < 100) {
      open_.push_back({kind, statement.name, line});
    }
  }

private:
  struct Block {
    Kind kind;
    std::string name;
    std::size_t line;
  };

  Links& next_part_;
  Links& loop_start_;
  std::vector<Block> open_;
};

}  // namespace

GcodeProgram::GcodeProgram(std::string_view text, std::vector<std::string> phrases)
    : text_(capitals(text)), phrases_(std::move(phrases)), work_left_(most_moves) {
  for (std::string_view rest = text_; !rest.empty();) {
    if (lines_.size() == 4 * most_moves) throw input_error("the program has more than {} lines", 4 * most_moves);
    const auto end = static_cast<std::size_t>(
        std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }) - rest.begin());
    work_left_ += work_of(lines_.emplace_back(rest.substr(0, end)));
    rest.remove_prefix(std::min(rest.size(), end + (rest.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
}

std::optional<GcodeLine> GcodeProgram::next() {
  while (true) {
    while (!frames_.empty() && frames_.back().end == next_) leave();
    if (next_ >= lines_.size()) return {};
    if (next_ <= current_) refuse_endless_loop();
    current_ = next_++;
    if (work_left_ < work_of(lines_[current_]))
      throw input_error("the program's loops have run for {} lines, which is the limit; does this one end?",
                        most_moves);
    work_left_ -= work_of(lines_[current_]);
    GcodeScanner in(lines_[current_], &variables_);
    // What the case declares may start like a statement, as the remark NEXT LAYER does.
    const bool is_declared =
        std::ranges::any_of(phrases_, [&](const std::string& phrase) { return GcodeScanner(in).take_phrase(phrase); });
    if ((is_declared || follow(GcodeStatement(in), in)) && !in.at_end()) return read_words(in, variables_, phrases_);
  }
}

/// A program that comes to the same state twice never ends. The state is noted at doubling intervals (Brent 1980).
void GcodeProgram::refuse_endless_loop() {
  const auto state = std::tie(next_, is_sent_, variables_.values, frames_, turns_left_);
  if (jumps_back_ > 0 && state == earlier_state_) throw input_error("this loop never ends, as nothing changes in it");
  if (std::has_single_bit(++jumps_back_)) earlier_state_ = state;
}

const GcodeProgram::Outline& GcodeProgram::outline() {
  if (outline_) return *outline_;
  Outline& outline = outline_.emplace();
  BlockMatcher matcher(outline.next_part, outline.loop_start);
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    try {
      GcodeScanner in(lines_[line]);
      const GcodeStatement statement(in);
      if (!statement.number.empty()) outline.labels[statement.number].push_back(line);
      if (!statement.name.empty() && (statement.kind == Kind::words || statement.kind == Kind::subroutine ||
                                      lines_[line].find(':') != std::string_view::npos))
        outline.labels[statement.name].push_back(line);
      matcher.add(statement, line);
    } catch (const Error&) {
      continue;  // it is refused if it runs
    }
  }
  return outline;
}

std::size_t GcodeProgram::next_part(std::size_t line) {
  const auto found = outline().next_part.find(line);
  if (found == outline().next_part.end()) throw input_error("the block that starts in line {} has no end", line + 1);
  return found->second;
}

std::size_t GcodeProgram::loop_start() {
  const auto found = outline().loop_start.find(current_);
  if (found == outline().loop_start.end()) throw input_error("this statement belongs to no loop");
  return found->second;
}

/// Numbers repeat in long programs. A controller takes the nearest in the direction of its search.
std::optional<std::size_t> GcodeProgram::find(const std::string& label, bool backwards) {
  const auto found = outline().labels.find(label);
  if (found == outline().labels.end()) return {};
  const std::vector<std::size_t>& lines = found->second;
  const auto later = std::ranges::upper_bound(lines, current_);
  if (backwards && later != lines.begin()) return later[-1];
  return later == lines.end() ? lines.front() : *later;
}

std::size_t GcodeProgram::target(GcodeScanner& in, bool backwards) {
  GcodeScanner ahead = in;
  std::string label(ahead.name());
  if (label.empty() || (label.size() > 1 && label[0] == 'N' && is_digit(label[1]))) {
    in.take("N");
    label = label_of('N', in.expression());
  } else {
    in = ahead;
  }
  const auto line = find(label, backwards);
  if (!line) throw input_error("no line has the label {}", printable(label));
  return *line;
}

bool GcodeProgram::follow(const GcodeStatement& statement, GcodeScanner& in) {
  const bool is_sent = std::exchange(is_sent_, false);
  switch (statement.kind) {
    case Kind::words:
      return true;
    case Kind::declaration:
      declare(in);
      return false;
    case Kind::when: {
      if (in.expression() == 0) return false;
      in.take_keyword("THEN");
      GcodeScanner ahead = in;
      const GcodeStatement then(in);
      if (then.kind == Kind::when) throw input_error("write one IF in a line");
      if (then.number.empty()) return follow(then, in);
      next_ = target(ahead, false);  // Okuma leaves out the GOTO
      return false;
    }
    case Kind::jump:
      next_ = target(in, lines_[current_].find("GOTOB") != std::string_view::npos);
      break;
    case Kind::if_block:
    case Kind::else_if:
    case Kind::otherwise:
    case Kind::end_if:
      follow_branch(statement.kind, in, is_sent);
      return false;
    case Kind::repeat_section:
      repeat_section(in);
      break;
    case Kind::subroutine:
      next_ = next_part(current_) + 1;
      break;
    case Kind::call:
      call_subroutine(statement.name, in);
      break;
    case Kind::end_subroutine:
    case Kind::leave_subroutine:
      if (in.peek() == '[') variables_.values["#<_VALUE>"] = in.expression();
      leave();
      break;
    default:
      follow_loop(statement.kind, in, is_sent);
  }
  require_end(in);
  return false;
}

void GcodeProgram::follow_branch(Kind kind, GcodeScanner& in, bool seeks_branch) {
  if (kind == Kind::end_if) return;
  const std::size_t other = next_part(current_);
  const bool is_open = kind == Kind::if_block || seeks_branch;
  if (is_open && (kind == Kind::otherwise || in.expression() != 0)) {
    in.take_keyword("THEN");
    require_end(in);
    return;
  }
  next_ = other;
  is_sent_ = is_open;
}

void GcodeProgram::follow_loop(Kind kind, GcodeScanner& in, bool turns_again) {
  if (kind == Kind::leave_loop || kind == Kind::next_turn) {
    next_ = next_part(loop_start()) + (kind == Kind::leave_loop ? 1 : 0);
    return;
  }
  const bool is_end = kind == Kind::end_loop || kind == Kind::until || outline().loop_start.contains(current_);
  bool goes_on = true;
  if (kind == Kind::while_loop || kind == Kind::until) goes_on = (in.expression() != 0) == (kind == Kind::while_loop);
  if (kind == Kind::for_loop) goes_on = count_on(in, turns_again);
  if (kind == Kind::counted_loop) {
    double& left = turns_left_[{frames_.size(), current_}];
    const double turns = in.expression();
    left = turns_again ? left - 1 : turns;
    goes_on = left > 0.5;
  }
  if (is_end && goes_on) {
    next_ = loop_start();
    is_sent_ = true;
  } else if (!is_end) {
    const std::size_t end = next_part(current_);
    if (!goes_on) next_ = end + 1;
  }
  // Fanuc numbers its loops, and NEXT may name its counter.
  in.take_keyword("DO");
  if (!in.number() && in.peek() == '$') (void)in.name();
}

/// FOR v = a TO b STEP c, or with commas.
bool GcodeProgram::count_on(GcodeScanner& in, bool turns_again) {
  const std::string name = in.variable();
  if (name.empty() || !in.take("=")) throw input_error("FOR needs a variable, and its first and last values");
  const double first = in.expression();
  if (!in.take_keyword("TO") && !in.take(",")) throw input_error("FOR needs its last value after TO");
  const double last = in.expression();
  const double step = in.take_keyword("STEP") || in.take(",") ? in.expression() : 1;
  double& value = variables_.values[name];
  value = turns_again ? value + step : first;
  return (value - last) / step < 1e-9;
}

/// DEF REAL A = 1, B
void GcodeProgram::declare(GcodeScanner& in) {
  for (const std::string_view type : {"REAL", "INT", "BOOL"}) in.take_keyword(type);
  do {
    const std::string name(in.name());
    const double value = in.take("=") ? in.expression() : 0;
    variables_.values[name] = value;
  } while (in.take(",") || in.peek() == '$');
  require_end(in);
}

/// REPEAT FIRST LAST P=3. Without the second label, the section ends before this line.
void GcodeProgram::repeat_section(GcodeScanner& in) {
  const auto takes_count = [&] { return in.take_phrase("P="); };
  Frame frame{current_, target(in, true)};
  bool has_count = takes_count();
  frame.end = has_count || in.at_end() ? current_ : target(in, true) + 1;
  has_count = has_count || takes_count();
  if (has_count) frame.turns = in.expression();
  if (frame.first >= frame.end) throw input_error("the section to repeat ends before it starts");
  enter(frame);
}

void GcodeProgram::call_subroutine(const std::string& name, GcodeScanner& in) {
  const auto start = find(name);
  if (!start) throw input_error("the subroutine {} is not in this file; paste it in", printable(name));
  Values arguments;
  for (int number = 1; in.peek() == '['; ++number) arguments[fmt::format("#{}", number)] = in.expression();
  enter({current_, *start + 1}, arguments);
}

void GcodeProgram::follow_calls(GcodeLine& line) {
  if (!line.has_any("MG")) return;
  if (line.take("M", 2) || line.take("M", 30)) {
    frames_.clear();
    next_ = lines_.size();
  }
  if (line.has("M", 99) && line.find("P") != nullptr) throw input_error("M99 with P is not supported; use GOTO");
  if (line.take("M", 99)) leave();
  const bool is_macro = line.has("G", 65);
  const GcodeWord* const program = line.find("P");
  if (program == nullptr || !(is_macro || line.has("M", 97) || line.has("M", 98))) return;
  auto start = find(label_of(line.has("M", 97) ? 'N' : 'O', program->value));
  double turns = 1;
  if (!start && program->value >= 1e4) {  // Fanuc may put the count before four digits
    start = find(label_of('O', std::fmod(program->value, 1e4)));
    turns = std::floor(program->value / 1e4);
  }
  if (!start) return;
  line.take("P");
  const Frame frame{current_, *start, line.take("L").value_or(turns)};
  line.take(is_macro ? "G" : "M", is_macro ? 65 : (line.has("M", 97) ? 97 : 98));
  std::optional<Values> arguments;
  constexpr std::string_view letters = " ABCIJKDEF H M   QRSTUVWXYZ";  // by the number of their variable
  if (is_macro) arguments.emplace();
  for (std::size_t number = 1; arguments && number < letters.size(); ++number) {
    if (const auto value = line.take(letters.substr(number, 1))) (*arguments)[fmt::format("#{}", number)] = *value;
  }
  enter(frame, arguments);
}

void GcodeProgram::enter(Frame frame, const std::optional<Values>& arguments) {
  if (frames_.size() == 100) throw input_error("subprograms call one another more than 100 deep");
  if (frame.turns < 0.5) return;
  if (arguments) {
    Values& locals = frame.locals.emplace();
    work_left_ -= std::min(work_left_, variables_.values.size() / 16);
    std::ranges::copy_if(variables_.values, std::inserter(locals, locals.end()), is_local);
    std::erase_if(variables_.values, is_local);
    variables_.values.insert(arguments->begin(), arguments->end());
  }
  next_ = frame.first;
  frames_.push_back(std::move(frame));
}

/// The main program ends here, though a machine would start it again.
void GcodeProgram::leave() {
  if (frames_.empty()) {
    next_ = lines_.size();
    return;
  }
  Frame& frame = frames_.back();
  next_ = --frame.turns > 0.5 ? frame.first : frame.caller + 1;
  if (frame.turns > 0.5) return;
  if (frame.locals) {
    std::erase_if(variables_.values, is_local);
    variables_.values.merge(*frame.locals);
  }
  frames_.pop_back();
}

}  // namespace lamina::thermal
