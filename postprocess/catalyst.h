#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/communicator.h"
#include "core/field_view.h"

namespace lamina::post {

/// Runs ParaView Catalyst scripts on the channel `grid`. Its steps are the output times.
class Catalyst : public FieldObserver {
public:
  /// Ends the scripts. Returns why they were stopped early; empty if they were not. Collective.
  [[nodiscard]] virtual std::string finish() = 0;
  /// Spent in ParaView after the first step, which imports the scripts.
  [[nodiscard]] virtual double seconds() const = 0;
};

/// Loads ParaView, which no other run pays for, on the ranks of `communicator`. Once a process, and collective.
/// A build without ParaView is an input error.
[[nodiscard]] std::unique_ptr<Catalyst> open_catalyst(const std::vector<std::string>& scripts,
                                                      const Communicator& communicator);

/// What the module exports.
extern "C" Catalyst* lamina_make_catalyst(const std::vector<std::string>& scripts, const Communicator& communicator);

}  // namespace lamina::post
