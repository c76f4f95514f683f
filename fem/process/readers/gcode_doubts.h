#pragma once

#include "fem/process/readers/gcode_scanner.h"
#include "fem/process/readers/path_file.h"

namespace lamina::thermal {

/// The codes of a program whose effect is not known. They are refused together, so that one edit of the case will do.
class GcodeDoubts {
public:
  enum class Kind {
    unknown,    ///< refused wherever it stands
    event,      ///< refused between the first bead and the last
    output,     ///< the same, unless extrusion tells where the beam is on
    assignment  ///< the same, unless the program reads the variable
  };

  explicit GcodeDoubts(std::string file) : file_(std::move(file)) {}

  /// `moves` were made before it. `effect` goes on from the code's name; without one, it is just unknown.
  void add(Kind kind, const std::string& code, std::size_t line, std::size_t moves, std::string_view effect = "");

  void refuse_unknown() const;
  void refuse_all(const std::vector<Move>& moves, bool has_switch, const GcodeVariables& variables) const;

private:
  struct Doubt {
    Kind kind;
    std::string effect;
    std::vector<std::pair<std::size_t, std::size_t>> places;  ///< moves before it, and line
  };
  using Finding = std::tuple<std::size_t, std::string, std::string_view>;  ///< line, code and effect

  void refuse(std::vector<Finding> findings) const;

  std::string file_;
  std::map<std::string, Doubt> doubts_;
};

}  // namespace lamina::thermal
