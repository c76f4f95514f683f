#include "core/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "core/text.h"

namespace lamina {

Progress::Progress(std::string stage, bool is_shown)
    : stage_(std::move(stage)), is_shown_(is_shown), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (line_is_open_) (void)std::fputs("\r\033[K", stderr);
}

void Progress::update(double fraction_done) {
  if (!is_shown_) return;
  const double elapsed = watch_.seconds();
  if (elapsed < next_report_ || fraction_done <= done_before_ || fraction_done >= 1) return;
  // A batch log gets lines ever more rarely, so that a day's run leaves a few hundred.
  next_report_ = elapsed + (on_terminal_ ? 0.2 : std::clamp(0.2 * elapsed, 5.0, 300.0));
  const std::string line =
      fmt::format("{}: {:.0f} %, {} left", stage_, std::floor(100 * fraction_done),
                  duration_text(std::ceil(elapsed * (1 - fraction_done) / (fraction_done - done_before_))));
  (void)std::fputs((on_terminal_ ? "\r\033[K" + line : line + "\n").c_str(), stderr);
  line_is_open_ = on_terminal_;
}

}  // namespace lamina
