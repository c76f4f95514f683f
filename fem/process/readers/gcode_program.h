#pragma once

#include <unordered_map>

#include "fem/process/readers/gcode_line.h"
#include "fem/process/readers/gcode_statement.h"

namespace lamina::thermal {

/// Gives the lines of a program in the order in which they run: through its jumps, branches, loops and subprograms.
class GcodeProgram {
public:
  GcodeProgram(std::string_view text, std::vector<std::string> phrases);
  GcodeProgram(const GcodeProgram&) = delete;
  GcodeProgram& operator=(const GcodeProgram&) = delete;

  /// Nothing at the end.
  [[nodiscard]] std::optional<GcodeLine> next();
  /// Of the file, from 1.
  [[nodiscard]] std::size_t line() const { return current_ + 1; }
  [[nodiscard]] const GcodeVariables& variables() const { return variables_; }

  /// Follows M2, M30, M97, M98, M99 and G65, and takes their words. Those that call another file's program stay.
  void follow_calls(GcodeLine& line);

private:
  using Values = decltype(GcodeVariables::values);

  /// A subprogram or a repeated section that is running.
  struct Frame {
    std::size_t caller, first;
    double turns = 1;
    std::optional<std::size_t> end = {};  ///< of a section
    std::optional<Values> locals = {};    ///< the caller's, if this has its own

    bool operator==(const Frame&) const = default;
  };

  using TurnsLeft = std::map<std::pair<std::size_t, std::size_t>, double>;  ///< by depth of calls and line

  /// Where the labels are, and which lines belong together.
  struct Outline {
    std::unordered_map<std::string, std::vector<std::size_t>> labels;
    std::unordered_map<std::size_t, std::size_t> next_part;  ///< of a branch, a loop or a subroutine
    std::unordered_map<std::size_t, std::size_t> loop_start;
  };

  [[nodiscard]] const Outline& outline();
  [[nodiscard]] std::size_t next_part(std::size_t line);
  [[nodiscard]] std::size_t loop_start();
  [[nodiscard]] std::optional<std::size_t> find(const std::string& label, bool backwards = false);
  [[nodiscard]] std::size_t target(GcodeScanner& in, bool backwards);

  void refuse_endless_loop();
  /// Returns whether the rest of the line is words.
  bool follow(const GcodeStatement& statement, GcodeScanner& in);
  void follow_branch(GcodeStatement::Kind kind, GcodeScanner& in, bool seeks_branch);
  void follow_loop(GcodeStatement::Kind kind, GcodeScanner& in, bool turns_again);
  [[nodiscard]] bool count_on(GcodeScanner& in, bool turns_again);
  void declare(GcodeScanner& in);
  void repeat_section(GcodeScanner& in);
  void call_subroutine(const std::string& name, GcodeScanner& in);
  void enter(Frame frame, const std::optional<Values>& arguments = {});
  void leave();

  std::string text_;
  std::vector<std::string_view> lines_;
  std::vector<std::string> phrases_;
  GcodeVariables variables_;
  std::optional<Outline> outline_;
  std::vector<Frame> frames_;
  TurnsLeft turns_left_;
  std::tuple<std::size_t, bool, Values, std::vector<Frame>, TurnsLeft> earlier_state_;
  std::size_t jumps_back_ = 0;
  std::size_t current_ = 0;
  std::size_t next_ = 0;
  std::size_t work_left_ = 0;
  bool is_sent_ = false;  ///< to the next line, by the failed branch before it or by the end of its loop
};

}  // namespace lamina::thermal
