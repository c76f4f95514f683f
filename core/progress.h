#pragma once

#include <chrono>
#include <string>

namespace lamina {

class Stopwatch {
public:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Shows on standard error how far a stage has come and how long it has left. Silent for short stages.
class Progress {
public:
  /// Shows nothing.
  Progress() = default;
  Progress(std::string stage, bool is_shown);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// For a stage that was this far when the watch started.
  void resume_at(double fraction_done) { done_before_ = fraction_done; }
  /// Cheap enough to call on every step.
  void update(double fraction_done);

private:
  std::string stage_;
  bool is_shown_ = false;
  bool on_terminal_ = false;
  bool line_is_open_ = false;
  Stopwatch watch_;
  double next_report_ = 1;
  double done_before_ = 0;
};

}  // namespace lamina
