#pragma once

#include "fem/process/readers/gcode_scanner.h"

namespace lamina::thermal {

/// What a line does to the order in which lines run, in the dialects of Fanuc, LinuxCNC, Siemens, Beckhoff and
/// Aerotech.
struct GcodeStatement {
  enum class Kind {
    words,
    declaration,
    jump,
    when,  ///< an IF with its statement on the same line
    if_block,
    else_if,
    otherwise,
    end_if,
    while_loop,
    for_loop,
    counted_loop,
    open_loop,  ///< one whose end decides
    end_loop,
    until,
    leave_loop,
    next_turn,
    repeat_section,
    subroutine,
    end_subroutine,
    call,
    leave_subroutine
  };

  /// Reads up to the end of the keyword.
  explicit GcodeStatement(GcodeScanner& in);

  Kind kind = Kind::words;
  std::string number;  ///< such as "N10"
  std::string name;    ///< such as "O100", "O<WALL>" or "START"
};

/// The label that a letter and a number make.
[[nodiscard]] std::string label_of(char letter, double number);

}  // namespace lamina::thermal
