// Spends CPU time in user mode, for the programs that the tests sample.
#pragma once

#include <sys/resource.h>

/// Runs until the thread has had this much more user time, so a busy machine gives as many
/// samples. It is static so that each library has a copy.
[[gnu::noinline]] static void spin(long milliseconds = 60) {
  const auto user_time = [] {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_utime.tv_sec * 1000 + usage.ru_utime.tv_usec / 1000;
  };
  for (const long end = user_time() + milliseconds; user_time() < end;) {
    for (int i = 0; i < 500'000; ++i) asm volatile("");
  }
}
