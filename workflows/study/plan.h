#pragma once

#include "calibration/fitting/search.h"
#include "workflows/command.h"

namespace lamina::study {

namespace keys {
extern const Key search, trials, repeats, objective, figures;
}

/// What a study file asks for.
class Plan {
public:
  /// Something that is varied: one key, or the named runs, each of which sets several.
  struct Factor {
    struct Setting {
      std::string key, value, origin;
    };
    struct Level {
      std::string label;
      std::vector<Setting> settings;
    };

    std::string name;
    std::vector<Level> levels;
  };

  /// Checks every level on the case.
  Plan(std::string_view problem, const Case& input);

  [[nodiscard]] calibration::SearchState search_start(const Case& input) const;
  [[nodiscard]] Case case_of(const calibration::Proposal& proposal, long seed) const;
  /// One for each factor; empty where it is unchanged.
  [[nodiscard]] std::vector<std::string> labels_of(const calibration::Proposal& proposal) const;
  /// The first proposal, and the first with each other `training.module` that a level names.
  [[nodiscard]] std::vector<calibration::Proposal> worth_checking(
      const std::vector<calibration::Proposal>& proposals) const;
  /// Of the modules that the levels name.
  [[nodiscard]] std::string module_checksums() const;

  const Command& command;
  Case base;
  std::vector<Factor> factors;
};

}  // namespace lamina::study
