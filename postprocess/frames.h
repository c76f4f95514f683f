#pragma once

#include <algorithm>
#include <vector>

namespace lamina::post {

/// Up to `count` of the output times, evenly spread, with the last among them.
class Frames {
public:
  Frames(const std::vector<double>& times, std::size_t count) {
    count = std::min(count, times.size());
    for (std::size_t i = 0; i < count; ++i)
      times_.push_back(count == 1 ? times.back() : times[i * (times.size() - 1) / (count - 1)]);
  }

  /// Whether one is due at an output time, after so many have been taken.
  [[nodiscard]] bool is_due(double time, std::size_t taken) const {
    return taken < times_.size() && time >= times_[taken];
  }

private:
  std::vector<double> times_;
};

}  // namespace lamina::post
