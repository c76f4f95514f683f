#pragma once

#include <optional>

#include "fem/process/process.h"

namespace lamina::distortion {

/// When stress looks at the heat. It reads the path's times anew at each call, as a run may shift them.
class Increments {
public:
  enum class Due {
    no,
    beam_moved,  ///< an increment, through the peaks since the last one
    wait_ends,   ///< an increment to the temperatures as they are, unless they have hardly changed
    look         ///< the same, if they have changed much
  };

  /// `travel` is the beam's in one increment. By default it is two radii, or what a few hundred increments allow. The
  /// process must outlive this.
  Increments(const thermal::Process& process, std::optional<double> travel);

  /// Given when stress last looked.
  [[nodiscard]] Due due(double last, double now) const;
  /// About how many the job takes.
  [[nodiscard]] double count() const { return starts_.back() + 3 * static_cast<double>(travels_.size()); }
  /// The longest of any layer.
  [[nodiscard]] double travel() const;

private:
  /// How many increments' worth of the path the beam has behind it.
  [[nodiscard]] double progress(double time) const;

  const thermal::Process& process_;
  std::vector<double> travels_;  ///< for each layer
  std::vector<double> starts_;   ///< the progress at the start of each pass, and at the end
};

}  // namespace lamina::distortion
