// A line on the terminal that shows how far long work has got.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>

namespace akin::command {

/// Appears after half a second, only if standard error is a terminal, and is erased at the end.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  ~ProgressLine() {
    if (is_shown_) std::fputs("\r\033[K", stderr);
  }

  /// `done` is a share, from 0 to 1.
  void show(const char* task, double done) {
    if (!is_terminal_ || Clock::now() < next_update_) return;
    next_update_ = Clock::now() + std::chrono::milliseconds{100};
    is_shown_ = true;
    std::fprintf(stderr, "\r%s: %.0f%%\033[K", task, 100 * done);
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool is_terminal_ = isatty(STDERR_FILENO) == 1;
  bool is_shown_ = false;
  Clock::time_point next_update_ = Clock::now() + std::chrono::milliseconds{500};
};

}  // namespace akin::command
