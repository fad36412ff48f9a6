#pragma once

#include <unistd.h>

#include <cstdio>

#include <akin/detail/system/stopwatch.hpp>

namespace akin::command {

/// Shows long work on a terminal, and leaves nothing behind.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  ~ProgressLine() {
    if (is_shown_) std::fputs("\r\033[K", stderr);
  }

  void show(const char* task, double done) {
    if (!is_terminal_ || stopwatch_.seconds() < next_seconds_) return;
    next_seconds_ = stopwatch_.seconds() + 0.1;
    is_shown_ = true;
    std::fprintf(stderr, "\r%s: %.0f%%\033[K", task, 100 * done);
  }

 private:
  bool is_terminal_ = isatty(STDERR_FILENO) == 1;
  bool is_shown_ = false;
  detail::Stopwatch stopwatch_;
  double next_seconds_ = 0.5;
};

}  // namespace akin::command
